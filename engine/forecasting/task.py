"""Training a forecaster: squared error on windows drawn from the training part."""

from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor

from engine.data.series import Indices, Values
from engine.forecasting.models import Autoregression
from engine.forecasting.problem import MAX_ORIGINS, Problem, sample
from engine.forecasting.spec import ForecastSpec
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task


class ForecastTask(TorchTask):
    spec: ForecastSpec
    model: Autoregression

    def __init__(self, spec: ForecastSpec, problem: Problem) -> None:
        super().__init__(spec, spec.entry.build(spec, problem))
        self.problem = problem
        self.scored = {
            "train_mse": sample(problem.train_origins, MAX_ORIGINS),
            "heldout_mse": problem.heldout_origins,
        }

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        """The mean of (ŷ − y)² over the targets that were measured, and that lie in the training part."""
        problem, span = self.problem, self.model.span
        sequences = self.spec.batch if span == 1 else max(1, self.spec.batch // 4)
        starts = problem.train_origins[rng.integers(len(problem.train_origins), size=sequences)]
        steps = np.minimum(starts[:, None] + np.arange(1 - problem.window, span), problem.split - 1)
        origins = (starts[:, None] + np.arange(span)).ravel()
        targets = problem.targets(np.minimum(origins, problem.split - 1), self.spec.outputs)
        known = ~np.isnan(targets)
        outputs, _ = self.model(_tensor(problem.z[steps]))
        errors = (outputs.flatten(0, 1) - _tensor(np.where(known, targets, 0))) * _tensor(known)
        return errors.square().sum() / np.count_nonzero(known)

    def evaluate(self) -> Metrics:
        """One-step mean squared errors, in the series' own units.

        The movement is RMS(x̂_{t+1} − x_t) / RMS(x_{t+1} − x_t), held out: 0 for a model that copies x_t.
        """
        metrics = {}
        for name, origins in self.scored.items():
            truth, last = self.problem.future(origins, 1), self.problem.filled[origins, None]
            forecast, known = predict(self.model, self.problem, origins, 1), ~np.isnan(truth)
            with np.errstate(over="ignore"):
                error, own, real = (
                    np.mean((a - b)[known] ** 2)
                    for a, b in ((forecast, truth), (forecast, last), (truth, last))
                )
            metrics[name] = float(error)
        return {"heldout_movement": float(own / real) ** 0.5 if real else 1.0} | metrics


@torch.inference_mode()
def predict(model: Autoregression, problem: Problem, origins: Indices, horizon: int) -> Values:
    """x̂_{t+1} … x̂_{t+horizon} from every origin t at once, as [origin, k], in the series' own units."""
    z = _tensor(problem.inputs(origins))
    outputs = model(z)[0][:, -1]
    recursive = outputs.shape[1] < horizon
    outputs = model.roll_out(z, horizon) if recursive else outputs[:, :horizon]
    # A rollout that overflows is infinitely wrong. Left as NaN it would pass for a gap, and go unscored.
    with np.errstate(invalid="ignore", over="ignore"):
        forecasts = problem.restore(origins, outputs.double().numpy(force=True), stepwise=recursive)
    return np.where(np.isnan(forecasts), np.inf, forecasts)


def _tensor(array: np.ndarray) -> Tensor:
    return torch.as_tensor(array.astype(np.float32))


def open_task(spec: ForecastSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: ForecastTask(spec, spec.problem(spec.series(source))))
