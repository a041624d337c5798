"""The scheduler hands slices of runs, and one-off jobs, to workers in turn.

It works only on what someone has asked for in the last few seconds. A page renews its request each
time it looks, so leaving or pausing needs no message: the request lapses.
"""

import logging
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import BrokenExecutor, Executor, Future
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, islice
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Protocol

from engine.files import unusable
from engine.messages import N_, InputError, TransientError
from engine.runs.eviction import SHARE_BYTES, claim, evict
from engine.runs.imports import preload
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run, run_folder
from engine.runs.turns import Turns, are_held_up, would_hog
from engine.runs.work import ANYONE, Job, Training, Viewer, Work
from engine.runs.workers import local_worker, worker_count

MAX_CRASHES = 3
RUNS_EACH = 40  # unfinished runs that one visitor may want at once; the transfer view asks for 31
REMEMBERED = 256  # runs and results that nobody wants now, kept for whoever comes back to them
REMEMBERED_BYTES = 300_000_000
EVICTION_SECONDS = 30
LOAD_SECONDS = 0.5  # between counts of the work that is waiting, while every worker is busy
SPARE = "spare"  # in a class, a worker that the teacher gets when the others are held up

log = logging.getLogger(__name__)


class Remote(Protocol):
    """Workers on other machines. They take slices only, since jobs may read this machine's store."""

    @property
    def workers(self) -> Mapping[str, Executor]:
        """By address. They come and go."""

    def close(self) -> None: ...


class Stopped(InputError):
    """The teacher has stopped a run, and may allow it again."""

    folder: Path


@dataclass(frozen=True)
class Activity:
    run: Run
    visitors: int
    is_stopped: bool


@dataclass(frozen=True)
class Load:
    workers: int
    remote: int
    runs: int  # that someone is waiting for
    jobs: int


