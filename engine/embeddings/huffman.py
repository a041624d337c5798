"""The tree of hierarchical softmax (the book's 14.2.2), in which common words get short paths."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Huffman:
    """The first V nodes are the words, and the last is the root."""

    parents: NDArray[np.uint32]
    is_left: NDArray[np.float32]

    @classmethod
    def of(cls, counts: Sequence[int]) -> Self:
        """Join the two rarest nodes, again and again."""
        nodes, heap = 2 * len(counts) - 1, sorted((count, word) for word, count in enumerate(counts))
        parents, is_left = [0] * nodes, [0] * nodes
        for node in range(len(counts), nodes):
            (few, right), (more, left) = heapq.heappop(heap), heapq.heappop(heap)
            parents[left], parents[right], is_left[left] = node, node, 1
            heapq.heappush(heap, (few + more, node))
        return cls(np.array(parents, np.uint32), np.array(is_left, np.float32))

    def path(self, word: int) -> list[int]:
        """The nodes from the root down to the word."""
        nodes = [word]
        while nodes[-1] != len(self.parents) - 1:
            nodes.append(int(self.parents[nodes[-1]]))
        return nodes[::-1]
