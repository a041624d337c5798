"""A corpus of a few sentences, on which every number of every method can be shown."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from itertools import product
from timeit import repeat
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from engine.embeddings.huffman import Huffman
from engine.embeddings.space import Vectors
from engine.embeddings.spec import OBJECTIVES
from engine.embeddings.weighting import Counts, noise_chances
from engine.messages import InputError
from engine.runs.keeping import keep_result
from engine.text.tokens import Tokenising, tokenise
lazy from engine.embeddings import kernels, tables  # brings in numba, which only a worker needs
lazy from engine.embeddings.tables import count_pairs

SENTENCES = (
    "the cold ice is solid. the cold snow is solid. hot steam is gas. ice is water. snow is water. steam is "
    "water."
)
MOST_WORDS = 16
DIMENSIONS, WINDOW, NEGATIVES = 4, 2, 1
RATE = 0.3
SIZES = (10, 100, 1000, 10_000, 50_000)


@dataclass(frozen=True, eq=False)
class Toy:
    words: list[str]
    counts: Counts
    sentences: list[NDArray[np.uint16]]  # no window crosses from one to the next

    @staticmethod
    @keep_result
    def of(text: str) -> Toy:
        parts = [
            part
            for piece in re.split(r"[.!?。！？\n]", text)
            if len(part := tokenise(piece, Tokenising())) > 1
        ]
        tokens = [token for part in parts for token in part]
        if not 3 <= len(counted := dict(Counter(tokens).most_common())) <= MOST_WORDS:
            raise InputError(
                "Use 3 to {most} different words, in sentences, so that all can be shown. The count is "
                "{count}.",
                most=MOST_WORDS,
                count=len(counted),
            )
        words = list(counted)
        return Toy(
            words,
            np.array([*counted.values()]),
            [np.array([*map(words.index, part)], np.uint16) for part in parts],
        )

    @property
    def ids(self) -> NDArray[np.uint16]:
        return np.concatenate(self.sentences)

    @property
    def tree(self) -> Huffman:
        return Huffman.of(self.counts.tolist())

    @property
    def mean_path(self) -> float:
        """Decisions for a token of the text, on average."""
        return float(
            np.average(
                [len(self.tree.path(word)) - 1 for word in range(len(self.words))], weights=self.counts
            )
        )


@dataclass(frozen=True, eq=False)
class Update:
    """One prediction with negative sampling, and the step that it causes."""

    context: list[int]  # places in the text
    inputs: list[int]
    h: tuple[Vectors, Vectors]  # before and after
    rows: list[int]
    labels: Vectors
    errors: Vectors
    u: tuple[Vectors, Vectors]  # those rows, before and after

    def predictions(self, *, after: bool) -> Vectors:
        """σ(uᵀh)"""
        return 1 / (1 + np.exp(-self.u[after] @ self.h[after]))

    def loss(self, *, after: bool) -> float:
        return float(-np.log(np.abs(1 - self.labels - self.predictions(after=after))).sum())


def one_update(text: str, place: int, cbow: bool) -> Update:
    """From random vectors, by the real kernel. As in the book, the noise avoids the window."""
    toy, rng = Toy.of(text), np.random.default_rng(0)
    v, u = rng.uniform(-0.9, 0.9, (2, len(toy.words), DIMENSIONS)).round(1).astype(np.float32)
    numbers = np.repeat(range(len(toy.sentences)), [len(sentence) for sentence in toy.sentences])
    (own,) = np.nonzero(numbers == numbers[place])
    context = [s for s in own.tolist() if 0 < abs(s - place) <= WINDOW]
    inputs, old_u = toy.ids[context if cbow else [place]].tolist(), u.copy()
    h, near = v[inputs].mean(0), toy.ids[[*context, place]]
    is_far = ~np.isin(np.arange(len(toy.words)), near)
    chances = noise_chances(toy.counts) * np.where(is_far, 1, 1e-9)
    noise = np.random.default_rng(place).choice(
        len(chances), len(chances), replace=False, p=chances / chances.sum()
    )[: np.count_nonzero(is_far) or None]
    rows, labels, _weights, errors = _learn(
        toy.counts,
        toy.ids[own],
        WINDOW * (own == place),
        v,
        u,
        cbow=cbow,
        rate=RATE,
        noise=np.resize(noise, 2 * WINDOW * NEGATIVES),
    )
    return Update(
        context, inputs, (h, v[inputs].mean(0)), rows.tolist(), labels, errors, (old_u[rows], u[rows])
    )


def dense_vectors(text: str) -> Vectors:
    """Skip-gram's, after some passes over the sentences."""
    toy = Toy.of(text)
    v, u = np.random.default_rng(0).uniform(-0.5, 0.5, (2, len(toy.words), DIMENSIONS)).astype(np.float32)
    for epoch, ids in product(range(200), toy.sentences):
        _learn(
            toy.counts,
            ids,
            np.full(len(ids), WINDOW),
            v,
            u,
            objective="softmax",
            rate=0.05 * (1 - epoch / 200),
        )
    return v


