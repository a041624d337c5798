"""Experiments on the Transformer's parts (the book's 10.6 and 10.7): positions, norms and costs."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from timeit import repeat

import torch
from torch import Tensor, nn
from torch.nn.functional import batch_norm, layer_norm

from engine.nn.attention import MultiHeadAttention
from engine.nn.heads import Grid
from engine.nn.transformer import positional_encoding

POSITIONS, FEATURES = 60, 32
LENGTHS = (4, 16, 64, 256, 1024, 2048)
WIDTH, KERNEL = 64, 3


def encoding() -> Grid:
    """[position, feature]"""
    return positional_encoding(POSITIONS, FEATURES).numpy()


@dataclass(frozen=True, eq=False)
class Rotation:
    shift: int  # δ
    angle: float  # δ·ω_j
    points: Grid  # the pair of features at each position
    turned: Grid  # each of them, rotated by the angle
    error: float  # the furthest that a turned point lies from the point δ places on

    @property
    def period(self) -> float:
        return math.tau * self.shift / self.angle


def rotation(pair: int, shift: int) -> Rotation:
    """With P_i = (p[i, 2j], p[i, 2j+1]): P_{i+δ} = P_i·[[cos δω, −sin δω], [sin δω, cos δω]], for every i."""
    angle = shift * 10000 ** (-2 * pair / FEATURES)
    points = positional_encoding(POSITIONS + shift, FEATURES)[:, 2 * pair : 2 * pair + 2]
    turned = points @ torch.tensor([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])
    return Rotation(
        shift, angle, points.numpy(), turned.numpy(), float((turned[:POSITIONS] - points[shift:]).abs().max())
    )


@dataclass(frozen=True, eq=False)
class Norms:
    """A batch of [token, feature], and how far each norm's output for the other tokens has been moved."""

    batch: Grid
    layer_normed: Grid
    batch_normed: Grid
    layer_moved: float
    batch_moved: float


def normalise(batch: Grid) -> tuple[Grid, Grid]:
    """(x − mean) / √(variance + ε): over each row for layer norm, and over each column for batch norm."""
    x = torch.from_numpy(batch)
    return layer_norm(x, x.shape[1:]).numpy(), batch_norm(x, None, None, training=True).numpy()


def norms(offset: float) -> Norms:
    """Add `offset` to every feature of the last token."""
    batch = (2 * torch.randn(4, 5, generator=torch.Generator().manual_seed(1))).round().numpy()
    before = normalise(batch)
    batch[-1] += offset
    after = normalise(batch)
    return Norms(
        batch, *after, *(float(abs(new - old)[:-1].max()) for old, new in zip(before, after, strict=True))
    )


@dataclass(frozen=True)
class Cost:
    """Of one layer, at each of `LENGTHS`."""

    path: list[int]  # how many steps, or stacked layers, it takes until an output can see every token
    work: list[int]  # multiplications
    milliseconds: list[float]


@torch.inference_mode()
def costs() -> dict[str, Cost]:
    """The book gives self-attention's work as n²·d. Its four projections add 4·n·d², which rules at first."""
    d, k = WIDTH, KERNEL
    cnn = nn.Conv1d(d, d, k, padding="same")
    rnn = nn.RNN(d, d, batch_first=True)
    attention = MultiHeadAttention(d, 1)

    def timed(layer: Callable[[Tensor], object]) -> list[float]:
        return [1000 * min(repeat(partial(layer, torch.randn(1, n, d)), number=1, repeat=5)) for n in LENGTHS]

    return {
        "cnn": Cost(
            [math.ceil((n - 1) / (k - 1)) for n in LENGTHS],
            [k * n * d * d for n in LENGTHS],
            timed(lambda x: cnn(x.mT)),
        ),
        "rnn": Cost(list(LENGTHS), [2 * n * d * d for n in LENGTHS], timed(rnn)),
        "attention": Cost(
            [1 for _ in LENGTHS],
            [2 * n * n * d + 4 * n * d * d for n in LENGTHS],
            timed(lambda x: attention(x, *attention.project(x), mask=None)),
        ),
    }
