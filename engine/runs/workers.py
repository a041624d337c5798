"""Worker processes on this machine."""

import os
import threading
from concurrent.futures import Executor
from contextlib import suppress

import loky
import psutil

# Processes that each use several threads on few cores run tens of times slower.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def worker_count() -> int:
    return min(max(loky.cpu_count(), 2), 4)


def local_worker() -> Executor:
    """One process, started on first use. Each has its own executor, so a crash costs only its own slice."""
    return loky.ProcessPoolExecutor(1, initializer=_follow, initargs=(os.getpid(),), env=ONE_THREAD)


def _follow(server: int) -> None:
    """End this worker when the server ends, however it ends."""

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(server)
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                threading.Event().wait(0.5)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
