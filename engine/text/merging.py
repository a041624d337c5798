"""BPE on a whole text: its merges, and how well they compress a part that they were not learned on."""

from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.data.loading import load_text
from engine.data.texts import TextReading
from engine.data.unsuitable import SLUR, is_gentle
from engine.messages import N_
from engine.runs.source import Source
from engine.settings import About
from engine.text.bpe import Tokeniser, characters, count_pieces, learn

BOOK_WORDS = {"fast ": 4, "faster ": 3, "tall ": 5, "taller ": 4}
BOOK_HELDOUT = "tallest fatter"
MAX_SYMBOLS = 1_500_000  # in the distinct pieces that are learned from
MAX_HELDOUT = 300_000  # characters


class Merging(TextReading):
    merges: Annotated[
        int, About(N_("Merges to learn"), N_("Each adds one token to the vocabulary."), bounds=(1, 10_000))
    ] = 2000


@dataclass(frozen=True, eq=False)
class Learned:
    tokeniser: Tokeniser
    heldout: NDArray[np.float64]  # tokens per word, after 0, 1, 2 … merges
    unseen: float  # the share of held-out words that training never saw whole
    example: str
    share_used: float  # of the distinct pieces

    is_held_out: bool  # a tiny text is scored on itself
    is_cut: bool  # the held-out part is the end of the text, which the counts therefore lack

    @property
    def halfway(self) -> int:
        """The merges that give half of the whole saving."""
        return int(np.argmax(self.heldout <= (self.heldout[0] + self.heldout[-1]) / 2))

    def size(self, merges: int) -> int:
        return len(
            self.tokeniser.alphabet | {"".join(merge.pair) for merge in self.tokeniser.merges[:merges]}
        )


def learn_text(source: Source | None, config: Merging) -> Learned:
    """The last tenth is held out, unless the text is tiny. With no source, it is the book's example."""
    pieces, heldout, is_held_out = Counter(BOOK_WORDS), BOOK_HELDOUT, True
    if source:
        text = load_text(source, config).strip()
        cut = len(text) if len(text) < 100 else int(0.9 * len(text))
        if is_held_out := cut < len(text):  # at a space, if one is near, so that no word is cut in two
            cut = text.rfind(" ", cut - 30, cut + 1) + 1 or cut
        pieces, heldout = count_pieces(text[:cut]), text[cut:].lstrip()[:MAX_HELDOUT] or text
    ranked = [piece for piece, _count in pieces.most_common()]
    affordable = set(ranked[: np.searchsorted(np.cumsum([len(piece) for piece in ranked]), MAX_SYMBOLS)])
    used = {piece: count for piece, count in pieces.items() if piece in affordable}
    asked, seen = count_pieces(heldout), {piece.strip() for piece in pieces}
    tokeniser = learn(used, config.merges)

    passages = (
        " ".join(heldout[start : start + 110].split()[1:-1]) or heldout[start : start + 40].strip()
        for start in range(0, len(heldout), 110)
    )
    return Learned(
        tokeniser,
        _tokens_per_word(tokeniser, asked),
        sum(count for piece, count in asked.items() if piece.strip() not in seen) / max(asked.total(), 1),
        min(islice(filter(is_gentle, passages), 2000), key=_clutter, default=SLUR.sub("", heldout[:110]))
        if len(heldout) > 110
        else heldout,
        len(used) / len(pieces),
        is_held_out,
        is_held_out and source is not None,
    )


def _clutter(passage: str) -> float:
    return sum(not character.isalpha() for character in passage) / len(passage) if passage else 1


def _tokens_per_word(tokeniser: Tokeniser, pieces: Counter[str]) -> NDArray[np.float64]:
    """Each join saves one token, from its merge on."""
    saved = np.zeros(len(tokeniser.merges) + 1)
    for piece, count in pieces.items():
        for rank in tokeniser.replay(piece, len(tokeniser.merges))[1]:
            saved[rank + 1] += count
    return (sum(len(characters(piece)) * count for piece, count in pieces.items()) - saved.cumsum()) / max(
        pieces.total(), 1
    )
