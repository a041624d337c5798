"""A series: one value for each step of time, and a record of how its file was understood."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from engine.data.cadence import Times, continued
from engine.data.decoding import AUTOMATIC
from engine.data.roles import Preview, Role, Sheet, TableReading
from engine.messages import C_, N_
from engine.settings import About

Values = NDArray[np.float64]
Indices = NDArray[np.int64]
Forecaster = Callable[[Values, Indices, int], Values]  # (series, origins, horizon) → [origin, horizon]
WEEK = np.timedelta64(7, "D")


class Reading(TableReading):
    """The decisions about a series' file that a user can take over."""

    roles: ClassVar[Mapping[str, Role]] = {
        "time": Role(C_("role", "Time"), "time_column", takes_several=True, is_needed=False),
        "value": Role(C_("role", "Value"), "column"),
        "series": Role(C_("role", "Series"), "series_column", takes_several=True, is_needed=False),
    }

    column: Annotated[
        str,
        About(
            N_("Column"), N_("The column to forecast, by name or number. Empty picks one."), follows_data=True
        ),
    ] = ""
    time_column: Annotated[
        str,
        About(
            N_("Time column"),
            N_("The column of times, or several with commas between, or a dash for none. Empty finds them."),
            follows_data=True,
        ),
    ] = ""
    series_column: Annotated[
        str,
        About(
            N_("Series column"),
            N_("The columns that tell several series apart, or a dash for none. Empty finds them."),
            follows_data=True,
        ),
    ] = ""
    group: Annotated[
        str,
        About(
            N_("Series"), N_("Which one, where the rows hold several. Empty is the first."), follows_data=True
        ),
    ] = ""
    dates: Annotated[
        str,
        About(
            N_("Order of dates"),
            N_("Whether 01/02/2024 is in February or in January."),
            choices={
                "auto": AUTOMATIC,
                "day-first": N_("Day first"),
                "month-first": N_("Month first"),
                "year-first": N_("Year first"),
            },
            follows_data=True,
        ),
    ] = "auto"
    decimal: Annotated[
        str,
        About(
            N_("Decimal mark"),
            N_("Whether one and a half is 1.5 or 1,5."),
            choices={"auto": AUTOMATIC, "point": N_("Point"), "comma": N_("Comma")},
            follows_data=True,
        ),
    ] = "auto"
    order: Annotated[
        str,
        About(
            N_("Order of rows"),
            N_("Automatic sorts by date. The others go by the file's order alone."),
            choices={
                "auto": AUTOMATIC,
                "oldest-first": N_("Oldest first"),
                "newest-first": N_("Newest first"),
            },
            follows_data=True,
        ),
    ] = "auto"
    repeats: Annotated[
        str,
        About(
            N_("Rows with the same time"),
            N_("How to merge them. Automatic takes the mean of a few, and asks if there are many."),
            choices={"auto": AUTOMATIC, "mean": N_("Mean"), "sum": C_("merging rows", "Sum")},
            follows_data=True,
        ),
    ] = "auto"
    sheet: Sheet = ""
    gap_code: Annotated[
        str,
        About(
            N_("Code for a gap"),
            N_("The number that marks a missing value, or none. Empty looks for one, such as -999."),
            follows_data=True,
        ),
    ] = ""


@dataclass(frozen=True, eq=False)
class Series:
    column: str
    values: Values  # oldest first, evenly spaced, NaN in the gaps; the first and last are not gaps
    times: Times | None = None
    unit: str = "step"  # of time
    rows: int = 0  # data rows in the file
    missing: int = 0  # of those rows
    start: str | None = None  # the earliest and latest dates in the file
    end: str | None = None
    preview: Preview = field(default_factory=Preview)
    oracle: Forecaster | None = None  # the best possible forecast, where the law behind the series is known

    def times_at(self, steps: Indices) -> Times:
        """Beyond its end, the series' own calendar goes on."""
        assert self.times is not None
        times, beyond = self.times[np.minimum(steps, len(self.times) - 1)], steps - len(self.times)
        if (beyond >= 0).any():
            times[beyond >= 0] = continued(self.times, int(beyond.max()) + 1)[beyond[beyond >= 0]]
        return times

    def is_open(self, steps: Indices) -> NDArray[np.bool_]:
        """False for a time of the week at which nothing was ever measured, such as a shop's Sunday."""
        if self.times is None or self.unit not in ("day", "hour") or np.ptp(self.times) < 3 * WEEK:
            return np.ones(len(steps), bool)
        measured = (self.times[~np.isnan(self.values)] - self.times[0]) % WEEK
        return np.isin((self.times_at(steps) - self.times[0]) % WEEK, measured)

    def label(self, step: int) -> str:
        """A step as the time axis calls it."""
        return (
            f"t = {step:,}"
            if self.times is None
            else np.datetime_as_string(self.times[step], "auto").replace("T", " ")
        )

    def summary(self) -> dict[str, Any]:
        return {
            "column": self.column,
            "rows": self.rows,
            "missing": self.missing,
            "first": float(self.values[0]),
            "last": float(self.values[-1]),
            "start": self.start,
            "end": self.end,
            "steps": len(self.values),
            "unit": self.unit,
            **self.preview.summary(),
        }
