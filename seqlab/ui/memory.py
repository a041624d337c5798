"""A visitor's choices. Each tab works on its own copy, and writes what it changes for the next reload.

A choice may have come from a link, so each is checked where it is read.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from engine.runs.visitors import Visitor
from seqlab.language import LANGUAGES
from seqlab.ui.classroom.room import TEACHER, room
from seqlab.ui.scene import scene
from seqlab.ui.serving.presence import COOKIE, PASS

MOST_DRAWS = 1_000_000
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


def recall(
    key: str, default: Any = "", allowed: Callable[[Any], object] = lambda value: len(str(value)) < 2000
) -> Any:
    """The stored value, if it has the default's type and is `allowed`. The scene notes it, for links."""
    value = choices().get(key, default)
    if isinstance(default, tuple) and isinstance(value, list):
        value = tuple(value)
    elif isinstance(default, float) and type(value) is int:
        value = float(value)
    if value != default and not (type(value) is type(default) and allowed(value)):
        scene().rejected.add(key)
        value = default
    if (lab := scene().lab) and lab.owns(key):
        scene().values[key] = value
    return default if value == default else value


def draws(key: str) -> int:
    """How often a button for another random draw has been pressed."""
    return recall(key, 0, lambda count: 0 <= count < MOST_DRAWS)


def remember(key: str, value: Any) -> None:
    """Keep a JSON value, unless a teacher's link has locked it. A change makes the view the visitor's own."""
    if not is_locked(key):
        if (lab := scene().lab) and lab.owns(key) and value != scene().values.get(key, choices().get(key)):
            reopen(touched=True)
        store({key: value})
        if key in scene().values:
            scene().values[key] = value


def store(changes: Mapping[str, Any]) -> None:
    """None forgets a key."""
    if changed := {key: value for key, value in changes.items() if choices().get(key) != value}:
        kept = {**choices(), **changed}
        st.session_state.choices = {key: value for key, value in kept.items() if value is not None}
        writer().choices.write(changed)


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
    own = {key: value for key, value in choices().items() if not key.startswith(WORK)}
    shared = {key: value for prefix in WORK for key, value in visitor().choices.read(prefix).items()}
    st.session_state.choices = own | shared


def unsaved() -> str | None:
    """Why some of the visitor's work is not on the disk yet."""
    return visitor().choices.failure or visitor().answers.failure


def opened() -> dict[str, Any]:
    """What a link, a lesson or a run file has asked of this lab, beyond its values."""
    return choices().get(f"opened.{lab.path}", {}) if (lab := scene().lab) else {}


def reopen(**changes: Any) -> None:
    if opened() and (lab := scene().lab):
        store({f"opened.{lab.path}": opened() | changes})


def is_locked(key: str) -> bool:
    return key in opened().get("locks", ())


def edition() -> int:
    """It changes when many choices do at once. A widget with a memory of its own puts it in its key."""
    return st.session_state.get("edition", 0)
