"""How often a page may be drawn. The server has one core to share, so the more play, the slower each does."""

import os
import secrets
import time

import streamlit as st

from engine.runs.playback import FRAME_SECONDS
from engine.runs.work import Viewer
from seqlab.ui.memory import is_teacher, visitor
from seqlab.ui.serving.presence import tabs

QUICK_PAGES = 3  # that many can play at the full rate
SLOWEST = 4.0  # seconds
SHARE = 0.2  # of the time, at most, is spent on drawing one page while others are open

_playing: dict[str, float] = {}  # a tab → until when it counts as playing


def has_slow_motion() -> bool:
    """Without it, a page shows a run's latest checkpoint, and is drawn seldom while the run trains."""
    return os.environ.get("SEQLAB_SLOW_MOTION") != "0"


def is_crowded() -> bool:
    return sum(until > time.monotonic() for until in list(_playing.values())) > QUICK_PAGES


def viewer() -> Viewer:
    tab = st.session_state.setdefault("tab", secrets.token_hex(8))
    return Viewer(tab, visitor().id, is_teacher(), patience=3 + 2 * SLOWEST if is_crowded() else 3)


def interval(drawing_seconds: float) -> float:
    """The seconds from one of this tab's frames to the next. One that is slow to draw gets fewer."""
    now, (tab, _visitor, is_first, _patience) = time.monotonic(), viewer()
    for other, until in list(_playing.items()):
        if until < now or other == tab:
            _playing.pop(other, None)
    others = min(len(_playing), max(tabs.total() - 1, 0))  # a tab that has closed says nothing
    _playing[tab] = now + 3 * SLOWEST
    least = FRAME_SECONDS if has_slow_motion() else 3 * FRAME_SECONDS
    if is_first or tabs.total() < 2:
        return least
    crowded = min(FRAME_SECONDS * 2 ** (others // QUICK_PAGES).bit_length(), SLOWEST)
    return max(least, crowded, min(drawing_seconds / SHARE, 2 * SLOWEST))


def mark_polling() -> None:
    """For the style sheet. After a fragment that polls, this is stale only while the whole page is drawn."""
    st.container(key="unseen-polling").text("")
