"""What a lab draws from: its own run and any others, each at the visitor's place in it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

from engine.runs.playback import Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.labs.elements import Further, Part, Parts, Text
from seqlab.labs.inputs import Tab, Tabs
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.frame import Frame


@dataclass
class Stage:
    """All its runs are equally far through their training."""

    visit: Visit
    source: Source
    playback: Playback
    intervals: int  # between the positions of the lab's own run
    opening: bool = False  # this is the page's first frame
    data: object = None  # the prepared data that its runs share
    behind: bool = False  # some run has yet to reach the position asked for
    waiting: bool = False  # something else is on its way
    pinned: dict[str, Frame] = field(default_factory=dict)  # by label
    checks: list[Callable[[], bool]] = field(default_factory=list)  # whether there is news for the next frame
    is_past_main: bool = False  # the main pictures are drawn, and the tabs follow
    is_main_final: bool = True  # all the runs and jobs behind the main pictures have ended

    def follow(self, spec: Spec, *, holds: bool = True) -> Frame | None:
        """`spec`'s run at this stage, or as near as it has got. None until it has a first point.

        If it `holds`, the playback waits for it.
        """
        positions, position = positions_of(self.visit, spec), self._position(spec)
        asking = self.visit.request(spec, self.source, positions[-1 if self.playback.playing else position])
        run = asking()
        finished, reached = run.finished, len(run.points) - 1
        self.waiting |= (is_late := reached < position and not finished)
        self.behind |= is_late and holds
        self.is_main_final &= finished or self.is_past_main
        self.checks.append(lambda: has_passed(asking(), reached) and is_late)
        if reached < 0:
            return None
        return Frame(run, min(position, reached), self.data, partial(self.visit.run_job, ""))

    def finished(self, spec: Spec, source: Source) -> bool:
        """Whether a run that another one starts from is complete. It is trained until it is."""
        asking = self.visit.request(spec, source, spec.steps)
        if not (finished := asking().finished):
            self.expect(lambda: asking().finished)
        return finished

    def alongside(self, *specs: Spec, doing: str = "") -> Parts[list[Frame] | None]:
        """Runs to compare, once all have caught up. Until then, it says what it is `doing`.

        While playing, a position or two behind will do.
        """
        frames = [self.follow(spec) for spec in specs]
        slack = 2 if self.playback.playing else 0
        ready = [frame for frame in frames if frame and self._lag(frame) <= slack]
        if len(ready) == len(specs):
            return ready
        yield Text(doing or _("Training the runs to compare…"), "info", icon="spinner")
        return None

    def tabs(self, key: str, tabs: Mapping[Tab, Part]) -> Parts:
        """The further diagnostics. They wait for the second frame, so the main picture comes first."""
        self.is_past_main = True
        if self.opening:
            self.expect(lambda: True)
        else:
            yield Further(Tabs(key, tabs))

    def meanwhile[T](self, function: Callable[..., T], *args: Hashable) -> T | None:
        """`function(*args)` from a worker, or None for now, so that the run need not wait for it."""
        asking = self.visit.job(function, *args)
        if (asked := asking()).done():
            return asked.result()
        self.is_main_final &= self.is_past_main
        self.expect(lambda: asking().done())
        return None

    def expect(self, has_come: Callable[[], bool]) -> None:
        """Ask for another frame once something has come."""
        self.waiting = True
        self.checks.append(has_come)

    def _lag(self, frame: Frame) -> int:
        return 0 if frame.run.finished else self._position(frame.run.spec) - frame.position

    def _position(self, spec: Spec) -> int:
        last = len(positions_of(self.visit, spec)) - 1
        return round(Fraction(self.playback.position, self.intervals) * last)


def has_passed(run: Run, position: int) -> bool:
    return run.finished or len(run.points) - 1 > position


def positions_of(visit: Visit, spec: Spec) -> tuple[int, ...]:
    return run.positions if (run := visit.recorded(spec)) else spec.positions()
