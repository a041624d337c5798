"""What the benchmarks share."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from statistics import median

import psutil

Rows = Iterator[tuple[str, str]]  # (what was measured, the result)


def timed(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def spread(seconds: Sequence[float]) -> str:
    """The median, with the lowest and highest."""
    scale, unit, digits = (1, "s", 2) if median(seconds) >= 1 else (1000, "ms", 0)
    middle, low, high = (f"{scale * pick(seconds):.{digits}f}" for pick in (median, min, max))
    return f"{middle} {unit} ({low} to {high})"


@contextmanager
def peak_memory(pid: int) -> Iterator[list[float]]:
    """The peak resident memory in GB: of a process, and of it with its children."""
    peaks, done, root = [0.0, 0.0], threading.Event(), psutil.Process(pid)

    def watch() -> None:
        while not done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                sizes = [process.memory_info().rss / 1e9 for process in [root, *root.children()]]
                peaks[:] = max(peaks[0], sizes[0]), max(peaks[1], sum(sizes))

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield peaks
    finally:
        done.set()
        watcher.join()
