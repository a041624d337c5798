"""A next-token model that is just a table, small enough to search by hand (the book's 9.8)."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.messages import InputError
from engine.text.search import Decoder, Tokens
from engine.text.weights import read_weight

SYMBOLS = ["A", "B", "C", "<eos>"]
BOOK_TABLE: list[list[Any]] = [
    ["", 0.5, 0.2, 0.2, 0.1],
    ["A", 0.1, 0.4, 0.3, 0.2],
    ["A B", 0.2, 0.2, 0.4, 0.2],
    ["A B C", 0.0, 0.2, 0.2, 0.6],
    ["A C", 0.1, 0.6, 0.2, 0.1],
    ["A C B", 0.1, 0.2, 0.1, 0.6],
]


def table_decoder(rows: Iterable[Sequence[Any]], steps: int, prompt: str = "") -> Decoder:
    """A row is a prefix and four weights, which are scaled to sum to 1. Any other prefix gets equal odds."""
    table: dict[Tokens, NDArray[np.float64]] = {}
    for prefix, *cells in rows:
        weights = np.array([read_weight(cell) for cell in cells], float)
        if not prefix and all(cell in (None, "") for cell in cells):  # a row that has only just been added
            continue
        if not (weights.min() >= 0 and 0 < weights.sum() < math.inf):
            raise InputError(
                "The row for {prefix} needs probabilities of 0 or more, and one above 0.",
                prefix=prefix or "…",
            )
        if _read(prefix or "") in table:
            raise InputError("There are two rows for {prefix}.", prefix=prefix or "…")
        table[_read(prefix or "")] = weights / weights.sum()

    def next_tokens(prefixes: list[Tokens]) -> NDArray[np.float64]:
        with np.errstate(divide="ignore"):
            return np.log([table.get(prefix, np.full(len(SYMBOLS), 0.25)) for prefix in prefixes])

    return Decoder(
        lambda ids: [SYMBOLS[i] for i in ids], len(SYMBOLS), steps, 3, _read(prompt), next_tokens=next_tokens
    )


def _read(prefix: str) -> Tokens:
    letters = "".join(prefix.upper().replace(",", " ").split())
    if not {*letters} <= {*SYMBOLS}:
        raise InputError("A prefix is made of A, B and C, which {prefix} is not.", prefix=prefix)
    return tuple(map(SYMBOLS.index, letters))
