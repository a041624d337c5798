"""Words as points: their neighbours, and analogies among them (the book's 14.7)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from engine.data.unsuitable import is_suitable
from engine.messages import InputError
from engine.text.stop_words import STOP_WORDS
from engine.text.tokens import clean

Vectors = NDArray[np.float32]
Ranking = list[tuple[str, float]]  # words with their cosines


@dataclass(frozen=True, eq=False)
class Words:
    tokens: list[str]  # the commonest first
    from_catalogue: bool = False

    def __len__(self) -> int:
        return len(self.tokens)

    def __iter__(self) -> Iterator[str]:
        return iter(self.tokens)

    @cached_property
    def rows(self) -> dict[str, int]:
        return {token: row for row, token in enumerate(self.tokens)}

    @property
    def are_short(self) -> bool:
        """As Chinese words are."""
        return bool(np.mean([len(token) for token in self.tokens[:1000]]) < 3)

    def find(self, typed: str) -> int | None:
        """As typed, or else as the cleaning would have left it."""
        return self.rows.get(typed.strip(), self.rows.get(clean(typed.strip(), "lower")))

    def may_show(self, row: int) -> bool:
        return not self.from_catalogue or is_suitable(self.tokens[row])

    @cached_property
    def notable(self) -> list[int]:
        """The rows that a map shows first: common words with a meaning of their own."""
        rows = [row for row in range(min(len(self), 4000)) if self.may_show(row)]

        def is_dull(row: int) -> bool:
            token = self.tokens[row]
            return (
                token.lower() in STOP_WORDS or not token[0].isalpha() or (len(token) == 1 and token.isascii())
            )

        return sorted(rows, key=is_dull)

    def suggestions(self, typed: str) -> list[str]:
        found = process.extract(
            clean(typed, "lower"), self.tokens, scorer=fuzz.ratio, limit=8, score_cutoff=50
        )
        return [token for token, _score, row in found if self.may_show(row)][:5]


@dataclass(frozen=True, eq=False)
class Analogy:
    """a is to b as c is to the answer."""

    words: list[str]  # a, b and c
    answers: Ranking
    unrestricted: str  # the nearest word if a, b and c may answer too, as they may in the book
    plane: Vectors  # a, b, c, b − a + c and the best answer, in the plane through the first three


@dataclass(frozen=True, eq=False)
class Space:
    words: Words
    vectors: Vectors
    compose: Callable[[str], Vectors | None] | None = None  # fastText's vector for an unseen word

    @cached_property
    def unit(self) -> Vectors:
        return normalised(self.vectors)

    def direction(self, typed: str) -> Vectors:
        if not typed.strip():
            raise InputError("Type a word.")
        if (row := self.words.find(typed)) is not None:
            return self.unit[row]
        if self.compose and (vector := self.compose(clean(typed.strip(), "lower"))) is not None:
            return normalised(vector)
        if similar := self.words.suggestions(typed):
            raise InputError(
                "{word} is not in the vocabulary. Try {similar}.", word=typed, similar=", ".join(similar)
            )
        raise InputError(
            "{word} is not in the vocabulary. It may be too rare, or have been cleaned away.", word=typed
        )

    def similarity(self, one: str, other: str) -> float:
        """cos(x, y) = xᵀy / (‖x‖·‖y‖)"""
        return float(self.direction(one) @ self.direction(other))

    def typical_cosine(self, typed: str) -> float:
        return float(np.median(self.unit @ self.direction(typed)))

    def neighbours(self, typed: str, count: int = 10) -> Ranking:
        return self._nearest(self.direction(typed), count, without=[typed])

    def analogy(self, a: str, b: str, c: str, count: int = 5) -> Analogy:
        """The words nearest to b − a + c, all of unit length. The question's own words cannot answer it."""
        x, y, z = map(self.direction, (a, b, c))
        answers = self._nearest(y - x + z, count, without=[a, b, c])
        points = np.stack([x, y, z, y - x + z, self.direction(answers[0][0])]) - x
        axes, signs = np.linalg.qr(points[1:3].T)
        plane = points @ (axes * np.copysign(1, signs.diagonal()))
        return Analogy([a, b, c], answers, self._nearest(y - x + z, 1, without=[])[0][0], plane)

    def _nearest(self, vector: Vectors, count: int, *, without: list[str]) -> Ranking:
        cosines, barred = self.unit @ normalised(vector), {self.words.find(word) for word in without}
        most = min(len(cosines), 2 * count + 10)
        rows = np.argpartition(-cosines, most - 1)[:most]
        ranked = (
            row
            for row in rows[np.argsort(-cosines[rows])].tolist()
            if row not in barred and self.words.may_show(row)
        )
        return [(self.words.tokens[row], float(cosines[row])) for row in ranked][:count]


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None].clip(1e-12)
