"""Training word vectors. A step is a share of all the epochs, and one call of a kernel for each thread."""

from abc import ABC, abstractmethod
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext

import numpy as np
from numpy.typing import NDArray

from engine.embeddings import kernels, tables
from engine.embeddings.dataset import Dataset
from engine.embeddings.huffman import Huffman
from engine.embeddings.scores import Evaluator
from engine.embeddings.spec import VectorSpec
from engine.embeddings.vectors import word_vectors
from engine.embeddings.weighting import glove_weight, keep_chances
from engine.runs.source import Source
from engine.runs.task import Metrics, State, Task

EXPLODED = 1000
PIECE = 4096  # of GloVe's pairs


class VectorTask(ABC):
    def __init__(self, spec: VectorSpec, dataset: Dataset, pieces: int) -> None:
        self.spec, self.dataset, self.size = spec, dataset, (0,) * spec.dimensions
        self.rng, self.weights = np.random.default_rng(spec.seed), dict[str, kernels.Reals]()
        self.order = np.concatenate([self.rng.permutation(pieces) for _ in range(spec.epochs)])

    @abstractmethod
    def learn(self, pieces: NDArray[np.int64], rate: np.float32, rng: np.random.Generator) -> None:
        """Go through some pieces of the data."""

    def step(self, index: int) -> float:
        """Threads write to the same vectors with no lock (Hogwild), since they seldom want the same row."""
        spec, count = self.spec, len(self.order)
        shares = np.array_split(
            self.order[index * count // spec.steps : (index + 1) * count // spec.steps], spec.threads
        )
        rate = np.float32(spec.learning_rate * (1 - (index + 0.5) / spec.steps))

        def work(thread: int) -> None:
            self.learn(shares[thread], rate, np.random.default_rng([spec.seed, index, thread]))

        if spec.threads == 1:
            work(0)
        else:
            with ThreadPoolExecutor(spec.threads) as pool:
                list(pool.map(work, range(spec.threads)))
        return float(np.abs(self.weights["v"][0]).max())

    def evaluate(self) -> Metrics:
        """Weights that have exploded count as not finite, since there is nothing to see in them."""
        metrics = Evaluator.on(self.dataset)(word_vectors(self.spec, self.dataset.words, self.weights))
        return metrics if np.abs(self.weights["v"]).max() < EXPLODED else dict.fromkeys(metrics, np.nan)

    def state(self) -> State:
        return {name: array.copy() for name, array in self.weights.items()}

    def load(self, state: State) -> None:
        for name, array in self.weights.items():
            array[...] = state[name]

    def small_random(self, rows: int) -> kernels.Reals:
        table = self.rng.random((rows, self.spec.dimensions), np.float32)
        table -= 0.5
        table *= 2 / self.spec.dimensions
        return table


class Word2VecTask(VectorTask):
    def __init__(self, spec: VectorSpec, dataset: Dataset) -> None:
        super().__init__(spec, dataset, len(dataset.blocks))
        words = len(dataset.words)
        self.weights["v"] = self.small_random(words + spec.subword_rows)
        self.weights["u"] = np.zeros((words, spec.dimensions), np.float32)
        parts = (
            tables.subwords(dataset.words, spec.shortest, spec.longest, spec.buckets)
            if spec.entry.has_subwords
            else tables.whole_words(words)
        )
        tree = tables.tree(dataset) if spec.objective == "hierarchical" else Huffman.of([1])
        self.lexicon = kernels.Lexicon(*parts, tree.parents, tree.is_left)
        self.keep, self.noise = keep_chances(dataset.counts, spec.subsample), tables.noise(dataset)
        self.learn(self.order[:0], np.float32(0), self.rng)  # so that compiling does not count as training

    def learn(self, pieces: NDArray[np.int64], rate: np.float32, rng: np.random.Generator) -> None:
        """Each word draws its own reach, from 1 to the window, so near words count for more."""
        spec, words = self.spec, self.dataset.blocks[pieces].ravel()
        kept = words.compress(rng.random(len(words), np.float32) < self.keep.take(words))
        kernels.word2vec(
            self.weights["v"],
            self.weights["u"],
            kept.astype(np.uint32),
            rng.integers(1, spec.window + 1, len(kept), np.uint32),
            self.noise[rng.integers(len(self.noise) // 2) :],
            self.lexicon,
            kernels.room_for(len(self.keep)),
            kernels.method_for(spec.entry.predicts_centre, spec.objective, spec.negatives, float(rate)),
            self.size,
        )


class GloveTask(VectorTask):
    def __init__(self, spec: VectorSpec, dataset: Dataset) -> None:
        self.pairs, words = tables.shuffled_pairs(dataset, spec.window), len(dataset.words)
        self.length = min(PIECE, len(self.pairs) // 100 + 1)
        super().__init__(spec, dataset, -(-len(self.pairs) // self.length))
        self.weights = {"v": self.small_random(words), "u": self.small_random(words)}
        self.weights |= {"b": np.zeros(words, np.float32), "c": np.zeros(words, np.float32)}
        self.learn(self.order[:1], np.float32(0), self.rng)  # as above

    def learn(self, pieces: NDArray[np.int64], rate: np.float32, rng: np.random.Generator) -> None:
        v, u, b, c = (self.weights[name] for name in "vubc")
        for start in (self.length * pieces).tolist():
            pairs = self.pairs[start : start + self.length]
            h = glove_weight(pairs["x"], self.spec.cap)
            kernels.glove(
                v, u, b, c, pairs["centre"], pairs["context"], np.log(pairs["x"]), h, rate, self.size
            )


def open_task(spec: VectorSpec, source: Source) -> AbstractContextManager[Task]:
    return nullcontext((GloveTask if spec.entry.fits_counts else Word2VecTask)(spec, spec.dataset(source)))
