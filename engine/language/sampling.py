"""Drawing text from any language model, and finding what it has copied."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Reals
from engine.language.dataset import Dataset
from engine.messages import N_
from engine.runs.keeping import keep_result
from engine.settings import About, Settings

NextToken = Callable[[list[int]], Reals]  # all the ids so far → the next one's distribution


class Sampling(Settings):
    temperature: Annotated[
        float,
        About(
            N_("Temperature"),
            N_("0 always takes the likeliest token. Above 1 flattens the odds."),
            bounds=(0, 2),
        ),
    ] = 0.7
    top_k: Annotated[
        int, About(N_("Top k"), N_("Only the k likeliest tokens can be drawn."), bounds=(1, 1024), log=True)
    ] = 32
    draw: Annotated[
        int, About(N_("Draw"), N_("Another number gives another sample."), bounds=(0, 999_999))
    ] = 0


@dataclass(frozen=True)
class Sample:
    prefix: list[str]
    tokens: list[str]
    copied: list[bool]  # whether each lies in a long stretch that is also in the training text
    stuck: bool  # it stopped early, at a context that the model gives no continuation

    @property
    def copied_share(self) -> float:
        return sum(self.copied) / max(len(self.copied), 1)


def apply_temperature_top_k(p: Reals, temperature: float, top_k: int) -> Reals:
    """q_i ∝ p_i^(1/T) over the k likeliest tokens, and 0 elsewhere.

    >>> apply_temperature_top_k(np.array([0.6, 0.3, 0.1]), 0.5, 2).round(2).tolist()
    [0.8, 0.2, 0.0]
    """
    k = min(len(p), top_k if temperature else 1)
    top = np.argpartition(-p, k - 1)[:k]
    q = np.zeros(len(p))
    q[top] = (p[top] / p.max()) ** (1 / (temperature or 1))
    return q / q.sum()


def draw(p: Reals, config: Sampling, u: float) -> int:
    """The token that a uniform random number u picks."""
    cumulative = np.cumsum(apply_temperature_top_k(p, config.temperature, config.top_k))
    return int(np.searchsorted(cumulative, u * cumulative[-1], "right"))


def generate(dataset: Dataset, next_token: NextToken, prefix: list[int], config: Sampling) -> Sample:
    """Continue `prefix`. `<unk>` is never drawn."""
    ids, length = list(prefix), 200 if dataset.is_alphabetic else 60
    for u in np.random.default_rng(config.draw).random(length):
        p = next_token(ids)[1:]
        if not p.max() > 0:
            break
        ids.append(1 + draw(p, config, u))
    new = ids[len(prefix) :]
    return Sample(dataset.spell(prefix), dataset.spell(new), copied_words(dataset, new), len(new) < length)


def copied_words(dataset: Dataset, ids: list[int]) -> list[bool]:
    """About five words' worth in a row counts as copying: 25 letters, or 6 words or Chinese characters."""
    if dataset.config.unit == "words":
        return copied(dataset, ids, 6)
    letters = copied(dataset, ids, 25)
    if not dataset.is_chinese:
        return letters
    is_latin = [token.isascii() and token.isalpha() for token in dataset.spell(ids)]
    parted = np.where(is_latin, len(dataset.vocabulary), ids).tolist()  # no stretch holds that id
    return [a or b for a, b in zip(letters, copied(dataset, parted, 6), strict=True)]


def copied(dataset: Dataset, ids: list[int], length: int) -> list[bool]:
    known, drawn = _training_hashes(dataset, length), _hashes(np.array(ids), length)
    marks = np.zeros(len(ids), bool)
    for start in np.flatnonzero(known.take(np.searchsorted(known, drawn), mode="clip") == drawn):
        marks[start : start + length] = True
    return marks.tolist()


@keep_result
def _training_hashes(dataset: Dataset, length: int) -> NDArray[np.uint64]:
    return np.sort(_hashes(dataset.train, length))


def _hashes(ids: NDArray[np.integer], length: int) -> NDArray[np.uint64]:
    """A polynomial in its ids, modulo 2⁶⁴, for each stretch of `length` tokens."""
    count, wide = max(len(ids) - length + 1, 0), ids.astype(np.uint64)
    hashes = np.zeros(count, np.uint64)
    for offset in range(length):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += wide[offset : offset + count]
    return hashes
