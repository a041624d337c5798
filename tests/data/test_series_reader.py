import gzip
import io
import json
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, read_series
from engine.data import limits

EXPECTED = json.loads((Path(__file__).parents[1] / "inputs" / "expected.json").read_text("utf-8"))
DAYS = pd.date_range("2021-01-01", periods=40)
MONTHS = pd.date_range("1958-01-01", periods=40, freq="MS")
HOURS = pd.date_range("2021-03-27", periods=40, freq="h")
VALUES = (990 + 7.5 * np.arange(40) + 20 * np.sin(np.arange(40))).round(1)


def table(times=DAYS, date="{:%Y-%m-%d}", number="{}".format, sep=",", head="date,visits\n", foot=""):
    rows = (f"{date.format(time)}{sep}{number(value)}\n" for time, value in zip(times, VALUES, strict=True))
    return head.replace(",", sep) + "".join(rows) + foot


def german(value):
    return f"{value:,.1f}".translate(str.maketrans(",.", ".,"))


def assert_reads(path, times, column="visits", **reading):
    series = read_series(path, **reading)
    assert series.column == column
    np.testing.assert_allclose(series.values, VALUES)
    np.testing.assert_array_equal(series.times, None if times is None else times.to_numpy())
    assert (series.rows, series.missing) == (40, 0)


@pytest.mark.parametrize("name", [name for name, keys in EXPECTED.items() if "rows" in keys])
def test_reference_files(name, inputs):
    expected = {key: value for key, value in EXPECTED[name].items() if key != "kind"}
    assert expected.items() <= read_series(inputs / name).summary().items()


def test_an_empty_column_is_named(inputs):
    with pytest.raises(InputError, match="“visits” is empty"):
        read_series(inputs / "no-numbers.csv")


@pytest.mark.parametrize(
    "text",
    [
        table(sep="\t"),
        table(sep="|"),
        table(sep="   "),
        table(sep=", "),
        table().replace("\n", "\r"),
        table().replace("\n", "\n\n"),
        table().replace("\n", ",\n"),
        table(sep=";", number=german),
        table(sep="\t", number=lambda value: german(value).replace(".", "\u00a0")),
        table(number='"{:,}"'.format),
        table(number='"${:,.2f}"'.format),
        table(number="{} kWh".format),
        table(number="{:e}".format),
        table(sep=";", number=lambda value: f"{value:,}".replace(",", "'")),
        table(head='My "report, for 2021\nExported,2021-03-01\nRows,40\n\ndate,visits\n'),
        table(head="# made by hand\n# date,visits\n"),
        table(head="Library,Library\ndate,visits\nYYYY-MM-DD,(people)\n"),
        table(head="Price,visits\nTicker,\nDate,\n"),
        table(head="sep=,\ndate,visits\n", sep=";"),
        table(foot="Total,45000\n\nSource: the town, the county, and the state\n"),
        table(foot="2021 total,45000\n"),
        table(foot="2021,45000\n"),
        table(date="2024-05-01,{:%Y-%m-%d}", head="exported,date,visits\n"),
        table(date="#1{0:%j},{0:%Y-%m-%d}", head="order,date,visits\n"),
        table(head='"the\ndate",visits\n'),
        table(number="R$ {}".format),
        table(number="{} m³".format),
        table(head="```csv\ndate,visits\n", foot="```\n"),
        "| date | visits |\n|---|---|\n"
        + table(head="", date="| {:%Y-%m-%d}", number="{} |".format, sep=" | "),
        "date,visits\n" + "".join(reversed(table(head="").splitlines(keepends=True))),
        "date,visits\n"
        + "".join(np.random.default_rng(0).permutation(table(head="").splitlines(keepends=True))),
        pd.DataFrame({"date": DAYS, "id": range(100, 140), "visits": VALUES}).to_csv(),
        pd.DataFrame({"visits": VALUES}, index=DAYS).T.to_csv(index_label="date"),
    ],
    ids=lambda text: ascii(text[:45]),
)
def test_a_table_as_people_save_it(text, saved):
    assert_reads(saved(text), DAYS)


