"""Learning the width of a Gaussian kernel: the smallest model with attention (the book's 10.2.4)."""

from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor, nn

from engine.attention.spec import KernelSpec
from engine.nn.attention import masked_softmax
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task


class NadarayaWatson(nn.Module):
    """f(x) = Σ_i softmax_i(−(w·(x − x_i))² / 2)·y_i. The kernel's width is 1/|w|."""

    def __init__(self, keys: Tensor, values: Tensor) -> None:
        super().__init__()
        self.keys, self.values, self.w = keys, values, nn.Parameter(torch.rand(1))

    def forward(self, queries: Tensor, *, mask: Tensor | None = None) -> Tensor:
        return masked_softmax(-((self.w * (queries[:, None] - self.keys)) ** 2) / 2, mask=mask) @ self.values


class KernelTask(TorchTask):
    model: NadarayaWatson

    def __init__(self, spec: KernelSpec) -> None:
        points = spec.sample()
        x, y, self.heldout_x, self.heldout_y = (
            torch.tensor(values, dtype=torch.float32)
            for values in (points.x, points.y, points.heldout_x, points.heldout_y)
        )
        super().__init__(spec, NadarayaWatson(x, y))

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        return self._squared_errors().sum()

    @torch.inference_mode()
    def evaluate(self) -> Metrics:
        return {
            "width": 1 / max(abs(float(self.model.w)), 1e-6),
            "train_mse": float(self._squared_errors().mean()),
            "heldout_mse": float(((self.model(self.heldout_x) - self.heldout_y) ** 2).mean()),
        }

    def _squared_errors(self) -> Tensor:
        """Each point is left out of its own keys. Otherwise the narrowest kernel would be perfect."""
        x, y = self.model.keys, self.model.values
        return (self.model(x, mask=~torch.eye(len(x), dtype=torch.bool)) - y) ** 2


def open_task(spec: KernelSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: KernelTask(spec))
