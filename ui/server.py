"""What lives as long as the server: the scheduler, and the sweep of expired visitors."""

import asyncio
import os
import threading
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

import streamlit as st

from engine.runs.visitors import expire_visitors

if TYPE_CHECKING:
    from engine.runs.scheduler import Scheduler

SWEEP_SECONDS = 3600
WARM_UP_DELAY = 0.7  # the browser needs the cores first, to paint
_starting, _importing = threading.Lock(), threading.Lock()


def scheduler() -> "Scheduler":
    with _starting:
        return _start_scheduler()


@cache
def _start_scheduler() -> "Scheduler":
    from engine.runs.scheduler import Scheduler  # after the home page is on screen

    return Scheduler()


def load_libraries() -> None:
    """Import the chart libraries. They look into each other, so no thread may see one half loaded."""
    with _importing:
        for module in ("pandas", "pyarrow", "altair"):
            import_module(module)


@cache
def warm_up(*modules: str) -> None:
    """Load what the labs need, here and in the workers, while the first visitor reads their first page."""

    def load() -> None:
        time.sleep(WARM_UP_DELAY)
        for module in modules:
            scheduler().warm(module)
        load_libraries()
        with _importing:
            import_module("torch")

    threading.Thread(target=load, daemon=True).start()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Diagnostics run here, beside the workers. More threads would only take the workers' cores.
    os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1"))
    if not st.get_option("server.headless"):
        threading.Timer(0.2, webbrowser.open, [f"http://127.0.0.1:{st.get_option('server.port')}"]).start()
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()
    if _start_scheduler.cache_info().currsize:
        scheduler().close()


async def _sweep() -> None:
    while True:
        await asyncio.to_thread(expire_visitors)
        await asyncio.sleep(SWEEP_SECONDS)
