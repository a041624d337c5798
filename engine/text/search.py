"""Greedy, beam and exhaustive search (the book's 9.8), as one function over any next-token model."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter
from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray

from engine.messages import N_
from engine.settings import About, Settings

RUNNERS_UP = 2  # the pruned branches that a step records
MOST_SEQUENCES = 25_000  # for an exhaustive search

Tokens = tuple[int, ...]
NextTokens = Callable[[list[Tokens]], NDArray[np.float64]]  # prefixes of one length → ln P [prefix, token]


class Searching(Settings):
    width: Annotated[
        int,
        About(N_("Beam width k"), N_("How many branches stay alive. 1 is greedy."), bounds=(1, 8), log=True),
    ] = 3
    alpha: Annotated[
        float,
        About(
            N_("Length penalty α"),
            N_("The score is ln P divided by the length to this power. More favours longer sequences."),
            bounds=(0, 2),
        ),
    ] = 0.75


@dataclass(frozen=True)
class Problem:
    """What is to be searched."""

    spell: Callable[[Tokens], list[str]]
    size: int  # V, its vocabulary
    steps: int  # T, the most tokens to add
    end: int | None = None  # the token that finishes a sequence
    prompt: Tokens = ()  # forced, and counted neither in the probability nor in the length

    @property
    def sequences(self) -> int:
        """V^T"""
        return self.size**self.steps


@dataclass(frozen=True, kw_only=True)
class Decoder(Problem):
    """With the model that scores its sequences."""

    next_tokens: NextTokens


@dataclass(frozen=True)
class Node:
    tokens: Tokens  # after the prompt
    p: float  # of the last token, given those before
    total: float  # Σ_t ln P(y_t | y_<t)
    score: float  # total / L^α
    fate: Literal["kept", "pruned", "finished"]

    @property
    def probability(self) -> float:
        return math.exp(self.total)


@dataclass(frozen=True)
class Search:
    nodes: list[Node]  # step by step, and best first within a step
    cost: int  # how many extensions were scored
    seconds: float
    barred: dict[Tokens, float]  # after each prefix, the probability of tokens that may not be written

    @property
    def ranking(self) -> list[Node]:
        """Only finished sequences compete. The book also lets in their prefixes, which nearly always win."""
        return sorted((node for node in self.nodes if node.fate == "finished"), key=lambda node: -node.score)

    @property
    def best(self) -> Node:
        return self.ranking[0]

    @property
    def depth(self) -> int:
        return len(self.nodes[-1].tokens)


def search(decoder: Decoder, width: int, alpha: float = 0.75) -> Search:
    """At each step, keep the k extensions with the highest total, out of k·V.

    A sequence that ends keeps its place in the beam, so the search is over once k have ended.
    """
    began, nodes, cost, barred = perf_counter(), [], 0, dict[Tokens, float]()
    beam = [Node((), 1.0, 0.0, 0.0, "kept")]
    for length in range(1, decoder.steps + 1):
        log_p = decoder.next_tokens([decoder.prompt + node.tokens for node in beam])
        totals = np.array([node.total for node in beam])[:, None] + log_p
        cost += totals.size
        barred.update(zip((node.tokens for node in beam), (1 - np.exp(log_p).sum(1)).tolist(), strict=True))
        parents, beam = beam, []
        for rank, place in enumerate(_highest(totals.ravel(), width + RUNNERS_UP)):
            row, token = divmod(place, totals.shape[1])
            ends, total = token == decoder.end or length == decoder.steps, float(totals[row, token])
            node = Node(
                (*parents[row].tokens, token),
                float(np.exp(log_p[row, token])),
                total,
                total / length**alpha,
                "pruned" if rank >= width else "finished" if ends else "kept",
            )
            nodes.append(node)
            beam += [node] if node.fate == "kept" else []
        if not (width := width - sum(n.fate == "finished" for n in nodes[-rank - 1 :])) or not beam:
            break
    return Search(nodes, cost, perf_counter() - began, barred)


def exhaustive(decoder: Decoder, alpha: float) -> Search | None:
    """A beam so wide that it prunes nothing. None if there are too many sequences."""
    return search(decoder, decoder.sequences, alpha) if decoder.sequences <= MOST_SEQUENCES else None


def _highest(totals: NDArray[np.float64], count: int) -> list[int]:
    """The places of the highest totals that are possible at all. The earlier of two equals comes first."""
    floor = np.partition(totals, -count)[-count] if count < len(totals) else -np.inf
    places = np.flatnonzero((totals >= floor) & np.isfinite(totals))
    return places[np.argsort(-totals[places], kind="stable")[:count]].tolist()
