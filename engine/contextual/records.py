"""What the diagnostics find, as plain records that a page can draw without loading any model."""

from dataclasses import dataclass
from typing import NamedTuple

from engine.embeddings.space import Ranking, Vectors
from engine.nn.heads import Layers


class Piece(NamedTuple):
    id: int
    text: str
    is_known: bool = True
    is_mark: bool = False  # such as <cls>


@dataclass(frozen=True)
class Input:
    pieces: list[Piece]
    segments: list[int]
    was_cut: bool
    focus: range = range(0)  # the places of a chosen word

    @property
    def tokens(self) -> list[str]:
        return [piece.text for piece in self.pieces]

    @property
    def unknown(self) -> list[str]:
        return list(dict.fromkeys(piece.text for piece in self.pieces if not piece.is_known))


@dataclass(frozen=True)
class InputEmbeddings:
    input: Input
    terms: dict[str, Vectors]  # each [token, width]


@dataclass(frozen=True)
class MaskedInput:
    input: Input
    mask_actions: list[int]
    shown: list[str]  # what the model reads in each place
    guesses: dict[int, tuple[str, float]]  # a chosen place → the top guess, and the true token's probability


@dataclass(frozen=True)
class MaskPredictions:
    input: Input
    guesses: dict[str, Ranking]  # by the side that is read: "both", "left" or "right"


@dataclass(frozen=True)
class NextSentencePrediction:
    input: Input
    is_next: float | None


@dataclass(frozen=True)
class Continuation:
    input: Input
    text: str


@dataclass(frozen=True)
class InputAttention:
    input: Input
    attention: dict[str, Layers]


@dataclass(frozen=True)
class WordComparison:
    """One word in two sentences."""

    inputs: tuple[Input, Input]
    static: float  # the cosine of its two token embeddings
    cosines: list[float]  # by layer
    unrelated: list[float]  # the same, on average, for different words of the two sentences

    @property
    def has_same_left(self) -> bool:
        one, other = (found.pieces[: found.focus.stop] for found in self.inputs)
        return one == other


@dataclass(frozen=True)
class Uses:
    """A word's uses in a text."""

    count: int
    sentences: tuple[tuple[str, str, str], ...]  # before, the word and after; all, or an even sample
    labels: list[str]  # the word with its neighbours
