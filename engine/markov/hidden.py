"""A hidden Markov model: the classical counterpart of a one-way and a two-way recurrent network."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Reals
from engine.markov.chain import Chain, States
from engine.runs.keeping import keep_result

TOSSES = 4000


@dataclass(frozen=True, eq=False)
class Inference:
    hidden: States
    seen: States
    filtered: Reals  # P(h_t | x_1 … x_t), as [time, state]
    smoothed: Reals  # P(h_t | x_1 … x_T)

    def accuracy(self, beliefs: Reals) -> float:
        return float(np.mean(beliefs.argmax(axis=1) == self.hidden))

    def balanced_stretch(self, length: int) -> slice:
        """The stretch in which the two states are most evenly present, as one to look at."""
        shares = self.hidden[: len(self.hidden) // length * length].reshape(-1, length).mean(axis=1)
        start = length * int(np.abs(shares - 0.5).argmin())
        return slice(start, start + length)

    @property
    def accuracy_from_one_toss(self) -> float:
        return float(np.mean(self.seen == self.hidden))


def forward_backward(start: Reals, p: Reals, likelihoods: Reals) -> tuple[Reals, Reals]:
    """The filtered and smoothed beliefs, given likelihoods[t, h] = P(x_t | h).

    α_t ∝ (α_{t−1}·P) ⊙ P(x_t | ·)        reads from the left, as a forward layer does
    β_t ∝ P·(β_{t+1} ⊙ P(x_{t+1} | ·))    reads from the right, as a backward layer does
    """
    alpha, beta = np.empty_like(likelihoods), np.ones_like(likelihoods)
    for t, likelihood in enumerate(likelihoods):
        alpha[t] = _normalised((alpha[t - 1] @ p if t else start) * likelihood)
    for t in reversed(range(len(likelihoods) - 1)):
        beta[t] = _normalised(p @ (beta[t + 1] * likelihoods[t + 1]))
    return alpha, _normalised(alpha * beta)


@keep_result
def two_coins(stay: float, bias: float, draw: int) -> Inference:
    """Coin 1 shows heads with probability `bias`, and coin 0 tails. A coin is kept with chance `stay`."""
    rng = np.random.default_rng(draw)
    chain = Chain(["0", "1"], np.array([[stay, 1 - stay], [1 - stay, stay]]))
    hidden = np.cumsum(rng.random(TOSSES) >= stay) % 2
    seen = np.where(rng.random(TOSSES) < bias, hidden, 1 - hidden)
    likelihoods = np.where(seen[:, None] == np.arange(2), bias, 1 - bias)
    return Inference(hidden, seen, *forward_backward(chain.stationary, chain.p, likelihoods))


def _normalised(x: Reals) -> Reals:
    return x / x.sum(axis=-1, keepdims=True)
