"""One viewer's place in a run. Viewers share the run, and never each other's place."""

import time
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from engine.runs.store import Run

FRAME_SECONDS = 0.25


@dataclass(frozen=True)
class Place:
    position: int = 0  # an index into the spec's positions; it may be ahead of the training
    playing: bool = True
    moved: float | None = None  # when the position was first shown


class Progress(NamedTuple):
    last: int  # the latest position that has been trained, or −1
    finished: bool


class Tick(NamedTuple):
    """The page is drawn. One that is drawn seldom may move several positions, and one that must wait none."""

    now: float
    most: int = 1


class Seek(NamedTuple):
    position: int


class Play(NamedTuple):
    pass


def transition(place: Place, event: Tick | Seek | Play, progress: Progress) -> Place:
    """A run may train in a blink. Playing moves on one position a frame, so it can still be watched."""
    last, finished = progress
    match event:
        case Seek(position):
            return Place(position, playing=False)
        case Play() if not place.playing:
            return Place(0 if finished and place.position >= last else place.position)
        case Tick(now, most) if last >= 0:
            if place.moved is None:
                place = replace(place, moved=now)
            elif place.playing and most and place.position < last and now - place.moved > 0.8 * FRAME_SECONDS:
                place = Place(min(place.position + most, last), moved=now)
            return Place(last, playing=False) if finished and place.position >= last else place
    return place


@dataclass
class Playback:
    """A place that changes, for a page to keep."""

    place: Place = field(default_factory=Place)
    recording: bool = False  # the run was already complete when this viewer came to it

    @property
    def position(self) -> int:
        return self.place.position

    @property
    def playing(self) -> bool:
        return self.place.playing

    def tick(self, run: Run, *, most: int = 1) -> None:
        self._send(Tick(time.monotonic(), most), run)

    def seek(self, position: int) -> None:
        self.place = transition(self.place, Seek(position), Progress(-1, finished=False))

    def play(self, run: Run) -> None:
        self._send(Play(), run)

    def target(self, positions: tuple[int, ...]) -> int:
        """The step up to which this viewer wants the run trained."""
        return positions[-1] if self.playing else positions[min(self.position, len(positions) - 1)]

    def at_end(self, run: Run) -> bool:
        return run.finished and self.position >= len(run.points) - 1

    def seconds_left(self, run: Run) -> float:
        """Until the end is on screen: the longer of the training and the showing."""
        showing = (len(run.positions) - 1 - self.position) * FRAME_SECONDS
        if run.finished or not run.head or not run.head.step:
            return showing
        return max(showing, run.head.seconds / run.head.step * (run.spec.steps - run.head.step))

    def _send(self, event: Tick | Play, run: Run) -> None:
        finished = run.finished  # before the points: a run may end between the two readings
        self.place = transition(self.place, event, Progress(len(run.points) - 1, finished))
