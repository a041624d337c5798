"""A text, prepared for word vectors: rare words are dropped, and a few stretches are held out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.data.loading import load_text
from engine.embeddings.space import Words
from engine.embeddings.weighting import Counts
from engine.messages import N_, InputError
from engine.runs.keeping import keep_prepared
from engine.runs.source import Source
from engine.settings import About
from engine.text.corpus import encode_text
from engine.text.tokens import Tokenising

MIN_TOKENS, MIN_WORDS = 200, 8
BLOCK = 1000
HELDOUT_BLOCKS = 30


class DataConfig(Tokenising):
    min_count: Annotated[
        int,
        About(
            N_("Minimum count"), N_("Rarer words are dropped."), bounds=(1, 128), log=True, follows_data=True
        ),
    ] = 5
    vocabulary: Annotated[
        int, About(N_("Largest vocabulary"), N_("Only the commonest words are kept."), bounds=(8, 60_000))
    ] = 60_000


@dataclass(frozen=True, eq=False)
class Dataset:
    config: DataConfig
    words: Words  # the commonest first
    blocks: NDArray[np.uint16]  # the training text, as [block, place]; each pass takes them in a new order
    heldout: NDArray[np.uint16]  # some more blocks

    @cached_property
    def counts(self) -> Counts:
        return np.bincount(self.blocks.ravel(), minlength=len(self.words)).clip(1)


@keep_prepared
def prepare(source: Source, config: DataConfig) -> Dataset:
    corpus = encode_text(load_text(source, config), config)
    tokens = corpus.vocabulary.at_least(config.min_count).tokens[1 : config.vocabulary + 1]
    ids = (corpus.ids[corpus.ids <= len(tokens)] - 1).astype(np.uint16)
    if len(ids) < MIN_TOKENS or len(tokens) < MIN_WORDS:
        raise InputError(
            "Word vectors need at least {tokens} tokens and {words} different words. Without its rare "
            "words, this text has {count:,} and {distinct:,}. Lower the minimum count, or use a longer text.",
            tokens=MIN_TOKENS,
            words=MIN_WORDS,
            count=len(ids),
            distinct=len(tokens),
        )
    length = min(BLOCK, len(ids) // 20)
    blocks = ids[: len(ids) // length * length].reshape(-1, length)
    every = max(20, len(blocks) // HELDOUT_BLOCKS)
    is_heldout = np.arange(len(blocks)) % every == every // 2
    return Dataset(config, Words(tokens), blocks[~is_heldout], blocks[is_heldout])
