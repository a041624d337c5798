"""Word vectors with no training: random ones, and plain counts of neighbours."""

import numpy as np

from engine.embeddings.dataset import DataConfig, Dataset, prepare
from engine.embeddings.scores import Evaluator
from engine.embeddings.space import Vectors
from engine.runs.keeping import keep_result
from engine.runs.source import Source
from engine.runs.task import Metrics

CONTEXTS = 500
WINDOW = 5


@keep_result
def baselines(source: Source, config: DataConfig) -> dict[str, Metrics]:
    dataset = prepare(source, config)
    random = np.random.default_rng(0).standard_normal((len(dataset.words), 64), np.float32)
    return {"random": Evaluator.on(dataset)(random), "counts": Evaluator.on(dataset)(counted(dataset))}


def counted(dataset: Dataset) -> Vectors:
    """A dimension for each of the commonest words j, holding max(0, ln (P(i, j) / (P(i)·P(j)))): PPMI."""
    ids, width = dataset.blocks.ravel(), min(CONTEXTS, len(dataset.words))
    x = np.zeros((len(dataset.words), width), np.float32)
    for gap in range(1, WINDOW + 1):
        for word, context in ((ids[:-gap], ids[gap:]), (ids[gap:], ids[:-gap])):
            common = context < width
            np.add.at(x.ravel(), word[common].astype(np.int32) * width + context[common], np.float32(1))
    rows, columns = x.sum(1, keepdims=True).clip(1), x.sum(0).clip(1)
    x *= columns.sum() / columns
    x /= rows
    return np.log(x.clip(1, out=x), out=x)
