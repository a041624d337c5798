"""Forecasts that need no training loop. A model has earned its keep only where it beats them."""

import numpy as np

from engine.data.series import Indices, Values
from engine.forecasting.problem import Problem, sample
from engine.runs.keeping import keep_result

FITTED_WINDOWS = 5000


@keep_result
def baseline_forecasts(problem: Problem, season: int) -> dict[str, Values]:
    """Each baseline's forecasts from the held-out origins, as [origin, k]."""
    x, origins, horizon = problem.filled, problem.heldout_origins, problem.horizon
    forecasts = {"last-value": seasonal(x, origins, horizon, 1)}
    if 1 < season <= problem.split:
        forecasts["seasonal"] = seasonal(x, origins, horizon, season)
    forecasts["least-squares"] = least_squares(problem, origins)
    if problem.series.oracle:
        forecasts["best-possible"] = problem.series.oracle(x, origins, horizon)
    return forecasts


def seasonal(x: Values, origins: Indices, horizon: int, m: int) -> Values:
    """Repeat the last m values: x̂_{t+k} = x_{t+k−m·⌈k/m⌉}. With m = 1, that is the last value."""
    return x[origins[:, None] + np.arange(horizon) % m + 1 - m]


def least_squares(problem: Problem, origins: Indices) -> Values:
    """The best linear one-step model of the training part, solved exactly and fed its own predictions."""
    train = sample(problem.train_origins, FITTED_WINDOWS)
    design = np.c_[problem.inputs(train), np.ones(len(train))]
    *weights, bias = np.linalg.lstsq(design.T @ design, design.T @ problem.targets(train, 1)[:, 0])[0]
    tau = problem.window
    z = np.c_[problem.inputs(origins), np.empty((len(origins), problem.horizon))]
    for k in range(problem.horizon):
        z[:, tau + k] = z[:, k : tau + k] @ weights + bias
    return problem.restore(origins, z[:, tau:], stepwise=True)
