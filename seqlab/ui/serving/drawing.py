"""Pages are drawn one at a time, and one that answers a click goes first.

Threads that draw at once hand Python's lock back and forth at every small torch call, which slows each of
them far more than waiting does. They would also all compute a figure that the first could have cached.
A slow page goes on beside the others, since its long calls let go of that lock.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

TURN = 0.2  # seconds, after which a page counts as slow
AT_ONCE = 3  # slow ones included
PATIENCE = 3.0  # seconds, after which a page draws anyway

_changed, _tickets, _own = threading.Condition(), count(), threading.local()
_waiting: list[tuple[bool, int]] = []
_drawing: dict[int, float] = {}  # a thread → when its turn began


def hurry() -> None:
    """The visitor has just used a control."""
    st.session_state.is_hurried = True


@contextmanager
def turn() -> Iterator[None]:
    is_mine = threading.get_ident() not in _drawing
    if is_mine:
        is_page = get_script_run_ctx(suppress_warning=True) is not None
        _own.is_hurried = is_page and st.session_state.pop("is_hurried", False)
        _enter()
    try:
        yield
    finally:
        if is_mine:
            _leave()


@contextmanager
def giving_way() -> Iterator[None]:
    """While a page only waits."""
    had_turn = threading.get_ident() in _drawing
    _leave()
    yield  # if the page is interrupted here, it has no more use for a turn
    if had_turn:
        _enter()


def _enter() -> None:
    with _changed:
        _waiting.append(ticket := (not _own.is_hurried, next(_tickets)))
        deadline = time.monotonic() + PATIENCE
        while (now := time.monotonic()) < deadline and not (ticket == min(_waiting) and _has_room(now)):
            _changed.wait(TURN / 4 if ticket == min(_waiting) else deadline - now)
        _waiting.remove(ticket)
        _drawing[threading.get_ident()] = now
        _changed.notify_all()


def _has_room(now: float) -> bool:
    return len(_drawing) < AT_ONCE and all(now - began > TURN for began in _drawing.values())


def _leave() -> None:
    with _changed:
        _drawing.pop(threading.get_ident(), None)
        _changed.notify_all()
