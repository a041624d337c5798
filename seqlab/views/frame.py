"""What a view looks at: a run, at one of its checkpoints."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any, cast

from engine.runs.spec import Spec
from engine.runs.store import Point, Run
from engine.runs.task import Metrics


@dataclass(frozen=True)
class Frame[S: Spec = Any]:
    run: Run
    position: int
    data: Any = field(default=None, compare=False)  # the run's data set, if it has been prepared already
    run_job: Callable[..., Any] | None = field(default=None, compare=False)  # has a worker call a function

    @property
    def spec(self) -> S:
        return cast(S, self.run.spec)

    @property
    def points(self) -> tuple[Point, ...]:
        return self.run.points[: self.position + 1]

    @property
    def step(self) -> int:
        return self.points[-1].step

    @property
    def metrics(self) -> Metrics:
        return self.points[-1].metrics

    @property
    def key(self) -> Hashable:
        """Equal for equal checkpoints, without holding the run. A run file differs in its times."""
        return self.run.folder, self.position, self.step, self.points[-1].seconds

    def curve(self, metric: str, clock: str = "step") -> tuple[list[float], list[float]]:
        """A metric so far, against a field of its points."""
        times = [getattr(point, clock) for point in self.points]
        return times, [point.metrics[metric] for point in self.points]

    def at(self, share: Fraction) -> Frame[S]:
        """The same run, that far through its checkpoints, or as near as it has got."""
        return replace(
            self, position=min(round(share * (len(self.run.planned) - 1)), len(self.run.points) - 1)
        )

    def beside[T: Spec](self, spec: T) -> Frame[T]:
        """Another run on the same data, equally far through its training. It is trained here if need be."""
        share = Fraction(self.position, max(len(self.run.planned) - 1, 1))
        return Frame[T](Run(spec, self.run.source).finish(), 0, self.data).at(share)
