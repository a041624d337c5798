"""What the kernels look things up in, built once for a data set."""

from functools import lru_cache
from itertools import chain

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from engine.embeddings import kernels
from engine.embeddings.dataset import Dataset
from engine.embeddings.huffman import Huffman
from engine.embeddings.kernels import Rows
from engine.embeddings.space import Words
from engine.embeddings.weighting import Counts, noise_chances
from engine.messages import InputError
from engine.text.subwords import character_ngrams

MAX_PAIRS = 40_000_000
LONGEST_WORD = 40  # characters that count toward a word's n-grams
PAIR = np.dtype([("centre", np.uint16), ("context", np.uint16), ("x", np.float32)])


def noise_table(counts: Counts, size: int) -> Rows:
    """Words in random order, each as often as its chance of being drawn. A kernel reads on through it."""
    copies = np.ceil(size * noise_chances(counts)).astype(int)
    return np.random.default_rng(0).permutation(np.repeat(np.arange(len(counts), dtype=np.uint32), copies))


@lru_cache(maxsize=1)
def noise(dataset: Dataset) -> Rows:
    return noise_table(dataset.counts, max(60 * len(dataset.words), 200_000))


@lru_cache(maxsize=1)
def tree(dataset: Dataset) -> Huffman:
    return Huffman.of(dataset.counts.tolist())


def whole_words(count: int) -> tuple[Rows, Rows]:
    """The starts and parts by which each word is just its own row."""
    return np.arange(count + 1, dtype=np.uint32), np.arange(count, dtype=np.uint32)


@lru_cache(maxsize=2)
def subwords(words: Words, shortest: int, longest: int, buckets: int) -> tuple[Rows, Rows]:
    """The starts and parts by which a word is its own row and its n-grams' buckets, which come after."""
    grams = [character_ngrams(word[:LONGEST_WORD], shortest, longest) for word in words]
    _, offsets, utf8 = pa.array(chain.from_iterable(grams), pa.large_string()).buffers()
    sizes = np.array([len(own) for own in grams])
    hashes = kernels.hash_all(
        np.frombuffer(utf8, np.uint8), np.frombuffer(offsets, np.int64)[1 : 1 + sizes.sum()]
    )
    parts = np.insert(len(words) + hashes % buckets, np.cumsum(sizes) - sizes, np.arange(len(words)))
    return np.r_[0, np.cumsum(sizes + 1)].astype(np.uint32), parts.astype(np.uint32)


def count_pairs(ids: NDArray[np.uint16], window: int) -> NDArray[np.void]:
    """GloVe's x_ij, as records of `PAIR`. Memory that is reserved here and never written costs nothing."""
    pairs = np.empty(min(2 * window * len(ids), MAX_PAIRS), PAIR)
    order, words = np.argsort(ids, kind="stable"), ids.astype(np.uint32)
    count = kernels.count_contexts(
        words, order, window, int(ids.max()) + 1, pairs["centre"], pairs["context"], pairs["x"]
    )
    if count < 0:
        raise InputError(
            "More than {limit:,} pairs of words occur together. Use a smaller window or vocabulary.",
            limit=MAX_PAIRS,
        )
    return pairs[:count]


@lru_cache(maxsize=1)
def shuffled_pairs(dataset: Dataset, window: int) -> NDArray[np.void]:
    pairs = count_pairs(dataset.blocks.ravel(), window)
    np.random.default_rng(0).shuffle(pairs.view(np.int64))  # NumPy shuffles numbers much faster than records
    return pairs
