"""BLEU for one sentence, with every step of the working (the book's 9.7.5)."""

import math
from collections import Counter
from dataclasses import dataclass

from engine.messages import InputError

Gram = tuple[str, ...]


@dataclass(frozen=True)
class Order:
    """The hypothesis's n-grams of one length."""

    n: int
    counts: Counter[Gram]
    allowed: Counter[Gram]  # the most that any one reference has of each

    @property
    def clipped(self) -> Counter[Gram]:
        return self.counts & self.allowed

    @property
    def precision(self) -> float:
        """p_n = clipped matches / n-grams"""
        return self.clipped.total() / self.counts.total()


@dataclass(frozen=True)
class Working:
    hypothesis: list[str]
    reference_length: int  # of the reference that is nearest in length, or the shorter of two
    orders: list[Order]  # those that the hypothesis is long enough to have
    k: int

    @property
    def brevity_penalty(self) -> float:
        return self.penalty_at(len(self.hypothesis))

    def penalty_at(self, length: int) -> float:
        """BP = exp(min(0, 1 − len_ref / len_hyp))"""
        return math.exp(min(0, 1 - self.reference_length / length)) if length else 0.0

    @property
    def book(self) -> float:
        """BP · ∏ p_n^(1/2ⁿ). The book's code divides by zero where an order is missing."""
        return self.brevity_penalty * math.prod(order.precision ** (0.5**order.n) for order in self.orders)

    @property
    def standard(self) -> float:
        """BP · ∏ p_n^(1/N), as in Papineni et al. (2002), where N counts the orders that exist."""
        return self.brevity_penalty * math.prod(
            order.precision ** (1 / len(self.orders)) for order in self.orders
        )

    def matches(self, n: int) -> list[tuple[Gram, str]]:
        """Each n-gram in turn, as "matched", "clipped" (the references have too few of it) or "missed"."""
        allowed, used, marked = self.orders[n - 1].allowed, Counter[Gram](), []
        for gram in grams(self.hypothesis, n):
            used[gram] += 1
            marked.append(
                (gram, "matched" if used[gram] <= allowed[gram] else "clipped" if allowed[gram] else "missed")
            )
        return marked


def grams(tokens: list[str], n: int) -> list[Gram]:
    return [tuple(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]


def work_out(hypothesis: list[str], references: list[list[str]], k: int) -> Working:
    """
    >>> working = work_out("A B B C D".split(), ["A B C D E F".split()], 2)
    >>> [order.precision for order in working.orders], round(working.book, 3)
    ([0.8, 0.75], 0.681)
    """
    if not any(references):
        raise InputError("Type at least one reference.")
    orders = []
    for n in range(1, min(k, len(hypothesis)) + 1):
        allowed = Counter[Gram]()
        for reference in references:
            allowed |= Counter(grams(reference, n))
        orders.append(Order(n, Counter(grams(hypothesis, n)), allowed))
    lengths = sorted(len(reference) for reference in references if reference)
    return Working(hypothesis, min(lengths, key=lambda length: abs(length - len(hypothesis))), orders, k)
