"""Widgets for choices that are no part of a spec. They outlive a reload or a change of language."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import Any

import streamlit as st

from seqlab.language import _, language
from seqlab.ui.classroom.privacy import WITHHELD, must_withhold
from seqlab.ui.memory import is_locked, recall, remember, store
from seqlab.ui.scene import scene
from seqlab.ui.serving.drawing import hurry

MAX_TYPED = 500
MAX_WEIGHT = 24  # characters

Tab = tuple[str, str]  # its name in a link, and its untranslated label
Tabs = dict[Tab, Callable[[], None]]

_editions = count()


def bind(label: str, name: str, value: Any, save: Callable[[Any], None], shown: str = "") -> dict[str, Any]:
    """The arguments for a widget that shows `value` and passes a change to `save`.

    When the value changes from outside, or the language does, the widget is replaced by a new one. A frame
    that is already on its way still reports the old value or label, and must not count as a choice. Nor
    must the last report of a widget that has just left the page, which Streamlit takes for a change.
    """
    state = st.session_state
    key, saved = state.get(f"{name}.widget", ("", None))

    def on_change() -> None:
        current, known = state[f"{name}.widget"]
        if current == key and state[key] != known:
            hurry()
            save(state[key])
            state[f"{name}.widget"] = key, state[key]

    is_current = key.endswith(language()) and key in state
    if is_current and state[key] != saved == value:  # the next click cut the callback short
        on_change()
        st.rerun()
    if not is_current or state[key] != value:
        key = f"{name}.{next(_editions)}.{language()}"
        state[f"{name}.widget"] = key, value
    if label:
        scene().controls[name] = label, shown or in_words(value)
    return {"key": key, "on_change": on_change} | ({"disabled": True} if is_locked(name) else {})


def in_words(value: Any) -> str:
    if isinstance(value, bool):
        return _("on") if value else _("off")
    return f"{value:g}" if isinstance(value, float) else str(value)


def toggle(label: str, name: str, default: bool, **arguments: Any) -> bool:
    value = recall(name, default)
    return st.toggle(label, value, **arguments | _kept(label, name, value))


def text_box(
    label: str, name: str, default: str, *, max_chars: int = MAX_TYPED, height: int = 0, **arguments: Any
) -> str:
    """With a height, it takes several lines."""
    value = recall(name, default, lambda text: len(text) <= max_chars)
    box: Any = partial(st.text_area, height=height) if height else st.text_input
    save = partial(remember, name)
    box(label, value, **arguments | bind(label, name, value, lambda text: save(shortened(text, max_chars))))
    return value


def is_withheld() -> bool:
    """Whether a widget that takes a file or a name must be left out. If so, a note takes its place."""
    if withheld := must_withhold():
        st.info(_(WITHHELD), icon=":material/lock_open:")
    return withheld


def shortened(text: str, most: int = MAX_TYPED) -> str:
    """Given a limit of its own, Streamlit's box would ignore a long paste without a word."""
    if len(text) > most:
        st.toast(_("This box takes {count:,} characters. The rest is left out.", count=most))
    return text[:most]


def number(label: str, name: str, low: int, high: int, default: int, **arguments: Any) -> int:
    value = recall(name, default, lambda value: low <= value <= high)
    return st.number_input(label, low, high, value, **arguments | _kept(label, name, value))


def slider[T](label: str, name: str, low: float, high: float, default: T, **arguments: Any) -> T:
    """A pair as the default makes it a range."""
    value = recall(name, default, partial(_are, lambda one: type(one) is type(low) and low <= one <= high))
    widget: Any = st.slider
    return widget(label, low, high, value, **arguments | _kept(label, name, value))


def stops[T](label: str, name: str, options: Sequence[float], default: T, **arguments: Any) -> T:
    """A slider along the given values."""
    value = recall(name, default, partial(_are, options.__contains__))
    widget: Any = st.select_slider
    return widget(label, options, value, **arguments | _kept(label, name, value))


def switch(label: str, name: str, options: Mapping[str, str], default: str = "", **arguments: Any) -> str:
    """A choice among a few values, each with an untranslated label. The first is the default."""
    labels = {value: _(text) for value, text in options.items()}
    value = recall(name, default or next(iter(options)), options.__contains__)
    arguments |= _kept(label, name, value, labels[value])
    return st.segmented_control(
        label, labels, default=value, format_func=labels.__getitem__, required=True, **arguments
    )


def radio(label: str, name: str, options: Mapping[str, str], **arguments: Any) -> str:
    """Like `switch`, for labels too long to stand side by side."""
    labels = {value: _(text) for value, text in options.items()}
    value = recall(name, next(iter(labels)), labels.__contains__)
    arguments |= _kept(label, name, value, labels[value])
    return st.radio(label, labels, list(labels).index(value), labels.__getitem__, **arguments)


def pills(label: str, name: str, labels: Mapping[str, str], default: list[str]) -> list[str]:
    """Any number of the values."""
    value = recall(name, default, lambda chosen: all(one in list(labels) for one in chosen))
    arguments = _kept(label, name, value, ", ".join(labels[one] for one in value))
    return st.pills(
        label, labels, selection_mode="multi", default=value, format_func=labels.__getitem__, **arguments
    )


def pick(label: str, name: str, labels: Mapping[str, str], default: str) -> str:
    """From a list, which shows its labels as typed."""
    value = recall(name, default, labels.__contains__)
    select(label, labels, value, **_kept(label, name, value, labels[value]))
    return value


def select(label: str, labels: Mapping[str, str], value: str, **arguments: Any) -> None:
    st.selectbox(label, labels, list(labels).index(value), labels.__getitem__, **arguments)


def lazy_tabs(name: str, tabs: Mapping[Tab, Callable[[], None]]) -> None:
    """Draw only the open tab."""
    labels = {value: _(label) for value, label in tabs}
    values = {label: value for value, label in labels.items()}
    shown = recall(name, next(iter(labels)), labels.get)
    scene().tabs[name] = labels[shown]
    arguments = bind("", name, labels[shown], lambda label: store({name: values[label]}))
    arguments.pop("disabled", None)
    for tab, draw in zip(
        st.tabs(list(values), default=labels[shown], **arguments), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()


def lockable(label: str, name: str) -> dict[str, Any]:
    """The arguments for an editor that keeps its own state."""
    scene().controls[name] = label, ""
    return {"disabled": is_locked(name)}


def are_weights(rows: list[Any], width: int) -> bool:
    """Whether these are the rows of a table of weights, as its editor would allow them."""
    return all(
        isinstance(row, list)
        and len(row) == width
        and all(x is None or (type(x) in (int, float, str) and len(str(x)) <= MAX_WEIGHT) for x in row)
        for row in rows
    )


def as_typed(rows: list[list[Any]]) -> list[list[str]]:
    """A table of weights, for an editor of text. One of numbers would drop `1/3` and `0,5` without a word."""
    return [
        [cell if isinstance(cell, str) else "" if cell is None else f"{cell:.12g}" for cell in row]
        for row in rows
    ]


def weight_column(width: int) -> Any:
    return st.column_config.TextColumn(max_chars=MAX_WEIGHT, width=width)


def _kept(label: str, name: str, value: Any, shown: str = "") -> dict[str, Any]:
    return bind(
        label, name, value, lambda new: remember(name, list(new) if isinstance(new, tuple) else new), shown
    )


def _are(allowed: Callable[[Any], bool], value: Any) -> bool:
    """One value, or the two ends of a range."""
    if isinstance(value, tuple):
        return len(value) == 2 and all(map(allowed, value)) and value[0] <= value[1]
    return allowed(value)
