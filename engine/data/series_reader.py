"""From a table to a series: which column, in what order, with which gaps. Each decision leaves a note."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from engine.data.cadence import Times, find_grid
from engine.data.cells import Table, read_table
from engine.data.decoding import read_bytes
from engine.data.layout import TIME_NAME
from engine.data.numbers import decimal_mark, gap_codes, is_blank, parse_numbers
from engine.data.series import Reading, Series, Values
from engine.data.timeline import Timeline, find_timeline, unfold_year
from engine.data.workbooks import MAX_MEGABYTES, MAX_ROWS
from engine.messages import InputError, Message

FAVOURED = re.compile(r"close|value|average|mean|y|收盘价?")
INCIDENTAL = re.compile(r"id|no\.?|nr\.?|index|row|序号|.*[ _]id|lat(itude)?|lon(gitude)?")
TOTAL = r"(?i)\b(?:total|sum|summe|gesamt|mean|average)|合计|总计|平均|итого"
MAX_GROUPS = 1000
RARE = 0.02  # of the rows; a doubled row, or the hour at which summer time ends


def read_series(path: Path, reading: Reading) -> Series:
    table = unfold_year(
        read_table(read_bytes(path, megabytes=MAX_MEGABYTES), reading.encoding, reading.sheet)
    )
    notes = list(table.notes)
    timeline = find_timeline(table, reading.dates)
    column, columns = _choose_column(table, timeline, reading.column)
    notes.append(Message("Column: {column}.", column=column))

    rows = _data_rows(table, timeline, column, notes)
    rows, groups = _choose_group(table, timeline, rows, column, reading.group, notes)
    values = _values(table, rows, column, reading, notes)
    missing = int(np.isnan(values).sum())
    if missing:
        notes.append(
            Message("Gaps: {count:,}. They are filled from the past and never scored.", count=missing)
        )

    keys = timeline.times if timeline.times is not None else timeline.counter
    times, unit, start, end = None, "step", None, None
    if keys is None or reading.order != "auto":
        values = values[::-1] if reading.order == "newest-first" else values
        notes.append(
            Message("The last row is taken as the oldest.")
            if reading.order == "newest-first"
            else Message("The first row is taken as the oldest.")
        )
    else:
        keys, values = _sort(keys[rows], values, reading.repeats, notes)
        if timeline.times is not None:
            start, end = str(keys[0])[:10], str(keys[-1])[:10]
            times, values, unit = _spread(keys.astype("datetime64[ms]"), values, notes)

    known = np.flatnonzero(~np.isnan(values))
    kept = slice(known[0], known[-1] + 1)
    times = None if times is None else times[kept]
    return Series(
        column, values[kept], times, unit, len(rows), missing, start, end, columns, groups, tuple(notes)
    )


def _choose_column(table: Table, timeline: Timeline, wanted: str) -> tuple[str, tuple[str, ...]]:
    names = list(table.kinds)
    numeric = tuple(name for name in names if table.kinds[name] == "number" and name not in timeline.columns)
    if wanted:
        by_name = [name for name in names if name == wanted] or [
            n for n in names if n.lower() == wanted.lower()
        ]
        by_number = [name for number, name in enumerate(names, 1) if str(number) == wanted]
        if not by_name + by_number:
            raise InputError(
                "There is no column {name}. The columns are {names}.", name=wanted, names=", ".join(names)
            )
        return (by_name + by_number)[0], numeric
    if not numeric:
        if empty := [name for name in names if table.kinds[name] == "blank" and name not in timeline.columns]:
            raise InputError("The column {column} is empty.", column=empty[-1])
        raise InputError(
            "No column holds numbers to forecast. The columns are {names}.", names=", ".join(names)
        )

    def unlikely(name: str) -> tuple[bool, ...]:
        cells, lower = table.body[name].iloc[:1000], name.lower()
        values = parse_numbers(cells, "point")
        steady = cells.nunique() == 1 or len(set(np.diff(values).tolist())) == 1
        decimal_year = bool(((values > 1000) & (values < 2200)).all() and (np.diff(values) > 0).all())
        repeats_time = decimal_year and bool(TIME_NAME.search(lower) or not table.named)
        return bool(steady or repeats_time or INCIDENTAL.fullmatch(lower)), not FAVOURED.fullmatch(lower)

    return min(numeric[:30], key=unlikely), numeric


def _data_rows(table: Table, timeline: Timeline, column: str, notes: list[Message]) -> np.ndarray:
    """The places of the rows that are data, and not a footer, a subtotal or a repeated header."""
    body, keys = table.body, timeline.times if timeline.times is not None else timeline.counter
    has_digit = (
        body[column].str.contains(r"^\D{0,3}\d[^\pL]*\D{0,8}$|^[+-]?[\d.,]+[eE][+-]?\d+$").to_numpy(bool)
    )
    if keys is None:
        is_data = ~body.iloc[:, 0].str.contains(TOTAL).to_numpy(bool) & ~(
            table.named & (body[column] == column).to_numpy(bool)
        )
        last = np.flatnonzero(is_data & (has_digit | body[column].str.lower().isin(["na", "n/a", "nan"])))
        is_data[last[-1] + 1 if len(last) else len(body) :] = False
    else:
        is_data = ~pd.isna(keys)
        when = body[timeline.columns[0]]
        # A row with a value and no readable date is lost data, unless it lies below the table or is a total.
        lost = ~is_data & has_digit & ~body.iloc[:, 0].str.contains(TOTAL).to_numpy(bool)
        lost &= (
            when.str.contains(r"^\d").to_numpy(bool) | (np.cumsum(is_data[::-1])[::-1] > 0) | ~is_data.any()
        )
        lost &= ~when.str.fullmatch(r"\d{4}").to_numpy(bool)  # a year's own row, among finer ones
        if lost.any() or not is_data.any():
            at = int(lost.argmax())
            raise InputError(
                "Row {row:,}: {value} is not a date that SeqLab can read.",
                row=int(body.index[at]),
                value=when.iloc[at],
            )
        notes.append(Message("Time comes from {columns}.", columns=", ".join(timeline.columns)))
        if timeline.order in {"day-first", "month-first"}:
            day_first = timeline.order == "day-first"
            notes.append(
                Message("Dates have the day first.") if day_first else Message("Dates have the month first.")
            )
    if not is_data.all():
        count, row = int((~is_data).sum()), int(body.index[int(is_data.argmin())])
        notes.append(Message("Rows left out as not data: {count:,}, from row {row:,}.", count=count, row=row))
    return np.flatnonzero(is_data)


def _choose_group(
    table: Table, timeline: Timeline, rows: np.ndarray, column: str, wanted: str, notes: list[Message]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Where dates repeat because the rows hold several series (shops, stations), keep one of them."""
    if timeline.times is None or pd.Index(timeline.times[rows]).duplicated().mean() < RARE:
        return rows, ()
    keys = pd.DataFrame({"time": timeline.times[rows]})
    others = sorted(
        set(table.kinds) - {column, *timeline.columns}, key=lambda n: (table.kinds[n] != "text", n)
    )
    labels: pd.Series | None = None
    for name in others[:20]:
        cells = table.body[name].iloc[rows]
        if 1 < cells.nunique() <= min(MAX_GROUPS, len(rows) // 5):
            keys[name + " "] = cells.to_numpy()
            labels = cells if labels is None else labels + ", " + cells
            if keys.duplicated().mean() < RARE:
                groups = tuple(labels.unique())
                if wanted and wanted not in groups:
                    raise InputError("There is no series {name} among the rows.", name=wanted)
                chosen = wanted or groups[0]
                notes.append(
                    Message("The rows hold {count:,} series. This is {name}.", count=len(groups), name=chosen)
                )
                return rows[(labels == chosen).to_numpy(bool)], groups[:MAX_GROUPS]
    return rows, ()


def _values(table: Table, rows: np.ndarray, column: str, reading: Reading, notes: list[Message]) -> Values:
    cells = table.body[column].iloc[rows]
    decimal = reading.decimal
    if decimal == "auto":
        numeric = [name for name, kind in table.kinds.items() if kind == "number"]
        neighbours = pd.Series(table.body[numeric].iloc[:100].to_numpy().ravel(), dtype="str")
        decimal = decimal_mark(cells, neighbours, table.separator)
    if decimal == "comma":
        notes.append(Message("The decimal mark is a comma."))
    values = parse_numbers(cells, decimal)

    unread = cells[np.isnan(values)]
    unread = unread[~unread.isin([cell for cell in unread.iloc[:10_000].unique() if is_blank(cell)])]
    if len(unread):
        first = {"row": int(unread.index[0]), "value": unread.iloc[0]}
        if len(unread) > len(cells) / 5:
            raise InputError(
                "The column {column} is not all numbers: row {row:,} holds {value}.", column=column, **first
            )
        notes.append(
            Message(
                "Cells that are not numbers: {count:,}, such as {value} in row {row:,}.",
                count=len(unread),
                **first,
            )
        )
    if np.isnan(values).all():
        raise InputError("The column {column} is empty.", column=column)

    if not reading.gap_code:
        codes = gap_codes(values)
    elif reading.gap_code.lower() == "none":
        codes = []
    elif np.isnan(
        codes := parse_numbers(pd.Series([reading.gap_code.replace(",", ".")]), "point").tolist()
    ).any():
        raise InputError("The code for a gap must be a number or none, not {value}.", value=reading.gap_code)
    notes.extend(Message("The value {code:g} is taken as a code for a gap.", code=code) for code in codes)
    values = np.where(np.isin(values, codes), np.nan, values)
    if np.isnan(values).all():
        raise InputError("The column {column} is empty.", column=column)
    return values


def _sort(keys: np.ndarray, values: Values, repeats: str, notes: list[Message]) -> tuple[np.ndarray, Values]:
    """Oldest first, with one value for each time."""
    if (keys[1:] > keys[:-1]).all():
        notes.append(Message("The rows run from oldest to newest."))
        return keys, values
    if (keys[1:] <= keys[:-1]).all():
        notes.append(Message("The rows run from newest to oldest, and were turned round."))
    elif not (keys[1:] >= keys[:-1]).all():
        notes.append(Message("The rows were sorted by time."))
    by_time = pd.Series(values).groupby(keys)
    merged = by_time.sum(min_count=1) if repeats == "sum" else by_time.mean()
    shared = len(values) - len(merged)
    if repeats == "auto" and np.count_nonzero(by_time.max() > by_time.min()) > max(1, RARE * len(merged)):
        raise InputError(
            "Many times have several rows, with different values. Choose their mean or their sum (the "
            "setting is called repeats), or set the order of the rows to keep each one as a step."
        )
    if shared and repeats == "sum":
        notes.append(
            Message("Rows that repeat a time: {count:,}. Each time has the sum of its rows.", count=shared)
        )
    elif shared:
        notes.append(
            Message("Rows that repeat a time: {count:,}. Each time has the mean of its rows.", count=shared)
        )
    return merged.index.to_numpy(), np.asarray(merged, np.float64)


def _spread(times: Times, values: Values, notes: list[Message]) -> tuple[Times, Values, str]:
    """Give each absent time a place, as a gap."""
    grid = find_grid(times)
    length = int(grid.slots[-1]) + 1
    if not grid.exact or length > min(3 * len(values), MAX_ROWS):
        notes.append(Message("The times are uneven, so each row counts as one step."))
        return times, values, "step"
    if length == len(values):
        return times, values, grid.unit
    notes.append(Message("Times with no row: {count:,}. They count as gaps too.", count=length - len(values)))
    spread = np.full(length, np.nan)
    spread[grid.slots] = values
    between = np.interp(np.arange(length), grid.slots, times.astype(np.int64))
    return between.astype(np.int64).astype(times.dtype), spread, grid.unit
