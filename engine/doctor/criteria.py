"""How each task's runs are judged, and what must be known of a run besides its history."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.runs.spec import Spec
from engine.runs.store import Handle, Point, Run
from engine.runs.task import Metrics
from engine.runs.topics import find_topic
lazy from engine.forecasting.diagnostics import errors_by_horizon
lazy from engine.gradients.diagnostics import Backward

ORACLES = {"best-possible", "true-curve"}  # they know the law behind the data, so they are no rivals
# The settings that decide whether a model learns at all. The others say which model it is.
TRAINING = {"optimiser", "learning_rate", "decay_rate", "clip", "steps", "epochs"}
TRAINING |= {"weight_decay", "dropout", "subsample"}

Changes = dict[str, Any]  # a setting → its new value, or None for its default


@dataclass(frozen=True)
class Background:
    """What a verdict needs besides the run. It takes a moment to work out."""

    baselines: dict[str, Metrics]
    examples: int
    held_back: Changes  # the settings that would give it more of them
    noise: float  # a difference in its score that chance alone could make
    usual: Spec  # the same model, with the default training
    horizons: dict[str, list[float]] = field(default_factory=dict)  # RMSE by k: each baseline's, and "model"
    gradient: float = 1.0  # the share of the gradient that reaches the key of a recall, before training


def background(run: Run | Handle) -> Background:
    run = run.open() if isinstance(run, Handle) else run
    spec, source = run.spec, run.source
    usual = spec.resolve(source, spec.model_dump(exclude=TRAINING))
    known = spec.baselines(source), spec.examples_in(source), spec.more_data(source), spec.noise_in(source)
    if spec.task == "forecast":
        return Background(*known, usual, horizons=errors_by_horizon(run))
    if spec.task == "recall":
        return Background(*known, usual, gradient=float(Backward.of(run, 0).norms[-1]))
    return Background(*known, usual)


def overfitted_since(task: str, points: Sequence[Point], noise: float = 0) -> Point | None:
    """The best point, if the held-out fit has clearly worsened since, while the training one improved."""
    criteria = find_topic(task).criteria
    if not criteria.train:
        return None
    heldout, sign = criteria.train.replace("train", "heldout"), -1 if "accuracy" in criteria.train else 1
    best = min(points, key=lambda point: sign * point.metrics[heldout])
    then, now = best.metrics, points[-1].metrics
    worse = sign * (now[heldout] - then[heldout]) > max(criteria.slip * then[heldout], noise)
    fits_closer = sign * now[criteria.train] < min(sign * then[criteria.train], sign * now[heldout])
    return best if best.step and worse and fits_closer else None
