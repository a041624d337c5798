"""Dates as people write them. Where they can be read two ways, the more evenly spaced reading wins."""

import re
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
    ],
    "day-first": ["%d-%m-%Y", "%d-%m-%y", "%d-m%m-%Y", "%d-m%m-%y"],
    "month-first": ["%m-%d-%Y", "%m-%d-%y", "%m-%Y", "m%m-%d-%Y", "m%m-%d-%y", "m%m-%Y", "m%m-%y"],
}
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
    named = any(word in month_numbers() for word in re.findall(r"[^\W\d_]+", cell))
    numeric = (
        r"\d{1,4}([-/.]) ?\d\d?\1 ?\d{1,4}\b|\d{1,4}[-/.]\d\d?[-/.]\d\d?t|\d{4}[-/]\d\d?$|\d\d?[-/]\d{4}$"
    )
    other = r"\d{4} ?年|\d{4}[- ]?[qm]\d|q[1-4][- /]?\d{4}|\d{4}-?w\d\d"
    thousands = re.fullmatch(r"\d{1,3}(\.\d{3})+(,\d*)?", cell)
    worded = (
        named and len(cell) < 40 and re.search(r"\d\d", cell) and len(re.findall(r"[^\W\d_]{3,}", cell)) < 4
    )
    return bool(worded or (re.match(f"(?:[a-z]+,? )?(?:{numeric}|{other})", cell) and not thousands))


def looks_like_clock(cell: str) -> bool:
    return re.match(CLOCK, cell.lower()) is not None


def parse_dates(cells: pd.Series, order: str = "auto") -> tuple[Times, str]:
    """The cells' times, NaT where unreadable, and the order of the parts that was used.

    >>> parse_dates(pd.Series(["01/11/1960", "01/12/1960", "01/01/1961"]))[1]
    'day-first'
    """
    # Days and clock times repeat, so each distinct one is read once.
    halves = pc.extract_regex(pa.array(cells.str.lower()), DAY_AND_CLOCK)
    (codes, days), (clock_codes, clocks) = (
        pd.factorize(pd.Series(pc.struct_field(halves, half).fill_null(""), dtype="str"))
        for half in ("day", "clock")
    )
    parts = _hyphenate(pd.Series(days, dtype="str"))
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
    return readings[best][codes] + _time_of_day(pd.Series(clocks, dtype="str"))[clock_codes], best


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

    if days.str.contains(r"[^0-9./ -]").any():
        days = days.str.normalize("NFKC").str.replace(r"年第?([1-4])季度", r" q\1", regex=True)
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
        found = pd.to_datetime(parts[fits] + "-1" * monday, format=layout + "-%u" * monday, errors="coerce")
        if "%y" in layout:  # a series lies in the past, so 58 is 1958
            found = found.where(
                found.dt.year <= pd.Timestamp.now().year + 5, found - pd.DateOffset(years=100)
            )
        times[fits] = found.to_numpy("datetime64[ms]")
    return times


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
