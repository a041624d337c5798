"""The part of a page that follows a run through its training."""

from collections.abc import Callable
from dataclasses import dataclass

from engine.runs.playback import Playback
from engine.runs.source import Source
from engine.runs.spec import Spec
from seqlab.labs.choices import Settled
from seqlab.labs.elements import Element, Empty, Facts, Part, Parts, Stack
from seqlab.labs.pins import Pins
from seqlab.labs.stage import Stage, positions_of
from seqlab.labs.verdicts import Finding
from seqlab.views.frame import Frame


@dataclass(frozen=True)
class Checkpoint(Element):
    """Where the lab's own run stands."""

    frame: Frame
    key: str  # of that run's choices


@dataclass(frozen=True)
class Play(Settled):
    """A run bar, and what `draw` gives at the visitor's place in the run. It ends its page."""

    current: Spec
    source: Source
    draw: Callable[[Frame, Stage], Part]
    pins: Pins | None = None
    data: object = None

    def stage(self, playback: Playback, *, opening: bool = False) -> Stage:
        visit = self.choices.visit
        intervals = max(len(positions_of(visit, self.current)) - 1, 1)
        return Stage(visit, self.source, playback, intervals, opening, self.data)

    def frame(self, stage: Stage, finding: Finding | None) -> Parts:
        """All that is under the run bar."""
        spec, others = self.current, self.pins.others if self.pins else {}
        notices = [self.pins.chips()] if self.pins and others else []
        if finding and finding.verdict.is_fault:
            notices.append(finding.warning(spec, self.choices))
        yield self.pins, finding, Stack(notices, gap="xsmall") if notices else Empty()
        stage.pinned = {label: frame for label, pin in others.items() if (frame := stage.follow(pin))}
        if frame := stage.follow(spec):
            point = frame.points[-1]
            settings = {name: value for name, value in spec if not isinstance(value, str)}
            yield Checkpoint(frame, self.choices.key)
            yield Facts(settings | {"step": point.step, "seconds": point.seconds} | point.metrics)
            yield self.draw(frame, stage)
