"""One attention head's work on one sentence, as plain arrays with their tokens."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

lazy from engine.nn.attention import Attention

Grid = NDArray[np.float32]


@dataclass(frozen=True, eq=False)
class Head:
    rows: list[str]  # a token for each query
    columns: list[str]  # and for each key
    queries: Grid
    keys: Grid
    scores: Grid
    weights: Grid  # [query, key]

    @property
    def strongest(self) -> tuple[int, int]:
        """The heaviest cell among the queries that have a choice."""
        weights = self.weights * (np.count_nonzero(self.weights, axis=1) > 1)[:, None]
        query, key = divmod(int(weights.argmax()), len(self.columns))
        return query, key

    def focus(self, keys: slice = slice(None)) -> float:
        """A query's largest weight among some keys, on average."""
        return float(self.weights[:, keys].max(1, initial=0).mean())

    def arithmetic(self, query: int, key: int) -> Grid:
        """Rows for q, k and their products, whose sum is the dot product."""
        q, k = self.queries[query], self.keys[key]
        return np.stack([q, k, q * k])


Layers = list[list[Head]]
HeadName = tuple[str, int, int]  # kind, layer, head


def split_heads(layers: list[Attention], rows: list[str], columns: list[str]) -> Layers:
    """For the first sentence of the batch."""
    parts = ((layer.queries, layer.keys, layer.scores, layer.weights) for layer in layers)
    return [
        [Head(rows, columns, *head) for head in zip(*(part[0].numpy() for part in layer), strict=True)]
        for layer in parts
    ]


def merged(layers: Layers) -> Grid:
    """The last layer's weights, averaged over its heads."""
    return np.mean([head.weights for head in layers[-1]], axis=0)
