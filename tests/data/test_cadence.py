"""A series' calendar goes on as pandas' offsets do."""

import numpy as np
import pandas as pd
import pytest

from engine import read_series

OFFSETS = ["MS", "ME", "BMS", "BME", "QS", "QE", "YS", "YE", "2MS", "WOM-3FRI", "LWOM-THU", "SMS"]
OFFSETS += [
    "B",
    "D",
    "W-SUN",
    "2W-MON",
    "h",
    "15min",
    "bh",
    pd.offsets.CustomBusinessDay(weekmask="Mon Wed Fri"),
]


def written(times):
    return pd.DataFrame({"time": times, "x": np.sin(np.arange(len(times))).round(3)}).to_csv(index=False)


@pytest.mark.parametrize("offset", OFFSETS, ids=str)
@pytest.mark.parametrize("count", [131, 144])
def test_the_future_is_on_the_series_own_calendar(saved, offset, count):
    times = pd.date_range("1990-01-01", periods=count + 40, freq=offset, unit="ms")
    series = read_series(saved(written(times[:count])))
    np.testing.assert_array_equal(
        series.times_at(len(series.values) + np.arange(40)), times[count:].to_numpy()
    )


@pytest.mark.parametrize("offset", ["MS", "ME", "B", "QS", "h"])
def test_so_are_the_gaps(saved, offset):
    times = pd.date_range("2012-01-01", periods=70, freq=offset, unit="ms")
    series = read_series(saved(written(times[:60].delete([3, 4, 5, 6, 30, 57]))))
    np.testing.assert_array_equal(series.times_at(np.arange(70)), times.to_numpy())


def test_the_thirtieth_of_each_month_comes_back_after_february(saved):
    times = [pd.Timestamp("2021-01-30") + pd.DateOffset(months=n) for n in range(29)]
    found = read_series(saved(written(times[:26]))).times_at(np.arange(25, 28))
    assert [str(time)[:10] for time in found] == ["2023-02-28", "2023-03-30", "2023-04-30"]


def test_the_middle_and_the_end_of_each_month(saved):
    times = pd.date_range("2021-01-15", periods=80, freq="SME", unit="ms")
    np.testing.assert_array_equal(
        read_series(saved(written(times[:72]))).times_at(np.arange(72, 80)), times[72:]
    )


def test_a_holiday_does_not_end_the_office_hours(saved):
    times = pd.date_range("2023-10-02 09:00", periods=530, freq="bh", unit="ms")
    series = read_series(saved(written(times[:520][times[:520].date != pd.Timestamp("2023-12-25").date()])))
    np.testing.assert_array_equal(series.times_at(len(series.values) + np.arange(10)), times[520:])


@pytest.mark.parametrize("week", ["Sun Mon Tue Wed Thu", "Mon Tue Wed Thu Fri Sat"])
def test_no_forecast_is_drawn_for_a_day_that_is_always_closed(saved, week):
    times = pd.bdate_range("2023-01-02", periods=110, freq="C", weekmask=week, unit="ms")
    series = read_series(saved(written(times[:100])))
    steps = len(series.values) + np.arange(20)
    np.testing.assert_array_equal(series.times_at(steps[series.is_open(steps)])[:10], times[100:])
