"""What lives as long as the server: the scheduler, and the sweep of expired visitors."""

import asyncio
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

import streamlit as st

from engine.messages import InputError
from engine.runs.imports import ONE_THREAD, preload
from engine.runs.visitors import expire_visitors
from ui.scene import scene
from ui.serving.drawing import giving_way

if TYPE_CHECKING:
    from engine.runs.scheduler import Scheduler

SWEEP_SECONDS = 3600
MODEL_GROWTH = 1_400_000_000
LIBRARIES = ("pandas", "pyarrow", "altair")
_loaded: set[str] = set()
_starting, _importing = threading.Lock(), threading.Lock()


def scheduler() -> "Scheduler":
    with _starting:
        return _start_scheduler()


@cache
def _start_scheduler() -> "Scheduler":
    from engine.runs.scheduler import Scheduler  # after the home page is on screen

    if address := os.environ.get("SEQLAB_CLUSTER"):
        if not find_spec("distributed"):
            raise InputError(
                "SEQLAB_CLUSTER needs Dask. Install it with {command}.", command="pip install distributed"
            )
        from engine.cluster import Cluster

        return Scheduler(remote=Cluster(address))
    return Scheduler()


def model_scheduler() -> "Scheduler":
    """One worker of its own holds the published models, so that each is in memory once."""
    with _starting:
        return _start_model_scheduler()


@cache
def _start_model_scheduler() -> "Scheduler":
    from engine.runs.scheduler import Scheduler
    from engine.runs.workers import local_worker

    return Scheduler(partial(local_worker, MODEL_GROWTH), workers=1)


def load(*modules: str) -> None:
    """Import big libraries. They look into each other, so no thread may see one half loaded."""
    if not _loaded.issuperset(modules):
        with giving_way(), _importing:
            preload(*modules)
            _loaded.update(modules)


def load_engine() -> None:
    """What this lab's diagnostics need: for most labs, torch."""
    if lab := scene().lab:
        load(lab.module)


def running() -> list["Scheduler"]:
    return [start() for start in (_start_scheduler, _start_model_scheduler) if start.cache_info().currsize]


def retry() -> None:
    for started in running():
        started.retry()


@cache
def warm_up(delay: float, *modules: str) -> None:
    """Import `modules` here and in the workers, once the visitor's first page has had the cores."""

    def start() -> None:
        scheduler().warm(*modules, workers=1)
        load(*LIBRARIES)
        load(*modules, "ui.running.player", "ui.data_picker", "ui.charts.series")
        scheduler().warm(*modules)

    timer = threading.Timer(delay, start)
    timer.daemon = True
    timer.start()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Diagnostics run here, beside the workers. More threads would only take the workers' cores.
    os.environ.update(ONE_THREAD)
    if not st.get_option("server.headless"):
        threading.Timer(0.2, webbrowser.open, [f"http://127.0.0.1:{st.get_option('server.port')}"]).start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()
    for started in running():
        started.close()


async def _sweep() -> None:
    while True:
        await asyncio.to_thread(expire_visitors)
        await asyncio.sleep(SWEEP_SECONDS)
