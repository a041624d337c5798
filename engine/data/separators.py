"""Which character stands between a table's cells."""

import csv
import re
from collections import Counter

SEPARATORS = "\t;|,"  # the least likely to be punctuation first


def find_separator(lines: list[str], *, nearly: float = 1.0) -> str | None:
    """The first usual separator that is `nearly` the best at cutting the lines into like numbers of cells.

    >>> find_separator(["Jan 1, 2021;1,5", "Jan 2, 2021;2,5"]), find_separator(["Yes; do.,Oui.", "No.,Non."])
    (';', ',')
    """
    fits = {separator: _fit(cut(lines, separator), separator) for separator in SEPARATORS}
    best = max(fits.values())
    return next((separator for separator, fit in fits.items() if fit >= nearly * best > 0), None)


def cut(lines: list[str], separator: str) -> list[list[str]]:
    """The cells of those lines that have several."""
    rows = (next(csv.reader([line], delimiter=separator), []) for line in lines)
    return [row for row in rows if len(row) > 1]


def _fit(rows: list[list[str]], separator: str) -> float:
    """A space and a word follow punctuation, and seldom a separator. A tab is never punctuation."""
    if separator == "\t":
        return 3 * len(rows)
    alike = max(Counter(map(len, rows)).values(), default=0)
    spaced = sum(bool(re.match(r" \D", row[1])) and not row[0].endswith(" ") for row in rows)
    return alike - 0.5 * spaced
