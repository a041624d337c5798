"""What lives as long as the server: its workers, and the sweep of expired visitors."""

import gc
import os
import threading
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st

from engine.runs.housekeeping import keep_expiring, move_earlier_work
from engine.runs.imports import ONE_THREAD
from seqlab.ui.serving.proxy import prefix
from seqlab.workers import running

YOUNG_OBJECTS = 30_000  # between collections; at the default, a class spends 7% of its time on them


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Diagnostics run here, beside the workers. More threads would only take the workers' cores.
    os.environ.update(ONE_THREAD)
    gc.set_threshold(YOUNG_OBJECTS)
    if not st.get_option("server.headless"):
        url = f"http://127.0.0.1:{st.get_option('server.port')}{prefix()}/"
        threading.Timer(0.2, webbrowser.open, [url]).start()
    move_earlier_work()
    keep_expiring()
    yield
    for started in running():
        started.close()
