"""Waiting for a worker without holding up the server, or the visitor's next click."""

import secrets
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Literal

import streamlit as st

from engine.runs.work import ANYONE, Viewer
from seqlab.language import _
from seqlab.ui.serving.drawing import giving_way
from seqlab.ui.serving.loading import load_engine
from seqlab.ui.serving.pace import viewer
from seqlab.ui.serving.presence import tabs
from seqlab.ui.serving.server import scheduler
lazy from engine.runs.scheduler import Scheduler


def job[T](function: Callable[..., T], *args: Hashable, by: Callable[[], Scheduler] = scheduler) -> Future[T]:
    """Ask a worker for `function(*args)`, in this visitor's name."""
    return by().job(function, *args, viewer=viewer())


def wait_for[T](ready: Callable[[], T | Literal[False]], doing: str) -> T:
    """Poll until `ready` gives something. Each poll renews the request, which otherwise lapses."""
    if found := ready():
        return found
    began = time.monotonic()
    with st.spinner(f"{doing} {queue()}", show_time=True), giving_way():
        while not (found := ready()):
            time.sleep(min(0.005 + 0.05 * (time.monotonic() - began), 0.2))
            st.session_state.get("visitor")  # Streamlit interrupts a script only when the script calls it
    return found


def queue() -> str:
    """Why things are slow, if others are using the workers too."""
    load = scheduler().load
    workers = load.remote or load.workers
    if len(tabs) < 2 or load.runs <= workers:
        return ""
    return _("Taking turns: {runs} runs share {workers} workers.", runs=load.runs, workers=workers)


def computed[T](
    doing: str, function: Callable[..., T], *args: Hashable, by: Callable[[], Scheduler] = scheduler
) -> T:
    """`function(*args)`, from a worker. The result is shared, so it must not be changed."""
    return wait_for(lambda: (asked := job(function, *args, by=by)).done() and asked, doing).result()


def prepared[T](doing: str, function: Callable[..., T], *args: Hashable) -> T:
    """Like `computed`, for a lab's data. While a worker reads it, this process loads the lab's engine."""
    job(function, *args)
    load_engine()
    return computed(doing, function, *args)


def awaited[T](function: Callable[..., T], *args: Hashable, viewer: Viewer = ANYONE) -> T:
    """Like `computed`, outside a page's script: for a download, say."""
    with giving_way():
        while not (asked := scheduler().job(function, *args, viewer=viewer)).done():
            time.sleep(0.01)
    return asked.result()


def in_parts[Item, T](
    doing: str, ask: Callable[[tuple[Item, ...]], T], items: tuple[Item, ...], size: int
) -> list[T]:
    """Long work as many short questions, so that it shows its progress and others get their turns."""
    if len(items) <= size:
        return [ask(items)]
    bar, answers = st.progress(0.0, doing), []
    with st.container(key=f"unseen-{secrets.token_hex(4)}"):  # each part's own spinner
        for start in range(0, len(items), size):
            answers.append(ask(items[start : start + size]))
            bar.progress(start / len(items), doing)
    bar.empty()
    return answers