@pytest.mark.parametrize(
    ("times", "date"),
    [
        *(
            (DAYS, spelling)
            for spelling in [
                "{:%d/%m/%Y}", "{:%m/%d/%Y}", "{:%d.%m.%y}", "{:%m/%d/%y}", "{:%Y%m%d}", "{:%d-%b-%y}",
                "{:%d %B %Y}", "{:%A, %B %d, %Y}", "{:%b %dth %Y}", "{0.year}年{0.month}月{0.day}日",
                "{:%Y-%m-%d} 00:00:00-05:00", "{:%Y/%m/%d} 12:00 AM", "{:%Y. %m. %d.}", "{:%d%b%Y}",
            ]
        ),
        *(
            (MONTHS, spelling)
            for spelling in [
                "{:%Y-%m}", "{:%m/%Y}", "{:%b %Y}", "{:%b-%y}", "{:%Y%m}", "{:%YM%m}", "{:%d/%m/%Y}",
                "{:%m/%d/%y}", "{0.year}年{0.month}月", "{:%Y %b}", "{:%m.%Y}", "{:%Y.%m}",
            ]
        ),
        *(
            (HOURS, spelling)
            for spelling in [
                "{:%Y-%m-%dT%H:%M:%SZ}", "{:%d.%m.%Y %H:%M}", "{:%m/%d/%Y %I:%M %p}", "{:%Y%m%d%H}",
            ]
        ),
        (pd.date_range("2001", periods=40, freq="QS"), "{0.year} Q{0.quarter}"),
        (pd.date_range("2001", periods=40, freq="QS"), "Q{0.quarter} {0.year}"),
        (pd.date_range("1950", periods=40, freq="YS"), "{0.year}"),
        (pd.date_range("2020-10-05", periods=40, freq="W-MON"), "{:%G-W%V}"),
        (pd.bdate_range("2021-01-04", periods=40), "{:%Y-%m-%d}"),
        (pd.date_range("2021-01-31", periods=40, freq="ME"), "{:%d/%m/%Y}"),
    ],
    ids=lambda value: value if isinstance(value, str) else value.freqstr,
)  # fmt: skip
def test_dates_in_any_usual_spelling(times, date, saved):
    assert_reads(saved(table(times, date, sep=";")), times)


@pytest.mark.parametrize(
    ("times", "head", "date"),
    [
        (DAYS, "Year,Month,Day,visits\n", "{0.year},{0.month},{0.day}"),
        (DAYS, "年,月,日,visits\n", "{0.year},{0.month},{0.day}"),
        (DAYS, "YEAR,DOY,visits\n", "{0.year},{0.day_of_year}"),
        (DAYS, "# STN,YYYYMMDD,visits\n", "260,{0:%Y%m%d}"),
        (MONTHS, "year,month,visits\n", "{0.year},{0:%B}"),
        (MONTHS, "year,period,visits\n", "{0.year},M{0:%m}"),
        (HOURS, "Date,Time,visits\n", "{0:%d/%m/%Y},{0:%H.%M.%S}"),
        (HOURS, "Date,Time,visits\n", "{0:%d/%m/%Y},{0:%H%M}"),
        (HOURS, "Date,Time,visits\n", "{0:%d/%m/%Y},{0:%H:%M}"),
        (HOURS, "date,hour,visits\n", "{0:%Y-%m-%d},{0.hour}"),
    ],
)
def test_dates_spread_over_columns(times, head, date, saved):
    assert_reads(saved(table(times, date, head=head)), times)


def test_times_as_numbers(saved):
    assert_reads(saved(table((DAYS - pd.Timestamp("1899-12-30")).days, "{}")), DAYS)
    assert_reads(saved(table([int(time.timestamp()) for time in HOURS], "{}")), HOURS)
    assert_reads(saved(table(MONTHS.year + (MONTHS.month - 0.5) / 12, "{:.4f}")), MONTHS)
    assert_reads(saved(table(range(40), "{}", head="t,visits\n")), None)


def test_months_in_other_languages(saved):
    names = ["Januar", "Februar"]
    assert_reads(saved(table([f"{day.day}. {names[day.month - 1]} 2021" for day in DAYS], "{}")), DAYS)


def test_summer_time_leaves_no_hole(saved):
    local = HOURS.tz_localize("Etc/GMT-1").tz_convert("Europe/Berlin")
    assert_reads(saved(table([time.isoformat() for time in local], "{}")), HOURS)


