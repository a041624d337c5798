"""Which of a table's columns tell the time, and what time they tell."""

import re
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from engine.data.cadence import Times
from engine.data.cells import Table
from engine.data.dates import month_numbers, parse_dates
from engine.data.layout import TIME_NAME
from engine.data.numbers import parse_numbers
from engine.messages import Message

PARTS = {
    "year": "year|years|fiscal year|calendar year|fy|yr|yyyy|jahr|année|annee|año|ano|anno|год|年|年份",
    "month": "month|mon|mo|mn|mm|monat|mois|mes|месяц|月|月份",
    "quarter": "quarter|qtr|quartal|trimestre|季度",
    "week": "week|wk|woche|kw|semaine|周",
    "day": "day|dy|dd|tag|jour|día|dia|день|日",
    "day of year": "doy|day of year|dayofyear|yday|julian day",
    "hour": "hour|hr|he|hour ending|hh|stunde|heure|时|小时",
    "minute": "minute|minuten|分",
}
SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "ms")


@dataclass(frozen=True)
class Timeline:
    columns: list[str]
    times: Times | None = None  # NaT where a row has none
    order: str | None = None  # of a date's parts, where the file spells them out
    counter: NDArray[np.float64] | None = None  # orders the rows where there are no dates


def unfold_year(table: Table) -> Table:
    """Turn a row a year, with a column a month or a quarter, into a row for each."""
    names = {name: name.lower().rstrip(".") for name in table.kinds}
    months = {name: month_numbers()[lower] for name, lower in names.items() if lower in month_numbers()}
    quarters = {name: 3 * int(lower[1]) - 2 for name, lower in names.items() if re.fullmatch("q[1-4]", lower)}
    months = (
        months if len(set(months.values())) == len(months) == 12 else quarters if len(quarters) == 4 else {}
    )
    others = [name for name in names if name not in months]
    if not months or not others:
        return table
    year = _find_parts(table).get("year", others[0])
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


def find_timeline(table: Table, order: str) -> Timeline:
    body, parts = table.body, _find_parts(table)
    dated = [name for name, kind in table.kinds.items() if kind == "date" and not _is_clock(table, name)]
    dated = dated or [name for name in table.kinds if _is_compact_date(table, name)][:1]
    if dated:
        date = max(dated, key=lambda name: body[name].nunique())  # not, say, the day of the export
        clocks = [name for name in table.kinds if name != date and _is_clock(table, name)][:1]
        cells = body[date]
        clocks = clocks if cells.duplicated().any() else []  # with a row a day, a time of day is just data
        for clock in clocks:
            spelled = body[clock].str.zfill(4).str.replace(r"^(\d\d)(\d\d)$", r"\1:\2", regex=True)
            cells = (
                cells + " " + (spelled if table.kinds[clock] == "clock" else spelled.str.replace(".", ":"))
            )
        times, order = parse_dates(cells, order)
        if not clocks and (times == times.astype("datetime64[D]"))[~np.isnat(times)].all():
            times = times + _offset(body, parts)
        return Timeline([date, *clocks, *parts.values()], times, order)
    if "year" in parts:
        return Timeline(list(parts.values()), _from_parts(body, parts))
    for name, kind in table.kinds.items():
        if kind == "number" and len(table.kinds) > 1 and (timeline := _from_number(table, name)):
            return timeline
    return Timeline([])


def _is_clock(table: Table, name: str) -> bool:
    """18:00, or under a fitting name, 18.00.00 or 1800."""
    cells = table.body[name].iloc[:200]
    named = name.lower() in {"time", "zeit", "uhrzeit", "hhmm", "时间"} and (cells.str.len() > 2).any()
    return table.kinds[name] == "clock" or bool(
        named and cells.str.fullmatch(r"[012]?\d?\.?[0-5]?\d(\.00)?").all()
    )


def _numbers(cells: pd.Series) -> NDArray[np.float64]:
    return parse_numbers(cells.str.replace(",", "."), "point")


def _is_compact_date(table: Table, name: str) -> bool:
    """Dates such as 20210131, 202101 or 01.2021, under a fitting name or in the first of several columns."""
    first = name == next(iter(table.kinds)) and len(table.kinds) > 1
    pattern = r"(?:1[6-9]|2[01])\d\d(?:0[1-9]|1[0-2])(?:[0-3]\d(?:[0-2]\d)?)?"
    pattern += r"|(?:0[1-9]|1[0-2])\.(?:19|20)\d\d|(?:19|20)\d\d\.(?:0[1-9]|1[0-2])"
    plausible = first or TIME_NAME.search(name.lower())
    return bool(plausible and table.body[name].iloc[:1000].str.fullmatch(pattern).mean() > 0.8)


