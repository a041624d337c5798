"""Which of a table's columns tell the time, and what time they tell."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.data.across import months_in
from engine.data.cadence import Times
from engine.data.cells import Table
from engine.data.dates import YEARLESS, month_numbers, parse_dates
from engine.data.layout import PARTS, TIME_NAME
from engine.data.numbers import parse_numbers
from engine.messages import InputError, Message

RANGES = {
    "year": (1, 9999),
    "month": (1, 13),  # a thirteenth is the year's mean, in American labour statistics
    "quarter": (1, 5),
    "week": (0, 53),
    "day": (1, 31),
    "day of year": (1, 366),
    "hour": (0, 25),  # the day on which summer time ends
    "minute": (0, 59),
}
SAMPLE = 2000  # rows
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "ms")


@dataclass(frozen=True)
class Timeline:
    columns: list[str]
    times: Times | None = None  # NaT where a row has none
    order: str | None = None  # of a date's parts, where the file spells them out
    counter: NDArray[np.float64] | None = None  # orders the rows where there are no dates

    @property
    def keys(self) -> Times | NDArray[np.float64] | None:
        return self.counter if self.times is None else self.times

    @property
    def has_years(self) -> bool:
        return self.times is not None and self.order != YEARLESS


def unfold_year(table: Table) -> Table:
    """Turn a row a year, with a column a month or a quarter, into a row for each."""
    names = list(table.kinds)
    months = months_in(names)
    others = [name for name in names if name not in months]
    if not months or not others:
        return table
    year = _named_parts(table, others).get("year", others[0])
    labels = dict.fromkeys(others[: others.index(year)], "text")
    years = _numbers(table.body[year].str[:4])
    # In a year that runs from April to March, January belongs to the next calendar year.
    first = next(iter(months.values()))
    body = pd.concat(
        table.body[list(labels)].assign(year=years + (month < first), month=month, value=table.body[name])
        for name, month in months.items()
    ).sort_index(kind="stable")
    body = body[body["year"].notna()].astype({"year": int}).astype("str")
    notes = [*table.notes, Message("The columns of each year are read as one series.")]
    return replace(
        table, body=body, kinds=labels | dict.fromkeys(["year", "month", "value"], "number"), notes=notes
    )


def find_timeline(table: Table, names: list[str], order: str, *, chosen: bool = False) -> Timeline:
    """Among the columns `names`. If they were `chosen`, each must be of use, whatever it is called."""
    found = _find(table, names, order, chosen)
    if chosen and (unused := [name for name in names if name not in found.columns]):
        raise InputError(
            "The column {name} does not hold times, or adds nothing to the other columns of time.",
            name=unused[0],
        )
    return found


def repeats_time(table: Table, name: str, timeline: Timeline) -> bool:
    """Whether a column of numbers tells the time again, or a part of it such as the weekday."""
    if timeline.times is None:
        return False
    rows = np.flatnonzero(~np.isnat(timeline.times[:SAMPLE]))
    times, cells = pd.DatetimeIndex(timeline.times[rows]), table.body[name].iloc[rows]
    values = _numbers(cells)
    if _is_compact_date(table, name, chosen=False):
        return True
    if np.isnan(values).all():
        return False
    again = _as_times(values, called_time=True)
    if again is not None and (np.abs(again - times.to_numpy()) < np.timedelta64(366, "D")).mean() > 0.9:
        return True
    if not 1 < cells.nunique() <= min(53, len(rows) // 2) or not cells.str.fullmatch(r"\d\d?").all():
        return False
    parts = (times.day_of_week, times.month, times.day, times.hour, times.isocalendar().week.to_numpy())
    return any(2 * len(set(part)) <= len(rows) and _determines(part, cells) for part in parts)


def _determines(part: object, cells: pd.Series) -> bool:
    """Whether the cells are the part itself, under other numbers."""
    pairs = pd.DataFrame({"part": part, "cell": cells.to_numpy()}).drop_duplicates()
    return len(pairs) == pairs["part"].nunique() == pairs["cell"].nunique()


def _find(table: Table, names: list[str], order: str, chosen: bool) -> Timeline:
    body, parts = table.body, _named_parts(table, names)
    dated = [name for name in names if table.kinds[name] == "date" and not _is_clock(table, name)]
    dated = dated or [name for name in names if _is_compact_date(table, name, chosen=chosen)][:1]
    if dated:
        date = max(dated, key=lambda name: body[name].nunique())  # not, say, the day of the export
        return _from_dates(table, date, [name for name in names if name != date], order, chosen)
    if not table.named or (chosen and "year" not in parts and len(names) > 1):
        parts = _leading_parts(table, names if chosen else names[: len(table.kinds) - 1])
    if "year" in parts and len(table.kinds) > 1:
        parts = parts if chosen else _needed(body, parts)
        return Timeline(list(parts.values()), _from_parts(body, parts))
    numeric = [name for name in names if table.kinds[name] == "number" and len(table.kinds) > 1]
    return next(filter(None, (_from_number(table, name, chosen) for name in numeric)), Timeline([]))


def _from_dates(table: Table, date: str, others: list[str], order: str, chosen: bool) -> Timeline:
    """With a row a day, a time of day is just data."""
    body, cells = table.body, table.body[date]
    if table.kinds[date] == "number":  # a spreadsheet writes October, 2016.10, as 2016.1
        cells = cells.str.replace(r"^(\d{4})[.,]1$", r"\1.10", regex=True)
    others = others if chosen or cells[cells != ""].duplicated().mean() > 0.1 else []
    if clock := next((name for name in others if _is_clock(table, name)), None):
        spelled = body[clock].str.zfill(4).str.replace(r"^(\d\d)(\d\d)$", r"\1:\2", regex=True)
        spelled = spelled if table.kinds[clock] == "clock" else spelled.str.replace(".", ":")
        return Timeline([date, clock], *parse_dates(cells + " " + spelled, order))
    times, order = parse_dates(cells, order)
    parts = {part: name for part, name in _named_parts(table, others).items() if part in ("hour", "minute")}
    if chosen and not parts and others and _holds(table, others[0], "hour"):
        parts = {"hour": others[0]}
    if "hour" not in parts or (times != times.astype("datetime64[D]"))[~np.isnat(times)].any():
        return Timeline([date], times, order)
    return Timeline([date, *parts.values()], times + _offset(body, parts), order)


def _is_clock(table: Table, name: str) -> bool:
    """18:00, or under a fitting name, 18.00.00 or 1800."""
    cells = table.body[name].iloc[:200]
    named = name.lower() in {"time", "zeit", "uhrzeit", "hhmm", "时间"} and (cells.str.len() > 2).any()
    return table.kinds[name] == "clock" or bool(
        named and cells.str.fullmatch(r"[012]?\d?\.?[0-5]?\d(\.00)?").all()
    )


def _numbers(cells: pd.Series) -> NDArray[np.float64]:
    return parse_numbers(cells.str.replace(",", "."), "point")


def _is_compact_date(table: Table, name: str, *, chosen: bool) -> bool:
    """Dates such as 20210131, 202101 or 01.2021, under a fitting name or in the first of several columns."""
    cells = table.body[name].iloc[:1000]
    is_first = name == next(iter(table.kinds)) and len(table.kinds) > 1
    pattern = r"(?:1[6-9]|2[01])\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[0-2]\d)?)?"
    pattern += r"|(?:0[1-9]|1[0-2])[.,](?:19|20)\d\d|(?:19|20)\d\d[.,](?:0[1-9]|1[0-2])"
    plausible = chosen or is_first or TIME_NAME.search(name.lower())
    return bool(plausible and cells.str.fullmatch(pattern).mean() > 0.8)


def _holds(table: Table, name: str, part: str) -> bool:
    """Whether a column's values could be that part of a date. A pulse called HR is no hour."""
    cells = table.body[name].iloc[:SAMPLE]
    values, (low, high) = _part(cells[cells != ""], part), RANGES[part]
    fits = (values >= low) & (values <= high) & ((values % 1 == 0) | (part == "year"))
    if not len(values) or np.mean(fits) <= 0.7 or np.mean(values > high) > 0.05:
        return False
    # Years such as 1 or 98 must follow each other, unlike a person's age.
    if part != "year" or np.nanmedian(values) >= 1000:
        return True
    return bool(np.mean(np.abs(np.diff(values)) <= 1) > 0.7)


