"""A whole text as ids. It equals `tokenise` followed by `encode`, without a Python object for each token."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from numpy.typing import NDArray

from engine.messages import InputError
from engine.text.tokens import UNSPACED, Tokenising, clean, tokenise
from engine.text.vocabulary import UNKNOWN, Vocabulary

SLABS = 100

Ids = NDArray[np.int32]


@dataclass(frozen=True, eq=False)
class Corpus:
    ids: Ids
    vocabulary: Vocabulary


def encode_text(text: str | bytes, config: Tokenising) -> Corpus:
    """Zipf's law pays for itself here: millions of words are a few thousand, repeated.

    So the text is cut at spaces, and each distinct piece is tokenised once and copied into place.
    """
    keeps_spaces = config.unit == "characters" and config.cleaning != "letters"
    cut = partial(pc.split_pattern, pattern=" ") if keeps_spaces else pc.ascii_split_whitespace
    pieces = cut(pa.array([text], pa.large_string())).flatten().dictionary_encode()

    numbers: dict[str, int] = {}  # token → its place in order of first appearance
    flat, lengths = [], []
    for piece in pieces.dictionary.to_pylist():
        if config.unit == "words":
            tokens = tokenise(piece, config)
        else:
            cleaned = clean(piece, config.cleaning, by_script=config.by_script)
            tokens = [*cleaned, " "] if cleaned or keeps_spaces else []
        flat += [numbers.setdefault(token, len(numbers)) for token in tokens]
        lengths.append(len(tokens))

    ids = _expand(np.array(flat, np.int32), np.array(lengths, np.int32), pieces.indices.to_numpy())
    del pieces
    pa.default_memory_pool().release_unused()  # several times the text's size, which Arrow would hold on to
    if config.unit == "characters":
        ids = ids[:-1]  # no space follows the last piece
    if not len(ids):
        raise InputError("No token is left after cleaning: the text has no letters. Try another cleaning.")

    counts = np.bincount(ids)
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    rank = np.zeros(len(counts), np.int32)
    rank[order] = np.arange(1, len(order) + 1)
    spelled = list(numbers)
    return Corpus(rank[ids], Vocabulary([UNKNOWN, *(spelled[i] for i in order)], np.r_[0, counts[order]]))


def without_blanks(corpus: Corpus) -> Corpus:
    """For counting characters. If the script has no spaces, a blank is only layout or cleaned punctuation."""
    tokens, counts = corpus.vocabulary.tokens, corpus.vocabulary.counts
    is_unspaced = np.array([regex.match(f"[{UNSPACED}]", token) is not None for token in tokens])
    is_kept = np.array([not token.isspace() for token in tokens])
    if is_kept.all() or 2 * counts[is_unspaced].sum() < counts[is_kept].sum():
        return corpus
    renumbered = (np.cumsum(is_kept) - 1).astype(np.int32)
    vocabulary = Vocabulary([token for token in tokens if not token.isspace()], counts[is_kept])
    return Corpus(renumbered[corpus.ids[is_kept[corpus.ids]]], vocabulary)


def thinned(text: str, most: int, joint: str = "") -> tuple[str, float]:
    """At most `most` characters, and their share. Even slabs keep the last tenth in the last tenth.

    >>> thinned("ab" * 100, 100)[0] == "a" * 100
    True
    """
    share, slab = most / len(text), len(text) // SLABS
    if share >= 1:
        return text, 1.0
    return joint.join(
        text[start : start + int(slab * share)] for start in range(0, slab * SLABS, slab)
    ), share


def describe(text: str) -> dict[str, object]:
    """What `read text` prints. Everything is counted after the `letters` cleaning."""
    words = encode_text(text, Tokenising()).vocabulary
    return {
        "characters": len(encode_text(text, Tokenising(unit="characters")).ids),
        "words": int(words.counts.sum()),
        "distinct_words": len(words) - 1,
        "top_words": list(zip(words.tokens[1:11], words.counts[1:11].tolist(), strict=True)),
    }


def _expand(flat: Ids, lengths: Ids, chosen: Ids) -> Ids:
    """Join the `chosen` runs of `flat`, which is cut into runs of the given `lengths`.

    >>> _expand(np.array([7, 8, 9]), np.array([2, 1]), np.array([1, 0, 1])).tolist()
    [9, 7, 8, 9]
    """
    runs = pa.LargeListArray.from_arrays(np.r_[0, np.cumsum(lengths)], flat)
    return runs.take(chosen).flatten().to_numpy()
