"""Sentence pairs, prepared for translation (the book's 9.5). No held-out source occurs in training."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from random import Random
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from engine.data.catalogue import suited_settings
from engine.data.generated_pairs import GENERATORS, generate
from engine.data.loading import load_pairs
from engine.data.pairs import PairReading, Sentence
from engine.data.roles import Preview, showing
from engine.data.unsuitable import is_gentle
from engine.messages import N_, InputError
from engine.runs.keeping import keep_prepared
from engine.runs.source import Source
from engine.settings import About
from engine.text.sentences import CHINESE_CHARACTER, for_reading, gist, split_sentence
from engine.text.tokens import Unit
from engine.text.vocabulary import UNKNOWN, Vocabulary

RESERVED = [UNKNOWN, "<pad>", "<bos>", "<eos>"]
UNK, PAD, BOS, EOS = range(len(RESERVED))
MIN_SOURCES = 20
MAX_PAIRS = 60_000
MAX_VOCABULARY = 8000
MAX_CHARACTERS = 1000  # of a sentence
HELDOUT = {"real": 1000, "generated": 200}
SAMPLE = 100  # held-out sentences behind the figures that must come at once

Ids = NDArray[np.integer]


class DataConfig(PairReading):
    unit: Unit = "words"
    min_count: Annotated[
        int,
        About(N_("Minimum count"), N_("Rarer tokens become one unknown token."), bounds=(1, 64), log=True),
    ] = 2
    max_tokens: Annotated[
        int,
        About(
            N_("Longest sentence"),
            N_("In tokens, with the end mark. Longer sentences are cut, and shorter ones padded."),
            bounds=(3, 64),
            log=True,
            follows_data=True,
        ),
    ] = 32
    first_pairs: Annotated[
        int,
        About(
            N_("Train on the first"), N_("How many training pairs to use. 0 is all."), bounds=(0, MAX_PAIRS)
        ),
    ] = 0


@dataclass(frozen=True)
class Example:
    """A pair of token lists. For generated data, also which tokens translate which."""

    source: list[str]
    target: list[str]
    links: tuple[tuple[int, int], ...] = ()  # (target place, source place)
    content: tuple[int, ...] = ()  # the places of the target's content words


@dataclass(frozen=True, eq=False)
class Side:
    """One language: its vocabulary, and its training sentences."""

    vocabulary: Vocabulary
    ids: Ids  # [pair, time]
    cut: int  # sentences that lost their end

    @cached_property
    def lengths(self) -> Ids:
        return np.count_nonzero(self.ids != PAD, axis=1)

    def spell(self, ids: Ids) -> list[list[str]]:
        """Each row's tokens, up to its <eos>."""
        return [self.vocabulary.decode(row[: [*row, EOS].index(EOS)]) for row in ids.tolist()]


@dataclass(frozen=True, eq=False)
class Dataset:
    config: DataConfig
    source: Side
    target: Side
    heldout: list[Example]  # distinct sources, each with its first translation
    written: list[tuple[str, str]]  # a few pairs as written, of all lengths
    preview: Preview
    share_used: float  # of the pairs; a large file is sampled
    from_catalogue: bool

    @property
    def pairs(self) -> int:
        return len(self.source.ids)

    @property
    def is_aligned(self) -> bool:
        return bool(self.heldout[0].links)

    @cached_property
    def heldout_ids(self) -> tuple[Ids, Ids]:
        return (
            pad(self.source.vocabulary, [example.source for example in self.heldout], self.config.max_tokens),
            pad(self.target.vocabulary, [example.target for example in self.heldout], self.config.max_tokens),
        )

    @property
    def unknown_share(self) -> float:
        """Of the held-out sources' tokens."""
        sources = self.heldout_ids[0]
        return float(np.mean(sources[(sources == UNK) | (sources > EOS)] == UNK))

    @cached_property
    def references(self) -> tuple[str, ...]:
        return tuple(self.text(example.target) for example in self.heldout)

    @cached_property
    def examples(self) -> dict[str, Example]:
        """The held-out pairs that may be shown unasked, by their source. The best to show come first."""

        def drawbacks(example: Example) -> tuple[bool, bool, bool]:
            origins = [s for t, s in example.links if t in example.content]
            return (
                not all(token in self.source.vocabulary for token in example.source),
                len(example.source) not in (range(6, 11) if example.links else range(4, 7)),
                origins == sorted(origins),  # no word changes places
            )

        return {
            self.text(example.source): example
            for example in sorted(self.heldout, key=drawbacks)
            if self.may_show(example.source) and self.may_show(example.target)
        }

    def examples_after(self, text: str) -> list[str]:
        """All the examples' sources, starting with the one after `text`."""
        texts = list(self.examples)
        start = texts.index(text) + 1 if text in self.examples else 0
        return texts[start:] + texts[:start]

    def some_examples(self, count: int, draw: int) -> list[Example]:
        return Random(draw).sample(list(self.examples.values()), min(count, len(self.examples)))

    def prepared(self, text: str, side: Side) -> tuple[list[str], list[int]]:
        """A sentence's tokens, and its ids as a row of the training matrix."""
        tokens, width = self.split(text, side), side.ids.shape[1]
        return tokens, [*pad(side.vocabulary, [tokens], width)[0].tolist(), *[PAD] * width][:width]

    def text(self, tokens: list[str]) -> str:
        return for_reading(tokens, self.config.unit)

    def may_show(self, tokens: list[str]) -> bool:
        return not self.from_catalogue or is_gentle(self.text(tokens))

    def split(self, text: str, side: Side) -> list[str]:
        """A typed sentence's tokens. Chinese characters join up where the vocabulary has the longer word."""
        tokens = split_sentence(text[:MAX_CHARACTERS], self.config.unit, by_script=self.config.by_script)
        words: list[str] = []
        while tokens:
            sizes = (
                n
                for n in (3, 2)
                if CHINESE_CHARACTER.match(tokens[0]) and "".join(tokens[:n]) in side.vocabulary
            )
            size = next(sizes, 1)
            words, tokens = [*words, "".join(tokens[:size])], tokens[size:]
        return words


