"""A series, split by time and scaled. Nothing that is fitted here sees the held-out part.

An *origin* t is the last step that a forecast may look at. Its targets are x_{t+1} … x_{t+H}.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.data.series import Indices, Series, Values
from engine.messages import InputError
from engine.runs.keeping import keep_result

MIN_STEPS = 20
MAX_ORIGINS = 2000
LARGEST = 1e30


@dataclass(frozen=True, eq=False)
class Problem:
    series: Series
    split: int  # the first held-out step
    window: int  # τ
    horizon: int  # H
    difference: bool

    @cached_property
    def filled(self) -> Values:
        return fill_forward(self.series.values)

    @cached_property
    def scale(self) -> tuple[float, float]:
        """The mean μ and deviation σ of what the model reads: the values, or their changes."""
        train = self.series.values[: self.split]
        read = np.diff(self.filled[: self.split]) if self.difference else train
        # A straight line's changes differ only by rounding, which must not be magnified.
        return float(np.nanmean(read)), float(max(np.nanstd(read), 1e-6 * np.nanstd(train)))

    @cached_property
    def z(self) -> Values:
        """The model's input: z_t = (x_t − μ)/σ, or (x_t − x_{t−1} − μ)/σ with differencing."""
        mu, sigma = self.scale
        return (
            (np.diff(self.filled, prepend=self.filled[0]) if self.difference else self.filled) - mu
        ) / sigma

    @property
    def first_origin(self) -> int:
        return self.window - 1 + self.difference

    @cached_property
    def train_origins(self) -> Indices:
        """Those whose next value is a measurement in the training part."""
        origins = np.arange(self.first_origin, self.split - 1)
        return origins[~np.isnan(self.series.values[origins + 1])]

    @cached_property
    def heldout_origins(self) -> Indices:
        """Every origin whose targets are held out; a fixed random sample of them in a long series."""
        return sample(np.arange(self.split - 1, len(self.filled) - 1), MAX_ORIGINS)

    def inputs(self, origins: Indices) -> Values:
        """z_{t−τ+1} … z_t, as [origin, time]."""
        return self.z[origins[:, None] + np.arange(1 - self.window, 1)]

    def future(self, origins: Indices, horizon: int, *, end: int | None = None) -> Values:
        """x_{t+1} … x_{t+horizon}, as [origin, k]. NaN in a gap, and from step `end` on."""
        steps, end = origins[:, None] + np.arange(1, horizon + 1), end or len(self.filled)
        return np.where(steps < end, self.series.values[np.minimum(steps, end - 1)], np.nan)

    def targets(self, origins: Indices, horizon: int) -> Values:
        """What a model should output for the training part's future: the inverse of `restore`."""
        offset, size = self._units(origins, horizon)
        return (self.future(origins, horizon, end=self.split) - offset) / size

    def restore(self, origins: Indices, outputs: Values, *, stepwise: bool) -> Values:
        """Turn a model's outputs [origin, k] into the series' own units.

        With differencing, `stepwise` outputs are one change each, and add up.
        """
        if stepwise and self.difference:
            outputs = np.cumsum(outputs, axis=1) / np.sqrt(np.arange(1, outputs.shape[1] + 1))
        offset, size = self._units(origins, outputs.shape[1])
        return offset + size * outputs

    def errors(self, forecasts: Values) -> Values:
        """x̂_{t+k} − x_{t+k} for the held-out origins, as [origin, k]. NaN where nothing was measured."""
        return forecasts - self.future(self.heldout_origins, forecasts.shape[1])

    def mse(self, forecasts: Values) -> Values:
        """The held-out mean squared error at each k."""
        return mean_square(self.errors(forecasts))

    def _units(self, origins: Indices, horizon: int) -> tuple[Values, Values]:
        """x_{t+k} = μ + σ·y_k. With differencing, x_t + k·μ + √k·σ·y_k, as k changes spread like √k."""
        mu, sigma = self.scale
        if not self.difference:
            return np.array(mu), np.array(sigma)
        k = np.arange(1, horizon + 1)
        return self.filled[origins, None] + k * mu, np.sqrt(k) * sigma


@keep_result
def pose(series: Series, heldout: float, window: int, horizon: int, difference: bool) -> Problem:
    """The problem, or a refusal that says which setting the series is too short for."""
    problem = Problem(series, len(training_part(series, heldout)), window, horizon, difference)
    if len(problem.train_origins) < 4:
        raise InputError(
            "A window of {window} leaves too few examples in the {steps:,} training steps. Shorten the "
            "window.",
            window=window,
            steps=problem.split,
        )
    longest = min(len(series.values) - problem.split, problem.split - 1 - int(problem.train_origins[0]))
    if horizon > longest:
        raise InputError(
            "This series is too short to score {horizon} steps ahead. Lower the longest horizon to "
            "{longest}.",
            horizon=horizon,
            longest=longest,
        )
    return problem


def training_part(series: Series, heldout: float) -> Values:
    """The start of the series, with its gaps filled."""
    measured = np.count_nonzero(~np.isnan(series.values))
    if measured < MIN_STEPS:
        raise InputError(
            "Forecasting needs at least {needed} values. This series has {count}.",
            needed=MIN_STEPS,
            count=measured,
        )
    if np.nanmax(np.abs(series.values)) > LARGEST:
        raise InputError(
            "The series holds values beyond {limit:g}. If they mark gaps, set the code for a gap.",
            limit=LARGEST,
        )
    train = fill_forward(series.values[: round(len(series.values) * (1 - heldout))])
    if not np.ptp(train):
        raise InputError("The series never changes in its training part, so there is nothing to learn.")
    return train


def fill_forward(x: Values) -> Values:
    """Each gap takes the last value before it.

    >>> fill_forward(np.array([1.0, np.nan, np.nan, 4.0])).tolist()
    [1.0, 1.0, 1.0, 4.0]
    """
    return x[np.maximum.accumulate(np.where(np.isnan(x), 0, np.arange(len(x))))]


def sample(origins: Indices, most: int) -> Indices:
    """At most `most` of the origins. A stride would be simpler, but could fall in step with a season."""
    return (
        origins
        if len(origins) <= most
        else np.sort(np.random.default_rng(0).choice(origins, most, replace=False))
    )


def mean_square(errors: Values) -> Values:
    """The mean of each column's squares, over the rows that are not NaN."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.nansum(errors**2, axis=0) / np.count_nonzero(~np.isnan(errors), axis=0)
