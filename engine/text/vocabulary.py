"""Tokens to ids and back."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.messages import N_, InputError
from engine.settings import About

UNKNOWN = "<unk>"

VocabularySize = Annotated[
    int,
    About(
        N_("Largest vocabulary"), N_("Rarer tokens become one unknown token."), bounds=(8, 10_000), log=True
    ),
]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Id 0 is `<unk>`, and any other token's id is its rank.

    As in the book, ranks go by falling count, and ties by first appearance.
    """

    tokens: list[str]  # by id
    counts: NDArray[np.int64]  # by id

    def __len__(self) -> int:
        return len(self.tokens)

    def __contains__(self, token: str) -> bool:
        return token in self._ids

    @cached_property
    def _ids(self) -> dict[str, int]:
        return {token: index for index, token in enumerate(self.tokens)}

    @property
    def unknown_share(self) -> float:
        return float(self.counts[0] / self.counts.sum())

    def encode(self, tokens: Iterable[str]) -> list[int]:
        return [self._ids.get(token, 0) for token in tokens]

    def decode(self, ids: Iterable[int]) -> list[str]:
        return [self.tokens[index] for index in ids]

    def narrowed(
        self, training: NDArray[np.int32], size: int, reserved: Sequence[str] = (UNKNOWN,)
    ) -> tuple[Vocabulary, NDArray[np.int32]]:
        """The `reserved` tokens and those commonest in the `training` ids, with each old id's new one.

        Tokens seen once become `<unk>` too. That teaches a model how often it will meet a token that is new.
        A tie goes to the earlier token, since the old ids know the held-out counts too.
        """
        counts, first = np.bincount(training, minlength=len(self)), len(reserved)
        np.minimum.at(earliest := np.full(len(self), len(training)), training, np.arange(len(training)))
        kept = np.lexsort((earliest, -counts))[: min(size - first, np.count_nonzero(counts > 1))]
        renumbered = np.zeros(len(self), np.int32)
        renumbered[kept] = first + np.arange(len(kept))
        new_counts = np.bincount(renumbered[training], minlength=first + len(kept))
        return Vocabulary([*reserved, *self.decode(kept)], new_counts), renumbered

    def at_least(self, min_count: int) -> Vocabulary:
        """The vocabulary in which every token seen fewer than `min_count` times is `<unk>`."""
        size = 1 + int(np.count_nonzero(self.counts[1:] >= min_count))
        if size == 1:
            raise InputError(
                "No token is left: none occurs {min_count:,} times. Lower the minimum count to {most:,}, "
                "or use a longer text.",
                min_count=min_count,
                most=int(self.counts[1]),
            )
        if size == len(self):
            return self
        counts = self.counts[:size].copy()
        counts[0] += self.counts[size:].sum()
        return Vocabulary(self.tokens[:size], counts)
