"""A visitor's choices. Each tab works on its own copy, and writes what it changes for the next reload."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.runs.visitors import Visitor
from seqlab.labs.elements import Changes
from seqlab.labs.inputs import Kept
from seqlab.language import LANGUAGES
from seqlab.room import TEACHER, room
from seqlab.ui.screen import open_lab
from seqlab.ui.serving.presence import COOKIE, PASS

WORK = ("student.", "lesson.prediction.")  # the keys that all of a visitor's tabs share


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE, "")
        st.session_state.visitor = Visitor(cookie) if Visitor.is_id(cookie) else Visitor.new()
    own: Visitor = st.session_state.visitor
    if not st.session_state.get("has_arrived"):
        st.session_state.has_arrived = True
        with suppress(OSError):  # the first thing to be saved will name the cause
            own.arrive(as_student=is_student())
    return own


def writer() -> Visitor:
    """The visitor, about to save something. Their role is noted again if the class was cleared meanwhile."""
    st.session_state.has_arrived = visitor().has_arrived
    return visitor()


def is_teacher() -> bool:
    """False outside a classroom, where no one goes first."""
    held = room()
    return bool(held and held.role_of(visitor().id, st.context.cookies.get(PASS, "")) == TEACHER)


def is_student() -> bool:
    return room() is not None and not is_teacher()


def recall(key: str, default: Any = "", *check: Callable[[Any], object]) -> Any:
    """The stored value, if it has the default's type and passes the check."""
    return Kept(key, default, *check).value_in(choices())


def remember(key: str, value: Any) -> None:
    """Keep a JSON value, unless a teacher's link has locked it. A change makes the view the visitor's own."""
    if not is_locked(key):
        if (lab := open_lab()) and lab.owns(key) and value != choices().get(key):
            reopen(touched=True)
        store({key: value})


def apply(changes: Changes) -> None:
    """What a click on a page asks for."""
    for key, value in changes.items():
        if isinstance(key, str):
            remember(key, value)
        elif key.choices.would_change(key.field, value):
            reopen(specs={}, rejected=[])
            values = key.choices.values | {key.field: value}
            remember(key.choices.key, {name: one for name, one in values.items() if one is not None})


def store(changes: Mapping[str, Any]) -> None:
    """None forgets a key."""
    if changed := {key: value for key, value in changes.items() if choices().get(key) != value}:
        _update(changed)
        writer().choices.write(changed)


def _update(changes: Mapping[str, Any]) -> None:
    """In place, since the page's visit holds the same dictionary."""
    for key, value in changes.items():
        if value is None:
            choices().pop(key, None)
        else:
            choices()[key] = value


def choices() -> dict[str, Any]:
    if "choices" not in st.session_state:
        st.session_state.choices = {}  # for saying so, if they cannot be read
        st.session_state.choices = visitor().choices.read()
    return st.session_state.choices


def visitors_language() -> str:
    """Their choice, or else their browser's."""
    if not get_script_run_ctx(suppress_warning=True):  # as for a download, which has no page
        return "en"
    chosen = str(choices().get("language"))
    return chosen if chosen in LANGUAGES else "zh" if (st.context.locale or "").startswith("zh") else "en"


def catch_up() -> None:
    """Take in the notes and predictions that the visitor's other tabs have written."""
    shared = {key: value for prefix in WORK for key, value in visitor().choices.read(prefix).items()}
    _update(dict.fromkeys(key for key in choices() if key.startswith(WORK)) | shared)


def unsaved() -> str | None:
    """Why some of the visitor's work is not on the disk yet."""
    return visitor().choices.failure or visitor().answers.failure


def opened() -> dict[str, Any]:
    """What a link, a lesson or a run file has asked of this lab, beyond its values."""
    return choices().get(f"opened.{lab.path}", {}) if (lab := open_lab()) else {}


def reopen(**changes: Any) -> None:
    if opened() and (lab := open_lab()):
        store({f"opened.{lab.path}": opened() | changes})


def is_locked(key: str) -> bool:
    return key in opened().get("locks", ())


def edition() -> int:
    """It changes when many choices do at once. A widget with a memory of its own puts it in its key."""
    return st.session_state.get("edition", 0)