def test_files_without_a_header(saved):
    assert_reads(saved(table(head="")), DAYS, "2")
    assert_reads(saved(table(MONTHS, "{0.year} {0.month:4}", sep="  ", head="")), MONTHS, "3")
    assert_reads(saved(table(range(1, 41), "{}", head="")), None, "2")
    assert_reads(saved("\n".join(str(value).replace(".", ",") for value in VALUES)), None, "1")
    assert_reads(saved("\n".join(f"{value:,}" for value in VALUES)), None, "1")
    assert_reads(saved(", ".join(map(str, VALUES))), None, "1")
    assert_reads(saved("Daily visits\n" + "\n".join(map(german, VALUES))), None, "Daily visits")


def test_a_value_is_not_taken_for_its_unnamed_columns_number(saved):
    assert read_series(saved("1\n2\n3\n5\n8\n1\n")).values.tolist() == [1, 2, 3, 5, 8, 1]


def test_gzip_and_excel(saved):
    assert_reads(saved(gzip.compress(table().encode())), DAYS)
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes: see the next sheet"])
    sheet = workbook.create_sheet("Data")
    for row in [["A title"], [], [None, "date", "visits"], *zip([None] * 40, DAYS, VALUES, strict=True)]:
        sheet.append(row)
    workbook.save(content := io.BytesIO())
    assert_reads(saved(content.getvalue(), "data.xlsx"), DAYS)


@pytest.mark.parametrize(
    ("column", "encoding"),
    [
        ("Umsätze", "cp1252"),
        ("Продажи", "cp1251"),
        ("商品销售数量", "gb18030"),
        ("Größe", "utf-16"),
        ("销量", "utf-8-sig"),
    ],
)
def test_encodings(column, encoding, saved):
    assert_reads(saved(table(head=f"date,{column}\n").encode(encoding)), DAYS, column)


def test_ambiguous_dates_are_asked_about(saved):
    path = saved("date,visits\n" + "".join(f"01/{n:02}/2021,{n * n}\n" for n in range(1, 13)))
    with pytest.raises(InputError, match=r"01/02/2021.*day-first"):
        read_series(path)
    assert read_series(path, dates="day-first").end == "2021-12-01"
    assert read_series(path, dates="month-first").end == "2021-01-12"


def test_an_ambiguous_decimal_mark_is_asked_about(saved):
    path = saved(table(sep=";", number=lambda value: f"{value / 1000 + 1:.3f}"))
    with pytest.raises(InputError, match="decimal mark"):
        read_series(path)
    assert read_series(path, decimal="comma").values[0] == 1990
    assert read_series(path, decimal="point").values[0] == 1.99


def test_absent_rows_and_empty_cells_keep_their_place(saved):
    lines = table().splitlines()
    lines[3] = "2021-01-03,#N/A"
    del lines[10:13]
    series = read_series(saved("\n".join(lines)))
    assert (series.rows, series.missing) == (37, 1)
    assert np.flatnonzero(np.isnan(series.values)).tolist() == [2, 9, 10, 11]
    np.testing.assert_array_equal(series.times, DAYS.to_numpy())


def test_an_empty_cell_in_a_single_column_is_a_gap(saved):
    values = [*map(str, VALUES[:5]), '""', *map(str, VALUES[6:])]
    series = read_series(saved("visits\n" + "\n".join(values)))
    assert (len(series.values), series.missing) == (40, 1)


@pytest.mark.parametrize(
    ("codes", "gaps"),
    [
        ([-999, -999], 2),
        ([-99.99], 1),
        ([9999, 9999], 2),
        ([-999, -999, 99999, 99999], 4),
        ([0, 0, 0], 0),
        ([9000], 0),
        ([3000, 3000], 0),
        ([-200, -200], 2),
    ],
)
def test_codes_for_gaps(codes, gaps, saved):
    path = saved("\n".join(map(str, [*VALUES[:9], *codes, *VALUES[9:]])))
    assert read_series(path).missing == gaps
    assert read_series(path, gap_code="none").missing == 0
    assert read_series(path, gap_code=str(codes[0])).missing == codes.count(codes[0])


def test_several_series_in_the_rows(saved):
    shops = [
        pd.DataFrame({"date": DAYS, "shop": shop, "visits": VALUES + more})
        for shop, more in [("A", 0), ("B", 5)]
    ]
    path = saved(pd.concat(shops).sort_values(["date", "shop"]).to_csv(index=False))
    assert_reads(path, DAYS)
    assert read_series(path, group="B").values[0] == VALUES[0] + 5


