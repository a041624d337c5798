"""How often a page may be drawn. The server has one core to share, so the more play, the slower each does."""

import os
import secrets
import time

import streamlit as st

from engine.runs.playback import FRAME_SECONDS
from seqlab.language import _
from seqlab.ui.memory import is_teacher
from seqlab.ui.serving.presence import tabs
from seqlab.workers import scheduler

QUICK_PAGES = 3  # that many can play at the full rate
SLOWEST = 8.0  # seconds
SHARE = 0.2  # of the time, at most, is spent on drawing one page while others are open

_playing: dict[str, float] = {}  # a tab → until when it counts as playing


def has_slow_motion() -> bool:
    """Without it, a page shows a run's latest checkpoint, and is drawn seldom while the run trains."""
    return os.environ.get("SEQLAB_SLOW_MOTION") != "0"


def is_crowded() -> bool:
    playing = sum(until > time.monotonic() for until in list(_playing.values()))
    return min(playing, tabs.total()) > QUICK_PAGES  # a tab that has closed says nothing


def tab_name() -> str:
    return st.session_state.setdefault("tab", secrets.token_hex(8))


def queue() -> str:
    """Why things are slow, if others are using the workers too."""
    load = scheduler().load
    workers = load.remote or load.workers
    if len(tabs) < 2 or load.runs <= workers:
        return ""
    return _("Taking turns: {runs} runs share {workers} workers.", runs=load.runs, workers=workers)


def interval(drawing_seconds: float) -> float:
    """The seconds from one of this tab's frames to the next. One that is slow to draw gets fewer."""
    now, tab = time.monotonic(), tab_name()
    for other, until in list(_playing.items()):
        if until < now or other == tab:
            _playing.pop(other, None)
    others = min(len(_playing), max(tabs.total() - 1, 0))
    _playing[tab] = now + 2 * SLOWEST
    least = FRAME_SECONDS if has_slow_motion() else 3 * FRAME_SECONDS
    if tabs.total() < 2 or is_teacher():
        return least
    crowded = min(FRAME_SECONDS * 2 ** (others // QUICK_PAGES).bit_length(), SLOWEST)
    return max(least, crowded, min(drawing_seconds / SHARE, SLOWEST))


def mark_polling() -> None:
    """For the style sheet. After a fragment that polls, this is stale only while the whole page is drawn."""
    st.container(key="unseen-polling").text("")
