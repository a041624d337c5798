"""Labelled texts, split and tokenised. No held-out text, or first text of a pair, occurs in training."""

import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from random import Random

import numpy as np

from engine.contextual.dataset import PAD, Ids, split
from engine.data.labelled import LabelReading, Row
from engine.data.loading import load_labelled
from engine.data.roles import Preview, showing
from engine.messages import InputError
from engine.runs.keeping import keep_prepared
from engine.runs.source import Source
from engine.text.sentences import gist
from engine.text.vocabulary import Vocabulary

MIN_TEXTS = 20
MOST_EXAMPLES = 8192
HELDOUT = 1000
MAX_CHARACTERS = 600  # of a text; no model here reads further
SIZES = (32, 128, 512, 2048)


@dataclass(frozen=True)
class Example:
    label: int
    texts: tuple[str, ...]
    tokens: tuple[list[str], ...]

    def cut(self, max_tokens: int) -> list[list[str]]:
        """Each text of a pair gets `max_tokens`, and a single text twice that."""
        return [tokens[: 2 * max_tokens // len(self.tokens)] for tokens in self.tokens]


@dataclass(frozen=True, eq=False)
class Examples:
    labels: list[str]
    pool: list[Example]  # to train on
    heldout: list[Example]
    preview: Preview

    @property
    def are_pairs(self) -> bool:
        return len(self.pool[0].texts) == 2

    @property
    def sizes(self) -> list[int]:
        """The numbers of examples at which methods are compared."""
        return [*(size for size in SIZES[:-1] if 1.4 * size < len(self.pool)), min(len(self.pool), SIZES[-1])]

    def sample(self, count: int, seed: int) -> list[Example]:
        """A larger sample holds every smaller one of the same seed."""
        return Random(seed).sample(self.pool, len(self.pool))[:count]

    def cut_share(self, max_tokens: int) -> float:
        return float(np.mean([example.cut(max_tokens) != list(example.tokens) for example in self.heldout]))

    def unknown_share(self, vocabulary: Vocabulary) -> float:
        known = [token in vocabulary for one in self.heldout for token in one.tokens[0]]
        return 1 - sum(known) / max(len(known), 1)


@keep_prepared
def prepare_examples(source: Source, reading: LabelReading) -> Examples:
    found = load_labelled(source, reading)
    with showing(found.preview):
        if found.heldout_from is None:
            pool, heldout = _hold_out(found.rows)
        else:
            pool, heldout = found.rows[: found.heldout_from], found.rows[found.heldout_from :]
        labels = sorted({row.label for row in pool + heldout})
        if len(labels) < 2:
            raise InputError("Every row has the label {label}. A task needs at least two.", label=labels[0])

    def tokenised(rows: list[Row]) -> list[Example]:
        shortened = ((row.label, tuple(text[:MAX_CHARACTERS] for text in row.texts)) for row in rows)
        words = partial(split, by_script=reading.by_script)
        return [Example(labels.index(label), texts, tuple(map(words, texts))) for label, texts in shortened]

    return Examples(labels, tokenised(pool), tokenised(heldout[:HELDOUT]), found.preview)


def noise(count: int) -> float:
    """Two standard errors of the difference of two accuracies near ½, each on so many examples."""
    return (2 / count) ** 0.5


def extended(vocabulary: Vocabulary, examples: Iterable[Example], max_tokens: int) -> Vocabulary:
    """With the new words that occur twice in the examples, after all the old ones."""
    counts = Counter(token for example in examples for tokens in example.cut(max_tokens) for token in tokens)
    new = {token: count for token, count in counts.most_common() if count > 1 and token not in vocabulary}
    return Vocabulary([*vocabulary.tokens, *new], np.r_[vocabulary.counts, [*new.values()]].astype(np.int64))


def encode(vocabulary: Vocabulary, examples: list[Example], max_tokens: int) -> list[Ids]:
    """[example, time] for each of the one or two texts."""
    tables = []
    for texts in zip(*(example.cut(max_tokens) for example in examples), strict=True):
        width = max(1, *map(len, texts))
        tables.append(np.array([(vocabulary.encode(text or [""]) + [PAD] * width)[:width] for text in texts]))
    return tables


def _hold_out(rows: list[Row]) -> tuple[list[Row], list[Row]]:
    """A quarter of the distinct first texts, picked by a hash, leave with all their rows."""
    rows = Random(0).sample(rows, min(len(rows), 3 * MOST_EXAMPLES))
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(gist(row.texts[0][:MAX_CHARACTERS].casefold()) or row.texts[0], []).append(row)
    if len(groups) < MIN_TEXTS:
        raise InputError(
            "A task needs at least {needed} different texts. There are {count}.",
            needed=MIN_TEXTS,
            count=len(groups),
        )
    order = sorted(groups, key=lambda key: (zlib.crc32(key.encode()), key))
    count = min(len(order) // 4, -(-HELDOUT * len(order) // len(rows)))
    heldout, pool = ([row for key in keys for row in groups[key]] for keys in (order[:count], order[count:]))
    return pool[:MOST_EXAMPLES], Random(0).sample(heldout, len(heldout))