def _named_parts(table: Table, names: list[str]) -> dict[str, str]:
    """Part of a date → the column whose name and values both say that it holds it."""
    codes = {"month": r"M\d\d", "quarter": r"Q0?\d"}
    return {
        part: name
        for part, pattern in PARTS.items()
        for name in reversed(names)
        if re.fullmatch(pattern, name.lower().replace("_", " "))
        or (part in codes and table.body[name].iloc[:20].str.fullmatch(codes[part]).all())
        if table.kinds[name] != "date" and _holds(table, name, part)
    }


def _leading_parts(table: Table, names: list[str]) -> dict[str, str]:
    """Year, month, day and hour, as far as the first columns look like them."""
    parts, sample = dict[str, str](), table.body.iloc[:1000]
    for part, name in zip(("year", "month", "day", "hour"), names, strict=False):
        values = _numbers(sample[name])
        is_year = (
            np.mean((values >= 1000) & (values <= 2200) & (values % 1 == 0)) > 0.9
            and np.mean(abs(np.diff(values)) <= 1) > 0.8
        )
        if not _holds(table, name, part) or (part == "year" and not is_year):
            break
        parts[part] = name
    return parts


def _needed(body: pd.DataFrame, parts: dict[str, str]) -> dict[str, str]:
    """The parts down to the one that tells the rows apart. With a row a year, `hours` is a measurement."""
    needed: dict[str, str] = {}
    for part, name in parts.items():
        is_twice = (part == "quarter" and "month" in parts) or (part == "week" and "day" in parts)
        if needed and body.iloc[:SAMPLE].duplicated(list(needed.values())).mean() < 0.1:
            break
        if not is_twice:
            needed[part] = name
    return needed


