"""A text, split for language modelling. Every model of it is scored on the same tokens."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
import regex
from numpy.typing import NDArray

from engine.data.loading import load_text
from engine.data.unsuitable import has_slur, is_suitable
from engine.messages import N_, InputError
from engine.runs.keeping import keep_prepared, keep_result
from engine.runs.source import Source
from engine.settings import About
from engine.text.corpus import Ids, encode_text, thinned
from engine.text.tokens import Tokenising, Unit, tokenise
from engine.text.vocabulary import UNKNOWN, Vocabulary, VocabularySize

MAX_CHARACTERS = {"characters": 2_000_000, "words": 5_000_000}
MIN_TOKENS = 100
MAX_SCORED = 18_000
STREAMS = 32
SMALL_VOCABULARY = 200
HAN = regex.compile(r"\p{Han}")

Places = NDArray[np.int64]


class DataConfig(Tokenising):
    unit: Unit = "characters"
    vocabulary: VocabularySize = 2000
    first_tokens: Annotated[
        int,
        About(
            N_("Train on the first"),
            N_("How many tokens of the training part to use. 0 is all."),
            bounds=(0, 2_000_000),
        ),
    ] = 0


@dataclass(frozen=True, eq=False)
class Dataset:
    config: DataConfig
    ids: Ids
    vocabulary: Vocabulary  # counted on the training tokens
    train_end: int
    split: int  # where the held-out tenth starts
    share_used: float  # of the text; a long one is sampled
    from_catalogue: bool

    @property
    def train(self) -> Ids:
        return self.ids[: self.train_end]

    @cached_property
    def heldout_places(self) -> Places:
        return stretches(self.split, len(self.ids), MAX_SCORED)

    @cached_property
    def train_places(self) -> Places:
        return stretches(1, self.train_end, MAX_SCORED // 8)

    @property
    def unknown_share(self) -> float:
        return float(np.mean(self.ids[self.split :] == 0))

    @cached_property
    def joint(self) -> str:
        """What stands between two tokens on the page."""
        return "" if self.config.unit == "characters" or self._chinese_among(20) > 10 else " "

    @cached_property
    def is_chinese(self) -> bool:
        """Also if Latin letters, as in a manual's commands, are its commonest tokens."""
        return self._chinese_among(100) > 30

    def _chinese_among(self, commonest: int) -> int:
        return sum(bool(HAN.match(token)) for token in self.vocabulary.tokens[1 : commonest + 1])

    @property
    def is_alphabetic(self) -> bool:
        """Whether the tokens are the letters of an alphabet, and so carry little each."""
        return self.config.unit == "characters" and len(self.vocabulary) < SMALL_VOCABULARY

    def encode(self, text: str, *, continues: bool = False) -> list[int]:
        """A typed text's ids. A word break is kept at its end, and at its start if it `continues`."""
        tokens = tokenise(text, self.config)
        if (
            text and self.config.unit == "characters" and self.config.cleaning == "letters"
        ):  # that cleaning trims
            opens, closes = (not tokenise(edge, self.config) for edge in (text[0], text[-1]))
            tokens = (
                ([" "] if continues and bool(tokens) and opens else []) + tokens + ([" "] if closes else [])
            )
        return self.vocabulary.encode(tokens)

    def may_show(self, ids: Ids) -> bool:
        text = self.joint.join(self.spell(ids))
        return is_suitable(text) if self.from_catalogue else not has_slur(text)

    def spell(self, ids: list[int] | Ids) -> list[str]:
        return self.vocabulary.decode(ids)

    @keep_result
    def example(self, length: int) -> str:
        """A held-out passage of about `length` tokens, from the start of a word, with few unknown ones."""
        candidates, stride = [], max(length, (len(self.ids) - self.split) // 200 * self.is_chinese)
        for start in range(self.split, len(self.ids), stride)[: 200 if self.is_chinese else 40]:
            tokens = self.spell(self.ids[start : start + length])
            text = max(self.joint.join(token for token in tokens if token != UNKNOWN).split("\n"), key=len)
            text = regex.sub(r"^[\p{P}\s]+", "", text)
            if text.count(" ") > 1 and not self.is_chinese:
                text = text[text.find(" ") + 1 : text.rfind(" ")]
            if self.may_show(self.ids[start : start + length]):
                stubs = sum(len(word) == 1 for word in text.split()) * self.is_alphabetic  # as from "that's"
                stubs += sum(token.isascii() for token in tokens) * self.is_chinese
                candidates.append((tokens.count(UNKNOWN) + stubs + tokens.count("\n"), text.strip()))
        return min(candidates, key=lambda candidate: candidate[0], default=(0, ""))[1]

    def opening(self) -> str:
        """A few held-out words to start from."""
        return self.example(24 if self.is_alphabetic else 4) + (" " if self.is_alphabetic else "")

    def example_with_blank(self) -> str:
        tokens = tokenise(self.example(40 if self.is_alphabetic else 12), self.config)
        middle = len(tokens) // 2
        middle = next(
            (at for at in range(middle, len(tokens) - 1) if " " not in tokens[at - 1 : at + 2]), middle
        )
        return self.joint.join([*tokens[:middle], "_", *tokens[middle + 1 :]])


@keep_prepared
def prepare(source: Source, config: DataConfig) -> Dataset:
    text, share = thinned(load_text(source, config), MAX_CHARACTERS[config.unit])
    corpus = encode_text(text, config)
    if len(corpus.ids) < MIN_TOKENS:
        raise InputError(
            "A language model needs at least {needed} tokens. This text has {count}.",
            needed=MIN_TOKENS,
            count=len(corpus.ids),
        )

    split = int(0.9 * len(corpus.ids))
    train_end = min(split, max(config.first_tokens or split, MIN_TOKENS // 2))
    vocabulary, renumbered = corpus.vocabulary.narrowed(corpus.ids[:train_end], config.vocabulary)
    if len(vocabulary) == 1:
        raise InputError("No token occurs twice in the training part. Use characters, or a longer text.")
    return Dataset(config, renumbered[corpus.ids], vocabulary, train_end, split, share, source.path is None)


def stretches(start: int, end: int, most: int) -> Places:
    """The places to score, as [stream, time]: all from `start` to `end`, or `most`, evenly spread.

    The last stream is padded with −1.

    >>> stretches(10, 15, 100).tolist()
    [[10, 11, 12, 13, 14]]
    """
    count = min(end - start, most)
    streams = min(STREAMS, count // 256 + 1)
    length = -(-count // streams)
    places = start + max(length, (end - start) // streams) * np.arange(streams)[:, None] + np.arange(length)
    return np.where(places < end, places, -1)
