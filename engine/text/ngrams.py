"""Counting n-grams, one order from the last."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.text.corpus import Ids


@dataclass(frozen=True, eq=False)
class Ngrams:
    """The distinct n-grams of one order, in order of first appearance."""

    n: int
    counts: NDArray[np.int64]
    first: NDArray[np.int64]  # where each first starts in the text


def count_ngrams(ids: Ids, highest: int) -> Iterator[Ngrams]:
    """Orders 1 to `highest`. An n-gram is an (n−1)-gram's number and one more id, so it fits one integer.

    >>> [grams.counts.tolist() for grams in count_ngrams(np.array([1, 2, 1, 2]), 3)]
    [[2, 2], [2, 1], [1, 1]]
    """
    size = int(ids.max()) + 1
    numbers = np.zeros(len(ids) + 1, np.int32)
    for n in range(1, highest + 1):
        keys = numbers[:-1] * np.int64(size)
        keys += ids[n - 1 :]
        numbers = pa.array(keys).dictionary_encode().indices.to_numpy()
        # Numbers are handed out in order, so an n-gram is new exactly where the running maximum rises.
        first = np.flatnonzero(np.diff(np.maximum.accumulate(numbers), prepend=np.int32(-1)))
        yield Ngrams(n, np.bincount(numbers), first)
