"""Scores for word vectors: two public lists of English, and held-out stretches of the text itself."""

import csv
from functools import cache

import numpy as np
from numpy.typing import NDArray

from engine.data.catalogue import TABLES
from engine.embeddings.dataset import Dataset
from engine.embeddings.space import Vectors, Words, normalised
from engine.embeddings.weighting import keep_chances
from engine.runs.keeping import keep_result
from engine.runs.task import Metrics

LEAST_COVERAGE = 0.1  # of a list, for its score to mean anything
ANALOGY_WORDS = 10_000
ANALOGY_QUESTIONS = 600


class Evaluator:
    """The questions that a vocabulary can be asked."""

    def __init__(self, words: Words, together: NDArray[np.uint16] | None = None) -> None:
        rows = {token.lower(): row for row, token in reversed(list(enumerate(words)))}
        judged = [
            (rows[a], rows[b], float(score)) for a, b, score in _table("wordsim") if a in rows and b in rows
        ]
        self.pairs = np.array([pair[:2] for pair in judged])
        self.judgements = np.array([pair[2] for pair in judged])
        asked = np.array([[rows.get(word, ANALOGY_WORDS) for word in row] for row in _table("analogies")])
        covered = asked[(asked < ANALOGY_WORDS).all(1)]
        self.questions, self.together = covered[:: len(covered) // ANALOGY_QUESTIONS + 1], together
        self.coverage = {
            "wordsim": len(judged) / len(_table("wordsim")),
            "analogy": len(covered) / len(asked),
        }

    @staticmethod
    @keep_result
    def on(dataset: Dataset) -> Evaluator:
        """With pairs of held-out words that stand one or two places apart, once the commonest are thinned."""
        ids, rng = dataset.heldout.ravel(), np.random.default_rng(0)
        thinned = ids[rng.random(len(ids)) < keep_chances(dataset.counts, 1e-4)[ids]]
        ids = thinned if len(thinned) > 500 else ids
        near = np.concatenate([np.stack([ids[:-gap], ids[gap:]]) for gap in (1, 2)], axis=1)
        near = near[:, :: 3 if len(ids) > 500 else 1]
        return Evaluator(dataset.words, np.vstack([near, rng.permutation(near[1])]))

    @property
    def noise(self) -> float:
        """Two standard errors of the difference of two context scores, each with a variance of 1/(6n)."""
        return 0.0 if self.together is None else 2 / (3 * max(self.together.shape[1], 1)) ** 0.5

    def __call__(self, vectors: Vectors) -> Metrics:
        """
        context   the chance that two words from nearby places are more alike than two from anywhere
        wordsim   Spearman's correlation between cosines and people's judgements (WordSim-353)
        analogy   the share of Google's analogies that are answered, among the commonest words
        """
        unit, metrics = normalised(vectors), {}
        if self.together is not None:
            word, near, far = self.together
            true, false = (
                np.einsum("ij,ij->i", unit[word[word != other]], unit[other[word != other]])
                for other in (near, far)
            )
            metrics["heldout_context"] = float(
                np.searchsorted(np.sort(false), true).sum() / max(len(true) * len(false), 1)
            )
        if self.coverage["analogy"] >= LEAST_COVERAGE:
            a, b, c, d = self.questions.T
            cosines = (unit[b] - unit[a] + unit[c]) @ unit[:ANALOGY_WORDS].T
            np.put_along_axis(cosines, self.questions[:, :3], -np.inf, axis=1)
            metrics["analogy"] = float(np.mean(cosines.argmax(1) == d))
        if self.coverage["wordsim"] >= LEAST_COVERAGE:
            cosines = (unit[self.pairs[:, 0]] * unit[self.pairs[:, 1]]).sum(1)
            x, y = (ranks - ranks.mean() for ranks in map(_ranks, (cosines, self.judgements)))
            metrics["wordsim"] = float(x @ y / np.maximum(np.sqrt((x @ x) * (y @ y)), 1e-9))
        return metrics


def _ranks(values: NDArray[np.floating]) -> NDArray[np.float64]:
    """Equal values share the mean of their ranks."""
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - (counts - 1) / 2)[place]


@cache
def _table(name: str) -> list[list[str]]:
    return list(csv.reader((TABLES / f"{name}.csv").read_text("utf-8").splitlines()[1:]))
