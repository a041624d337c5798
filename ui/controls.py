"""Widgets that are made from a setting's declaration, and that outlive a reload or a change of language."""

from collections.abc import Callable, Container, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from engine.messages import InputError
from engine.settings import Settings
from ui.language import _, language
from ui.memory import recall, remember

MAX_TYPED = 500
WHOLE_STOPS = [*range(1, 9), 10, 12, 16, 20, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024]
REAL_STOPS = [float(f"{digit}e{power}") for power in range(-5, 3) for digit in (1, 2, 3, 5)]

Tabs = dict[str, Callable[[], None]]  # an untranslated label → the function that fills its tab

_editions = count()


class Choices:
    """The settings that a visitor has changed in one lab. All the others follow the defaults."""

    def __init__(self, name: str, settings: type[Settings]) -> None:
        self.name, self.settings = name, settings

    @property
    def values(self) -> dict[str, Any]:
        stored = recall(self.name, {})
        return {field: value for field, value in stored.items() if field in self.settings.model_fields}

    def set(self, field: str, value: Any) -> None:
        remember(self.name, self.values | {field: value})

    def keep(self, wanted: Callable[[str], bool]) -> None:
        remember(self.name, {field: value for field, value in self.values.items() if wanted(field)})

    def forget_data(self) -> None:
        self.keep(lambda field: not self.settings.about(field).follows_data)

    def reset_button(self, *, keep: Container[str] = ()) -> None:
        if any(field not in keep for field in self.values):
            st.button(
                _("Back to the defaults"),
                icon=":material/undo:",
                type="tertiary",
                on_click=self.keep,
                args=(keep.__contains__,),
            )

    def controls(self, current: Settings, *fields: str) -> None:
        """A widget for each field, showing its value in `current`."""
        for field in fields:
            self.control(field, getattr(current, field))

    def advanced(self, current: Settings, *fields: str) -> None:
        """More widgets, folded away. They are not drawn until then, which spares the browser a dozen."""
        panel = st.expander(_("Advanced"), key=f"{self.name}.advanced", on_change="rerun")
        if panel.open:
            with panel:
                self.controls(current, *fields)

    def finish(self, current: Settings, *fields: str) -> None:
        """The foot of the sidebar."""
        with st.sidebar:
            self.advanced(current, *fields)
            self.reset_button()

    @contextmanager
    def mending(self, draft: Settings, *fields: str) -> Iterator[None]:
        """If the settings are refused, still draw the widgets that can put them right."""
        try:
            yield
        except InputError:
            self.finish(draft, *fields)
            raise

    def control(self, field: str, value: Any, *, options: Mapping[str, str] | None = None) -> None:
        """`options` (value → label) turn a field of free text into a list."""
        about = self.settings.about(field)
        common: dict[str, Any] = bind(f"{self.name}.{field}", value, partial(self.set, field)) | {
            "help": _(about.help)
        }
        label = _(about.label)
        labels = options or {choice: _(name) for choice, name in about.choices.items()}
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
            st.text_input(label, value, max_chars=MAX_TYPED, **common)
        elif about.log:
            low, high = about.bounds
            stops = [
                stop
                for stop in (WHOLE_STOPS if isinstance(value, int) else REAL_STOPS)
                if low <= stop <= high
            ]
            st.select_slider(label, sorted({*stops, value}), value, format_func="{:g}".format, **common)
        elif isinstance(value, int):
            st.number_input(label, int(about.bounds[0]), int(about.bounds[1]), value, **common)
        else:
            st.slider(label, float(about.bounds[0]), float(about.bounds[1]), value, step=0.05, **common)


def bind(name: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
    """The `key` and `on_change` for a widget that shows `value` and passes a change to `save`.

    When the value changes from outside, or the language does, the widget is replaced by a new one. A poll
    that is already on its way still reports the old value or label, and must not count as a choice.
    """
    key = st.session_state.get(f"{name}.key", "")
    if not key.endswith(language()) or st.session_state.get(key) != value:
        key = st.session_state[f"{name}.key"] = f"{name}.{next(_editions)}.{language()}"

    def on_change() -> None:
        if st.session_state[f"{name}.key"] == key:
            save(st.session_state[key])

    return {"key": key, "on_change": on_change}


def kept(name: str, default: Any, argument: str = "value") -> dict[str, Any]:
    """A widget's arguments for a choice that is no part of a spec, such as a typed word."""
    value = recall(name, default)
    value = tuple(value) if isinstance(default, tuple) else value
    return {argument: value} | bind(name, value, partial(remember, name))


def switch(label: str, name: str, options: Mapping[str, str], default: str = "", **arguments: Any) -> str:
    """A remembered choice among a few values, each with an untranslated label. The first is the default."""
    labels = {value: _(text) for value, text in options.items()}
    arguments |= kept(name, default or next(iter(options)), "default")
    return st.segmented_control(label, labels, format_func=labels.__getitem__, required=True, **arguments)


def radio(label: str, name: str, options: Mapping[str, str], **arguments: Any) -> str:
    """Like `switch`, for labels too long to stand side by side."""
    labels = {value: _(text) for value, text in options.items()}
    value = recall(name) if recall(name) in labels else next(iter(labels))
    return st.radio(
        label,
        labels,
        list(labels).index(value),
        labels.__getitem__,
        **bind(name, value, partial(remember, name)) | arguments,
    )


def pick(label: str, name: str, texts: list[str], default: str) -> str:
    """A remembered choice among a user's own texts."""
    value = recall(name) if recall(name) in texts else default
    select(label, {text: text for text in texts}, value, **bind(name, value, partial(remember, name)))
    return value


def select(label: str, labels: Mapping[str, str], value: str, **arguments: Any) -> None:
    st.selectbox(label, labels, list(labels).index(value), labels.__getitem__, **arguments)


def lazy_tabs(name: str, tabs: Mapping[str, Callable[[], None]]) -> None:
    """Draw only the open tab."""
    labels = {_(label): label for label in tabs}
    opened = recall(name) if recall(name) in tabs else next(iter(tabs))
    arguments = bind(name, _(opened), lambda shown: remember(name, labels[shown]))
    for tab, draw in zip(st.tabs(list(labels), default=_(opened), **arguments), tabs.values(), strict=True):
        if tab.open:
            with tab:
                draw()
