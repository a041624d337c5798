"""Waiting for a worker without holding up the server, or the visitor's next click."""

import time
from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from ui.server import scheduler

T = TypeVar("T")


def wait_for(ready: Callable[[], object], doing: str) -> None:
    """Poll until `ready`. Each poll renews the request, so the work stops if the visitor moves on."""
    if ready():
        return
    with st.spinner(doing, show_time=True):
        while not ready():
            time.sleep(0.01)
            st.session_state.get("visitor")  # Streamlit interrupts a script only when the script calls it


def computed(doing: str, function: Callable[..., T], *args: Hashable) -> T:
    """`function(*args)`, from a worker. The result is shared, so it must not be changed."""
    wait_for(lambda: scheduler().job(function, *args).done(), doing)
    return scheduler().job(function, *args).result()
