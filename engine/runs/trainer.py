"""The project's one training loop. It goes in slices, and any slicing gives the same weights."""

import math
from dataclasses import dataclass
from time import perf_counter

from engine.files import MEGABYTE
from engine.messages import InputError
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.task import Metrics, State, Task
from engine.runs.topics import open_task


@dataclass(frozen=True)
class Checkpoint:
    step: int  # updates made so far
    seconds: float  # time spent on them, without preparation and evaluation
    state: State

    @property
    def size(self) -> int:
        return sum(array.nbytes for array in self.state.values())


@dataclass(frozen=True)
class Slice:
    head: Checkpoint  # where the next slice starts
    evaluations: list[tuple[Checkpoint, Metrics]]  # one for each position reached
    diverged_at: int | None = None  # the step whose loss or scores were not finite


def slice_seconds(start: Checkpoint | None) -> float:
    """The first slice is short, for an early picture. A large state takes a long one, to be worth moving."""
    return 0.25 + 4e-8 * start.size if start else 0.05


def advance(
    spec: Spec,
    source: Source,
    start: Checkpoint | None,
    steps: int,
    *,
    budget: float = math.inf,
    room: float = math.inf,
) -> Slice:
    """Make up to `steps` more updates from `start`, or from the initial weights if it is None.

    The slice ends early once it has used `budget` seconds. The clock decides only where a slice ends,
    never what a step does. A run whose checkpoints would take more than `room` bytes is refused.
    """
    positions = set(spec.positions())
    evaluations = []
    if start is None:
        spec.check(source)
    with open_task(spec, source) as task:
        if start is None:
            start = Checkpoint(0, 0.0, task.state())
            _check_room(start.size * len(positions), room)
            evaluations.append((start, task.evaluate()))
        else:
            task.load(start.state)

        safe, step, seconds = start, start.step, start.seconds
        end, deadline = min(step + steps, spec.steps), perf_counter() + budget
        while step < end:
            began = perf_counter()
            loss = task.step(step)
            seconds += perf_counter() - began
            step += 1
            metrics = task.evaluate() if step in positions else {}
            if not _finite({"loss": loss, **metrics}):
                head, metrics = _last_finite(task, safe, step, seconds)
                if metrics and (head.step > safe.step or head.step not in positions):
                    evaluations.append((head, metrics))
                return Slice(head, evaluations, diverged_at=step)
            if metrics:
                safe = Checkpoint(step, seconds, task.state())
                evaluations.append((safe, metrics))
            if perf_counter() > deadline:
                break
        return Slice(safe if safe.step == step else Checkpoint(step, seconds, task.state()), evaluations)


def _check_room(size: int, room: float) -> None:
    if size > room:
        raise InputError(
            "This run's checkpoints would take {size:,} MB, and in a class each person has {room:,} MB. "
            "Make the model smaller under Advanced.",
            size=math.ceil(size / MEGABYTE),
            room=int(room / MEGABYTE),
        )


def _last_finite(task: Task, safe: Checkpoint, failed: int, seconds: float) -> tuple[Checkpoint, Metrics]:
    """Replay from `safe` to just before the step that `failed`, backing off until the scores are finite.

    Steps are repeatable, so this costs nothing until a run diverges; a copy at each step would.
    """
    back = 1
    while True:
        step = max(failed - back, safe.step)
        task.load(safe.state)
        for index in range(safe.step, step):
            task.step(index)
        metrics = task.evaluate()
        if _finite(metrics):
            return Checkpoint(step, seconds, task.state()), metrics
        if step == safe.step:
            return safe, {}
        back *= 2


def _finite(metrics: Metrics) -> bool:
    return all(math.isfinite(value) for value in metrics.values())
