"""Words as points: their neighbours, and analogies among them (the book's 14.7)."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from engine.data.unsuitable import has_slur
from engine.messages import InputError
from engine.text.stop_words import STOP_WORDS
from engine.text.tokens import clean, split

Vectors = NDArray[np.float32]
Ranking = list[tuple[str, float]]  # words with their cosines


@dataclass(frozen=True, eq=False)
class Words:
    tokens: list[str]  # the commonest first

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
        """As typed, or else as one of the cleanings would have left it."""
        spellings = (clean(typed.strip(), cleaning) for cleaning in ("none", "lower", "letters"))
        return next((self.rows[word] for word in (typed.strip(), *spellings) if word in self.rows), None)

    def parts(self, typed: str) -> list[int]:
        """The rows of the several tokens that an unknown word is cut into, if all of them are known."""
        if self.find(typed) is not None or len(typed.split()) > 1:
            return []
        rows = [self.find(token) for token in split(clean(typed, "none"), "words")]
        return [row for row in rows if row is not None] if len(rows) > 1 and None not in rows else []

    def rows_of(self, words: list[str]) -> set[int | None]:
        return {row for word in words for row in [self.find(word), *self.parts(word)]}

    @cached_property
    def notable(self) -> list[int]:
        """The rows that a map shows first: common words with a meaning of their own."""
        rows = [row for row in range(min(len(self), 4000)) if not has_slur(self.tokens[row])]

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
        return [token for token, _score, _row in found if not has_slur(token)][:5]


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

    def knows(self, typed: str) -> bool:
        return self._direction(typed) is not None

    def direction(self, typed: str) -> Vectors:
        if not typed.strip():
            raise InputError("Type a word.")
        if (vector := self._direction(typed)) is not None:
            return vector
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

    def _direction(self, typed: str) -> Vectors | None:
        """A word that the tokeniser cuts in several, such as 阿Q, lies at the mean of its parts."""
        if (row := self.words.find(typed)) is not None:
            return self.unit[row]
        if parts := self.words.parts(typed):
            return normalised(self.unit[parts].mean(0))
        vector = self.compose(clean(typed.strip(), "lower")) if self.compose else None
        return None if vector is None else normalised(vector)

    def _nearest(self, vector: Vectors, count: int, *, without: list[str]) -> Ranking:
        cosines, barred = self.unit @ normalised(vector), self.words.rows_of(without)
        most = min(len(cosines), count + len(barred))
        rows = np.argpartition(-cosines, most - 1)[:most]
        ranked = (row for row in rows[np.argsort(-cosines[rows])].tolist() if row not in barred)
        return [(self.words.tokens[row], float(cosines[row])) for row in ranked][:count]


def normalised(vectors: Vectors) -> Vectors:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors))[..., None].clip(1e-12)