def test_a_doubled_row_does_not_blend_the_series(saved):
    shops = [
        pd.DataFrame({"date": DAYS, "shop": shop, "visits": VALUES + more})
        for shop, more in [("A", 0), ("B", 99)]
    ]
    series = read_series(saved(pd.concat([*shops, shops[0][:1]]).to_csv(index=False)))
    np.testing.assert_allclose(series.values, VALUES)


def test_many_rows_for_each_time_are_asked_about(saved):
    path = saved(table() + table(head="", number=lambda value: str(2 * value)))
    with pytest.raises(InputError, match="mean or their sum"):
        read_series(path)
    np.testing.assert_allclose(read_series(path, repeats="sum").values, 3 * VALUES)


def test_times_across_the_page(saved):
    wide = pd.DataFrame([VALUES + n for n in range(30)], ["visits", *range(29)], range(1960, 2000))
    assert_reads(
        saved("Source,the bank\n\n" + wide.to_csv(index_label="Country")),
        pd.date_range("1960", periods=40, freq="YS"),
    )
    quarters = pd.DataFrame(VALUES.reshape(10, 4), range(2001, 2011), ["Q1", "Q2", "Q3", "Q4"])
    assert_reads(
        saved(quarters.to_csv(index_label="Year")), pd.date_range("2001", periods=40, freq="QS"), "value"
    )
    fiscal = pd.DataFrame(
        VALUES[:36].reshape(3, 12),
        range(2001, 2004),
        pd.date_range("2001-04", periods=12, freq="MS").strftime("%b"),
    )
    series = read_series(saved(fiscal.to_csv(index_label="FY")))
    assert (series.start, series.values.tolist()) == ("2001-04-01", VALUES[:36].tolist())


def test_any_way_to_write_a_minus(saved):
    assert read_series(saved("x\n–1.5\n−2.5\n3.5-\n(4.5)\n5.5\n")).values.tolist() == [
        -1.5,
        -2.5,
        -3.5,
        -4.5,
        5.5,
    ]


def test_the_user_overrules_the_column_and_the_order(saved):
    path = saved(pd.DataFrame({"date": DAYS, "Open": VALUES + 1, "Close": VALUES}).to_csv(index=False))
    assert_reads(path, DAYS, "Close")
    assert (
        read_series(path, column="open").values[0] == read_series(path, column="2").values[0] == VALUES[0] + 1
    )
    assert read_series(path, order="newest-first").values[0] == VALUES[-1]
    with pytest.raises(InputError, match="date, Open, Close"):
        read_series(path, column="High")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        ("date,visits\n", "no rows"),
        ("Just some words.\nAnd some more.\n", "No column holds numbers"),
        (table(number="{:,}".format), "separator"),
        (table().replace("2021-01-20", "2021-01-32"), "Row 21.*2021-01-32"),
        (table().replace("2021-01-20,", '"2021-01-20,'), "quote"),
        (table(number=lambda value: f"{value}K" if value < 1100 else f"{value}M"), "not all numbers"),
        (b"PK\x03\x04 cut short", "Excel"),
        (gzip.compress(table().encode())[:-20], "gzip"),
        (np.random.default_rng(0).bytes(3000), "not text"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_refusals_name_the_cause(content, cause, saved):
    with pytest.raises(InputError, match=cause):
        read_series(saved(content))


def test_too_many_rows(saved):
    with pytest.raises(InputError, match=f"{limits.MAX_ROWS:,} rows"):
        read_series(saved("1\n" * (limits.MAX_ROWS + 5)))


@given(st.lists(st.floats(-1e12, 1e12), min_size=5, max_size=30, unique=True), st.sampled_from(",;\t"))
def test_written_numbers_come_back(saved, values, sep):
    frame = pd.DataFrame({"date": DAYS[: len(values)], "x": values})
    path = saved(frame.to_csv(index=False, sep=sep, decimal="," if sep == ";" else "."))
    series = read_series(path, gap_code="none", decimal="comma" if sep == ";" else "auto")
    np.testing.assert_array_equal(series.values, values)


@given(
    st.lists(
        st.sampled_from(
            [*',;\t "#-', "\n", "\n", "\n", "1", "2021", "3.5", "2021-01-02", "year", "x", "12:30"]
        )
    )
)
def test_any_text_is_read_or_refused(saved, pieces):
    try:
        series = read_series(saved("".join(pieces)))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert np.isfinite(series.values[[0, -1]]).all()
