"""What a checkpoint's forecasts look like, and how their error grows with the horizon."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass

import numpy as np

from engine.data.series import Indices, Series, Values
from engine.forecasting.baselines import baseline_forecasts
from engine.forecasting.problem import Problem, mean_square, sample
from engine.forecasting.spec import ForecastSpec
from engine.runs.keeping import keep_loaded, keep_result
from engine.runs.store import Handle, Run
lazy from engine.forecasting.models import Autoregression
lazy from engine.forecasting.task import predict  # a page can draw its controls before torch has loaded
lazy from engine.nn.checkpoints import model_at

SPREAD = (0.1, 0.9)
DRAWN_STEPS = 500
ERROR_BINS = 40
CLOSE_STEPS = 50
SLOW = 300_000_000  # multiplications for the held-out forecasts; about a tenth of a second


@dataclass(frozen=True, eq=False)
class HorizonErrors:
    """Held-out error at each horizon k = 1 … H, over all origins."""

    mse: Values
    low: Values  # |error| is below `low` for a tenth of the origins, and above `high` for a tenth
    high: Values

    @property
    def rmse(self) -> Values:
        return np.sqrt(self.mse)

    @property
    def growth(self) -> float:
        """The RMSE at the longest horizon, as a multiple of the one-step RMSE."""
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(self.rmse[-1] / self.rmse[0])


@dataclass(frozen=True, eq=False)
class Trace:
    """A line: values at steps of the series."""

    steps: Indices
    values: Values


@dataclass(frozen=True)
class Breakdown:
    """The recursive MSE at one horizon, as a sum. The last two may be negative, by luck or by merit."""

    unpredictable: float | None  # the best possible MSE, where it is known
    model: float  # what the direct forecaster adds to that
    feedback: float  # what the recursive forecaster adds to the direct one


class Forecasts:
    """One checkpoint, ready to forecast."""

    def __init__(self, problem: Problem, model: Autoregression) -> None:
        self.problem, self.model = problem, model

    @staticmethod
    @keep_loaded
    def of(run: Run, position: int, series: Series) -> Forecasts:
        """A run's checkpoint on its series. Everyone who looks at it shares what has been computed."""
        assert isinstance(run.spec, ForecastSpec)
        problem = run.spec.problem(series)
        return Forecasts(problem, model_at(run, position, problem))

    def __call__(self, origins: Indices, horizon: int | None = None) -> Values:
        return predict(self.model, self.problem, origins, horizon or self.problem.horizon)

    @property
    def errors(self) -> HorizonErrors:
        return self.score()

    @keep_result
    def score(self) -> HorizonErrors:
        errors = self.problem.errors(self(self.problem.heldout_origins))
        ranked = np.sort(np.abs(errors), axis=0)  # NaN sorts last
        scored = np.count_nonzero(~np.isnan(errors), axis=0)
        low, high = (ranked[(share * (scored - 1)).astype(int), np.arange(len(scored))] for share in SPREAD)
        return HorizonErrors(mean_square(errors), low, high)

    def ahead(self, first: int) -> dict[int, Trace]:
        """For each pictured k, the held-out steps from `first` on, as predicted k steps before."""
        problem, horizons = self.problem, pictured_horizons(self.problem.horizon)
        steps = drawn_steps(max(first, problem.split), len(problem.filled))
        reached = {k: steps[steps - k >= problem.split - 1] for k in horizons}
        origins = np.unique(np.concatenate([steps - k for k, steps in reached.items()]))
        forecasts = self(origins)
        return {
            k: Trace(steps, forecasts[np.searchsorted(origins, steps - k), k - 1])
            for k, steps in reached.items()
        }

    def roll_out(self, origin: int) -> Trace:
        """The forecast from one origin, starting with the value there. It may run on past the series' end."""
        origin = min(max(origin, self.problem.first_origin), len(self.problem.filled) - 1)
        values = np.r_[self.problem.filled[origin], self(np.array([origin]))[0]]
        return Trace(origin + np.arange(len(values)), values)

    def error_over_time(self) -> dict[str, Trace]:
        """The one-step RMSE in each stretch of the series: the model's, and the last value's."""
        problem = self.problem
        origins = sample(np.arange(problem.first_origin, len(problem.filled) - 1), 4000)
        origins = origins[~np.isnan(problem.series.values[origins + 1])]
        truth = problem.future(origins, 1)
        errors = np.c_[self(origins, 1) - truth, problem.filled[origins, None] - truth]
        bins = np.array_split(np.arange(len(origins)), max(1, min(ERROR_BINS, len(origins) // 4)))
        middles = np.array([origins[rows[len(rows) // 2]] + 1 for rows in bins])
        rmse = np.sqrt([mean_square(errors[rows]) for rows in bins])
        return {"model": Trace(middles, rmse[:, 0]), "last-value": Trace(middles, rmse[:, 1])}


def is_slow(spec: ForecastSpec, problem: Problem) -> bool:
    return len(problem.heldout_origins) * spec.entry.cost(spec) > SLOW


def answer[T](handle: Handle, position: int, question: Callable[..., T], *arguments: Hashable) -> T:
    """For a worker: one of the methods of `Forecasts`, at a run's checkpoint."""
    run = handle.open()
    assert isinstance(run.spec, ForecastSpec)
    problem = run.spec.problem(run.spec.series(run.source))
    return question(Forecasts(problem, model_at(run, position, problem)), *arguments)


def last_miss(problem: Problem, rollout: Trace) -> tuple[int, float] | None:
    """The last k at which a rollout can be checked against a measurement, and its |error| there."""
    truth = problem.future(rollout.steps[:1], len(rollout.steps) - 1)[0]
    [known] = np.nonzero(~np.isnan(truth))
    if not len(known):
        return None
    k = int(known[-1]) + 1
    return k, float(abs(rollout.values[k] - truth[k - 1]))


@keep_result
def baseline_rmse(problem: Problem, season: int) -> dict[str, Values]:
    return {
        name: np.sqrt(problem.mse(forecast)) for name, forecast in baseline_forecasts(problem, season).items()
    }


def errors_by_horizon(run: Run) -> dict[str, list[float]]:
    """The held-out RMSE at each k: every baseline's, and as "model" that of the run's last checkpoint."""
    spec = run.spec
    assert isinstance(spec, ForecastSpec)
    found = Forecasts.of(run, len(run.points) - 1, spec.series(run.source))
    every = baseline_rmse(found.problem, spec.season) | {"model": found.errors.rmse}
    return {name: rmse[~np.isnan(every["last-value"])].tolist() for name, rmse in every.items()}


def break_down(
    recursive: HorizonErrors, direct: HorizonErrors, best_rmse: Values | None, k: int
) -> Breakdown:
    """MSE_recursive = MSE_best + (MSE_direct − MSE_best) + (MSE_recursive − MSE_direct).

    The direct forecaster has the same inputs and never reads its own output, so it is the control.
    """
    floor = None if best_rmse is None else float(best_rmse[k - 1] ** 2)
    control = float(direct.mse[k - 1])
    return Breakdown(floor, control - (floor or 0), float(recursive.mse[k - 1]) - control)


def horizons_won(rmse: Values, baseline: Values) -> int:
    return int(np.count_nonzero(rmse < baseline))


def pictured_horizons(longest: int) -> list[int]:
    """1, 4, 16 and 64, as in the book. A run with another reach shows its longest as the last.

    >>> pictured_horizons(31)
    [1, 4, 16, 31]
    """
    return [k for k in (1, 4, 16) if k < longest] + [longest]


def drawn_steps(first: int, end: int, most: int = DRAWN_STEPS) -> Indices:
    """The steps from `first` up to `end`, thinned evenly where there are more than a chart has pixels."""
    return np.linspace(first, end - 1, min(end - first, most)).round().astype(np.int64)


def worst_stretch(error: Trace, split: int) -> tuple[float, float]:
    """The highest error in the held-out part, and the median in the training part."""
    before, after = error.values[error.steps < split], error.values[error.steps >= split]
    return float(max(after, default=np.nan)), float(np.median(before) if len(before) else np.nan)


def view_start(problem: Problem, view: str) -> int:
    """The first step shown in the view of `all` the series, of the `heldout` part, or `close` to its end."""
    end = len(problem.filled)
    return max(
        0, {"all": 0, "heldout": problem.split - (end - problem.split) // 4, "close": end - CLOSE_STEPS}[view]
    )


def best_view(problem: Problem) -> str:
    """The held-out part, unless the series swings so fast that only a close view can be read."""
    x = problem.filled[drawn_steps(problem.split, len(problem.filled))]
    return "close" if np.abs(np.diff(x)).sum() > 60 * np.ptp(x) else "heldout"
