"""The box for a student's notes. It saves as they type, and never overwrites what another tab has saved."""

import re

import streamlit as st

from seqlab.language import _
from seqlab.ui.components import component
from seqlab.ui.memory import catch_up, choices, store
from seqlab.ui.widgets import shortened

NOTES = "student.notes"
MOST = 100_000  # characters


def notes_box() -> None:
    state = st.session_state
    stored = str(choices().get(NOTES, ""))
    number, shown = state.get("notes", (0, None))
    if shown != stored:  # a new box takes the place of one that shows another text
        number, shown = state.notes = number + 1, stored
    key = f"notes.{number}"

    def save() -> None:
        if isinstance(typed := state[key].get("text"), str):
            catch_up()
            saved = str(choices().get(NOTES, ""))
            kept = shortened(typed, max(MOST, len(saved)))
            store({NOTES: kept if saved == state.notes[1] else joined(saved, kept)})
            state.notes = number, typed

    component("notes", key=key, data={"label": _("What you found"), "text": stored}, on_text_change=save)


def joined(first: str, second: str) -> str:
    """Two versions of some notes, with all that either says. What both begin with stands once.

    >>> joined("Base. From A", "Base. From home"), joined("Ab", "Abc"), joined("One", "Only")
    ('Base. From A\\n\\nFrom home', 'Abc', 'One\\n\\nOnly')
    """
    if second in first or first in second:
        return max(first, second, key=len)
    ends = (found.end() for found in re.finditer(r"[.!?。！？\n]\s*", second))
    shared = max((end for end in ends if first[:end] == second[:end]), default=0)
    return f"{first}\n\n{second[shared:]}"
