"""Tables whose time runs across the page, turned so that it runs down."""

import re
from collections import Counter
from itertools import pairwise

from engine.data.dates import find_years, looks_like_date, month_numbers
from engine.data.layout import Rows, cell_kind, names_time

TOP_ROWS = 20  # how far down a row of times may be


def find_times_row(rows: Rows) -> int | None:
    """The row that names the columns by their times, if there is one. It heads rows that are not times."""
    for number, row in enumerate(rows[: min(TOP_ROWS, len(rows) - 1)]):
        if not (times := times_in(row[:200])):
            continue
        below = [later for later in rows[number + 1 : number + 6] if len(later) > min(times)]
        if not below or times_in(below[0][:200]) or not _heads_numbers(times, below):
            continue
        labels = {cell_kind(cell) for later in below for cell in later[: min(times)]} - {"blank"}
        # Rows that are labelled by times or by numbers run down the page, whatever their columns are called.
        is_named = "text" in labels or not labels or (len(times) > 3 and not any(map(names_time, row)))
        has_header_above = number > 0 and len(rows[number - 1]) == len(row) and len(times) < 4
        if is_named and not (labels & {"date", "clock"} or has_header_above):
            return number
    return None


def times_in(row: list[str]) -> dict[int, str]:
    """Column → time, if most of the row's cells after its labels are distinct dates, or years in order.

    >>> times_in(["Country", "Code", "2021 [YR2021]", "2020 [YR2020]"]), times_in(["Oslo", "2021", "1850"])
    ({2: '2021', 3: '2020'}, {})
    """
    times = {column: cell for column, cell in enumerate(row) if len(cell) < 40 and looks_like_date(cell)}
    years = find_years(row)
    if len(years) >= max(len(times), 2):
        steps = [b - a for a, b in pairwise(years.values())]
        is_in_order = min(steps) > 0 or max(steps) < 0
        is_regular = len(set(steps)) == 1 and abs(steps[0]) in (1, 2, 4, 5, 10)
        is_calendar = is_regular or (is_in_order and len(years) >= 4 and max(map(abs, steps)) <= 20)
        times = {column: str(year) for column, year in years.items()} if is_calendar else {}
    elif len(times) < 3:
        return {}
    if not times or len(set(times.values())) < len(times):
        return {}
    after_labels = [cell for cell in row[min(times) :] if cell]
    has_only_labels = all(cell_kind(cell) in ("text", "blank") for cell in row[: min(times)])
    return times if has_only_labels and len(times) > 0.6 * len(after_labels) else {}


def turned(rows: Rows) -> tuple[Rows, dict[str, str]]:
    """From a row of times and the rows under it. Each of those becomes a column, named by its labels.

    It also gives the name for each other label, such as a country's code.
    """
    heading, times = rows[0], times_in(rows[0])
    first = min(times, default=0)
    series = [row + [""] * (len(heading) - len(row)) for row in rows[1:] if any(row[first:])]
    name = "year" if all(re.fullmatch(r"\d{4}", time) for time in times.values()) else "date"
    header = [name, *_names([row[:first] for row in series])]
    counts = Counter(label for row in series for label in set(row[:first]))
    aliases = {
        label: own
        for own, row in zip(header[1:], series, strict=True)
        for label in row[:first]
        if counts[label] == 1
    }
    return [header, *([time, *(row[column] for row in series)] for column, time in times.items())], aliases


def months_in(names: list[str]) -> dict[str, int]:
    """Column → month, if there is a column for each month or for each quarter."""
    lower = {name: name.lower().rstrip(".") for name in names}
    months = {name: month_numbers()[word] for name, word in lower.items() if word in month_numbers()}
    quarters = {name: 3 * int(word[1]) - 2 for name, word in lower.items() if re.fullmatch("q[1-4]", word)}
    if len(set(months.values())) == len(months) == 12:
        return months
    return quarters if len(quarters) == 4 else {}


def _heads_numbers(times: dict[int, str], below: Rows) -> bool:
    """And not, as a title would, a row of names."""
    kinds = [{cell_kind(row[column]) for column in times if column < len(row)} for row in below]
    return kinds[0] != {"text"} and any("number" in found for found in kinds)


def _names(labels: Rows) -> list[str]:
    """As few of each row's labels as tell the rows apart. Words come before codes that are numbers."""
    columns = sorted(zip(*labels, strict=True), key=lambda cells: all(map(str.isdigit, cells)))
    kept: list[tuple[str, ...]] = []
    for cells in columns:
        if len(set(zip(*kept, cells, strict=True))) > max(len(set(zip(*kept, strict=True))), 1):
            kept.append(cells)
    names = [", ".join(parts) for parts in zip(*(kept or columns[:1]), strict=True)]
    return names or [""] * len(labels)