class Scheduler:
    def __init__(
        self,
        new_worker: Callable[[], Executor] = local_worker,
        workers: int | None = None,
        remote: Remote | None = None,
        *,
        for_class: bool = False,
    ) -> None:
        """In a class, each visitor has a share of the store and of the workers."""
        self._new_worker, self._remote, self._for_class = new_worker, remote, for_class
        self._room = SHARE_BYTES if for_class else math.inf
        self._shared = [f"local {number}" for number in range(workers or worker_count())]
        self._local = {name: new_worker() for name in self._shared}
        if for_class:
            self._local[SPARE] = new_worker()
        self._busy: dict[str, Work] = {}
        self._work: OrderedDict[Hashable, Work] = OrderedDict()
        self._stopped: dict[Hashable, Run] = {}
        self._turns, self._next_eviction, self._dispatched = Turns(), 0.0, 0.0
        self._warmed: set[tuple[tuple[str, ...], int | None]] = set()
        self._lock = threading.Lock()
        self._events: SimpleQueue[Callable[[], None] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="scheduler", daemon=True)
        self.load = Load(len(self._shared), 0, 0, 0)
        self._thread.start()

    def train(self, spec: Spec, source: Source, *, viewer: Viewer, until: int) -> Run:
        """The run so far. It is trained up to step `until` for as long as `viewer` keeps asking."""
        key = run_folder(spec, source)
        if key in self._stopped and not viewer.is_teacher:
            refusal = Stopped(N_("The teacher has stopped this run. Change a setting to start another."))
            refusal.folder = key
            raise refusal
        with self._lock:
            known = self._work.get(key)
            if isinstance(known, Training) and not known.run.is_on_disk:
                del self._work[key]  # evicted, expired, damaged or cleared by hand
            if known is None:
                self._make_room(viewer)
        return self._ask(key, lambda: Training(Run(spec, source), self._room), viewer, until).run

    def job[T](self, function: Callable[..., T], *args: Hashable, viewer: Viewer = ANYONE) -> Future[T]:
        """`function(*args)`, computed once by a worker. Ask again while waiting, or it may never start."""
        return self._ask((function, args), lambda: Job(partial(function, *args)), viewer, 0).future

    def activities(self) -> list[Activity]:
        """The runs in training, and those that have been stopped."""
        with self._lock:
            active = [
                Activity(work.run, len({viewer.visitor for viewer in viewers}), is_stopped=False)
                for key, work in self._work.items()
                if isinstance(work, Training)
                and key not in self._stopped
                and not work.error
                and (viewers := work.viewers)
            ]
            return active + [Activity(run, 0, is_stopped=True) for run in self._stopped.values()]

    def runs(self) -> list[Run]:
        """All that have been asked for lately."""
        with self._lock:
            return [work.run for work in self._work.values() if isinstance(work, Training)]

    def is_stopped(self, folder: Path) -> bool:
        return folder in self._stopped

    def stop(self, run: Run, *, stopped: bool = True) -> None:
        """Refuse a run to everyone but the teacher, or allow it again. What it has learned is kept."""
        key = run.folder
        with self._lock:
            self._stopped.pop(key, None)
            if stopped:
                self._stopped[key] = run
                if work := self._work.get(key):
                    work.leases.clear()

    def retry(self) -> None:
        """Forget every failure, so that the next request tries afresh."""
        with self._lock:
            self._work = OrderedDict((key, work) for key, work in self._work.items() if not work.error)

    def warm(self, *modules: str, workers: int | None = None) -> None:
        """Start workers and have them import `modules`, ahead of the work that will need them."""

        def start() -> None:
            for worker in list(self._local.values())[:workers]:
                with suppress(BrokenExecutor):  # its next piece of work will replace it
                    worker.submit(preload, *modules)

        if (modules, workers) not in self._warmed:
            self._warmed.add((modules, workers))
            self._events.put(start)

    def close(self) -> None:
        self._events.put(None)
        self._thread.join()
        for worker in self._local.values():
            worker.shutdown(wait=False)
        if self._remote:
            self._remote.close()

    def _make_room(self, viewer: Viewer) -> None:
        """At the limit, a tab gives up the run that it asked for longest ago, as after a change of seed."""
        runs = (work for work in self._work.values() if isinstance(work, Training))
        own = [work for work in runs if any(one.visitor == viewer.visitor for one in work.viewers)]
        if len(own) < RUNS_EACH and sum(work.final_size for work in own) < self._room:
            return
        if not (oldest := next((work for work in own if viewer.tab in work.leases), None)):
            raise TransientError(
                "You have as much in training as one visitor may. Close a tab, or pause one."
            )
        del oldest.leases[viewer.tab]

    def _ask(self, key: Hashable, create: Callable[[], Work], viewer: Viewer, until: int) -> Any:
        with self._lock:
            work = self._work[key] = self._work.get(key) or create()
            self._work.move_to_end(key)
            work.renew(viewer, until)
        if work.error:
            raise work.error.with_traceback(None)
        if not work.busy and self._may_start(viewer) and work.falls_short_of(until) and self._events.empty():
            self._events.put(lambda: None)
        return work

    def _may_start(self, viewer: Viewer) -> bool:
        """If not, the next worker to finish finds the request. In a class, hundreds come each second."""
        if viewer.is_teacher or self._remote or time.monotonic() > self._dispatched + LOAD_SECONDS:
            return True
        return any(name not in self._busy for name in self._shared)

    def _serve(self) -> None:
        """Everything that touches a worker or writes a run happens on this one thread."""
        while (event := self._events.get()) is not None:
            try:
                event()
                with self._lock:
                    self._dispatch()
                    self._forget()
            except Exception:
                log.exception("The scheduler could not handle an event.")

    def _dispatch(self) -> None:
        self._dispatched = time.monotonic()
        for work in self._work.values():
            if work.leases:
                work.lapse()
        wanted = [work for work in self._work.values() if work.leases and not work.error and work.viewers]
        remote = self._remote.workers if self._remote else {}
        runs = sum(isinstance(w, Training) for w in wanted)
        self.load = Load(len(self._shared), len(remote), runs, len(wanted) - runs)
        if self._busy.keys() >= {*self._local, *remote}:
            return
        for work in sorted((work for work in wanted if not work.busy), key=self._turns.rank):
            travels = remote and isinstance(work, Training) and work.run.spec.travels
            workers = remote if travels and work.crashes < MAX_CRASHES - 1 else self._local
            failed = work.worker if work.crashes and len(workers.keys() - {SPARE}) > 1 else ""
            if idle := [name for name in workers if name != failed and self._may_take(name, work)]:
                name = work.worker if work.worker in idle else idle[0]
                self._submit(name, workers[name], work)

    def _may_take(self, name: str, work: Work) -> bool:
        if name in self._busy:
            return False
        if not self._for_class or name not in self._local:
            return True
        others = [self._busy.get(other) for other in self._shared if other != name]
        if name == SPARE:
            return work.is_teachers and are_held_up(others)
        return not would_hog(work, others)

    def _forget(self) -> None:
        unwanted = [key for key, work in self._work.items() if not work.busy and not work.leases]
        sizes = accumulate(self._work[key].size for key in reversed(unwanted))
        room = sum(size <= REMEMBERED_BYTES for size in islice(sizes, REMEMBERED))
        for key in unwanted[: len(unwanted) - room]:
            del self._work[key]

    def _submit(self, name: str, worker: Executor, work: Work) -> None:
        self._busy[name], work.visitors = work, {viewer.visitor for viewer in work.viewers}
        work.worker, work.busy, work.served = name, True, time.monotonic()
        future: Future[Any] = Future()
        try:
            future = worker.submit(work.next_call())
        except (RuntimeError, OSError) as error:  # broken, shut down, or unable to start a process
            future.set_exception(BrokenExecutor(error))
        future.add_done_callback(lambda done: self._events.put(partial(self._collect, name, work, done)))

    def _collect(self, name: str, work: Work, future: Future[Any]) -> None:
        del self._busy[name]
        self._turns.charge(work.visitors, time.monotonic() - work.served)
        try:
            work.accept(future.result())
            work.crashes = 0
        except BrokenExecutor:
            work.crashes += 1
            if work.crashes >= MAX_CRASHES:
                work.error = TransientError(
                    "The worker process keeps stopping. The computer may be out of memory."
                )
            if name in self._local:
                self._local[name].shutdown(wait=False)
                self._local[name] = self._new_worker()
        except InputError as error:
            work.error = error
        except OSError as error:
            work.error = unusable(error)
        except Exception:
            log.exception("A worker failed.")
            work.error = TransientError("Something went wrong inside SeqLab. The terminal shows the details.")
        finally:
            work.busy = False
        if isinstance(work, Training):
            self._tidy_store(work)

    def _tidy_store(self, work: Training) -> None:
        claim(work.run.folder, min(work.visitors, default=""))
        if work.run.finished or time.monotonic() > self._next_eviction:
            self._next_eviction = time.monotonic() + EVICTION_SECONDS
            with self._lock:
                in_use = {key for key, other in self._work.items() if isinstance(key, Path) and other.leases}
            evict(keep=in_use)
