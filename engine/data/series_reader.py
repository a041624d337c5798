"""From a table to a series: which rows, in what order, with which gaps. Each decision leaves a note."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from engine.data.archives import read_file
from engine.data.cadence import Times, find_grid, times_on
from engine.data.cells import Table, read_table
from engine.data.dates import YEARLESS
from engine.data.limits import MAX_ROWS, NUMBER_MEGABYTES
from engine.data.numbers import decimal_mark, gap_codes, is_blank, parse_numbers
from engine.data.opening import open_table
from engine.data.roles import PREVIEW_ROWS, Preview, TableError, holders
from engine.data.series import Reading, Series, Values
from engine.data.series_roles import RARE, choose_series, choose_time, choose_value, series_names
from engine.data.timeline import Timeline, unfold_year
from engine.messages import InputError, Message

TOTAL = r"(?i)\b(?:total|sum|summe|gesamt|mean|average)|合计|总计|平均|итого"
MAX_GROUPS = 1000  # that are listed
UNDATED = 0.2  # the share of the rows that may have no date


def read_series(path: Path, reading: Reading) -> Series:
    content = read_file(path, megabytes=NUMBER_MEGABYTES)
    opened = open_table(content, reading.encoding, reading.sheet, megabytes=NUMBER_MEGABYTES)
    table, settings = unfold_year(read_table(opened)), {*opened.settings, "decimal", "order", "gap_code"}
    del content, opened
    names, notes = list(table.kinds), list(table.notes)
    preview = Preview.of(names, table.body.iloc[:PREVIEW_ROWS].to_numpy().tolist(), settings)
    roles: dict[str, str] = {}
    try:
        column = (
            reading.column if reading.column in names else table.aliases.get(reading.column, reading.column)
        )
        roles |= reading.but(column=column).chosen_roles(names)
        timeline = choose_time(table, reading, roles)
        roles |= dict.fromkeys(timeline.columns, "time")
        if not reading.series_column:
            found = choose_series(table, timeline, [name for name in names if name not in roles])
            roles |= dict.fromkeys(found, "series")
        if not reading.column:
            roles[choose_value(table, timeline, [name for name in names if name not in roles])] = "value"
        return _build(table, timeline, preview.with_roles(roles), reading, notes)
    except InputError as error:
        preview = replace(preview, notes=tuple(notes), settings=preview.settings | {"dates", "repeats"})
        raise TableError.of(error, preview.with_roles(roles)) from None


def _build(
    table: Table, timeline: Timeline, preview: Preview, reading: Reading, notes: list[Message]
) -> Series:
    [column], settings = holders(preview.roles, "value"), set(preview.settings)
    rows = _data_rows(table, timeline, column, notes)
    rows, groups = _choose_group(table, rows, holders(preview.roles, "series"), reading.group, notes)
    values = _values(table, rows, column, reading, notes)
    missing = int(np.isnan(values).sum())
    if missing:
        notes.append(
            Message("Gaps: {count:,}. They are filled from the past and never scored.", count=missing)
        )

    times, unit, start, end = None, "step", None, None
    if timeline.keys is None or reading.order != "auto":
        values = values[::-1] if reading.order == "newest-first" else values
        notes.append(
            Message("The last row is taken as the oldest.")
            if reading.order == "newest-first"
            else Message("The first row is taken as the oldest.")
        )
    else:
        keys, values = _sort(timeline.keys[rows], values, reading.repeats, notes)
        if timeline.times is not None:
            times, values, unit = _spread(keys.astype("datetime64[ms]"), values, notes)
        if timeline.has_years:
            start, end = str(keys[0])[:10], str(keys[-1])[:10]

    known = np.flatnonzero(~np.isnan(values))
    kept = slice(known[0], known[-1] + 1)
    times = times[kept] if times is not None and timeline.has_years else None
    applies = {"group": groups, "dates": timeline.order, "repeats": timeline.keys is not None}
    settings |= {setting for setting, reason in applies.items() if reason}
    preview = replace(preview, notes=tuple(notes), settings=frozenset(settings), groups=groups)
    return Series(column, values[kept], times, unit, len(rows), missing, start, end, preview)


def _data_rows(table: Table, timeline: Timeline, column: str, notes: list[Message]) -> np.ndarray:
    """The places of the rows that are data, and not a footer, a subtotal or a repeated header."""
    body, keys = table.body, timeline.keys
    has_digit = (
        body[column].str.contains(r"^\D{0,3}\d[^\pL]*\D{0,8}$|^[+-]?[\d.,]+[eE][+-]?\d+$").to_numpy(bool)
    )
    undated = np.zeros(len(body), bool)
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
        undated[lost] = when[lost].map(is_blank).to_numpy(bool)
        if undated.mean() <= UNDATED:
            lost &= ~undated
        if lost.any() or not is_data.any():
            at = int(lost.argmax())
            raise InputError(
                "Row {row:,}: {value} is not a date that SeqLab can read.",
                row=int(body.index[at]),
                value=when.iloc[at],
            )
        if undated.any():
            first = int(body.index[int(undated.argmax())])
            notes.append(
                Message(
                    "Rows left out for want of a date: {count:,}, from row {row:,}.",
                    count=int(undated.sum()),
                    row=first,
                )
            )
        if timeline.order == YEARLESS:
            notes.append(Message("The dates have no year, so the charts count steps."))
        if timeline.order in {"day-first", "month-first"}:
            day_first = timeline.order == "day-first"
            notes.append(
                Message("Dates have the day first.") if day_first else Message("Dates have the month first.")
            )
    if (other := ~is_data & ~undated).any():
        count, row = int(other.sum()), int(body.index[int(other.argmax())])
        notes.append(Message("Rows left out as not data: {count:,}, from row {row:,}.", count=count, row=row))
    return np.flatnonzero(is_data)


def _choose_group(
    table: Table, rows: np.ndarray, columns: list[str], wanted: str, notes: list[Message]
) -> tuple[np.ndarray, tuple[str, ...]]:
    """Where the rows hold several series (shops, stations), keep one of them."""
    if not columns:
        return rows, ()
    labels = series_names(table, columns[0], rows)
    for name in columns[1:]:
        labels = labels + ", " + series_names(table, name, rows)
    groups = tuple(labels.unique())
    if wanted and wanted not in groups:
        raise InputError(
            "There is no series {name} among the rows. They hold {names}.",
            name=wanted,
            names="; ".join(groups[:MAX_GROUPS]),
        )
    usual = labels[labels.duplicated(keep=False)]  # a mistyped name is no series
    chosen = wanted or next(iter(usual), next(iter(groups), ""))
    notes.append(Message("The rows hold {count:,} series. This is {name}.", count=len(groups), name=chosen))
    return rows[(labels == chosen).to_numpy(bool)], tuple(
        dict.fromkeys([*groups[:MAX_GROUPS], chosen] if wanted else [chosen, *groups[:MAX_GROUPS]])
    )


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
            "setting is called repeats), name the column that tells several series apart (series_column), or "
            "set the order of the rows to keep each one as a step."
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
    return times_on(grid, times, np.arange(length)), spread, grid.unit
