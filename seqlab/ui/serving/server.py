"""What lives as long as the server: the scheduler, and the sweep of expired visitors."""

import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache, partial

import streamlit as st

from engine.installation import require
from engine.runs.housekeeping import keep_expiring, move_earlier_work
from engine.runs.imports import ONE_THREAD
from seqlab.ui.classroom.room import room
from seqlab.ui.serving.proxy import prefix
lazy from engine.cluster.client import Cluster
lazy from engine.runs.scheduler import Scheduler  # after the home page is on screen
lazy from engine.runs.workers import local_worker

MODEL_GROWTH = 1_400_000_000

_starting = threading.Lock()


def scheduler() -> Scheduler:
    with _starting:
        return _start_scheduler()


@cache
def _start_scheduler() -> Scheduler:
    remote = None
    if cluster := os.environ.get("SEQLAB_CLUSTER"):
        require(distributed="distributed")
        remote = Cluster(cluster)
    return Scheduler(remote=remote, for_class=room() is not None)


def model_scheduler() -> Scheduler:
    """One worker of its own holds the published models, so that each is in memory once."""
    with _starting:
        return _start_model_scheduler()


@cache
def _start_model_scheduler() -> Scheduler:
    return Scheduler(partial(local_worker, MODEL_GROWTH), workers=1)


def running() -> list[Scheduler]:
    return [start() for start in (_start_scheduler, _start_model_scheduler) if start.cache_info().currsize]


def retry() -> None:
    for started in running():
        started.retry()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Diagnostics run here, beside the workers. More threads would only take the workers' cores.
    os.environ.update(ONE_THREAD)
    if not st.get_option("server.headless"):
        url = f"http://127.0.0.1:{st.get_option('server.port')}{prefix()}/"
        threading.Timer(0.2, webbrowser.open, [url]).start()
    move_earlier_work()
    keep_expiring()
    yield
    for started in running():
        started.close()