def _part(cells: pd.Series, part: str) -> NDArray[np.float64]:
    """`Feb`, `M02`, `Q2`, `2021/22` or `14:00`, as a number."""
    codes, distinct = pd.factorize(cells)
    months = month_numbers() if part == "month" else {}
    spelled = [str(months.get(cell.lower().rstrip("."), cell)).lstrip("QqMmWw") for cell in distinct]
    bare = pd.Series(spelled, dtype="str").str.replace(r"^(\d{4})[-/]\d+$|:.*", r"\1", regex=True)
    return _numbers(bare)[codes]


def _from_parts(body: pd.DataFrame, parts: dict[str, str]) -> Times:
    def part(name: str) -> NDArray[np.float64]:
        return _part(body[parts[name]], name) if name in parts else np.ones(len(body))

    year = part("year")
    if "month" in parts or "quarter" in parts:  # a year may be written only on its first row
        year = np.where(body[parts["year"]] == "", pd.Series(year).ffill(), year)
    month = part("month") if "month" in parts else 3 * part("quarter") - 2
    if "month" not in parts and (year % 1 > 0).any():
        return _from_decimal_years(year)
    valid = (year >= 1) & (year <= 9999) & (month >= 1) & (month <= 12)
    first = np.where(valid, 12 * (year - 1970) + month - 1, np.nan).astype("timedelta64[M]") + np.datetime64(
        0, "M"
    )
    days = part("day") - 1
    if "day" not in parts and "month" not in parts:
        days = part("day of year") - 1 if "day of year" in parts else 7 * (part("week") - 1)
    return first.astype("datetime64[ms]") + _milliseconds(86_400 * days) + _offset(body, parts)


def _offset(body: pd.DataFrame, parts: dict[str, str]) -> NDArray[np.timedelta64]:
    """The time of day, from columns of hours and minutes."""
    seconds = np.zeros(len(body))
    for part, size in (("hour", 3600), ("minute", 60)):
        if part in parts:
            seconds += size * _part(body[parts[part]], part)
    return _milliseconds(seconds)


def _from_number(table: Table, name: str, chosen: bool) -> Timeline | None:
    """A column that only rises or only falls may be a time or a plain counter.

    Under a fitting name it may also start again, as it does for each of several series.
    """
    called_time = chosen or bool(TIME_NAME.search(name.lower()))
    if not called_time and name != next(iter(table.kinds)):
        return None
    values = _numbers(table.body[name])
    known = values[~np.isnan(values)]
    steps = np.diff(known)
    if not steps.any():
        return None
    one_way = (steps >= 0).all() or (steps <= 0).all()
    starts_again = np.mean(steps == np.median(steps)) > 0.8 and np.median(steps) != 0
    if called_time:
        is_time = chosen or one_way or starts_again or known.min() >= 1e8
    else:
        is_even = one_way and np.ptp(steps) <= 0.2 * abs(steps[0])
        is_time = is_even and (known.min() <= 1 or not table.named or known.max() < 2200)
    if not is_time:
        return None
    times = _as_times(values, called_time=called_time)
    return Timeline([name], counter=values) if times is None else Timeline([name], times)


def _as_times(values: NDArray[np.float64], *, called_time: bool) -> Times | None:
    """Numbers of the size of years, of a spreadsheet's days, or of Unix time in seconds or milliseconds."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= 1000 and high <= 2200:
        return _from_decimal_years(values)
    if called_time and low >= 10_000 and high <= 80_000:
        return SPREADSHEET_EPOCH + _milliseconds(np.round(86_400 * values))
    if 1e11 < max(high, -low) < 1e13:
        return np.datetime64(0, "ms") + _milliseconds(values / 1000)
    return np.datetime64(0, "ms") + _milliseconds(values) if low >= 1e8 and high <= 1e11 else None


def _from_decimal_years(years: NDArray[np.float64]) -> Times:
    """1958.25 is April 1958. Steps of a month or more snap to months, and shorter ones to days."""
    months = 12 * (years - 1970)
    steps = np.diff(np.unique(months[~np.isnan(months)]))
    if not len(steps) or np.median(steps) > 0.9:
        return (np.floor(months + 0.1).astype("timedelta64[M]") + np.datetime64(0, "M")).astype(
            "datetime64[ms]"
        )
    return np.datetime64(0, "ms") + _milliseconds(86_400 * np.round(months / 12 * 365.2425))


def _milliseconds(seconds: NDArray[np.float64]) -> NDArray[np.timedelta64]:
    return np.round(1000 * seconds).astype("timedelta64[ms]")
