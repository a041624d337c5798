"""The regular grid of times that a series was sampled on, so that absent rows keep their place."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Times = NDArray[np.datetime64]
DAY = np.timedelta64(1, "D")
UNITS = {"week": 604_800_000, "day": 86_400_000, "hour": 3_600_000, "minute": 60_000, "second": 1000}


@dataclass(frozen=True)
class Grid:
    slots: NDArray[np.int64]  # each time's place, from 0
    unit: str  # what one slot is: "year", "month", "workday", "hour", … or "step"
    exact: bool  # whether every time sits on a slot of its own


def find_grid(times: Times) -> Grid:
    """Place distinct, rising times on a grid of calendar months, working days or equal intervals.

    >>> find_grid(np.array(["2021-01-31", "2021-02-28", "2021-04-30", "2021-05-31"], "datetime64[ms]"))
    Grid(slots=array([0, 1, 3, 4]), unit='month', exact=True)
    """
    if len(times) < 2:
        return Grid(np.zeros(len(times), np.int64), "step", exact=True)
    usual = _usual(np.diff(times).astype(np.int64))
    days, months = times.astype("datetime64[D]"), times.astype("datetime64[M]").astype(np.int64)
    if usual >= 28 * UNITS["day"] and np.diff(months).all():
        counts, names = months - months[0], {1: "month", 3: "quarter", 12: "year"}
    elif usual == UNITS["day"] and days[-1] - days[0] > 14 * DAY and np.is_busday(days).all():
        counts, names = np.busday_count(days[0], days), {1: "workday"}
    else:
        counts, names = (times - times[0]).astype(np.int64), {size: name for name, size in UNITS.items()}
    size = max(_usual(np.diff(counts)), 1)
    slots = np.round(counts / size).astype(np.int64)
    exact = bool(np.diff(slots).all() and np.abs(counts / size - slots).max() < 0.34)
    return Grid(slots, names.get(size, "step"), exact)


def evenness(times: Times) -> float:
    """1 for evenly spaced times in either direction; less the more they jump about or leave slots empty."""
    times = times[~np.isnat(times)]
    distinct = np.unique(times)
    if len(distinct) < 2:
        return 0.0
    rising = np.diff(times) > np.timedelta64(0)
    in_order = rising.all() or not rising.any()
    return len(distinct) / max(find_grid(distinct).slots[-1] + 1, len(distinct)) * (1 if in_order else 0.4)


def _usual(intervals: NDArray[np.int64]) -> int:
    return int(np.quantile(intervals, 0.5, method="lower"))