def _find_parts(table: Table) -> dict[str, str]:
    """Part of a date → the column that holds it: by name, or by the look of the first columns."""
    names = list(table.kinds)
    parts = {
        part: name
        for part, pattern in PARTS.items()
        for name in reversed(names)
        if re.fullmatch(pattern, name.lower().replace("_", " ")) and table.kinds[name] != "date"
    }
    if len(names) < 2:
        return {}
    if table.named:
        if "year" not in parts:  # then "mm" is a unit, and only a time of day is of use
            return {part: name for part, name in parts.items() if part in {"hour", "minute"}}
        coded = {
            part: name
            for part, code in (("month", r"M\d\d"), ("quarter", r"Q0?\d"))
            for name in names
            if table.body[name].iloc[:20].str.fullmatch(code).all()
        }
        return coded | parts
    sample = table.body.iloc[:1000]
    for (part, low, high), name in zip(
        [("year", 1000, 2200), ("month", 1, 12), ("day", 1, 31), ("hour", 0, 24)], names[:-1], strict=False
    ):
        values = _numbers(sample[name])
        if np.mean((values >= low) & (values <= high) & (values % 1 == 0)) < 0.9:
            break
        if part == "year" and (np.abs(np.diff(values)) <= 1).mean() < 0.8:
            break
        parts[part] = name
        if not sample.duplicated(list(parts.values())).any():
            break
    return parts


def _from_parts(body: pd.DataFrame, parts: dict[str, str]) -> Times:
    def part(name: str) -> NDArray[np.float64]:
        if name not in parts:
            return np.ones(len(body))
        codes, distinct = pd.factorize(body[parts[name]])
        spelled = [
            str(month_numbers().get(cell.lower().rstrip("."), cell)).lstrip("QqMmWw") for cell in distinct
        ]
        return _numbers(pd.Series(spelled, dtype="str").str.replace(r"^(\d{4})[-/]\d+$", r"\1", regex=True))[
            codes
        ]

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
            seconds += size * _numbers(body[parts[part]].str.replace(r":.*", "", regex=True))
    return _milliseconds(seconds)


def _from_number(table: Table, name: str) -> Timeline | None:
    """A column that only rises or only falls may be years, spreadsheet days, Unix time or a plain counter."""
    called_time = bool(TIME_NAME.search(name.lower()))
    if not called_time and name != next(iter(table.kinds)):
        return None
    values = _numbers(table.body[name])
    known = values[~np.isnan(values)]
    steps = np.diff(known)
    one_way = (steps >= 0).all() or (steps <= 0).all()
    if not steps.any() or not (one_way or (called_time and known.min() >= 1e8)):
        return None
    low, high = known.min(), known.max()
    if not called_time and not (
        np.ptp(steps) <= 0.2 * abs(steps[0]) and (low <= 1 or not table.named or high < 2200)
    ):
        return None
    if low >= 1000 and high <= 2200:
        return Timeline([name], _from_decimal_years(values))
    if called_time and low >= 10_000 and high <= 80_000:
        return Timeline([name], SPREADSHEET_EPOCH + _milliseconds(np.round(86_400 * values)))
    if low >= 1e8 and high < 1e13:
        return Timeline([name], np.datetime64(0, "ms") + _milliseconds(values / (1000 if high > 1e11 else 1)))
    return Timeline([name], counter=values)


def _from_decimal_years(years: NDArray[np.float64]) -> Times:
    """1958.25 is April 1958. Steps of a month or more snap to months, and shorter ones to days."""
    months = 12 * (years - 1970)
    if np.nanmedian(np.abs(np.diff(months))) > 0.9:
        return (np.floor(months + 0.1).astype("timedelta64[M]") + np.datetime64(0, "M")).astype(
            "datetime64[ms]"
        )
    return np.datetime64(0, "ms") + _milliseconds(86_400 * np.round(months / 12 * 365.2425))


def _milliseconds(seconds: NDArray[np.float64]) -> NDArray[np.timedelta64]:
    return np.round(1000 * seconds).astype("timedelta64[ms]")
