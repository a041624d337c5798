"""What the models read (the book's 14.8.4 and 14.9): packed pairs, masked tokens and running text."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.contextual.dataset import CLS, FIRST_WORD, MASK, PAD, SEP, Dataset, Ids

MASKING = 0.15
LEFT, MASKED, REPLACED, UNCHANGED = range(4)  # a token's fate
CHANCES = {MASKED: 0.8, REPLACED: 0.1, UNCHANGED: 0.1}

Flags = NDArray[np.bool]


@dataclass(frozen=True)
class Pairs:
    """Every array but the last is [pair, time]."""

    ids: Ids  # as the model reads them
    segments: Ids
    answers: Ids  # before the masking
    mask_actions: Ids
    is_next: Flags

    def split(self, size: int) -> list[Pairs]:
        parts = vars(self).values()
        return [Pairs(*(part[at : at + size] for part in parts)) for at in range(0, len(self.ids), size)]


def pack(*texts: Ids) -> tuple[Ids, Ids]:
    """`<cls>` A `<sep>`, or `<cls>` A `<sep>` B `<sep>`, and its segment ids. Padding moves to the end.

    >>> [part.tolist() for part in pack(np.array([[7, 8, PAD]]), np.array([[9]]))]
    [[[3, 7, 8, 4, 9, 4]], [[0, 0, 0, 0, 1, 1]]]
    """
    column = np.ones((len(texts[0]), 1), np.int64)
    ids = np.hstack([CLS * column, *(part for text in texts for part in (text, SEP * column))])
    ids = np.take_along_axis(ids, np.argsort(ids == PAD, axis=1, kind="stable"), 1)
    ids = ids[:, : np.count_nonzero(ids != PAD, axis=1).max()]
    return ids, ((ids == SEP).cumsum(1) - (ids == SEP)) * (ids != PAD)


def draw_mask_actions(is_word: Flags, lengths: Ids, rng: np.random.Generator) -> Ids:
    """Choose max(1, round(0.15·length)) of each row's words. One draw then settles each one's fate.

    As in the book, the length counts `<cls>` and `<sep>`, which are never chosen.
    """
    ranks = np.where(is_word, rng.random(is_word.shape), 2).argsort(1).argsort(1)
    chosen = is_word & (ranks < np.maximum(1, np.round(MASKING * lengths))[:, None])
    return chosen * rng.choice(list(CHANCES), is_word.shape, p=list(CHANCES.values()))


def corrupt(ids: Ids, mask_actions: Ids, mask: int, words: Ids, rng: np.random.Generator) -> Ids:
    return np.select(
        [mask_actions == MASKED, mask_actions == REPLACED], [mask, rng.choice(words, ids.shape)], ids
    )


def draw_pairs(dataset: Dataset, count: int, width: int, rng: np.random.Generator, *, heldout: bool) -> Pairs:
    """In half of them, B follows A. In the others it is any other sentence of the same part of the text.

    Masks are drawn afresh for each batch; the book draws them once. `<unk>` is never asked for.
    """
    leading = dataset.leading[heldout]
    a, b = (rng.integers(len(leading), size=count) for _ in range(2))
    first, other = leading[a], leading[(b + (a == b)) % len(leading)]
    second: Ids = np.where(rng.permutation(count) % 2 == 1, first, other) + 1
    answers, segments = pack(dataset.sentences(first, width), dataset.sentences(second, width))
    mask_actions = draw_mask_actions(answers >= FIRST_WORD, np.count_nonzero(answers != PAD, axis=1), rng)
    ids = corrupt(answers, mask_actions, MASK, np.arange(FIRST_WORD, len(dataset.vocabulary)), rng)
    return Pairs(ids, segments, answers, mask_actions, second == first + 1)


def draw_passages(
    dataset: Dataset, count: int, width: int, rng: np.random.Generator, *, heldout: bool
) -> Ids:
    """Running text from the start of a sentence, packed as a single text."""
    first = rng.choice(dataset.leading[heldout], count)
    return pack(dataset.window(dataset.starts[first], dataset.document_ends[first], width))[0]
