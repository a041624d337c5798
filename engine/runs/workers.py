"""Worker processes on this machine."""

import os
import threading
from concurrent.futures import Executor
from contextlib import suppress

import loky
import psutil

from engine.runs.imports import ONE_THREAD

GROWTH = 700_000_000  # torch and one data set would pass loky's own 300 MB


def worker_count() -> int:
    return min(max(loky.cpu_count(), 2), 4)


def local_worker(growth: int = GROWTH) -> Executor:
    """One process, started on first use, and replaced once it has grown by `growth` bytes.

    Each has its own executor, so a crash costs only its own slice.
    """
    environment = ONE_THREAD | {"LOKY_MAX_MEMORY_LEAK_SIZE": str(growth)}
    return loky.ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=environment)


def _follow(server: int) -> None:
    """Give way to the server and the browser, and end when the server ends, however it ends."""
    psutil.Process().nice(getattr(psutil, "BELOW_NORMAL_PRIORITY_CLASS", max(psutil.Process().nice(), 10)))

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(server)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
