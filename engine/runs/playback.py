"""One viewer's place in a run. Viewers share the run, and never each other's place."""

import time
from dataclasses import dataclass

from engine.runs.store import Run

FRAME_SECONDS = 0.25


@dataclass
class Playback:
    """A run may train in a blink. Playing moves on one position a frame, so it can still be watched."""

    position: int = 0  # an index into the spec's positions; it may be ahead of the training
    playing: bool = True
    recording: bool = False  # the run was already complete when this viewer came to it
    moved: float = 0.0

    def target(self, positions: tuple[int, ...]) -> int:
        """The step up to which this viewer wants the run trained."""
        return positions[-1] if self.playing else positions[min(self.position, len(positions) - 1)]

    def tick(self, run: Run, *, hold: bool = False, most: int = 1) -> None:
        """Unless told to `hold`, move on once a frame has passed and the next position is ready.

        A page that polls slowly may move several positions, up to `most`.
        """
        finished, last = run.finished, len(run.points) - 1
        now = time.monotonic()
        if not self.moved and last >= 0:
            self.moved = now
        if self.playing and not hold and self.position < last and now - self.moved > 0.8 * FRAME_SECONDS:
            self.position, self.moved = min(self.position + most, last), now
        if finished and self.position >= last:
            self.position, self.playing = last, False

    def seek(self, position: int) -> None:
        self.position, self.playing = position, False

    def play(self, run: Run) -> None:
        """Playing from the end starts again."""
        if not self.playing:
            self.position = 0 if self.at_end(run) else self.position
            self.playing, self.moved = True, 0.0

    def at_end(self, run: Run) -> bool:
        return run.finished and self.position >= len(run.points) - 1

    def seconds_left(self, run: Run) -> float:
        """Until the end is on screen: the longer of the training and the showing."""
        showing = (len(run.positions) - 1 - self.position) * FRAME_SECONDS
        if run.finished or not run.head or not run.head.step:
            return showing
        return max(showing, run.head.seconds / run.head.step * (run.spec.steps - run.head.step))
