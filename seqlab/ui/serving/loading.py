"""Big libraries are imported late, so that the first page need not wait for them."""

import threading
from functools import cache

from engine.runs.imports import LIBRARIES, preload
from seqlab.ui.serving.drawing import giving_way
from seqlab.workers import scheduler

_loaded: set[str] = set()
_importing = threading.Lock()


def load(*modules: str) -> None:
    """Import big libraries. They look into each other, so no thread may see one half loaded."""
    if not _loaded.issuperset(modules):
        with giving_way(), _importing:
            preload(*modules)
            _loaded.update(modules)


@cache
def get_ready(module: str) -> None:
    """Start one worker on a lab's engine, and import the libraries that its page draws with."""

    def start() -> None:
        scheduler().warm(module, workers=1)
        load(*LIBRARIES)

    threading.Thread(target=start, daemon=True).start()


@cache
def warm_up(delay: float, *modules: str) -> None:
    """Import `modules` here and in the workers, once the visitor's first page has had the cores."""

    def start() -> None:
        scheduler().warm(*modules, workers=1)
        load(*LIBRARIES)
        load(*modules, "seqlab.ui.painter", "seqlab.ui.running.player", "seqlab.views.charts.series")
        scheduler().warm(*modules)

    timer = threading.Timer(delay, start)
    timer.daemon = True
    timer.start()
