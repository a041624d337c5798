"""Optimisers whose memory is plain named tensors, so that it travels with the weights.

They call torch's functional forms. The `torch.optim` classes wrap the same functions, but their first
use imports the compiler, which would delay a worker's first step by a second.
"""

import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector, vector_to_parameters
from torch.optim.adamw import adamw
from torch.optim.sgd import sgd

from engine.nn.spec import BETAS, Betas

MOMENTUM = 0.9
MEMORY = {"sgd": "", "momentum": "m", "adam": "mv"}


class Optimiser:
    """With gradient g, rate η and weight decay λ:

    sgd       w ← w − η·(g + λ·w)
    momentum  m ← 0.9·m + g + λ·w;  w ← w − η·m
    adam      w ← w − η·(m̂/(√v̂ + ε) + λ·w), where m̂ and v̂ are running means of g and g² (AdamW)
    """

    def __init__(self, kind: str, model: nn.Module, *, weight_decay: float, betas: Betas = BETAS) -> None:
        self.kind, self.weight_decay, self.betas = kind, weight_decay, betas
        # The parameters become views of one vector w, so an update is one call however many layers there are.
        self.w = parameters_to_vector(model.parameters()).detach()
        vector_to_parameters(self.w, model.parameters())
        self.memory = {name: torch.zeros_like(self.w) for name in MEMORY[kind]}

    def update(self, g: Tensor, *, rate: float, index: int) -> None:
        """Take step number `index`, counted from 0."""
        if self.kind == "adam":
            adamw(
                [self.w], [g], [self.memory["m"]], [self.memory["v"]], [], [torch.tensor(float(index))],
                fused=True, amsgrad=False, beta1=self.betas[0], beta2=self.betas[1], lr=rate,
                weight_decay=self.weight_decay, eps=1e-8, maximize=False,
            )  # fmt: skip
        else:
            sgd(
                [self.w], [g], [self.memory.get("m")], foreach=False, momentum=MOMENTUM * bool(self.memory),
                lr=rate, weight_decay=self.weight_decay, dampening=0, nesterov=False, maximize=False,
            )  # fmt: skip


def schedule(index: int, steps: int) -> float:
    """The share of the full rate at a step: up over the first 3%, level to 30%, then straight down to 0."""
    return min((index + 1) / (0.03 * steps), 1.0, (steps - index) / (0.7 * steps))


def clip(g: Tensor, theta: float) -> Tensor:
    """g ← min(1, θ/‖g‖)·g, where g is the gradient of all the parameters together (8.5.5)."""
    norm = float(g.norm())
    return g * (theta / norm) if norm > theta else g
