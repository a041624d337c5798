"""Data whose law is known, so that what a model should find in it is known too."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.data.series import Indices, Series, Values

FUTURES = 64
CHANGE = 400


@dataclass(frozen=True)
class Process:
    """x_t = f(x_{t−1}, x_{t−2}, t) + σ·ε_t, with ε_t standard normal."""

    f: Callable[[Values, Values, Indices], Values]
    sigma: float
    length: int = 1000
    start: float = 0.0

    def series(self) -> Series:
        """Always the same draw: a run's seed changes the model, not the data."""
        noise = self.sigma * np.random.default_rng(0).standard_normal(self.length)
        x = np.full(self.length + 2, self.start)
        for t in range(self.length):
            x[t + 2] = self.f(x[t + 1], x[t], np.asarray(t)) + noise[t]
        return Series("x", x[2:], rows=self.length, oracle=self.expected)

    def expected(self, x: Values, origins: Indices, horizon: int) -> Values:
        """E[x_{t+k} | x_1 … x_t] for each origin t and k = 1 … horizon. No forecast has a lower expected MSE.

        It is the mean of simulated futures. They come in mirrored pairs, which makes it exact if f is linear.
        """
        half = np.random.default_rng(1).standard_normal((horizon, FUTURES // 2, 1))
        noise = self.sigma * np.concatenate([half, -half], axis=1)
        last, before = x[origins], x[origins - 1]
        means = np.empty((len(origins), horizon))
        for k in range(horizon):
            last, before = self.f(last, before, origins + k + 1) + noise[k], last
            means[:, k] = last.mean(axis=0)
        return means


def _sine(last: Values, before: Values, t: Indices) -> Values:
    """The book's example (8.1): sin(0.01 t), with t from 1."""
    return np.sin(0.01 * (t + 1))


def _random_walk(last: Values, before: Values, t: Indices) -> Values:
    return last


def _logistic(last: Values, before: Values, t: Indices) -> Values:
    """The logistic map, 3.9·x·(1 − x). Two nearby values drift apart by about 1.6 times a step."""
    return 3.9 * last * (1 - last)


def _changing(last: Values, before: Values, t: Indices) -> Values:
    """A damped oscillator, 2r·cos(2π/p)·x_{t−1} − r²·x_{t−2}, whose period p drops from 60 to 20."""
    r, period = 0.97, np.where(t < CHANGE, 60, 20)
    return 2 * r * np.cos(2 * np.pi / period) * last - r**2 * before


PROCESSES = {
    "sine": Process(_sine, sigma=0.2),
    "random-walk": Process(_random_walk, sigma=1.0, length=4000),
    "chaos": Process(_logistic, sigma=0.002, start=0.3),
    "regime-change": Process(_changing, sigma=0.1, length=2 * CHANGE),
}


def bracket_text(stretches: int = 10_000) -> str:
    """A few words, bare, quoted or bracketed. Only memory tells which mark may come next."""
    rng = np.random.default_rng(0)
    words = ["the", "a", "cat", "dog", "sees", "finds", "red", "small", "ball", "tree", "and", "near"]
    forms = ["{}", "{}", '"{}"', "({})"]
    return " ".join(
        forms[rng.integers(4)].format(" ".join(rng.choice(words, rng.integers(1, 5))))
        for _ in range(stretches)
    )
