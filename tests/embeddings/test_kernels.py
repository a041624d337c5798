"""The tables behind the kernels. tests/test_plain.py checks the kernels' updates against autograd."""

from itertools import pairwise

import numpy as np
import pytest
import torch
from gensim.models.fasttext import ft_ngram_hashes
from hypothesis import given
from hypothesis import strategies as st
from torch.nn.functional import logsigmoid

from engine.embeddings import tables
from engine.embeddings.huffman import Huffman
from engine.embeddings.space import Words
from engine.embeddings.weighting import glove_weight, keep_chances, noise_chances
from engine.text.subwords import character_ngrams, fnv1a

COUNTS = [20, 9, 7, 5, 3, 2, 1]
TREE = Huffman.of(COUNTS)
D = 11  # one whole SIMD piece, and part of another
SIZE, RATE = (0,) * D, np.float32(0.1)
TEXT = np.array([6, 4, 6, 3, 1, 2, 3, 0, 5, 1, 4], np.uint32)
NOISE = np.array([4, 0, 4, 5, 6, 1, 2, 0, 3], np.uint32)
CONTEXT = [4, 6, 3, 1, 3, 0, 5, 1]  # of the word in the middle
SUBWORDS = np.array([0, 1, 2, 6, 7, 8, 9, 10], np.uint32), np.array([0, 1, 2, 8, 7, 8, 3, 4, 5, 6], np.uint32)


def random(*shape):
    return np.random.default_rng(shape).normal(0, 0.5, shape).astype(np.float32)


def log_probability(h, u, word):
    path = TREE.path(word)
    return sum(
        logsigmoid((2 * TREE.is_left[below] - 1) * u[node - len(COUNTS)] @ h)
        for node, below in pairwise(path)
    )


def test_hierarchical_softmax_sums_to_1():
    h, u = torch.tensor(random(D)), torch.tensor(random(7, D))
    assert sum(log_probability(h, u, word).exp() for word in range(7)) == pytest.approx(1)


@given(st.lists(st.integers(1, 500), min_size=2, max_size=30))
def test_a_huffman_code_is_complete_and_within_a_bit_of_the_entropy(counts):
    tree, p = Huffman.of(counts), np.array(counts) / sum(counts)
    lengths = np.array([len(tree.path(word)) - 1 for word in range(len(counts))])
    assert (0.5**lengths).sum() == 1
    assert -1e-9 <= p @ lengths + p @ np.log2(p) < 1


@given(st.lists(st.integers(0, 5), min_size=2, max_size=40), st.integers(1, 4))
def test_cooccurrence_equals_a_double_loop(ids, window):
    expected, found = np.zeros((2, 6, 6))
    for t, s in np.ndindex(len(ids), len(ids)):
        expected[ids[t], ids[s]] += 1 / abs(s - t) if 0 < abs(s - t) <= window else 0
    pairs = tables.count_pairs(np.array(ids, np.uint16), window)
    np.add.at(found, (pairs["centre"], pairs["context"]), pairs["x"])
    np.testing.assert_allclose(found, expected, rtol=1e-5)
    assert len(pairs) == np.count_nonzero(expected)


def test_known_weights():
    assert glove_weight(np.float32([1, 10, 50, 100, 900]), 100) == pytest.approx(
        [0.031623, 0.177828, 0.594604, 1, 1], abs=1e-6
    )
    assert keep_chances(np.array([1, 999]), 1e-4)[0] == pytest.approx(0.416, abs=1e-3)
    assert keep_chances(np.array([1, 999]), 0).tolist() == [1, 1]
    assert noise_chances(np.array([16, 1])) == pytest.approx([8 / 9, 1 / 9])
    assert np.bincount(tables.noise_table(np.array([16, 1]), 9000)) == pytest.approx([8000, 1000], abs=1)


def test_the_books_fasttext_example():
    hashes = [fnv1a(gram.encode()) for gram in character_ngrams("where", 3, 3)]
    assert hashes == [1048167652, 888420941, 4105473420, 2073529033, 2062867498]
    assert [h % 2_000_000 for h in hashes] == [167652, 420941, 1473420, 1529033, 867498]
    assert len(character_ngrams("where")) == 14


def test_buckets_equal_gensims():
    words = Words(["where", "été", "a", "学习🙂"])
    starts, parts = tables.subwords(words, 3, 6, 1000)
    for row, word in enumerate(words):
        own, *buckets = parts[starts[row] : starts[row + 1]].tolist()
        assert (own, sorted(bucket - 4 for bucket in buckets)) == (
            row,
            sorted(ft_ngram_hashes(word, 3, 6, 1000)),
        )
