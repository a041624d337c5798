"""A visitor's choices. Each tab works on its own copy, and the latest is on disk for the next reload."""

from contextlib import suppress
from typing import Any

import streamlit as st

from engine.runs.visitors import Visitor
from ui.gate import COOKIE


def visitor() -> Visitor:
    if "visitor" not in st.session_state:
        cookie = st.context.cookies.get(COOKIE, "")
        st.session_state.visitor = Visitor(cookie) if Visitor.is_id(cookie) else Visitor.new()
        if st.session_state.visitor.folder.exists():
            st.session_state.visitor.touch()
    return st.session_state.visitor


def recall(key: str, default: Any = None) -> Any:
    return _choices().get(key, default)


def remember(key: str, value: Any) -> None:
    """Keep a JSON value."""
    if recall(key) != value:
        _choices()[key] = value
        with suppress(OSError):  # the choice still holds in this tab
            visitor().save_choices(_choices())


def _choices() -> dict[str, Any]:
    if "choices" not in st.session_state:
        st.session_state.choices = visitor().choices()
    return st.session_state.choices
