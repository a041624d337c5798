"""Which of a table's columns are its time, its value, and the names of its series.

A role is proposed only where the values bear it out.
"""

import re

import numpy as np
import pandas as pd

from engine.data.cells import Table
from engine.data.layout import names_time
from engine.data.numbers import parse_numbers
from engine.data.roles import ID_NAME, NO_COLUMN, holders
from engine.data.series import Reading
from engine.data.timeline import Timeline, find_timeline, repeats_time
from engine.messages import InputError

FAVOURED = re.compile(r"close|value|average|mean|y|收盘价?")
INCIDENTAL = re.compile(r"lat(itude)?|lon(gitude)?|store|shop|item|station|sku|zip|season|quarter|qtr")
RARE = 0.02  # of the rows; a doubled row, or the hour at which summer time ends
FEWEST_ROWS = 3  # in a series, on average


def choose_time(table: Table, reading: Reading, chosen: dict[str, str]) -> Timeline:
    if reading.time_column == NO_COLUMN:
        return Timeline([])
    if names := holders(chosen, "time"):
        return find_timeline(table, names, reading.dates, chosen=True)
    return find_timeline(table, [name for name in table.kinds if name not in chosen], reading.dates)


def choose_series(table: Table, timeline: Timeline, free: list[str]) -> list[str]:
    """Where times repeat, the fewest of the `free` columns that make each row unique, if some do."""
    if timeline.keys is None:
        return []
    rows = np.flatnonzero(~pd.isna(timeline.keys))
    keys = pd.DataFrame({-1: timeline.keys[rows]})

    def repeats(columns: list[int]) -> float:
        return float(keys.duplicated([-1, *columns]).mean())

    if not len(rows) or repeats([]) < RARE:
        return []
    for number, name in enumerate(free[:40]):
        codes, distinct = pd.factorize(series_names(table, name, rows))
        is_whole = distinct.str.fullmatch(r"\d+")[codes].mean() > 0.9
        is_name = table.kinds[name] != "number" or (is_whole and not names_time(name))
        if is_name and 1 < len(distinct) <= len(rows) // FEWEST_ROWS:
            keys[number] = codes
    # The least likely name is dropped first: a number before a word, and many values before few.
    columns = sorted(
        map(int, keys.columns[1:]), key=lambda n: (table.kinds[free[n]] == "number", keys[n].max())
    )
    numbers = [number for number, name in enumerate(free) if table.kinds[name] == "number"]
    if numbers and set(numbers) <= set(columns):  # one of them must be the value
        columns.pop()
    if repeats(columns) >= RARE:
        return []
    for column in reversed(columns.copy()):
        if repeats([other for other in columns if other != column]) < RARE:
            columns.remove(column)
    if len(keys.drop_duplicates(columns)) > len(rows) // FEWEST_ROWS:
        return []
    if set(columns) & set(numbers) and not _run_unbroken(keys[[*columns, -1]]):
        return []
    return [free[number] for number in sorted(columns)]


def series_names(table: Table, column: str, rows: np.ndarray) -> pd.Series:
    """Store 1 is also store 1.0."""
    cells = table.body[column].iloc[rows]
    if table.kinds[column] != "number":
        return cells
    codes, distinct = pd.factorize(cells)
    numbers = parse_numbers(pd.Series(distinct, dtype="str"), "point")
    is_spelled_out = ~distinct.str.fullmatch(r"\d+") & (numbers % 1 == 0)
    plain = pd.Index(np.where(is_spelled_out, [f"{number:.0f}" for number in numbers], distinct), dtype="str")
    return pd.Series(plain.take(codes), cells.index)


def _numbers_rows(name: str, cells: pd.Series) -> bool:
    values = parse_numbers(cells.iloc[:1000], "point")
    return bool(ID_NAME.fullmatch(name) and (np.diff(values) == 1).mean() > 0.8) if len(values) > 1 else False


def _run_unbroken(keys: pd.DataFrame) -> bool:
    """Whether each series has one time after another. Rows that merely share a measurement do not."""
    *names, time = keys.columns
    places = keys[time].rank(method="dense").sort_values()
    return bool((places.groupby([keys[name] for name in names]).diff().dropna() == 1).mean() > 0.7)


def choose_value(table: Table, timeline: Timeline, free: list[str]) -> str:
    """A column with a usual name, or else the first that looks like a measurement."""
    numeric = [name for name in free if table.kinds[name] == "number"]
    measured = [name for name in numeric if not _numbers_rows(name, table.body[name])]
    if not measured:
        if empty := [name for name in free if table.kinds[name] == "blank"]:
            raise InputError("The column {column} is empty.", column=empty[-1])
        if numeric:
            raise InputError(
                "The only numbers are in {column}, which seems to number the rows. To forecast them, make it "
                "the value (the setting is called column).",
                column=numeric[0],
            )
        if any(kind == "number" and name not in timeline.columns for name, kind in table.kinds.items()):
            raise InputError(
                "Every column of numbers is ignored or has another role. Make one of them the value."
            )
        raise InputError(
            "No column holds numbers to forecast. The columns are {names}.", names=", ".join(table.kinds)
        )

    def doubts(name: str) -> tuple[bool, ...]:
        cells, lower = table.body[name].iloc[:1000], name.lower()
        is_steady = len(set(np.diff(parse_numbers(cells, "point")).tolist())) == 1
        is_flag = cells.nunique() <= 2
        is_incidental = is_steady or is_flag or bool(INCIDENTAL.fullmatch(lower) or ID_NAME.fullmatch(name))
        return repeats_time(table, name, timeline), is_incidental, not FAVOURED.fullmatch(lower)

    return min(measured[:30], key=doubts)
