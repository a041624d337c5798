"""A setting's widget, from its declaration, and the settings that a link asks for."""

from typing import Any

import streamlit as st

from seqlab.labs.choices import REAL_STOPS, Field, Settled
from seqlab.language import _
from seqlab.ui.memory import apply, opened, reopen, store
from seqlab.ui.widgets import bind, shortened

WHOLE_STOPS = [*range(1, 9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024]
WHOLE_STOPS += [2048, 4096]


def field_widget(field: Field) -> None:
    def save(new: Any) -> None:
        apply(field.choices.setting(**{field.name: shortened(new) if isinstance(new, str) else new}))

    about, label, value, options = (
        field.choices.settings.about(field.name),
        field.label,
        field.value,
        field.options,
    )
    labels = options or {choice: _(text) for choice, text in about.choices.items()}
    common: dict[str, Any] = {"help": _(about.help)} | bind(field.key, value, save)
    if labels and (options or len(labels) > 3 or len("".join(labels.values()).encode("gb18030")) > 20):
        st.selectbox(label, labels, list(labels).index(value), labels.__getitem__, **common)
    elif labels:
        st.segmented_control(
            label,
            labels,
            format_func=labels.__getitem__,
            default=value,
            required=True,
            width="stretch",
            **common,
        )
    elif isinstance(value, bool):
        st.toggle(label, value, **common)
    elif not about.bounds:
        st.text_input(label, value, **common)
    elif about.log:
        st.select_slider(label, log_stops(value, *about.bounds), value, format_func="{:g}".format, **common)
    elif isinstance(value, int):
        st.number_input(label, int(about.bounds[0]), int(about.bounds[1]), value, **common)
    else:
        st.slider(label, float(about.bounds[0]), float(about.bounds[1]), value, step=0.05, **common)


def log_stops(value: float, low: float, high: float) -> list[float]:
    """Round numbers, with both ends and the present value.

    >>> log_stops(2000, 600, 10_000)
    [600, 768, 1024, 2000, 2048, 4096, 10000]
    >>> log_stops(2e-5, 0, 4e-5)
    [0.0, 1e-05, 2e-05, 3e-05, 4e-05]
    """
    stops = WHOLE_STOPS if isinstance(value, int) else REAL_STOPS
    return sorted({type(value)(stop) for stop in (low, *stops, value, high) if low <= stop <= high})


def settle(settled: Settled) -> None:
    """If a link asked for other settings than today's defaults give, choose those."""
    choices, specs = settled.choices, opened().get("specs", {})
    if (asked := specs.get(choices.key)) is None:
        return
    stored, complete = choices.visit[choices], settled.complete
    differing = {field: value for field, value in asked.items() if complete.get(field) != value}
    locked = {field: value for field, value in asked.items() if choices.is_locked(field)}
    wanted = choices.allowed(locked | differing)  # a locked field must not follow the others
    if wanted.items() <= stored.items():
        reopen(
            specs={key: spec for key, spec in specs.items() if key != choices.key},
            rejected=[*opened().get("rejected", []), *(f"{choices.key}.{field}" for field in differing)],
        )
    else:
        store({choices.key: choices.allowed(stored) | wanted})
        st.rerun()
