"""Worker processes on this machine."""

import os
import threading
from concurrent.futures import Executor
from contextlib import suppress

import loky
import psutil

from engine.runs.imports import ONE_THREAD

# loky replaces a worker that has grown by this much. Torch and one data set would pass its 300 MB.
GROWTH = {"LOKY_MAX_MEMORY_LEAK_SIZE": "7e8"}


def worker_count() -> int:
    return min(max(loky.cpu_count(), 2), 4)


def local_worker() -> Executor:
    """One process, started on first use. Each has its own executor, so a crash costs only its own slice."""
    return loky.ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=ONE_THREAD | GROWTH)


def _follow(server: int) -> None:
    """Give way to the server and the browser, and end when the server ends, however it ends."""
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(psutil.Process().nice(), 5)))

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(server)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
