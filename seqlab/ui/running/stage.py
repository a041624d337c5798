"""What a lab draws from: its own run and any others, each at the visitor's place in it."""

import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial

import streamlit as st
from cachetools import TTLCache, cached

from engine.runs.playback import FRAME_SECONDS, Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from seqlab.language import _
from seqlab.ui.refusing import refusals
from seqlab.ui.running.recordings import recorded
from seqlab.ui.scene import Exhibit, scene
from seqlab.ui.serving.drawing import giving_way
from seqlab.ui.serving.pace import viewer
from seqlab.ui.serving.server import scheduler
from seqlab.ui.serving.waiting import queue
from seqlab.ui.widgets import Tab, lazy_tabs
from seqlab.views.frame import Frame

RENEW_SECONDS = 0.5


@dataclass
class Stage:
    """All its runs are equally far through their training."""

    source: Source
    playback: Playback
    intervals: int  # between the positions of the lab's own run
    opening: bool  # this is the page's first frame
    data: object = None  # the prepared data that its runs share
    behind: bool = False  # some run has yet to reach the position asked for
    waiting: bool = False  # something else is on its way
    pinned: dict[str, Frame] = field(default_factory=dict)  # by label
    checks: list[Callable[[], bool]] = field(default_factory=list)  # whether there is news for the next frame
    main: list[Exhibit] | None = None  # what was drawn before the tabs
    are_finished: bool = True  # the runs and the jobs that those are drawn from

    def follow(self, spec: Spec, *, holds: bool = True) -> Frame | None:
        """`spec`'s run at this stage, or as near as it has got. None until it has a first point.

        If it `holds`, the playback waits for it.
        """
        positions, position = positions_of(spec), self._position(spec)
        asking = request(spec, self.source, positions[-1] if self.playback.playing else positions[position])
        run = asking()
        finished, reached = run.finished, len(run.points) - 1
        self.waiting |= (is_late := reached < position and not finished)
        self.behind |= is_late and holds
        self.are_finished &= finished or self.main is not None
        self.checks.append(lambda: has_passed(asking(), reached) and is_late)
        return Frame(run, min(position, reached), self.data) if reached >= 0 else None

    def finished(self, spec: Spec, source: Source) -> bool:
        """Whether a run that another one starts from is complete. It is trained until it is."""
        asking = request(spec, source, spec.steps)
        if not (finished := asking().finished):
            self.expect(lambda: asking().finished)
        return finished

    def alongside(self, *specs: Spec, doing: str = "") -> list[Frame] | None:
        """Runs to compare, once all have caught up. Until then, it says what it is `doing`.

        While playing, a position or two behind will do.
        """
        frames = [self.follow(spec) for spec in specs]
        slack = 2 if self.playback.playing else 0
        ready = [frame for frame in frames if frame and self._lag(frame) <= slack]
        if len(ready) == len(specs):
            return ready
        st.info(doing or _("Training the runs to compare…"), icon="spinner")
        return None

    def _lag(self, frame: Frame) -> int:
        return 0 if frame.run.finished else self._position(frame.run.spec) - frame.position

    def _position(self, spec: Spec) -> int:
        return round(Fraction(self.playback.position, self.intervals) * (len(positions_of(spec)) - 1))

    def tabs(self, name: str, tabs: Mapping[Tab, Callable[[], None]]) -> None:
        """The further diagnostics. They wait for the second frame, so the main picture comes first."""
        self.main = [*scene().exhibits]
        if self.opening:
            self.expect(lambda: True)
        else:
            with refusals():
                lazy_tabs(name, tabs)

    def meanwhile[T](self, function: Callable[..., T], *args: Hashable) -> T | None:
        """`function(*args)` from a worker, or None for now, so that the run need not wait for it."""
        asking = _renewing(partial(scheduler().job, function, *args, viewer=viewer()))
        if (asked := asking()).done():
            return asked.result()
        self.are_finished &= self.main is not None
        self.expect(lambda: asking().done())
        return None

    def expect(self, has_come: Callable[[], bool]) -> None:
        """Ask for another frame once something has come."""
        self.waiting = True
        self.checks.append(has_come)


def train_first(spec: Spec, source: Source, doing: str) -> None:
    """Wait, with a progress bar, for a run that the lab's own starts from."""
    bar = st.empty()
    while not (run := request(spec, source, spec.steps)()).finished:
        bar.progress(max(run.step, 0) / spec.steps, f"{doing} {queue()}")
        with giving_way():
            time.sleep(FRAME_SECONDS)
    bar.empty()


def request(spec: Spec, source: Source, until: int) -> Callable[[], Run]:
    """Each call gives the run so far, and keeps it training for a few seconds, in this tab's name."""
    if run := recorded(spec):
        return lambda: run
    return _renewing(partial(scheduler().train, spec, source, viewer=viewer(), until=until))


def _renewing[T](ask: Callable[[], T]) -> Callable[[], T]:
    """The answer fills in by itself, so it can be looked at often without troubling the scheduler."""
    return cached(TTLCache[Hashable, T](1, RENEW_SECONDS))(ask)


def has_passed(run: Run, position: int) -> bool:
    return run.finished or len(run.points) - 1 > position


def positions_of(spec: Spec) -> tuple[int, ...]:
    return run.positions if (run := recorded(spec)) else spec.positions()
