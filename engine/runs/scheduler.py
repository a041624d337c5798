"""The scheduler hands slices of runs, and one-off jobs, to workers in turn.

It works only on what someone has asked for in the last few seconds. A page renews its request each
time it polls, so leaving or pausing needs no message: the request lapses.
"""

import logging
import pickle
import threading
import time
from abc import ABC, abstractmethod
from collections import OrderedDict
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from functools import partial
from itertools import accumulate, islice
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from engine.messages import InputError, PassingError
from engine.runs.imports import preload
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run, evict
from engine.runs.trainer import Slice, advance, slice_seconds
from engine.runs.workers import local_worker, worker_count

LEASE_SECONDS = 3.0
MAX_CRASHES = 3
REMEMBERED = 256  # runs and results that nobody wants now, kept for whoever comes back to them
REMEMBERED_BYTES = 400_000_000

T = TypeVar("T")
log = logging.getLogger(__name__)


class Work(ABC):
    def __init__(self) -> None:
        self.leases: dict[str, tuple[float, int]] = {}  # viewer → (expiry, the step wanted)
        self.busy = False
        self.served = 0.0
        self.crashes = 0
        self.size = 0  # the bytes that it holds in this process
        self.error: InputError | None = None

    def wanted(self) -> int:
        """The furthest step that anyone still wants, or −1."""
        now = time.monotonic()
        self.leases = {viewer: lease for viewer, lease in self.leases.items() if lease[0] > now}
        return max((step for _, step in self.leases.values()), default=-1)

    @abstractmethod
    def next_call(self) -> Callable[[], Any] | None:
        """What a worker should do next, if anything."""

    @abstractmethod
    def accept(self, result: Any) -> None: ...


class Job(Work, Generic[T]):
    """A function call that is too slow for the server's own process."""

    def __init__(self, call: Callable[[], T]) -> None:
        super().__init__()
        self.call = call
        self.future: Future[T] = Future()

    def next_call(self) -> Callable[[], T] | None:
        return self.call if self.wanted() >= 0 and not self.future.done() else None

    def accept(self, result: T) -> None:
        arrays: list[pickle.PickleBuffer] = []  # counted without being copied
        self.size = len(pickle.dumps(result, 5, buffer_callback=arrays.append)) + sum(
            a.raw().nbytes for a in arrays
        )
        self.future.set_result(result)


class Training(Work):
    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run, self.size = run, run.head.size if run.head else 0

    def next_call(self) -> Callable[[], Slice] | None:
        run, wanted = self.run, self.wanted()
        if run.finished or wanted <= run.step:
            return None
        budget = slice_seconds(run.head)
        return partial(advance, run.spec, run.source, run.head, wanted - max(run.step, 0), budget=budget)

    def accept(self, result: Slice) -> None:
        self.run.record(result)
        self.size = result.head.size


class Scheduler:
    def __init__(self, new_worker: Callable[[], Executor] = local_worker, workers: int | None = None) -> None:
        self._new_worker = new_worker
        self._workers = [new_worker() for _ in range(workers or worker_count())]
        self._idle = set(range(len(self._workers)))
        self._work: OrderedDict[Hashable, Work] = OrderedDict()
        self._warmed: set[tuple[tuple[str, ...], int | None]] = set()
        self._lock = threading.Lock()
        self._events: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="scheduler", daemon=True)
        self._thread.start()

    def train(self, spec: Spec, source: Source, *, viewer: str, until: int) -> Run:
        """The run so far. It is trained up to step `until` for as long as `viewer` keeps asking."""
        key = (spec.key(), source.owner)
        with self._lock:
            known = self._work.get(key)
            if isinstance(known, Training) and not known.run.is_on_disk:
                del self._work[key]  # evicted, expired or cleared by hand
        return self._ask(key, lambda: Training(Run(spec, source)), viewer, until).run

    def job(self, function: Callable[..., T], *args: Hashable) -> Future[T]:
        """`function(*args)`, computed once by a worker. Ask again while waiting, or it may never start."""
        return self._ask((function, args), lambda: Job(partial(function, *args)), "", 0).future

    def retry(self) -> None:
        """Forget every failure, so that the next request tries afresh."""
        with self._lock:
            self._work = OrderedDict((key, work) for key, work in self._work.items() if not work.error)

    def warm(self, *modules: str, workers: int | None = None) -> None:
        """Start workers and have them import `modules`, ahead of the work that will need them."""

        def start() -> None:
            for worker in self._workers[:workers]:
                with suppress(BrokenExecutor):  # its next piece of work will replace it
                    worker.submit(preload, *modules)

        if (modules, workers) not in self._warmed:
            self._warmed.add((modules, workers))
            self._events.put(start)

    def close(self) -> None:
        self._events.put(None)
        self._thread.join()
        for worker in self._workers:
            worker.shutdown(wait=False)

    def _ask(self, key: Hashable, create: Callable[[], Work], viewer: str, until: int) -> Any:
        with self._lock:
            work = self._work[key] = self._work.get(key) or create()
            self._work.move_to_end(key)
            work.leases[viewer] = (time.monotonic() + LEASE_SECONDS, until)
        if work.error:
            raise work.error.with_traceback(None)
        self._events.put(lambda: None)
        return work

    def _serve(self) -> None:
        """Everything that touches a worker or writes a run happens on this one thread."""
        while (event := self._events.get()) is not None:
            try:
                event()
            except Exception:
                log.exception("The scheduler could not handle an event.")
            with self._lock:
                self._dispatch()

    def _dispatch(self) -> None:
        for work in sorted(self._work.values(), key=lambda work: work.served):
            if self._idle and not work.busy and not work.error and (call := work.next_call()):
                slot = min(self._idle)  # the first worker is the likeliest to have the data ready
                self._idle.remove(slot)
                work.busy, work.served = True, time.monotonic()
                self._submit(slot, work, call)
        unwanted = [key for key, work in self._work.items() if not work.busy and work.wanted() < 0]
        sizes = accumulate(self._work[key].size for key in reversed(unwanted))
        room = sum(size <= REMEMBERED_BYTES for size in islice(sizes, REMEMBERED))
        for key in unwanted[: len(unwanted) - room]:
            del self._work[key]

    def _submit(self, slot: int, work: Work, call: Callable[[], Any]) -> None:
        future: Future[Any] = Future()
        try:
            future = self._workers[slot].submit(call)
        except (RuntimeError, OSError) as error:  # broken, shut down, or unable to start a process
            future.set_exception(BrokenExecutor(error))
        future.add_done_callback(lambda done: self._events.put(partial(self._collect, slot, work, done)))

    def _collect(self, slot: int, work: Work, future: Future[Any]) -> None:
        self._idle.add(slot)
        work.busy = False
        try:
            work.accept(future.result())
            work.crashes = 0
        except BrokenExecutor:
            work.crashes += 1
            if work.crashes >= MAX_CRASHES:
                work.error = PassingError(
                    "The worker process keeps stopping. The computer may be out of memory."
                )
            self._workers[slot].shutdown(wait=False)
            self._workers[slot] = self._new_worker()
        except InputError as error:
            work.error = error
        except OSError as error:
            work.error = PassingError("SeqLab cannot use its cache folder: {cause}.", cause=str(error))
        except Exception:
            log.exception("A worker failed.")
            work.error = PassingError("Something went wrong inside SeqLab. The terminal shows the details.")
        if isinstance(work, Training) and work.run.finished:
            with self._lock:
                in_use = {other.run.folder for other in self._work.values() if isinstance(other, Training)}
            evict(keep=in_use)
