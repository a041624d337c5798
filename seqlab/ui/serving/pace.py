"""How often a page polls. The server has one core to share, so the more pages poll, the slower each does."""

import os
import secrets
import time

import streamlit as st

from engine.runs.playback import FRAME_SECONDS
from engine.runs.work import Viewer
from seqlab.ui.memory import is_teacher, visitor
from seqlab.ui.serving.presence import tabs

QUICK_PAGES = 3  # that many can poll at the full rate
SLOWEST = 4.0  # seconds

_polling: dict[str, float] = {}  # a tab → until when it counts as polling


def has_slow_motion() -> bool:
    """Without it, a page shows a run's latest checkpoint, and polls seldom while the run trains."""
    return os.environ.get("SEQLAB_SLOW_MOTION") != "0"


def is_crowded() -> bool:
    return len(_polling) > QUICK_PAGES


def viewer() -> Viewer:
    tab = st.session_state.setdefault("tab", secrets.token_hex(8))
    return Viewer(tab, visitor().id, is_teacher(), patience=3 + 2 * SLOWEST * is_crowded())


def interval(*, polls: bool) -> float:
    """The seconds to this tab's next frame: a power of two times the shortest, so that it seldom changes."""
    now, (tab, _visitor, is_first, _patience) = time.monotonic(), viewer()
    for other, until in list(_polling.items()):
        if until < now or other == tab:
            _polling.pop(other, None)
    others = min(len(_polling), max(tabs.total() - 1, 0))  # a tab that has closed says nothing
    seconds = min(FRAME_SECONDS * 2 ** (others // QUICK_PAGES).bit_length(), SLOWEST)
    if polls:
        _polling[tab] = now + 3 * SLOWEST
    return FRAME_SECONDS if is_first else seconds


def mark_polling() -> None:
    """For the style sheet. After a fragment that polls, this is stale only while the whole page is drawn."""
    st.container(key="unseen-polling").text("")
