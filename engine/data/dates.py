"""Dates as people write them. Where they can be read two ways, the more evenly spaced reading wins."""

import re
from collections.abc import Iterable
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from babel.dates import get_day_names, get_month_names
from numpy.typing import NDArray

from engine.data.cadence import Times, evenness
from engine.messages import InputError

LANGUAGES = ("ru", "it", "pt", "nl", "es", "fr", "de", "en")
CLOCK = (
    r"^(?P<h>\d{1,2})[:时點点](?P<m>\d\d)分?(?::?(?P<s>\d\d(?:\.\d+)?)(?:,\d+)?秒?)?\s*(?P<half>[ap])?\.?(?:m\.?)?"
    r"\s*(?:z|utc|[a-z]{1,3}t)? ?(?:(?P<zone_h>[+-]\d\d):?(?P<zone_m>\d\d)?)?(?: [a-z]{3,4})?$"
)
DAY_AND_CLOCK = r"^(?P<day>.*?)(?:[t,\s]*(?P<clock>\d\d?(?:[:时點点]\d.*| ?[ap]m)))?$"
# Each layout applies to a date whose parts are joined by hyphens, and whose month name is "m" and a number.
LAYOUTS = {
    "year-first": [
        "%Y-%m-%d",
        "%Y-%m",
        "%Y%m%d",
        "%Y%m",
        "%Y-m%m-%d",
        "%Y-m%m",
        "%y-%m-%d",
        "%Y%m%d%H",
        "%G-w%V",
        "%y-m%m",
    ],
    "day-first": ["%d-%m-%Y", "%d-%m-%y", "%d-m%m-%Y", "%d-m%m-%y"],
    "month-first": ["%m-%d-%Y", "%m-%d-%y", "%m-%Y", "m%m-%d-%Y", "m%m-%d-%y", "m%m-%Y", "m%m-%y"],
}
YEARLESS = "yearless"
# 2015, FY2015, 2015年, 2015 [YR2015], 2015*, or a year that runs into the next, such as 2015/16.
YEAR = re.compile(
    r"(?P<before>[^\W\d][^\d]{0,30}?)?(?P<year>1[6-9]\d\d|2[01]\d\d)(?:\.0|[/–-](?:\d\d)?(?P<next>\d\d))?"
    r"\s*(?:年度?|년|г\.?|[*†eprf]+|\(\D{1,12}\)|\[YR\d{4}\])?"
)
SHAPES = {
    "%Y": r"\d{4}",
    "%y": r"\d\d",
    "%m": r"\d\d?",
    "%d": r"\d\d?",
    "%H": r"\d\d",
    "%G": r"\d{4}",
    "%V": r"\d\d",
}


@cache
def month_numbers() -> dict[str, int]:
    names = {"sept": 9, "mrz": 3} | {f"{number}月": number for number in range(1, 13)}
    for language in LANGUAGES:
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    names[name.lower().rstrip(".")] = number
    return names


def looks_like_date(cell: str) -> bool:
    """A quick test of shape, for telling a table's dates from its numbers and words."""
    cell = cell.lower()
    named = any(word in month_numbers() for word in re.findall(r"[^\W\d_]+|^\d\d?月(?=\d)", cell))
    numeric = (
        r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\b|\d{1,4}[-/.]\d\d?[-/.]\d\d?t|\d{4}[-/]\d\d?$|\d\d?[-/]\d{4}$"
    )
    other = r"fy ?\d{4}|\d{4}[/–-]\d{4}$|\d{4} ?年|\d{4}[- ]?[qm]\d|q[1-4][- /]?\d{4}|\d{4}-?w\d\d"
    thousands = re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d*)?", cell)
    worded = (
        named and len(cell) < 40 and re.search(r"\d", cell) and len(re.findall(r"[^\W\d_]{3,}", cell)) < 4
    )
    return bool(worded or (re.match(f"(?:[a-z]+,? )?(?:{numeric}|{other})", cell) and not thousands))


def looks_like_clock(cell: str) -> bool:
    return re.match(CLOCK, cell.lower()) is not None


