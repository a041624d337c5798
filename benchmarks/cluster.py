"""Training on Dask over loopback: the throughput of one and two workers, and the scheduler's own ceiling."""

import time
from collections.abc import Callable
from concurrent.futures import Executor, Future
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any, cast

from benchmarks.timing import Rows
from engine.cluster.client import Cluster
from engine.language.spec import LanguageSpec
from engine.runs.scheduler import Scheduler
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.trainer import Checkpoint, Slice, advance
from engine.runs.work import Viewer
from tools.cluster import dask

TEXT = Source("state-of-the-union")
SECONDS = 8


def specs(count: int, first: int, **choices: Any) -> list[LanguageSpec]:
    spec = LanguageSpec.resolve(TEXT, {"preset": "quick", **choices})
    return [spec.but(seed=first + n) for n in range(count)]


def drive(scheduler: Scheduler, wanted: list[LanguageSpec], seconds: float) -> list[Run]:
    """Each run has a visitor of its own, who asks once a second."""
    deadline = time.monotonic() + seconds
    while True:
        runs = [
            scheduler.train(s, TEXT, viewer=Viewer(str(s.seed), str(s.seed)), until=s.steps) for s in wanted
        ]
        if time.monotonic() > deadline or all(run.finished for run in runs):
            return runs
        time.sleep(0.1 if len(wanted) < 50 else 1)


class Instant(Executor):
    """A worker that takes no time, and has reached a checkpoint every other slice, as quick runs do."""

    slices = 0

    def __init__(self, start: Slice) -> None:
        self.state, self.metrics = start.head.state, start.evaluations[0][1]

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        Instant.slices += 1
        head = cast(partial[Slice], call).args[2]
        reached, future = Checkpoint(head.step + 1 if head else 0, 0, self.state), Future[Any]()
        future.set_result(Slice(reached, ([(reached, self.metrics)] if reached.step % 2 == 0 else [])))
        return future


def measure(scratch: Path, text: Path) -> Rows:
    with dask(scratch / "dask") as cluster:
        cluster.start_scheduler()
        with closing(Scheduler(workers=1, remote=(remote := Cluster(str(cluster.join_file))))) as scheduler:
            for count in (1, 2):
                cluster.start_worker()
                for _ in range(600):
                    time.sleep(0.1 * (len(remote.workers) < count))
                drive(scheduler, specs(count, 100 * count), 60)  # each worker prepares the text
                began, runs = time.monotonic(), drive(scheduler, specs(6, 1000 * count), 120)
                seconds, training = time.monotonic() - began, sum(run.points[-1].seconds for run in runs)
                yield (
                    f"Quick language models on {count} Dask worker{('s' if count > 1 else '')}",
                    f"{60 * len(runs) / seconds:.1f} runs a minute; "
                    f"{training / seconds / count:.0%} of the time is training steps",
                )
            (spec,), worker = specs(1, 0), next(iter(remote.workers.values()))
            start = advance(spec, TEXT, None, 0)
            began = time.monotonic()
            for _ in range(50):
                worker.submit(partial(advance, spec, TEXT, start.head, 0)).result()
            yield (
                f"An empty slice through Dask, with {start.head.size / 1e6:.1f} MB of state",
                f"{20 * (time.monotonic() - began):.0f} ms",
            )

    with closing(Scheduler(lambda: Instant(start), workers=64)) as scheduler:
        began = time.monotonic()
        drive(scheduler, specs(300, 10_000, steps=20_000), SECONDS)
        rate = Instant.slices / (time.monotonic() - began)
    yield (
        "The scheduler's ceiling: 300 runs, 64 instant workers, checkpoints written",
        f"{rate:.0f} slices a second",
    )
