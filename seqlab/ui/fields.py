"""One setting, as a widget and in words, from its declaration."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from engine.settings import Settings
from seqlab.language import _
from seqlab.ui.widgets import bind, in_words, select, shortened

WHOLE_STOPS = [*range(1, 9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024]
WHOLE_STOPS += [2048, 4096]
REAL_STOPS = [float(f"{digit}e{power}") for power in range(-5, 3) for digit in (1, 2, 3, 5)]


def field_widget(
    settings: type[Settings],
    field: str,
    value: Any,
    name: str,
    save: Callable[[Any], None],
    options: Mapping[str, str] | None,
) -> None:
    """`options` (value → label) turn a field of free text into a list."""
    about = settings.about(field)
    label, labels = _(about.label), options or {choice: _(text) for choice, text in about.choices.items()}
    common: dict[str, Any] = {"help": _(about.help)} | bind(
        label,
        name,
        value,
        lambda new: save(shortened(new) if isinstance(new, str) else new),
        spelled(settings, field, value),
    )
    if labels and (options or len(labels) > 3 or len("".join(labels.values()).encode("gb18030")) > 20):
        select(label, labels, value, **common)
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


def spelled(settings: Settings | type[Settings], field: str, value: Any) -> str:
    choices = settings.about(field).choices
    return _(choices[value]) if choices else in_words(value)


def shown(settings: Settings, field: str, value: Any) -> str:
    """A setting in a few words. A named choice needs no label."""
    about = settings.about(field)
    return (f"{_(about.label)} " if not about.choices else "") + spelled(settings, field, value)
