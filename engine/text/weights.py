"""Weights as people type them into a table."""

import unicodedata

from engine.messages import InputError

LARGEST = 1e6


def read_weight(cell: str | float | None) -> float:
    """A decimal with a point or a comma, a fraction or a percentage. An empty cell is 0.

    >>> [read_weight(cell) for cell in ("0,5", "1/4", "¾", "20%", "", 2)]
    [0.5, 0.25, 0.75, 0.2, 0.0, 2.0]
    """
    typed = "".join(unicodedata.normalize("NFKC", str(cell or 0)).split()).replace("⁄", "/") or "0"
    above, slash, below = typed.replace(",", ".").removesuffix("%").partition("/")
    try:
        weight = float(above) / (float(below) if slash else 1) / (100 if typed.endswith("%") else 1)
    except ValueError, ZeroDivisionError:
        weight = -1
    if not 0 <= weight <= LARGEST:
        raise InputError(
            "{cell} is not a weight. Type a number from 0 to a million, such as 0.5, 1/3 or 20%.",
            cell=str(cell),
        )
    return weight
