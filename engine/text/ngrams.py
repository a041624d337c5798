"""Counting n-grams by sorting, one order from the last."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from engine.text.corpus import Ids

Places = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Ngrams:
    """The distinct n-grams of one order, in dictionary order of their ids."""

    n: int
    counts: NDArray[np.int32]
    first: Places  # where each first starts in the text
    places: Places  # where all of them start, grouped by n-gram

    def numbers(self) -> Places:
        """Which n-gram starts at each place in the text."""
        numbers = np.empty_like(self.places)
        numbers[self.places] = np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)
        return numbers


def count_ngrams(ids: Ids, highest: int) -> Iterator[Ngrams]:
    """Orders 1 to `highest`.

    Take the places in the text, sorted by the (n−1)-gram that starts at each. Step each back by a token and
    sort by that token, keeping ties in order. Now they are sorted by n-gram, and equal ones are neighbours.

    >>> [grams.counts.tolist() for grams in count_ngrams(np.array([1, 2, 1, 2]), 3)]
    [[2, 2], [2, 1], [1, 1]]
    """
    places = np.arange(len(ids) + 1, dtype=np.int32)
    group = np.zeros(len(places), np.int32)  # which distinct n-gram each of the places holds
    for n in range(1, highest + 1):
        places, group = places[places > 0] - 1, group[places > 0]
        tokens, order = sort_pairs(ids[places], np.arange(len(places), dtype=np.int32))
        places, group = places[order], group[order]
        is_new = np.ones(len(places), bool)
        is_new[1:] = (tokens[1:] != tokens[:-1]) | (group[1:] != group[:-1])
        group = np.cumsum(is_new, dtype=np.int32)
        starts = np.flatnonzero(is_new).astype(np.int32)
        yield Ngrams(n, np.diff(starts, append=np.int32(len(places))), places[starts], places)


def sort_pairs(major: NDArray[np.int32], minor: Places) -> tuple[NDArray[np.int32], Places]:
    """Sort by `major`, then `minor`. As one integer, pairs sort many times faster than by `argsort`."""
    packed = major.astype(np.int64)
    packed <<= 32
    packed |= minor
    packed.sort()
    return (packed >> 32).astype(np.int32), packed.astype(np.int32)
