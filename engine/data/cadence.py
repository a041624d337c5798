"""The regular grid of times that a series was sampled on, so that absent rows keep their place."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.datetime64]
DAY = np.timedelta64(1, "D")
UNITS = {"week": 604_800_000, "day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000}
PERIODS = 8  # days, weeks or months, in which a pattern is looked for
RECENT = 100_000  # times, from which a calendar is continued


@dataclass(frozen=True)
class Grid:
    slots: NDArray[np.int64]  # each time's place, from 0
    unit: str  # what one slot is: "year", "month", "workday", "hour", … or "step"
    exact: bool  # whether every time sits on a slot of its own
    counts: str = "milliseconds"  # or "months" or "workdays"
    size: int = 1  # how many of those make a slot


def find_grid(times: Times) -> Grid:
    """Place distinct, rising times on a grid of calendar months, working days or equal intervals.

    >>> find_grid(np.array(["2021-01-31", "2021-02-28", "2021-04-30", "2021-05-31"], "datetime64[ms]"))
    Grid(slots=array([0, 1, 3, 4]), unit='month', exact=True, counts='months', size=1)
    """
    if len(times) < 2:
        return Grid(np.zeros(len(times), np.int64), "step", exact=True)
    usual = _usual(np.diff(times).astype(np.int64))
    days, months = times.astype("datetime64[D]"), times.astype("datetime64[M]").astype(np.int64)
    if usual >= 28 * UNITS["day"] and np.diff(months).all():
        counts, names = months - months[0], {1: "month", 3: "quarter", 12: "year"}
        kind = "months"
    elif usual == UNITS["day"] and days[-1] - days[0] > 14 * DAY and np.is_busday(days).all():
        counts, names = np.busday_count(days[0], days), {1: "workday"}
        kind = "workdays"
    else:
        counts, names = (times - times[0]).astype(np.int64), {size: name for name, size in UNITS.items()}
        kind = "milliseconds"
    size = max(_usual(np.diff(counts)), 1)
    slots = np.round(counts / size).astype(np.int64)
    exact = bool(np.diff(slots).all() and np.abs(counts / size - slots).max() < 0.34)
    return Grid(slots, names.get(size, "step"), exact, kind, size)


def times_on(grid: Grid, times: Times, slots: NDArray[np.int64]) -> Times:
    """The times of any slots of the grid that was found for `times`: in its gaps, or beyond its end."""
    before = np.searchsorted(grid.slots, slots, "right") - 1  # each is counted on from the last known time
    start, steps = times[before], (slots - grid.slots[before]) * grid.size
    days = start.astype("datetime64[D]")
    if grid.counts == "months":
        later = _day_in_month(times)(start.astype("datetime64[M]") + steps)
    elif grid.counts == "workdays":
        later = np.busday_offset(days, steps)
    else:
        return start + steps.astype("timedelta64[ms]")
    return np.where(steps == 0, start, later + (start - days))


def continued(times: Times, count: int) -> Times:
    """The next `count` times of a series' own calendar.

    >>> continued(np.array(["2023-10-31", "2023-11-30", "2023-12-31"], "datetime64[ms]"), 2).astype("M8[D]")
    array(['2024-01-31', '2024-02-29'], dtype='datetime64[D]')
    """
    times = times[-RECENT:].astype("datetime64[ms]")
    grid, ahead = find_grid(times), np.arange(1, count + 1)
    is_whole = grid.exact and grid.slots[-1] == len(times) - 1 and grid.unit != "step"
    for period in () if is_whole else ("D", "W", "M"):
        if (pattern := _repeated(times, period, count)) is not None:
            return pattern
    return times_on(grid, times, grid.slots[-1] + ahead)


def _day_in_month(times: Times) -> Callable[[Times], Times]:
    """The rule that the series' days follow, from a month to its day."""
    days, months = times.astype("datetime64[D]"), times.astype("datetime64[M]")
    usual = int(np.bincount((days - months).astype(np.int64)).argmax())
    weekday = [number == (int(days[-1].astype(np.int64)) + 3) % 7 for number in range(7)]

    def first(months: Times) -> Times:
        return months.astype("datetime64[D]")

    def last(months: Times) -> Times:
        return first(months + np.timedelta64(1, "M")) - DAY

    rules: list[Callable[[Times], Times]] = [
        last,
        lambda months: np.minimum(first(months) + usual * DAY, last(months)),
        lambda months: np.busday_offset(first(months), 0, "forward"),
        lambda months: np.busday_offset(last(months), 0, "backward"),
        lambda months: np.busday_offset(first(months), usual // 7, "forward", weekday),  # a third Friday
        lambda months: np.busday_offset(last(months), 0, "backward", weekday),
    ]
    return max(rules, key=lambda rule: np.count_nonzero(rule(months) == days))


def _repeated(times: Times, period: str, count: int) -> Times | None:
    """For times such as office hours, or the 15th and the last: what most of the recent periods hold."""
    periods = times.astype(f"datetime64[{period}]")
    one = np.ones((), f"timedelta64[{period}]")
    recent = (periods < periods[-1]) & (periods > periods[0]) & (periods >= periods[-1] - PERIODS * one)
    whole = len(np.unique(periods[recent]))
    if whole < 2 or whole < np.ptp(periods[recent]).astype(int) + 1:
        return None
    ends_month = (period == "M") & ((times + DAY).astype("datetime64[M]") != periods)
    offsets, seen = np.unique((times - (periods + ends_month * one))[recent], return_counts=True)
    usual = offsets[2 * seen > whole]  # negative for a month's last day, which is counted from the next
    if len(usual) < 2 or seen[2 * seen > whole].sum() < 0.9 * seen.sum():
        return None
    ahead = ((periods[-1] + np.arange(count // len(usual) + 3) * one)[:, None] + usual).ravel()
    return np.unique(ahead[ahead > times[-1]])[:count]


def evenness(times: Times) -> float:
    """1 for evenly spaced times in either direction; less the more they jump about or leave slots empty."""
    times = times[~np.isnat(times)]
    distinct = np.unique(times)
    if len(distinct) < 2:
        return 0.0
    rising = times[1:] > times[:-1]
    in_order = rising.all() or not rising.any()
    return len(distinct) / max(find_grid(distinct).slots[-1] + 1, len(distinct)) * (1 if in_order else 0.4)


def _usual(intervals: NDArray[np.int64]) -> int:
    return int(np.quantile(intervals, 0.5, method="lower"))
