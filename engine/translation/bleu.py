"""BLEU of typed text, from 0 to 100: one sentence with every step of the working, or a corpus (9.7.5)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

import regex
from sacrebleu import BLEU, CHRF

from engine.messages import InputError
from engine.text.tokens import KANA, SOUTHEAST_ASIAN

MAX_LINES = 300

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
        """100 · BP · ∏ p_n^(1/2ⁿ). The book's code divides by zero where an order is missing."""
        return (
            100 * self.brevity_penalty * math.prod(order.precision ** (0.5**order.n) for order in self.orders)
        )

    @property
    def standard(self) -> float:
        """100 · BP · ∏ p_n^(1/N), as in Papineni et al. (2002), where N counts the orders that exist."""
        return (
            100
            * self.brevity_penalty
            * math.prod(order.precision ** (1 / len(self.orders)) for order in self.orders)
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
    >>> [order.precision for order in working.orders], round(working.book, 1)
    ([0.8, 0.75], 68.1)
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


def tokeniser_for(references: Sequence[str]) -> str:
    """The name of sacreBLEU's tokeniser that suits their script.

    >>> [tokeniser_for([text]) for text in ("Go now.", "今天天气很好", "今日は雨です", "วันนี้ฝนตก")]
    ['13a', 'zh', 'char', 'char']
    """
    text = "".join(references)
    alone, han = (len(regex.findall(f"[{script}]", text)) for script in (KANA + SOUTHEAST_ASIAN, r"\p{Han}"))
    if 10 * (alone + han) <= len(text):
        return "13a"
    return "char" if 10 * alone > han else "zh"


@dataclass(frozen=True)
class Scoring:
    """sacreBLEU's settings for typed text. A sentence and a corpus share them, so one pair has one score."""

    tokeniser: str
    k: int

    @property
    def arguments(self) -> dict[str, Any]:
        return {
            "lowercase": True,
            "tokenize": self.tokeniser,
            "max_ngram_order": self.k,
            "smooth_method": "none",
            "effective_order": True,
        }

    @property
    def call(self) -> str:
        """The Python that gives the same figures."""
        return f"sacrebleu.BLEU({', '.join(f'{name}={value!r}' for name, value in self.arguments.items())})"

    def tokens(self, text: str) -> list[str]:
        """
        >>> Scoring("13a", 4).tokens("It rose by 3.5 percent, didn't it?")
        ['it', 'rose', 'by', '3.5', 'percent', ',', "didn't", 'it', '?']
        """
        return BLEU(**self.arguments).tokenizer(text.lower().rstrip()).split()


def score_sentence(hypothesis: str, references: Sequence[str], k: int) -> tuple[Working, Scoring]:
    scoring = Scoring(tokeniser_for(references), k)
    return work_out(scoring.tokens(hypothesis), list(map(scoring.tokens, references)), k), scoring


@dataclass(frozen=True)
class CorpusScores:
    bleu: float
    chrf: float
    mean_of_sentences: float
    scoring: Scoring
    lines: int


def score_lines(hypotheses: str, references: str, k: int) -> CorpusScores:
    """Two typed texts, with a sentence on each line."""
    guesses, truths = (
        [line.strip() for line in text.rstrip().split("\n")] for text in (hypotheses, references)
    )
    guesses += [""] * min(len(truths) - len(guesses), hypotheses[len(hypotheses.rstrip()) :].count("\n"))
    if len(guesses) != len(truths) or not all(truths) or len(truths) > MAX_LINES:
        raise InputError(
            "Each hypothesis needs a reference on the same line, for up to {most} lines. There are "
            "{hypotheses:,} hypotheses and {references:,} references.",
            most=MAX_LINES,
            hypotheses=len(guesses),
            references=sum(map(bool, truths)),
        )
    scoring = Scoring(tokeniser_for(truths), k)
    bleu = BLEU(**scoring.arguments, force=True)
    each = [bleu.sentence_score(guess, [truth]).score for guess, truth in zip(guesses, truths, strict=True)]
    chrf = CHRF(lowercase=True).corpus_score(guesses, [truths]).score
    return CorpusScores(bleu.corpus_score(guesses, [truths]).score, chrf, fmean(each), scoring, len(truths))
