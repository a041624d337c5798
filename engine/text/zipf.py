"""Zipf's law (the book's section 8.3) and Heaps' law, measured on a text."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.data.loading import load_text
from engine.data.unsuitable import has_slur, is_suitable
from engine.runs.source import Source
from engine.text.corpus import Corpus, Ids, encode_text, without_blanks
from engine.text.ngrams import count_ngrams, sort_pairs
from engine.text.stop_words import STOP_WORDS
from engine.text.tokens import Tokenising
from engine.text.vocabulary import Vocabulary

ORDERS = 3
FIT_RANKS = (10, 1000)
MAX_FIT_RANK = 100_000
DRAWN_POINTS = 130
EXCERPT_CHARACTERS = 160

Counts = NDArray[np.integer]


@dataclass(frozen=True)
class PowerLaw:
    """y = scale · x^exponent, fitted by least squares to ln y against ln x, for x from `low` to `high`."""

    exponent: float
    scale: float
    low: int
    high: int
    r_squared: float

    def __call__(self, x: float) -> float:
        return self.scale * x**self.exponent


@dataclass(frozen=True, eq=False)
class Curve:
    """The n-grams of one order, by falling count."""

    n: int
    total: int
    distinct: int
    once: int  # how many occur a single time
    counts: Counts  # of ranks 1 to MAX_FIT_RANK
    drawn: list[tuple[int, int, str]]  # (rank, count, n-gram), evenly spaced on a log axis

    @property
    def once_share(self) -> float:
        """Zipf's law with α = 1 puts this at a half: counts from 1 to 2 take up the ranks from V/2 to V."""
        return self.once / max(self.distinct, 1)

    def top_share(self, ranks: int) -> float:
        return int(self.counts[:ranks].sum()) / max(self.total, 1)

    def fit(self, low: int = FIT_RANKS[0], high: int = FIT_RANKS[1]) -> PowerLaw | None:
        """Zipf's law says n_i ∝ i^(−α) for the count n_i at rank i. The law's exponent is −α.

        N-grams seen once are left out: a count cannot fall below 1, so they lie flat whatever α is.
        A range that is left too narrow to fit is widened downward.
        """
        high = min(high, int(np.count_nonzero(self.counts > 1)))
        low = low if high >= 2 * low else max(1, high // 10)
        return fit_power_law(np.arange(low, high + 1), self.counts[low - 1 : high])


@dataclass(frozen=True, eq=False)
class Survey:
    """Everything that the Zipf lab shows about one text."""

    excerpt: str
    vocabulary: Vocabulary
    curves: list[Curve]
    content_curves: list[Curve]  # of the n-grams that hold no stop word
    is_stop_word: NDArray[np.bool_]  # by id
    growth: list[tuple[int, int]]  # (tokens read, distinct tokens among them)
    skips_blanks: bool  # the script has no spaces, so blanks are not among its characters

    def counted_among(self, tokens: list[str]) -> list[str]:
        return [token for token in tokens if not (self.skips_blanks and token.isspace())]

    def heaps(self) -> PowerLaw | None:
        """Heaps' law says V ∝ N^β for the V distinct tokens among the first N. Fitted from N = 100."""
        read, distinct = np.array(self.growth).T
        kept = read >= (100 if read[-1] >= 1000 else 1)
        return fit_power_law(read[kept], distinct[kept])

    def locate(self, token: str, *, stop_words: bool) -> tuple[int, int] | None:
        """A token's rank and count, or None if it is not on the curve."""
        [index] = self.vocabulary.encode([token])
        if index == 0 or (self.is_stop_word[index] and not stop_words):
            return None
        hidden = 0 if stop_words else int(self.is_stop_word[:index].sum())
        return index - hidden, int(self.vocabulary.counts[index])


def zipf_share(ranks: int, distinct: int) -> float:
    """The first `ranks` tokens' share of a text if n_i ∝ 1/i: Σ_{i≤ranks} 1/i over Σ_{i≤V} 1/i."""
    weights = 1 / np.arange(1, max(distinct, 1) + 1)
    return float(weights[:ranks].sum() / weights.sum())


def fit_power_law(x: Counts, y: Counts) -> PowerLaw | None:
    if len(x) < 3:
        return None
    ln_x, ln_y = np.log(x), np.log(y)
    slope, intercept = np.polyfit(ln_x, ln_y, 1)
    unexplained = np.var(ln_y - slope * ln_x) / np.var(ln_y) if np.ptp(y) else 0.0
    return PowerLaw(float(slope), float(np.exp(intercept)), int(x[0]), int(x[-1]), float(1 - unexplained))


def survey(source: Source, config: Tokenising) -> Survey:
    text = load_text(source, config)
    may_show = (lambda line: not has_slur(line)) if source.path else is_suitable
    excerpt = _excerpt(text, may_show)
    packed = text.encode()
    del text  # one emoji makes a Python string four bytes a character
    whole = encode_text(packed, config)
    corpus = without_blanks(whole)
    skips_blanks = corpus is not whole
    del packed, whole
    by_word = config.unit == "words"
    is_stop_word = np.array([by_word and token.lower() in STOP_WORDS for token in corpus.vocabulary.tokens])

    curves: list[Curve] = []
    content_curves: list[Curve] = []
    growth = []
    stopped = is_stop_word[corpus.ids]
    for grams in count_ngrams(corpus.ids, ORDERS):
        content = ~np.any([stopped[grams.first + offset] for offset in range(grams.n)], axis=0)
        for found, kept in ((curves, slice(None)), (content_curves, content)):
            found.append(
                _curve(corpus, grams.n, grams.counts[kept], grams.first[kept], (" " if by_word else ""))
            )
        if grams.n == 1:
            read = _log_spaced(len(corpus.ids))
            growth = list(
                zip(read.tolist(), np.searchsorted(np.sort(grams.first), read).tolist(), strict=True)
            )
    return Survey(excerpt, corpus.vocabulary, curves, content_curves, is_stop_word, growth, skips_blanks)


def _curve(corpus: Corpus, n: int, counts: Ids, first: Ids, joint: str) -> Curve:
    negated, first = sort_pairs(-counts, first)  # by falling count, and ties by first appearance
    counts, drawn = -negated, []
    for rank in _log_spaced(len(counts)).tolist():
        label = joint.join(corpus.vocabulary.decode(corpus.ids[first[rank - 1] :][:n]))
        drawn.append((rank, int(counts[rank - 1]), label))
    once = int(np.count_nonzero(counts == 1))
    return Curve(n, int(counts.sum()), len(counts), once, counts[:MAX_FIT_RANK].copy(), drawn)


def _log_spaced(highest: int) -> Counts:
    """1 to 30 whole, then ever wider steps up to `highest`."""
    spaced = np.geomspace(1, max(highest, 1), DRAWN_POINTS).round().astype(np.int64)
    ranks = np.union1d(np.arange(1, 31), spaced)
    return ranks[ranks <= highest]


def _excerpt(text: str, may_show: Callable[[str], bool]) -> str:
    """The start of the text's first full line of words."""
    lines = [line.strip() for line in text[:20_000].split("\n") if line.strip() and may_show(line)] or [""]
    line = next((line for line in lines if _letters(line) >= 45), max(lines, key=_letters))
    if len(line) <= EXCERPT_CHARACTERS:
        return line
    cut = line[:EXCERPT_CHARACTERS]
    return cut.rpartition(" ")[0] if cut.count(" ") > 10 else cut[: EXCERPT_CHARACTERS // 3]


def _letters(line: str) -> int:
    """A Chinese character counts twice."""
    return len("".join(filter(str.isalpha, line)).encode("gb18030"))
