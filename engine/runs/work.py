"""Two kinds of work for the scheduler, a run and a one-off job, and who wants each."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from typing import Any, NamedTuple

from engine.messages import InputError, TransientError
from engine.runs.keeping import weigh
from engine.runs.store import Run
from engine.runs.trainer import Slice, advance, slice_seconds


class Viewer(NamedTuple):
    """One browser tab."""

    tab: str = ""
    visitor: str = ""
    is_teacher: bool = False
    patience: float = 3.0  # how long its request lasts, in seconds; it asks again before that


ANYONE = Viewer()


class Lease(NamedTuple):
    viewer: Viewer
    expiry: float
    until: int  # the step wanted


class Work(ABC):
    def __init__(self) -> None:
        self.leases: dict[str, Lease] = {}  # by tab
        self.worker = ""  # the last to have it, and so the likeliest to have its data ready
        self.busy = False
        self.visitors: set[str] = set()  # for whom it last went to a worker
        self.served = time.monotonic()
        self.crashes = 0
        self.size = 0  # the bytes that it holds in this process
        self.error: InputError | None = None

    def renew(self, viewer: Viewer, until: int) -> None:
        self.leases[viewer.tab] = Lease(viewer, time.monotonic() + viewer.patience, until)

    def lapse(self) -> None:
        now = time.monotonic()
        self.leases = {tab: lease for tab, lease in self.leases.items() if lease.expiry > now}

    @property
    def viewers(self) -> list[Viewer]:
        """Those who are waiting for more of it."""
        return [viewer for viewer, _, until in self.leases.values() if self.falls_short_of(until)]

    @property
    def is_teachers(self) -> bool:
        return any(viewer.is_teacher for viewer in self.viewers)

    @property
    @abstractmethod
    def is_urgent(self) -> bool:
        """Whether its viewers have nothing to look at yet."""

    @abstractmethod
    def falls_short_of(self, step: int) -> bool: ...

    @abstractmethod
    def next_call(self) -> Callable[[], Any]: ...

    @abstractmethod
    def accept(self, result: Any) -> None: ...


class Job[T](Work):
    """A function call that is too slow for the server's own process."""

    is_urgent = True

    def __init__(self, call: Callable[[], T]) -> None:
        super().__init__()
        self.call = call
        self.future: Future[T] = Future()

    def falls_short_of(self, step: int) -> bool:
        return not self.future.done()

    def next_call(self) -> Callable[[], tuple[T, int]]:
        return partial(_weighed, self.call)

    def accept(self, result: tuple[T, int]) -> None:
        value, self.size = result
        self.future.set_result(value)


class Training(Work):
    def __init__(self, run: Run, room: float) -> None:
        super().__init__()
        self.run, self.room = run, room
        self.size = run.head.size if run.head else 0

    @property
    def final_size(self) -> int:
        """The bytes of all the checkpoints that it will have."""
        return self.size * len(self.run.positions)

    @property
    def is_urgent(self) -> bool:
        return not self.run.points

    def falls_short_of(self, step: int) -> bool:
        return not self.run.finished and self.run.step < step

    def next_call(self) -> Callable[[], Slice]:
        run, wanted = self.run, max(lease.until for lease in self.leases.values())
        steps, budget = wanted - max(run.step, 0), slice_seconds(run.head)
        return partial(advance, run.spec, run.source, run.head, steps, budget=budget, room=self.room)

    def accept(self, result: Slice) -> None:
        if self.run.source.is_gone:  # its runs went with it, and must not come back
            raise TransientError("The file of this run has been deleted.")
        self.run.record(result)
        self.size = result.head.size


def _weighed[T](call: Callable[[], T]) -> tuple[T, int]:
    return (result := call()), weigh(result)
