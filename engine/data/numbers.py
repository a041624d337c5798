"""Numbers as people write them: `1,200.5`, `1.200,5`, `1 200,5`, `$12`, `(3.5)`, `7 %`."""

import re
import unicodedata

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.messages import InputError

BLANKS = {
    "",
    "-",
    "--",
    "—",
    "–",
    ".",
    "..",
    "...",
    "?",
    "*",
    "na",
    "n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "nd",
}
DECORATION = r"[A-Z]{0,2}\$|[\s'’€£¥₹₽%]"
MINUS, POWERS = "[−–]", "[²³]"
UNIT = r"[^\d\s.,)+-][^\d]{0,7}$"
EXPONENT = r"(?:[eE][+-]?\d+)?"
WITH_POINT = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:,\d{{2,3}})*,\d{{3}})(?:\.\d*)?|\.\d+){EXPONENT}"
WITH_COMMA = rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:\.\d{{3}})+)(?:,\d*)?|,\d+){EXPONENT}"
TIMES_THE_SIZE = 2


def is_blank(cell: str) -> bool:
    """Empty, a usual word for "no value", or a spreadsheet's error such as `#DIV/0!`."""
    return cell.lower() in BLANKS or re.fullmatch(r"#[A-Z/0]+[!?]?|\*+", cell) is not None


def is_number(cell: str) -> bool:
    plain = re.sub(MINUS, "-", unicodedata.normalize("NFKC", re.sub(POWERS, "", cell)))
    bare = re.sub(UNIT, "", re.sub(DECORATION, "", plain))
    return re.fullmatch(rf"\(?(?:{WITH_POINT}|{WITH_COMMA})[)-]?", bare) is not None


def decimal_mark(cells: pd.Series, neighbours: pd.Series, separator: str) -> str:
    """`point` or `comma`: from the column itself, else from the table's other numbers, else by custom."""
    for column in (_bare(cells), _bare(neighbours)):
        point, comma = (int(column.str.fullmatch(style).sum()) for style in (WITH_POINT, WITH_COMMA))
        if point != comma:
            return "point" if point > comma else "comma"
    # Every number is whole, or like 1,234 or 1.234. A file's separator often gives away its convention.
    doubtful = cells[cells.str.contains(r"\d[.,]\d" if separator == ";" else r"\d,\d")]
    if doubtful.empty or separator == ",":
        return "point"
    raise InputError(
        "The number {value} could be a whole number or a decimal. Choose the decimal mark: point or comma "
        "(the setting is called decimal).",
        value=doubtful.iloc[0],
    )


def parse_numbers(cells: pd.Series, decimal: str) -> NDArray[np.float64]:
    """The cells' values, with NaN wherever there is no finite number.

    >>> parse_numbers(pd.Series(["1.200,5", "(3,5)", "n/a"]), "comma").tolist()
    [1200.5, -3.5, nan]
    """
    bare = _bare(cells)
    if decimal == "comma":
        plain = bare.where(bare.str.fullmatch(WITH_COMMA)).str.replace(".", "").str.replace(",", ".")
    else:
        plain = bare.where(bare.str.fullmatch(WITH_POINT)).str.replace(",", "")
    values = plain.astype("float64[pyarrow]").to_numpy(np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def gap_codes(values: NDArray[np.float64]) -> list[float]:
    """Extreme values that stand for "not measured", such as −999. Zero is always a measurement.

    A code lies further from the other values than they spread and is over twice their size, or it is the
    only negative. Only a negative run of nines may occur just once. A positive value that is no run of
    nines must lie a thousand times as far: a price that steps up, or a busy day, is no code.

    >>> scores = np.array([60.0, 64, 70, 72, 75])
    >>> [gap_codes(np.r_[scores, value, value]) for value in (99, 999, -200)]
    [[], [999.0], [-200.0]]
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    nines = np.array(
        [re.fullmatch(r"-?9{2,}(\.9+|\.0)?", f"{value:.10g}") for value in distinct[[0, -1]]], bool
    )
    for end, nine in zip((0, -1), nines, strict=True):
        code, is_repeated = distinct[end], counts[end] > 1
        # Leave out a code at the other end too, or each would hide the other.
        rest = distinct[1:-1] if nines.all() else np.delete(distinct, end)
        if code == 0 or len(rest) < 5:
            continue
        distance = np.abs(rest - code).min() / np.ptp(rest)
        is_lone_negative = code < 0 <= rest[0]
        size = abs(code) / np.abs(rest).max()
        if nine and code < 0:
            is_code = distance > 1 or is_lone_negative
        elif nine:
            is_code = is_repeated and distance > 1 and size > TIMES_THE_SIZE
        elif code < 0:
            is_habit = code % 100 == 0 and counts[end] > 3 and distance > 0.1
            is_apart = distance > 1 and size > TIMES_THE_SIZE
            is_code = is_repeated and (is_apart or (is_lone_negative and (distance > 3 or is_habit)))
        else:
            is_code = is_repeated and distance > 1000
        if is_code:
            return [float(code), *gap_codes(values[values != code])]
    return []


def _bare(cells: pd.Series) -> pd.Series:
    """Strip currency signs, spaces and a unit that all the cells share; accountants' brackets are a minus."""
    if not cells.str.contains(r"[^0-9.,-]|\d-").any():
        return cells
    bare = cells.str.replace(POWERS, "", regex=True).str.normalize("NFKC").str.replace(MINUS, "-", regex=True)
    bare = bare.str.replace(DECORATION, "", regex=True).str.replace(r"^\((.*)\)$", r"-\1", regex=True)
    bare = bare.str.replace(r"^([\d.,]+)-$", r"-\1", regex=True)
    units = bare[bare.str.contains(r"\d")].str.replace(r"^.*\d\.?", "", regex=True).unique()
    # 1.2K beside 3M, or 5 g beside 2 kg, would be misread without their units.
    return bare.str.replace(UNIT, "", regex=True) if len(units) == 1 else bare
