"""N-gram language models (the book's 8.3): the next token's probability, from counts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Reals
from engine.messages import N_
from engine.text.corpus import Ids
from engine.text.ngrams import count_ngrams

MAX_ORDER = 7
SMOOTHINGS = {"none": N_("Unsmoothed"), "laplace": N_("Laplace"), "kneser-ney": N_("Kneser-Ney")}

Numbers = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Counts:
    """A count for each n-gram of one order, with its sums over each context."""

    counts: NDArray[np.int32]
    contexts: NDArray[np.int32]  # the number of each n-gram's first n − 1 tokens

    @cached_property
    def totals(self) -> NDArray[np.float32]:
        return np.bincount(self.contexts, self.counts).astype(np.float32)

    @cached_property
    def discounts(self) -> Reals:
        """Chen and Goodman's D_k = k − (k + 1)·Y·n_{k+1}/n_k, with Y = n_1/(n_1 + 2·n_2), for k up to 3.

        n_k is how many n-grams occur k times. A text too small for that estimate gets 0.5, 1 and 1.5.
        """
        n, k = np.bincount(np.minimum(self.counts, 5), minlength=6)[1:5], np.arange(1, 4)
        if n.all() and (d := k - (k + 1) * n[0] / (n[0] + 2 * n[1]) * n[1:] / n[:3]).min() > 0:
            return np.r_[0, d]
        return np.array([0, 0.5, 1, 1.5])

    @cached_property
    def freed(self) -> Reals:
        """What the discounts take from each context's counts."""
        return np.asarray(np.bincount(self.contexts, self.discounts[np.minimum(self.counts, 3)]), float)


@dataclass(frozen=True, eq=False)
class Term:
    """One order's part in a probability, for each query: P = (count − discount + freed·lower)/total."""

    order: int
    count: Reals
    discount: Reals
    freed: Reals
    lower: Reals
    total: Reals

    @property
    def probability(self) -> Reals:
        """After a context that was never seen, the lower order decides alone."""
        kept = self.count - self.discount + self.freed * self.lower
        return np.divide(kept, self.total, out=self.lower.copy(), where=self.total > 0)


class NgramModel:
    """All orders up to `highest`, over a vocabulary of `size` ids."""

    def __init__(self, ids: Ids, size: int, highest: int = MAX_ORDER) -> None:
        self.size = size
        self.keys: list[Numbers] = []  # by order: context·size + last id, in the order of the n-grams
        self.plain: list[Counts] = []
        self.continuations: list[Counts] = []  # how many distinct tokens come before each n-gram
        shorter = np.zeros(len(ids) + 1, np.int32)
        for grams in count_ngrams(ids, highest):
            contexts = shorter[grams.first]
            if self.plain:
                before = np.bincount(shorter[grams.first + 1], minlength=len(self.keys[-1])).astype(np.int32)
                self.continuations.append(Counts(before, self.plain[-1].contexts))
            self.keys.append(contexts * np.int64(size) + ids[grams.first + grams.n - 1])
            self.plain.append(Counts(grams.counts, contexts))
            shorter = grams.numbers()

    def terms(self, grams: Numbers, smoothing: str, epsilon: float = 1.0) -> list[Term]:
        """The arithmetic for each row's last id after the others, lowest order first. −1 is padding.

        none        P(w | h) = n(h, w)/n(h)
        laplace     P(w | h) = (n(h, w) + ε·P(w))/(n(h) + ε), where P(w) = (n(w) + ε/V)/(N + ε) (8.3.1)
        kneser-ney  P(w | h) = (n(h, w) − D + γ(h)·P(w | h′))/n(h), where h′ is h without its first token and
                    γ(h) is all that the discounts D free. Lower orders count contexts instead of occurrences.
        """
        n, zeros = grams.shape[1], np.zeros(len(grams))
        orders = {"none": [n], "laplace": sorted({1, n}), "kneser-ney": list(range(1, n + 1))}[smoothing]
        terms, lower = [], zeros + (smoothing != "none") / self.size
        for order in orders:
            table = (self.continuations if smoothing == "kneser-ney" and order < n else self.plain)[order - 1]
            context, gram = self._find(grams[:, n - order :])
            count, total = _at(table.counts, gram), _at(table.totals, context)
            if smoothing == "kneser-ney":
                discount = table.discounts[np.minimum(count, 3).astype(int)]
                terms.append(Term(order, count, discount, _at(table.freed, context), lower, total))
            else:
                added = zeros + epsilon * (smoothing == "laplace")
                terms.append(Term(order, count, zeros, added, lower, total + added))
            lower = terms[-1].probability
        return terms

    def probabilities(self, grams: Numbers, smoothing: str, epsilon: float = 1.0) -> Reals:
        return self.terms(grams, smoothing, epsilon)[-1].probability

    def distribution(self, context: list[int], order: int, smoothing: str, epsilon: float = 1.0) -> Reals:
        """P(w | context) for every w. A context shorter than order − 1 uses the order that it can."""
        context = context[max(0, len(context) - order + 1) :]
        grams = np.c_[np.tile(np.array(context, np.int64), (self.size, 1)), np.arange(self.size)]
        return self.probabilities(grams, smoothing, epsilon)

    def _find(self, grams: Numbers) -> tuple[Numbers, Numbers]:
        """The numbers of each row's context and of the whole row, or −1 where it never occurred."""
        context = number = np.zeros(len(grams), np.int64)
        for keys, ids in zip(self.keys, grams.T, strict=False):
            context, key = number, number * self.size + ids
            at = np.searchsorted(keys, key)
            number = np.where(
                (context >= 0) & (ids >= 0) & (np.searchsorted(keys, key, "right") > at), at, -1
            )
        return context, number


def grams_at(ids: Ids, places: Numbers, n: int) -> Numbers:
    """The n-gram that ends at each place, as [place, n], with −1 before the text's start."""
    window = places[:, None] + np.arange(1 - n, 1)
    return np.where(window >= 0, ids[window % len(ids)], -1).astype(np.int64)


def perplexity(probabilities: Reals) -> float:
    """exp(−(1/n)·Σ ln P). One probability of zero makes it infinite."""
    with np.errstate(divide="ignore"):
        return float(np.exp(-np.log(probabilities).mean()))


def _at(values: NDArray[np.number], numbers: Numbers) -> Reals:
    found = np.zeros(len(numbers))
    known = (numbers >= 0) & (numbers < len(values))
    found[known] = values[numbers[known]]
    return found
