"""A first-order Markov chain: the next state depends on the present one alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Reals
from engine.data.loading import load_text
from engine.messages import InputError
from engine.runs.source import Source
from engine.text.corpus import encode_text, without_blanks
from engine.text.tokens import Tokenising

MAX_STATES = 8
MAX_CHARACTERS = 2_000_000
OTHER = "…"

States = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Chain:
    states: list[str]
    p: Reals  # p[i, j] = P(x_{t+1} = j | x_t = i)

    @classmethod
    def from_weights(cls, states: Sequence[str], weights: Sequence[Sequence[float | None]] | Reals) -> Self:
        """Each row is scaled to sum to 1, so counts will do. An empty cell is 0."""
        w = np.nan_to_num(np.array(weights, float))
        for state, row in zip(states, w, strict=True):
            if row.min() < 0 or not row.sum() > 0:
                raise InputError("The row of {state} needs a number above 0, and none below.", state=state)
        return cls(list(states), w / w.sum(axis=1, keepdims=True))

    def after(self, start: int, steps: int) -> Reals:
        """Row `start` of P^k for k = 0 … steps, as [k, state]. It sums over every path between."""
        return np.array([np.linalg.matrix_power(self.p, k)[start] for k in range(steps + 1)])

    def walk(self, starts: States, steps: int, rng: np.random.Generator) -> States:
        """Random paths, as [step, walker]."""
        paths, cumulative = [starts], self.p.cumsum(axis=1)[:, :-1]
        for u in rng.random((steps, len(starts), 1)):
            paths.append((u >= cumulative[paths[-1]]).sum(axis=1))
        return np.array(paths)

    def simulate(self, start: int, steps: int, walkers: int) -> Reals:
        """What `after` computes, counted instead: the share of walkers in each state."""
        paths = self.walk(np.full(walkers, start), steps, np.random.default_rng(0))
        return np.eye(len(self.p))[paths].mean(axis=1)

    @cached_property
    def stationary(self) -> Reals:
        """The π with π·P = π and Σπ = 1. If there are many, this is the shortest, which mixes them all."""
        n = len(self.p)
        pi = np.linalg.lstsq(np.r_[self.p.T - np.eye(n), np.ones((1, n))], np.eye(n + 1)[-1])[0]
        return np.where(pi > 1e-12, pi, 0)

    def long_run(self, start: int) -> Reals:
        """The share of its time that a walk from `start` spends in each state. It is π if there is just one.

        (P + I)/2 has the same shares as P and cannot cycle, so its powers converge.
        """
        shares = np.linalg.matrix_power((self.p + np.eye(len(self.p))) / 2, 2**40)[start]
        return shares / shares.sum()

    @property
    def settles(self) -> bool:
        """Whether every start leads to one π. Not if the chain cycles, or falls into separate parts."""
        return bool(np.sort(np.abs(np.linalg.eigvals(self.p)))[-2] < 1 - 1e-9)

    def reversed(self) -> Chain:
        """P(x_t = j | x_{t+1} = i) = π_j·P_ji/π_i, by Bayes' rule. A state that π never visits stays put."""
        pi = self.stationary
        return Chain(
            self.states, np.divide(pi * self.p.T, pi[:, None], out=np.eye(len(pi)), where=pi[:, None] > 0)
        )

    def factors(self, path: Sequence[int]) -> Reals:
        """P(x_1), P(x_2 | x_1), …, whose product is the path's probability when x_1 is drawn from π."""
        return np.r_[self.stationary[path[0]], self.p[path[:-1], path[1:]]]

    def example_path(self, length: int, draw: int) -> list[int]:
        paths = self.walk(np.array([self.stationary.argmax()]), length - 1, np.random.default_rng(draw))
        return paths[:, 0].tolist()


def estimate(source: Source, config: Tokenising, states: int) -> Chain:
    """P_ij = n(i, j)/n(i), over a text's commonest tokens and one state for all the others."""
    corpus = without_blanks(encode_text(load_text(source, config)[:MAX_CHARACTERS], config))
    names = corpus.vocabulary.tokens[1:]
    if len(names) < 2:
        raise InputError("A chain needs at least two distinct tokens.")
    names = names if len(names) <= states else [*names[: states - 1], OTHER]
    ids = np.minimum(corpus.ids, len(names)).astype(np.int64) - 1
    # The last token leads back to the first, so that every state has a way out.
    counts = np.bincount(ids * len(names) + np.roll(ids, -1), minlength=len(names) ** 2)
    return Chain.from_weights(names, counts.reshape(len(names), -1).astype(float))


def largest_gap(one: Reals, other: Reals) -> float:
    return float(np.abs(one - other).max())
