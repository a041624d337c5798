"""A column gets a role only if its values bear it out, and a setting can give it another."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import InputError, read_labelled, read_pairs, read_series
from engine.data.pairs import PairReading
from engine.data.roles import TableError
from engine.data.series import Reading

DAYS = pd.date_range("2023-12-01", periods=100)
RNG = np.random.default_rng(0)
SALES = RNG.integers(100, 900, 100)


def frame(**columns):
    return pd.DataFrame(columns).to_csv(index=False)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("HR", RNG.integers(60, 90, 100)),
        ("hour", RNG.integers(0, 12, 100)),
        ("min", RNG.integers(0, 59, 100)),
        ("years", RNG.integers(20, 70, 100)),
        ("mm", RNG.integers(0, 40, 100)),
    ],
)
def test_a_measurement_with_the_name_of_a_time_is_a_measurement(saved, name, values):
    series = read_series(saved(frame(date=DAYS, **{name: values}, sales=SALES)))
    assert (series.column, series.unit, series.values.tolist()) == (name, "day", values.tolist())
    np.testing.assert_array_equal(series.times, DAYS.to_numpy())


@pytest.mark.parametrize(
    "other",
    [
        {"shipped": DAYS + pd.Timedelta(days=3)},
        {"ship date": (DAYS + pd.Timedelta(days=3)).strftime("%Y%m%d")},
        {"serial": (DAYS - pd.Timestamp("1899-12-30")).days},
        {"decimal": (DAYS.year + DAYS.day_of_year / 366).to_numpy().round(4)},
        {"weekday": DAYS.day_of_week, "m": DAYS.month, "y2": DAYS.year},
        {"holiday": RNG.integers(0, 2, 100)},
        {"order_id": RNG.integers(10**5, 10**6, 100)},
    ],
    ids=lambda other: next(iter(other)),
)
def test_another_date_or_a_code_is_not_the_value(saved, other):
    assert read_series(saved(frame(date=DAYS, **other, sales=SALES))).column == "sales"


@pytest.mark.parametrize(
    ("values", "code", "is_gap"),
    [
        (RNG.integers(60, 76, 100), 99, False),
        (RNG.integers(70, 76, 100), 99, False),
        (RNG.integers(500, 700, 100), 999, False),
        (RNG.integers(-120, 150, 100), -200, False),
        (RNG.integers(100, 9000, 100), -500, False),
        (RNG.integers(5, 450, 100), 999, True),
        (RNG.integers(-20, 45, 100), -99, True),
        (RNG.integers(1, 7, 100), 99, True),
        (RNG.integers(0, 360, 100), 999, True),
        (RNG.integers(-5, 40, 100), -200, True),
        (RNG.integers(600, 2000, 100), -200, True),
        (RNG.integers(-10, 30, 100), -127, True),
    ],
)
def test_a_code_for_a_gap_is_told_from_a_high_or_low_value(saved, values, code, is_gap):
    values = np.where(np.arange(100) % 30 == 5, code, values)
    assert read_series(saved(frame(date=DAYS, x=values))).missing == 4 * is_gap


@pytest.mark.parametrize("spelling", ["{:%b %d}", "{0.day}-{0:%b}", "{:%d %B}", "{0.month}月{0.day}日"])
@pytest.mark.parametrize("step", [1, -1])
def test_dates_with_no_year_get_none_and_keep_their_gaps(saved, spelling, step):
    rows = pd.DataFrame({"date": [spelling.format(day) for day in DAYS], "sales": SALES}).drop([40, 41])
    series = read_series(saved(rows[::step].to_csv(index=False)))
    assert (series.start, series.times, series.unit) == (None, None, "day")
    np.testing.assert_array_equal(series.values, np.where(np.isin(np.arange(100), [40, 41]), np.nan, SALES))


@pytest.mark.parametrize("spelling", ["{:%b-%y}", "{:%y-%b}", "{:%b %y}"])
def test_months_of_the_first_years_of_the_century_keep_their_year(saved, spelling):
    months = pd.date_range("2001-01-01", periods=30, freq="MS")
    series = read_series(saved(frame(month=[spelling.format(month) for month in months], x=SALES[:30])))
    assert (series.start, series.end) == ("2001-01-01", "2003-06-01")


YEARS = ["{}", "{}年", "FY{}", "Y{}", "X{}", "pop_{}", "{0} [YR{0}]", "{}.0", "{}/{:02}", "{}*", "{}-01-01"]


@pytest.mark.parametrize("spelling", YEARS)
@pytest.mark.parametrize(("count", "step"), [(3, 1), (8, -1), (30, 1)])
@pytest.mark.parametrize("names", [["Oslo"], ["Oslo", "Lima", "Pune"]])
def test_years_along_the_columns(saved, spelling, count, step, names):
    years = [spelling.format(year, (year + 1) % 100) for year in range(1990, 1990 + count)]
    table = pd.DataFrame([SALES[n : n + count] for n in range(len(names))], names, years).iloc[:, ::step]
    series = read_series(
        saved("Source: the town hall\n\n" + table.to_csv(index_label="Town")), column=names[-1]
    )
    assert (series.start, series.end) == ("1990-01-01", f"{1989 + count}-01-01")
    assert series.values.tolist() == SALES[len(names) - 1 :][:count].tolist()


@pytest.mark.parametrize("spelling", ["{}年", "FY{}", "{}/{:02}", "{}-{:02}"])
def test_years_down_the_rows(saved, spelling):
    years = [spelling.format(year, (year + 1) % 100) for year in range(2000, 2022)]
    series = read_series(saved(frame(period=years, x=SALES[:22])))
    assert (series.start, series.end, series.unit) == ("2000-01-01", "2021-01-01", "year")


def test_months_down_and_years_across_are_one_series(saved):
    table = pd.DataFrame(
        SALES[:36].reshape(3, 12).T, pd.date_range("2001", periods=12, freq="MS").strftime("%b")
    )
    series = read_series(saved(table.set_axis([2019, 2020, 2021], axis=1).to_csv(index_label="Month")))
    assert (series.start, series.values.tolist()) == ("2019-01-01", SALES[:36].tolist())


def test_values_that_look_like_years_turn_nothing(saved):
    rows = [f"{day:%Y-%m-%d},{2000 + n},{2001 + n},{2002 + n}" for n, day in enumerate(DAYS)]
    assert read_series(saved("\n".join(rows))).rows == 100


@given(
    st.permutations(["time", "store", "item", "sales"]), st.sampled_from(["dates", "steps"]), st.booleans()
)
def test_several_series_in_any_order_of_columns_and_rows(saved, order, time, by_time):
    times = DAYS[:25] if time == "dates" else np.arange(1, 26)
    table = pd.MultiIndex.from_product([[1, 2], [7, 8], times], names=["store", "item", "time"]).to_frame(
        index=False
    )
    table = table.assign(sales=SALES).sort_values("time" if by_time else "store", kind="stable")[order]
    series = read_series(path := saved(table.to_csv(index=False)))
    assert series.preview.roles == {"time": "time", "store": "series", "item": "series", "sales": "value"}
    assert series.values.tolist() == SALES[:25].tolist()
    assert read_series(path, group=series.preview.groups[-1]).values.tolist() == SALES[75:].tolist()


@pytest.mark.parametrize("odd", ["1.0", "１", "1e0", "n/a"])
def test_an_odd_cell_among_the_stores_does_not_make_them_the_value(saved, odd):
    stores = [odd, *["1"] * 49, *["2"] * 50]
    series = read_series(saved(frame(date=[*DAYS[:50]] * 2, store=stores, sales=SALES % 9)))
    assert (series.column, series.values[-49:].tolist()) == ("sales", (SALES % 9)[1:50].tolist())


def test_each_role_of_a_series_is_a_setting(saved):
    path = saved(frame(paid=DAYS, sent=DAYS[::-1], shop=["a", "b"] * 50, n=SALES, m=SALES + 1))
    assert read_series(path, time_column="sent").values.tolist() == SALES[::-1].tolist()
    assert read_series(path, time_column="-").start is None
    assert read_series(path, series_column="shop", group="b").values.tolist() == SALES[1::2].tolist()
    assert read_series(path, ignored_columns="paid, n").preview.roles == {
        "paid": "ignored", "sent": "time", "shop": "ignored", "n": "ignored", "m": "value",
    }  # fmt: skip
    parts = saved(frame(a=DAYS.year, b=DAYS.month, c=DAYS.day, x=SALES), "parts.csv")
    np.testing.assert_array_equal(read_series(parts, time_column="a,b,c").times, DAYS.to_numpy())


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"group": "b"}, "“group” has no effect"),
        ({"sheet": "Data"}, "“sheet” has no effect"),
        ({"time_column": "-", "dates": "day-first"}, "“dates” has no effect"),
        ({"time_column": "date,name"}, "“name” does not hold times"),
        ({"column": "x", "ignored_columns": "x"}, "two roles"),
        ({"series_column": "shop"}, "no column “shop”"),
    ],
    ids=str,
)
def test_a_setting_with_no_effect_is_refused(saved, settings, cause):
    path = saved(frame(date=DAYS, name=["a", "b"] * 50, x=SALES))
    for call in (read_series, lambda *data, **fields: engine.train("forecast", *data, **fields)):
        with pytest.raises(InputError, match=cause):
            call(path, **settings)


def test_generated_data_takes_no_setting_of_a_reader():
    for read, name, setting in [(read_series, "sine", "column"), (read_pairs, "dates", "source_column")]:
        with pytest.raises(InputError, match="has no effect"):
            read(name, **{setting: "2"})


@pytest.mark.parametrize("header", ["id,text\n", "Unnamed: 0,sentence\n", ",sentence\n", ""])
def test_an_id_is_no_source_and_no_label(saved, header):
    path = saved(header + "".join(f"{n},It is sentence {'abcde'[n % 5]}{'x' * n}.\n" for n in range(20)))
    for read in (read_pairs, read_labelled):
        with pytest.raises(TableError) as refusal:
            read(path)
        assert len(refusal.value.preview.roles) == 2
    assert read_pairs(path, source_column="1").rows[1] == ("1", "It is sentence bx.")


def test_numbers_can_be_sources(saved):
    assert read_pairs(saved("digits,words\n1,one\n2,two\n3,three\n")).rows[0] == ("1", "one")


def test_changing_a_role_gives_the_settings_that_bring_it_about(saved):
    path = saved(frame(date=DAYS, **{"a, b": ["x", "y"] * 50}, n=SALES, m=SALES + 1))
    reading, roles = Reading(), read_series(path).preview.roles
    for column, role in [
        ("m", "value"),
        ("a, b", "series"),
        ("date", "ignored"),
        ("m", "ignored"),
        ("date", "time"),
    ]:
        reading = reading.but(**reading.assigning(roles, column, role))
        roles = read_series(path, **reading.model_dump()).preview.roles
        assert roles[column] == role
    assert roles == {"date": "time", "a, b": "series", "n": "value", "m": "ignored"}
    swapped = PairReading().assigning({"en": "source", "fr": "target"}, "en", "target")
    assert (swapped["source_column"], swapped["target_column"]) == ("fr", "en")


@pytest.mark.parametrize("time", ["Year", "Week", "Hour", "t"])
@pytest.mark.parametrize("names", [("GDP 2010", "GDP 2015"), ("2021", "2022", "2023", "2024")])
def test_years_in_the_names_of_columns_do_not_turn_a_table_that_runs_down(saved, time, names):
    path = saved(
        frame(**{time: np.arange(100) + (1900 if time == "Year" else 1)}, **dict.fromkeys(names, SALES))
    )
    assert read_series(path).values.tolist()[-99:] == SALES.tolist()[-99:]


def test_a_turned_row_is_found_by_any_of_its_labels(inputs):
    assert read_series(inputs / "faults" / "worldbank-country-name.csv", column="STL").column == "Southland"


@pytest.mark.parametrize("first", [1, 90, 2560])
def test_years_of_any_era_with_months_are_one_series(saved, first):
    text = frame(year=first + np.arange(60) // 12, month=np.arange(60) % 12 + 1, v=SALES[:60])
    assert read_series(saved(text + "Total,60,5000\n")).values.tolist() == SALES[:60].tolist()


def test_the_periods_of_a_day_are_not_several_series(saved):
    with pytest.raises(InputError, match="Many times have several rows"):
        read_series(saved(frame(date=DAYS[:3].repeat(33), period=[*range(1, 34)] * 3, load=SALES[:99])))


def test_a_column_is_no_id_by_its_name_alone(saved):
    assert read_pairs(saved("en,id\nHello.,Halo.\nYes.,Ya.\n")).rows[1] == ("Yes.", "Ya.")
    assert read_pairs(saved("1\tone\n2\ttwo\n3\tthree\n")).rows[0] == ("1", "one")
    assert read_series(saved(frame(date=DAYS, index=SALES / 7))).column == "index"
    labelled = frame(text=[f"It is number {n}." for n in range(9)], label_id=[0, 1, 2] * 3)
    assert read_labelled(saved(labelled)).preview.roles["label_id"] == "label"


def test_a_mark_in_every_sentence_does_not_beat_the_headers_separator(saved):
    rows = "".join(f"Cats &amp;dogs {n},{'ab'[n % 2]}\n" for n in range(60))
    assert read_labelled(saved(f"text,label\n{rows}")).summary()["labels"] == {"a": 30, "b": 30}
