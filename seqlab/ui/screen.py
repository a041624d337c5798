"""What this tab shows."""

import streamlit as st

from seqlab.labs.course import Lab
lazy from seqlab.labs.scene import Scene


def open_lab() -> Lab | None:
    """None on the pages that are no lab."""
    return st.session_state.get("lab")


def scene() -> Scene:
    """The lab as it was last drawn."""
    return st.session_state.scene


def is_presenting() -> bool:
    return bool(st.session_state.get("presenting"))