def find_years(cells: Iterable[str]) -> dict[int, int]:
    """Place → year, for the cells that name one. They must all have the same words before it.

    >>> find_years(["Town", "pop_2015", "pop_2016"])
    {1: 2015, 2: 2016}
    >>> find_years(["2011/12", "2012/13"]), find_years(["2011/11", "2011/12"])
    ({0: 2011, 1: 2012}, {})
    """
    found = {place: match for place, cell in enumerate(cells) if (match := YEAR.fullmatch(cell))}
    is_month = any(one["next"] and int(one["next"]) != (int(one["year"]) + 1) % 100 for one in found.values())
    if is_month or len({one["before"] for one in found.values()}) > 1:
        return {}
    return {place: int(match["year"]) for place, match in found.items()}


def parse_dates(cells: pd.Series, order: str = "auto") -> tuple[Times, str]:
    """The cells' times, NaT where unreadable, and the order of the parts that was used.

    If the dates have no year, the order is `YEARLESS`, and only the intervals between the times are real.

    >>> parse_dates(pd.Series(["01/11/1960", "01/12/1960", "01/01/1961"]))[1]
    'day-first'
    """
    # Days and clock times repeat, so each distinct one is read once.
    halves = pc.extract_regex(pa.array(cells.str.lower()), DAY_AND_CLOCK)
    (codes, days), (clock_codes, clocks) = (
        pd.factorize(pd.Series(pc.struct_field(halves, half).fill_null(""), dtype="str"))
        for half in ("day", "clock")
    )
    time_of_day = _time_of_day(pd.Series(clocks, dtype="str"))[clock_codes]
    parts = _hyphenate(pd.Series(days, dtype="str"))
    if not parts.str.contains(r"m\d").any() and 2 * len(years := find_years(days[:1000])) > len(days):
        spelled = [str(years.get(place, "NaT")) for place in range(len(days))]
        return np.array(spelled, "datetime64[ms]")[codes] + time_of_day, "year-first"
    readings = {name: _read(parts, layouts) for name, layouts in LAYOUTS.items() if order in {"auto", name}}
    most = max(np.count_nonzero(~np.isnat(times)) for times in readings.values())
    ranked = sorted(
        (
            (evenness(times), name)
            for name, times in readings.items()
            if np.count_nonzero(~np.isnat(times)) == most
        ),
        reverse=True,
    )
    score, best = ranked[0]
    if order == "auto" and (yearless := _read_yearless(parts, codes)) is not None:
        reads_more = np.isnat(yearless).sum() < np.isnat(readings[best][codes]).sum()
        if reads_more or evenness(pd.unique(yearless)) > score:
            return yearless + time_of_day, YEARLESS
    for rival_score, rival in ranked[1:]:
        differ = (readings[rival] != readings[best]) & ~np.isnat(readings[best])
        if differ.any() and rival_score > score / 2:
            at = int(differ.argmax())
            raise InputError(
                "The date {value} could be {one} or {other}. Choose the order of the dates: day-first, "
                "month-first or year-first (the setting is called dates).",
                value=str(days[at]),
                one=str(readings[best][at])[:10],
                other=str(readings[rival][at])[:10],
            )
    return readings[best][codes] + time_of_day, best


def _hyphenate(days: pd.Series) -> pd.Series:
    """`Fri, 5th Feb 2021` → `5-m2-2021`; `2021年2月5日` → `2021-2-5`; `2021 Q2` → `2021-m4`."""
    weekdays = {
        name.lower()
        for width in ("wide", "abbreviated")
        for name in get_day_names(width, locale="en").values()
    }

    def word(match: re.Match[str]) -> str:
        if match[0] in weekdays | {"st", "nd", "rd", "th", "of", "de", "年", "月", "月份", "日", "号", "г"}:
            return "-"
        return f"-m{month_numbers()[match[0]]}-" if match[0] in month_numbers() else f"-{match[0]}"

    def quarter(match: re.Match[str]) -> str:
        return f" q{'1234一二三四'.index(match[1]) % 4 + 1}"

    if days.str.contains(r"[^0-9./ -]").any():
        days = days.str.normalize("NFKC").str.replace(r"^(\d\d?)月(?=\d)", r"m\1 ", regex=True)
        days = days.str.replace(r"年 ?第?([1-4一二三四]) ?季度?", quarter, regex=True)
        days = days.str.replace(r"[^\W\d_]+", word, regex=True)
        days = days.str.replace(r"q([1-4])", lambda match: f"m{3 * int(match[1]) - 2}", regex=True)
    return days.str.replace(r"[-./,' ]+", "-", regex=True).str.strip("-")


