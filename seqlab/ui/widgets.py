"""Streamlit's widgets, for a page's inputs. Their values outlive a reload or a change of language."""

from collections.abc import Callable
from functools import partial
from itertools import count
from mimetypes import guess_file_type
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlab.labs.inputs import (
    MAX_TYPED,
    Action,
    Button,
    Control,
    Download,
    Number,
    Pick,
    Pills,
    Proxy,
    Radio,
    Slider,
    Stops,
    Switch,
    Tabs,
    TextBox,
    Toggle,
)
from seqlab.language import _, language
from seqlab.ui.classroom.privacy import WITHHELD, must_withhold
from seqlab.ui.memory import apply, choices, is_locked, remember, store
from seqlab.ui.serving.drawing import hurry

_editions = count()


def bind(name: str, value: Any, save: Callable[[Any], None]) -> dict[str, Any]:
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
    return {"key": key, "on_change": on_change} | ({"disabled": True} if is_locked(name) else {})


def ask[T](control: Control[T]) -> T:
    value = control.value_in(choices())
    draw_control(
        control, value, lambda new: remember(control.key, list(new) if isinstance(new, tuple) else new)
    )
    return value


def ask_for_others[T](proxy: Proxy[T]) -> None:
    draw_control(proxy.control, proxy.control.default, lambda new: apply(proxy.on_change(new)))


def draw_control(control: Control[Any], value: Any, save: Callable[[Any], None]) -> None:
    def save_within_limit(new: Any) -> None:
        save(shortened(new, control.max_chars) if isinstance(control, TextBox) else new)

    label = control.label
    common = given(help=control.help, width=control.width, disabled=control.is_disabled)
    common |= {"label_visibility": "collapsed" if control.hides_label else "visible"}
    common |= bind(control.key, value, save_within_limit)
    match control:
        case Toggle():
            st.toggle(label, value, **common)
        case TextBox(height=int(height)):
            st.text_area(label, value, height, **common)
        case TextBox():
            st.text_input(label, value, placeholder=control.placeholder, icon=control.icon, **common)
        case Number():
            st.number_input(label, control.low, control.high, value, **common)
        case Slider():
            st.slider(label, control.low, control.high, value, control.step, **common)
        case Stops():
            st.select_slider(label, control.options, value, control.format.format, **common)
        case Pills(options=options):
            st.pills(
                label,
                options,
                selection_mode="multi",
                default=value,
                format_func=options.__getitem__,
                **common,
            )
        case Pick():
            _draw_pick(control, value, common)


def _draw_pick(pick: Pick, value: str, common: dict[str, Any]) -> None:
    labels = {option: pick.reading(option) for option in pick.options}
    if isinstance(pick, Switch) and not isinstance(pick, Radio):
        common |= given(size="small" if pick.is_small else None, format_func=labels.__getitem__)
        st.segmented_control(pick.label, labels, default=value, required=True, **common)
    else:
        widget: Any = st.radio if isinstance(pick, Radio) else st.selectbox
        widget(pick.label, labels, list(labels).index(value), labels.__getitem__, **common)


def open_tab(tabs: Tabs) -> DeltaGenerator:
    names = {label: name for name, label in tabs.labels.items()}
    shown = tabs.labels[tabs.value_in(choices())]
    arguments = bind(tabs.key, shown, lambda label: store({tabs.key: names[label]}))
    arguments.pop("disabled", None)
    return st.tabs(list(names), default=shown, **arguments)[list(names).index(shown)]


def button(one: Button) -> None:
    draw = partial(
        st.button,
        one.label,
        type=one.type,
        disabled=one.is_disabled,
        icon_position="right" if one.is_chip else "left",
        **given(
            icon=one.icon, help=one.help, key=one.key, width=one.width, size="small" if one.is_small else None
        ),
    )
    if not isinstance(one, Action):
        draw(on_click=lambda: apply(one.changes() if callable(one.changes) else one.changes))
    elif draw():
        if isinstance(outcome := one.do(), str):
            st.toast(outcome)
        else:
            apply(outcome or dict[str, Any]())
            st.rerun()


def download(one: Download) -> None:
    st.download_button(
        one.label,
        one.content,
        one.name,
        guess_file_type(one.name)[0] or "application/octet-stream",
        key=f"download.{one.name}",
        icon=":material/download:",
        on_click="ignore",
    )


def given(**arguments: Any) -> dict[str, Any]:
    """The others keep Streamlit's defaults."""
    return {name: value for name, value in arguments.items() if value is not None}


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
