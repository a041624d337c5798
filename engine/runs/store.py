"""Runs on disk: one folder each, with a JSON history and a safetensors file for each position."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import safetensors.numpy
from pydantic import BaseModel, ConfigDict

from engine.files import cache_folder, write_atomically
from engine.messages import Message, TransientError
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.task import Metrics, State
from engine.runs.trainer import Checkpoint, Slice, advance, slice_seconds
from engine.runs.visitors import Visitor


class Point(BaseModel):
    """The scores at one checkpoint."""

    model_config = ConfigDict(frozen=True)

    step: int
    seconds: float
    metrics: Metrics


class History(BaseModel):
    model_config = ConfigDict(frozen=True)

    points: tuple[Point, ...] = ()
    diverged_at: int | None = None


@dataclass(frozen=True)
class Handle:
    """Enough for a worker to open a run that the server has."""

    kind: type[Run]
    arguments: tuple[Any, ...]

    def open(self) -> Run:
        return self.kind(*self.arguments)


def run_folder(spec: Spec, source: Source) -> Path:
    home = Visitor(source.owner).cache if source.owner else cache_folder()
    return home / "runs" / f"{source.prefix}{spec.key()}"


class Run:
    """One spec's training so far. Anyone may read it; one thread at a time may `record`."""

    def __init__(self, spec: Spec, source: Source, *, fresh: bool = False) -> None:
        self.spec, self.source = spec, source
        self.folder = run_folder(spec, source)
        self.history = History()
        self.head: Checkpoint | None = None
        self._is_damaged = False
        if not fresh:
            self._restore()

    @property
    def points(self) -> tuple[Point, ...]:
        return self.history.points

    @property
    def step(self) -> int:
        """Updates made so far, or −1 before the initial weights have been scored."""
        return self.head.step if self.head else -1

    @property
    def finished(self) -> bool:
        """Nothing more will be added to it."""
        return self.is_complete

    @property
    def is_complete(self) -> bool:
        return self.step == self.spec.steps or self.history.diverged_at is not None

    @property
    def positions(self) -> tuple[int, ...]:
        """The steps that have a checkpoint, or will have."""
        return tuple(point.step for point in self.points) if self.finished else self.spec.positions()

    @property
    def planned(self) -> tuple[int, ...]:
        """The same, had it not diverged."""
        return self.spec.positions()

    def nearest(self, step: int) -> int:
        """The position that is closest to a step."""
        return min(range(len(self.positions)), key=lambda position: abs(self.positions[position] - step))

    @property
    def handle(self) -> Handle:
        return Handle(type(self), (self.spec, self.source))

    @property
    def is_on_disk(self) -> bool:
        return not self._is_damaged and (not self.points or self._file(0).exists())

    @property
    def failure(self) -> Message | None:
        if self.history.diverged_at is None:
            return None
        can_clip = "clip" in type(self.spec).model_fields
        return Message(
            "Training diverged at step {step:,}: its numbers grew without bound. The model is kept as it "
            "was at step {kept:,}. {remedy}",
            remedy=Message("Lower the learning rate, or turn on gradient clipping.")
            if can_clip
            else Message("Lower the learning rate."),
            step=self.history.diverged_at,
            kept=self.points[-1].step,
        )

    def checkpoint(self, position: int = -1) -> Checkpoint:
        """The state at `points[position]`."""
        point = self.points[position]
        return Checkpoint(point.step, point.seconds, self._state(point.step))

    def record(self, piece: Slice) -> None:
        """Add a slice. Checkpoints are written before the history that names them."""
        points = []
        if self.source.owner:
            Visitor(self.source.owner).open_cache()  # which only its owner may read
        for checkpoint, metrics in piece.evaluations:
            write_atomically(self._file(checkpoint.step), safetensors.numpy.save(checkpoint.state))
            points.append(Point(step=checkpoint.step, seconds=checkpoint.seconds, metrics=metrics))
        history = History(points=(*self.points, *points), diverged_at=piece.diverged_at)
        if history != self.history and not self._is_behind_disk(history):
            write_atomically(self.folder / "history.json", history.model_dump_json().encode())
        self.history, self.head = history, piece.head

    def finish(self, progress: Callable[[Run], None] = lambda run: None) -> Run:
        """Train what is left, in this process."""
        progress(self)
        while not self.finished:
            budget = slice_seconds(self.head)
            self.record(advance(self.spec, self.source, self.head, self.spec.steps, budget=budget))
            progress(self)
        return self

    def _state(self, step: int) -> State:
        try:
            return safetensors.numpy.load(self._file(step).read_bytes())
        except OSError, safetensors.SafetensorError:
            self._is_damaged = True  # so the scheduler opens it afresh, and it goes on from what is whole
            raise TransientError(
                "A checkpoint of this run was lost or damaged, and has to be trained again."
            ) from None

    def _is_behind_disk(self, history: History) -> bool:
        """Another server, on the same store, may have got further with the same run."""
        with suppress(OSError, ValueError):
            stored = History.model_validate_json((self.folder / "history.json").read_bytes())
            return len(stored.points) > len(history.points)
        return False

    def _file(self, step: int) -> Path:
        return self.folder / f"step-{step}.safetensors"

    def _restore(self) -> None:
        """Go on from the last checkpoint before any that is missing or damaged."""
        with suppress(OSError, ValueError, safetensors.SafetensorError):
            stored = History.model_validate_json((self.folder / "history.json").read_bytes())
            for count, point in enumerate(stored.points, 1):
                with safetensors.safe_open(self._file(point.step), "numpy"):
                    self.history = History(points=stored.points[:count])
            self.history = stored
            self.folder.touch()
        if self.points:
            self.head = self.checkpoint()
