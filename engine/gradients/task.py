"""Recall: read a key, then `lag` symbols of noise, then name the key."""

from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, one_hot

from engine.gradients.entries import KEYS
from engine.gradients.spec import RecallSpec
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task

BATCH = 32
HELD_OUT = 256


class RecallTask(TorchTask):
    spec: RecallSpec

    def __init__(self, spec: RecallSpec) -> None:
        super().__init__(spec, spec.entry.build(spec, None))
        self.kept["norms"] = torch.zeros(spec.steps, 2)  # ‖g‖ at each step, before and after clipping

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        x, keys = sequences(self.spec.lag, BATCH, rng)
        return cross_entropy(self.model(x, truncation(self.spec, rng)), keys)

    def clipped(self, g: Tensor, index: int) -> Tensor:
        after = super().clipped(g, index)
        self.kept["norms"][index] = torch.stack([g.norm(), after.norm()])
        return after

    @torch.inference_mode()
    def evaluate(self) -> Metrics:
        x, keys = held_out(self.spec.lag)
        logits = self.model(x)
        return {
            "heldout_loss": cross_entropy(logits, keys).item(),
            "heldout_accuracy": (logits.argmax(1) == keys).float().mean().item(),
        }


def sequences(lag: int, count: int, rng: np.random.Generator) -> tuple[Tensor, Tensor]:
    """One-hot sequences [count, 1 + lag, symbol], and their keys. Keys and noise use different symbols."""
    symbols = torch.as_tensor(rng.integers(KEYS, size=(count, 1 + lag)))
    symbols[:, 1:] += KEYS
    return one_hot(symbols, 2 * KEYS).float(), symbols[:, 0]


def held_out(lag: int, count: int = HELD_OUT) -> tuple[Tensor, Tensor]:
    """Fresh draws, from a stream that no training step uses."""
    return sequences(lag, count, np.random.default_rng([0, 0, 1]))


def truncation(spec: RecallSpec, rng: np.random.Generator) -> list[float] | None:
    """ξ_t, the factor on the gradient as it passes from step t to the one before (8.7.1).

    regular  ξ = 0 once τ steps have been passed, which leaves out every longer dependence.
    random   ξ = 1/π with probability π = 1 − 1/τ, and otherwise 0. So E[ξ] = 1, and there is no bias.
    """
    steps, pi = spec.lag + 1, 1 - 1 / spec.reach
    if spec.truncation == "regular":
        return [float(t != steps - spec.reach) for t in range(steps)]
    return ((rng.random(steps) < pi) / pi).tolist() if spec.truncation == "random" else None


def open_task(spec: RecallSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: RecallTask(spec))