@dataclass(frozen=True, eq=False)
class Cooccurrence:
    x: Vectors  # [centre, context]

    @property
    def probabilities(self) -> Vectors:
        """P(j | i) = x_ij / x_i"""
        return self.x / self.x.sum(1, keepdims=True)

    def ratios(self, i: int, j: int) -> Vectors:
        """P(k | i) / P(k | j) for each k"""
        with np.errstate(all="ignore"):
            return self.probabilities[i] / self.probabilities[j]


def cooccurrence(text: str) -> Cooccurrence:
    toy = Toy.of(text)
    x = np.zeros((len(toy.words),) * 2, np.float32)
    for pairs in (count_pairs(sentence, WINDOW) for sentence in toy.sentences):
        x[pairs["centre"], pairs["context"]] += pairs["x"]
    return Cooccurrence(x)


def costs() -> dict[str, tuple[list[float], list[float]]]:
    """For one CBOW prediction, at each of `SIZES`: the rows of u that it touches, and its microseconds."""
    found, rng = {name: (list[float](), list[float]()) for name in OBJECTIVES}, np.random.default_rng(0)
    for size in SIZES:
        counts = 10 * size // np.arange(1, size + 1)  # Zipf's law
        words = rng.choice(size, 2000, p=counts / counts.sum()).astype(np.uint32)
        tree = Huffman.of(counts.tolist())
        v, u = rng.normal(0, 0.1, (2, size, 64)).astype(np.float32)
        lexicon = kernels.Lexicon(*tables.whole_words(size), tree.parents, tree.is_left)
        looks = tables.noise_table(counts, 10_000), lexicon, kernels.room_for(size)
        depth = float(np.mean([len(tree.path(word)) - 1 for word in words.tolist()]))
        for name, (rows, times) in found.items():
            some = words[: 20 if name == "softmax" else None]
            method = kernels.method_for(True, name, negatives=5, rate=0)
            call = partial(kernels.word2vec, v, u, some, np.ones_like(some), *looks, method, (0,) * 64)
            rows.append({"negative": 6, "hierarchical": depth, "softmax": size}[name])
            times.append(1e6 * min(repeat(call, number=1, repeat=3)) / len(some))
    return found


def _learn(
    counts: Counts, ids: NDArray[np.uint16], reach: NDArray[np.int64], v: Vectors, u: Vectors,
    *, rate: float, cbow: bool = False, objective: str = "negative", noise: ArrayLike = (),
) -> list[NDArray[Any]]:  # fmt: skip
    """Returns the last prediction's rows, labels, weights and errors."""
    tree, out = Huffman.of([1]), kernels.room_for(len(counts))
    lexicon = kernels.Lexicon(*tables.whole_words(len(counts)), tree.parents, tree.is_left)
    method = kernels.method_for(cbow, objective, NEGATIVES, rate)._replace(together=2 * WINDOW)
    text = (np.array(rows, np.uint32) for rows in (ids, reach, noise))
    count = kernels.word2vec(v, u, *text, lexicon, out, method, (0,) * DIMENSIONS)
    return [column[:count] for column in out]
