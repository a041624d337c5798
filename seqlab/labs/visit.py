"""All that a page may ask: what its visitor has chosen, and what the workers find."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping, MutableMapping
from concurrent.futures import Future
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from typing import Any, Literal

from cachetools import TTLCache, cached

from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.runs.work import ANYONE, Viewer
from seqlab.labs.course import Lab
from seqlab.labs.inputs import Input, Stored
from seqlab.workers import scheduler
lazy from engine.runs.scheduler import Scheduler

RENEW_SECONDS = 0.5


class Visit:
    """A visitor with no files and no screen. The app's subclass stands for a browser's tab."""

    def __init__(self, lab: Lab | None, stored: Stored) -> None:
        self.lab, self.stored = lab, stored
        self.memory: MutableMapping[str, Any] = {}  # what lasts from one drawing of the page to the next
        self.is_student = self.is_presenting = False

    def __getitem__[T](self, one: Input[T]) -> T:
        return one.value_in(self.stored)

    @property
    def opened(self) -> Mapping[str, Any]:
        """What a link, a lesson or a run file has asked of this lab, beyond its values."""
        return self.stored.get(f"opened.{self.lab.path}", {}) if self.lab else {}

    @property
    def viewer(self) -> Viewer:
        return ANYONE

    @property
    def is_in_a_crowd(self) -> bool:
        return False

    def uploads(self, kind: str) -> list[Source]:
        return []

    def recorded(self, spec: Spec) -> Run | None:
        """A run from a file, which stands in for the trained one."""
        return None

    def load_engine(self) -> None:
        """Import what this lab's diagnostics need: for most labs, torch."""
        if self.lab:
            self._load(self.lab.module)

    def request(self, spec: Spec, source: Source, until: int) -> Callable[[], Run]:
        """Each call gives the run so far, and keeps it training for a few seconds, in this visitor's name."""
        if run := self.recorded(spec):
            return lambda: run
        return _renewing(partial(scheduler().train, spec, source, viewer=self.viewer, until=until))

    def job[T](self, function: Callable[..., T], *args: Hashable) -> Callable[[], Future[T]]:
        """The same for `function(*args)`. Its result is shared, and so must not be changed."""
        return _renewing(partial(scheduler().job, function, *args, viewer=self.viewer))

    def run_job[T](
        self,
        doing: str,
        function: Callable[..., T],
        *args: Hashable,
        by: Callable[[], Scheduler] = scheduler,
    ) -> T:
        """Wait for a job, saying what it is `doing`."""
        ask = partial(by().job, function, *args, viewer=self.viewer)
        return self.wait_for(lambda: (asked := ask()).done() and asked, doing).result()

    def prepare[T](self, doing: str, function: Callable[..., T], *args: Hashable) -> T:
        """The job that reads a lab's data. While a worker is at it, this process loads the lab's engine."""
        self.job(function, *args)()
        self.load_engine()
        return self.run_job(doing, function, *args)

    def run_in_parts[Item, T](
        self, doing: str, ask: Callable[[tuple[Item, ...]], T], items: tuple[Item, ...], size: int
    ) -> list[T]:
        """Long work as many short questions, so that it shows its progress and others get their turns."""
        if len(items) <= size:
            return [ask(items)]
        answers = []
        with self.progress(doing) as report:
            for start in range(0, len(items), size):
                report(start / len(items))
                answers.append(ask(items[start : start + size]))
        return answers

    def train_first(self, spec: Spec, source: Source, doing: str) -> None:
        """Wait for a run that the lab's own starts from."""
        asking = self.request(spec, source, spec.steps)
        with self.progress(doing) as report:

            def has_finished() -> bool:
                if not (run := asking()).finished:
                    report(max(run.step, 0) / spec.steps)
                return run.finished

            self.wait_for(has_finished, doing)

    def wait_for[T](self, ready: Callable[[], T | Literal[False]], doing: str = "") -> T:
        """Poll until `ready` gives something. Each poll renews its request, which otherwise lapses."""
        began = time.monotonic()
        while not (found := ready()):
            time.sleep(min(0.005 + 0.05 * (time.monotonic() - began), 0.2))
        return found

    @contextmanager
    def progress(self, doing: str) -> Iterator[Callable[[float], None]]:
        yield lambda share: None

    def _load(self, module: str) -> None:
        import_module(module)


def _renewing[T](ask: Callable[[], T]) -> Callable[[], T]:
    """The answer fills in by itself, so it can be looked at often without troubling the scheduler."""
    return cached(TTLCache[Hashable, T](1, RENEW_SECONDS))(ask)
