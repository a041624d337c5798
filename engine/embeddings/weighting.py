"""How much a word, or a pair of words, counts in training."""

import numpy as np
from numpy.typing import NDArray

Counts = NDArray[np.int64]


def keep_chances(counts: Counts, t: float) -> NDArray[np.float32]:
    """Subsampling keeps a word of frequency f with the chance √(t/f) + t/f, as word2vec's own code does.

    The book has only the first term. With t = 0, every word is kept.
    """
    ratio = t * counts.sum() / counts
    return np.minimum(np.sqrt(ratio) + ratio if t else np.ones(len(counts)), 1).astype(np.float32)


def noise_chances(counts: Counts, power: float = 0.75) -> NDArray[np.float64]:
    """P(w) ∝ count^0.75"""
    return counts**power / (counts**power).sum()


def glove_weight(x: NDArray[np.float32], cap: float) -> NDArray[np.float32]:
    """h(x) = min(1, (x/cap)^0.75)"""
    root = np.sqrt(np.minimum(x / np.float32(cap), 1))
    return root * np.sqrt(root)
