"""Pages are drawn one at a time, and one that answers a click goes first.

Threads that draw at once hand Python's lock back and forth at every small torch call, which slows each of
them far more than waiting does. They would also all compute a diagnostic that the first could have cached.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

import streamlit as st

PATIENCE = 3.0  # seconds, after which a page draws anyway, so that a slow one cannot hold up the room

_changed, _tickets, _own = threading.Condition(), count(), threading.local()
_waiting: list[tuple[bool, int]] = []
_drawing: set[int] = set()  # threads


def hurry() -> None:
    """The visitor has just used a control."""
    st.session_state.is_hurried = True


@contextmanager
def turn() -> Iterator[None]:
    is_mine = threading.get_ident() not in _drawing
    if is_mine:
        _own.is_hurried = st.session_state.pop("is_hurried", False)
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
        _changed.wait_for(lambda: not _drawing and ticket == min(_waiting), PATIENCE)
        _waiting.remove(ticket)
        _drawing.add(threading.get_ident())


def _leave() -> None:
    with _changed:
        _drawing.discard(threading.get_ident())
        _changed.notify_all()
