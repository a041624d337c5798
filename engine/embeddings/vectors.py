"""From a run's weights to the vectors that stand for its words."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from engine.embeddings.dataset import Dataset
from engine.embeddings.space import Space, Vectors, Words
from engine.embeddings.spec import VectorSpec
from engine.runs.keeping import keep_loaded
from engine.runs.store import Run
from engine.text.subwords import character_ngrams, fnv1a
lazy from engine.embeddings import kernels, tables  # the other models can be shown without numba


def word_vectors(spec: VectorSpec, words: Words, weights: Mapping[str, Any]) -> Vectors:
    """word2vec keeps its input vectors, GloVe adds its two tables, and fastText averages a word's parts."""
    if spec.entry.has_subwords:
        parts = tables.subwords(words, spec.shortest, spec.longest, spec.buckets)
        return kernels.compose(weights["v"], *parts, (0,) * spec.dimensions)
    return weights["v"] + weights["u"] if spec.entry.fits_counts else weights["v"]


@keep_loaded
def space_of(run: Run, position: int, dataset: Dataset) -> Space:
    spec, weights = run.spec, run.checkpoint(position).state
    assert isinstance(spec, VectorSpec)
    buckets = weights["v"][len(dataset.words) :].astype(np.float32)

    def compose(word: str) -> Vectors | None:
        rows = [
            fnv1a(gram.encode()) % spec.buckets
            for gram in character_ngrams(word, spec.shortest, spec.longest)
        ]
        return buckets[rows].mean(0) if rows else None

    return Space(dataset.words, word_vectors(spec, dataset.words, weights), compose if len(buckets) else None)
