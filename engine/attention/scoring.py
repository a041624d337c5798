"""Experiments on scoring functions (the book's 10.3): masks, the two scores, and the division by √d."""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.functional import cross_entropy

from engine.messages import InputError
from engine.nn.attention import additive_scores, dot_scores, length_mask, masked_softmax
from engine.nn.heads import Grid
from engine.nn.optimiser import Optimiser
from engine.nn.task import seeded

MASKED_SHAPE = (2, 3, 6)  # example, query, key
DIMENSIONS = (1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
KEYS = 10
FITTING_STEPS = 300


def masked(lengths: str) -> Grid:
    """Random scores through a masked softmax, with a typed length for each example or for each query."""
    examples, queries, keys = MASKED_SHAPE
    numbers = [int(number) for number in re.findall(r"\d+", lengths)]
    if (
        len(numbers) not in (examples, examples * queries)
        or max(numbers) > keys
        or re.search(r"[-.]|[^\W\d]", lengths)
    ):
        raise InputError(
            "Give {examples} lengths, one for each example, or {queries}, one for each query. Each is a "
            "whole number from 0 to {keys}.",
            examples=examples,
            queries=examples * queries,
            keys=keys,
        )
    scores = torch.randn(MASKED_SHAPE, generator=torch.Generator().manual_seed(0))
    return masked_softmax(scores, mask=length_mask(torch.tensor(numbers).view(examples, -1), keys)).numpy()


@dataclass(frozen=True, eq=False)
class Saturation:
    """For random queries and keys with unit variance, at each of `DIMENSIONS`."""

    spread: list[float]  # the scores' standard deviation
    largest: list[float]  # a query's largest weight, on average
    slope: list[float]  # the median of Σ α·(1 − α), the trace of the softmax's Jacobian
    example: list[Grid]  # a few queries' weights


@cache
def saturation(*, scaled: bool) -> Saturation:
    generator, found = torch.Generator().manual_seed(0), Saturation([], [], [], [])
    for d in DIMENSIONS:
        q, k = torch.randn(2, 20, KEYS, d, generator=generator)
        scores = dot_scores(q, k, scaled=scaled)
        weights = masked_softmax(scores, mask=None)
        found.spread.append(float(scores.std()))
        found.largest.append(float(weights.amax(-1).mean()))
        found.slope.append(float((weights * (1 - weights)).sum(-1).median()))
        found.example.append(weights[0, :4].numpy())
    return found


class Scoring(nn.Module):
    """Attention between single numbers. Both kinds get the same learned projections, with biases."""

    def __init__(self, *, additive: bool, hidden: int = 16) -> None:
        super().__init__()
        self.w_q, self.w_k = nn.Linear(1, hidden), nn.Linear(1, hidden)
        self.w_v = nn.Parameter(torch.randn(hidden)) if additive else None

    def forward(self, queries: Tensor, keys: Tensor) -> Tensor:
        q, k = self.w_q(queries[..., None]), self.w_k(keys[..., None])
        return dot_scores(q, k) if self.w_v is None else additive_scores(q, k, self.w_v)


@dataclass(frozen=True, eq=False)
class Matching:
    numbers: NDArray[np.float32]  # the queries, and the keys too
    weights: Grid
    accuracy: float  # on new random numbers


def learn_to_match(additive: bool) -> Matching:
    """Train a score to pick the key nearest to the query. A dot product, linear in the key, cannot."""

    def problems(count: int) -> tuple[Tensor, Tensor]:
        queries, keys = 4 * torch.rand(2, count, 9) - 2
        nearest = (queries[..., None] - keys[:, None]).abs().argmin(-1)
        return model(queries, keys).flatten(0, 1), nearest.flatten()

    with seeded(0, lambda: Scoring(additive=additive)) as model:
        optimiser = Optimiser("adam", model, weight_decay=0)
        for index in range(FITTING_STEPS):
            gradients = torch.autograd.grad(cross_entropy(*problems(16)), list(model.parameters()))
            rate = 0.2 * (1 - index / FITTING_STEPS)
            optimiser.update(nn.utils.parameters_to_vector(gradients), rate=rate, index=index)
        with torch.no_grad():
            (scores, nearest), numbers = problems(300), torch.linspace(-2, 2, 9)
            weights = masked_softmax(model(numbers, numbers), mask=None)
    accuracy = float((scores.argmax(-1) == nearest).float().mean())
    return Matching(numbers.numpy(force=True), weights.numpy(force=True), accuracy)