@keep_prepared
def prepare(source: Source, config: DataConfig) -> Dataset:
    aligned = source.id in GENERATORS and config.unit == suited_settings(source).get("unit", "words")
    if aligned:
        examples, preview, share = [_aligned(*pair) for pair in generate(source.id)], Preview(), 1.0
        rows = [
            (for_reading(e.source, config.unit), for_reading(e.target, config.unit)) for e in examples[:300]
        ]
    else:
        pairs = load_pairs(source, config.part(PairReading))
        preview, share = pairs.preview, min(1.0, MAX_PAIRS / len(pairs.rows))
        spread = (pairs.rows[int(n / share)] for n in range(min(len(pairs.rows), MAX_PAIRS)))
        rows = [(one[:MAX_CHARACTERS], other[:MAX_CHARACTERS]) for one, other in spread]
        split = partial(split_sentence, unit=config.unit, by_script=config.by_script)
        examples = [Example(split(one), split(other)) for one, other in rows]
        examples = [example for example in examples if example.source and example.target]

    with showing(preview):
        train, heldout = _hold_out(examples, HELDOUT["generated" if aligned else "real"])
        train = train[: config.first_pairs or None]
        sides = _side([one.source for one in train], config), _side([one.target for one in train], config)
    written = sorted(rows[:: len(rows) // 60 + 1], key=lambda row: len(row[0]))
    return Dataset(
        config,
        *sides,
        heldout,
        [row for row in written if source.path or is_gentle(" ".join(row))],
        preview,
        share,
        source.path is None,
    )


def pad(vocabulary: Vocabulary, sentences: Sequence[Sequence[str]], max_tokens: int) -> Ids:
    """[sentence, time]: append <eos>, then cut or pad. It is no wider than its longest sentence needs."""
    lengths = np.array([min(len(sentence) + 1, max_tokens) for sentence in sentences])
    ids = np.full((len(sentences), lengths.max()), PAD, np.int16)
    tokens = chain.from_iterable([*sentence, RESERVED[EOS]][:max_tokens] for sentence in sentences)
    ids[np.arange(ids.shape[1]) < lengths[:, None]] = vocabulary.encode(tokens)
    return ids


def _hold_out(examples: list[Example], most: int) -> tuple[list[Example], list[Example]]:
    """A tenth of the distinct sources, up to `most`, leave with all their translations. A hash picks them."""
    gists = [gist(example.source) for example in examples]
    first = dict(zip(reversed(gists), reversed(examples), strict=True))
    if len(first) < MIN_SOURCES:
        raise InputError(
            "Translation needs at least {needed} different source sentences. There are {count}.",
            needed=MIN_SOURCES,
            count=len(first),
        )
    chosen = sorted(first, key=lambda key: (zlib.crc32(key.encode()), key))[: min(most, len(first) // 10)]
    heldout = {key: first[key] for key in chosen}
    return [e for e, key in zip(examples, gists, strict=True) if key not in heldout], list(heldout.values())


def _side(sentences: list[list[str]], config: DataConfig) -> Side:
    counts = Counter(chain.from_iterable(sentence[: config.max_tokens] for sentence in sentences))
    ranked = counts.most_common(MAX_VOCABULARY - len(RESERVED))
    rest = counts.total() - sum(count for _, count in ranked)
    words = Vocabulary([UNKNOWN, *(token for token, _ in ranked)], np.array([rest, *(n for _, n in ranked)]))
    words = words.at_least(config.min_count)
    vocabulary = Vocabulary(
        RESERVED + words.tokens[1:], np.r_[words.counts[0], 0, 0, len(sentences), words.counts[1:]]
    )
    cut = sum(len(sentence) >= config.max_tokens for sentence in sentences)
    return Side(vocabulary, pad(vocabulary, sentences, config.max_tokens), cut)


def _aligned(source: Sentence, target: Sentence) -> Example:
    links = tuple(
        (t, s)
        for t, word in enumerate(target)
        for s, other in enumerate(source)
        if word.role and word.role == other.role
    )
    content = tuple(t for t, word in enumerate(target) if word.content)
    return Example([word.text for word in source], [word.text for word in target], links, content)