def _read(parts: pd.Series, layouts: list[str]) -> Times:
    times = np.full(len(parts), np.datetime64("NaT", "ms"))
    for layout in layouts:
        shape = re.sub("%.", lambda code: SHAPES[code[0]], layout)
        shape = shape if "-" in layout else shape.replace("?", "")  # run together, each part is full width
        fits = parts.str.fullmatch(shape).to_numpy(bool) & np.isnat(times)
        if not fits.any():
            continue
        monday = "%V" in layout
        found = pd.to_datetime(
            parts[fits] + ("-1" if monday else ""), format=layout + ("-%u" if monday else ""), errors="coerce"
        )
        if "%y" in layout:  # a series lies in the past, so 58 is 1958
            found = found.where(
                found.dt.year <= pd.Timestamp.now().year + 5, found - pd.DateOffset(years=100)
            )
        times[fits] = found.to_numpy("datetime64[ms]")
    return times


def _read_yearless(parts: pd.Series, codes: NDArray[np.intp]) -> Times | None:
    """Days such as `Jan 01`, for each row. They are put in the year in which they are most evenly spaced."""
    found = parts.str.replace(r"^(\d\d?)-(m\d+)$", r"\2-\1", regex=True).str.extract(r"^m(\d+)-(\d\d?)$")
    month, day = found.astype(float).to_numpy().T
    if np.mean(day <= 31) < 0.5:
        return None
    is_new = np.diff(codes, prepend=-1) != 0  # the rows of one day are dated together
    month, day = month[codes[is_new]], day[codes[is_new]]
    steps = np.diff(pd.Series(month).ffill().to_numpy(float), prepend=np.nan)
    years = np.cumsum((steps <= -9).astype(int) - (steps >= 9))  # December and January meet

    def starting_in(year: int) -> Times:
        months = (12 * (year + years) + month - 1).astype("timedelta64[M]") + np.datetime64(0, "M")
        times = months + (day - 1).astype("timedelta64[D]")
        return np.where(times.astype(months.dtype) == months, times, np.datetime64("NaT", "D")).astype(
            "M8[ms]"
        )

    calendars = map(starting_in, range(28))  # after which the weekdays and the leap years repeat
    best = max(calendars, key=lambda times: (-np.isnat(times).sum(), evenness(times)))
    return best[np.cumsum(is_new) - 1]


def _time_of_day(cells: pd.Series) -> NDArray[np.timedelta64]:
    """Time since midnight. Clock times are moved into the first row's zone, so summer time leaves no hole."""
    clock = pc.extract_regex(pa.array(cells.str.replace(r"^(\d+) ?([ap]m)", r"\1:00\2", regex=True)), CLOCK)

    def part(name: str) -> NDArray[np.float64]:
        digits = pc.struct_field(clock, name).fill_null("")
        return pc.if_else(pc.equal(digits, ""), "0", digits).cast(pa.float64()).to_numpy()

    half = pc.struct_field(clock, "half").fill_null("")
    am, pm = (np.asarray(pc.equal(half, letter)) for letter in "ap")
    hours = np.where(am | pm, part("h") % 12 + 12 * pm, part("h"))
    seconds = 3600 * hours + 60 * part("m") + part("s")
    if np.ptp(seconds):
        zone = 3600 * part("zone_h") + np.copysign(60 * part("zone_m"), part("zone_h"))
        seconds -= zone - zone[0]
    seconds[np.asarray(clock.is_null()) & (cells != "").to_numpy(bool)] = np.nan
    return np.round(1000 * seconds).astype("timedelta64[ms]")
