"""How a table of numbers lies in its file: what its columns hold, where it starts, and its header."""

import csv
import re
from collections import Counter
from itertools import pairwise

from engine.data.dates import looks_like_clock, looks_like_date
from engine.data.numbers import is_blank, is_number
from engine.data.separators import find_separator

TIME_NAME = re.compile(
    r"(?:^|[^a-z])(?:dates?|time|timestamp|datetime|period|year|month|week|day|yyyymmdd|datum|zeit|fecha|ds|t)(?:$|[^a-z])"
    r"|日期|时间|時間|年份|月份|дата"
)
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
# Not an order number such as #1001, nor an error such as #N/A.
COMMENT = r"\s*(?:#(?:$|[^A-Z\d]|[A-Z][a-z ])|```|sep=.$)"

Rows = list[list[str]]


def cell_kind(cell: str) -> str:
    if is_blank(cell):
        return "blank"
    if len(cell) > 60:
        return "text"
    if looks_like_date(cell):
        return "date"
    if looks_like_clock(cell):
        return "clock"
    return "number" if is_number(cell) else "text"


def names_time(name: str) -> bool:
    """Or a part of one."""
    return bool(TIME_NAME.search(name.lower()) or re.fullmatch("|".join(PARTS.values()), name.lower()))


def is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def split_line(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def numbers_separator(lines: list[str]) -> str:
    """Numbers may also have only spaces between them. A tab also stands for "only one column"."""
    lines = [line for line in lines if line.strip() and not is_comment(line)]
    body = lines[len(lines) // 3 :]
    # With decimal commas, two separators fit alike, and a comma in a footer must not decide between them.
    for separator in filter(None, (find_separator(body, nearly=0.95), " ")):
        if 2 * sum(len(split_line(line, separator)) > 1 for line in body) > len(body):
            return "\t" if separator in ", " and _is_one_column(lines, separator) else separator
    return "\t"


def _is_one_column(lines: list[str], separator: str) -> bool:
    """Whether lines such as `1200,5` or `1 200` are one number each, and not a counter and a value."""
    numbers = [line.strip() for line in lines if cell_kind(line.strip()) == "number"]
    if len(numbers) < 0.8 * len(lines):
        return False
    if separator == " ":
        return all(re.fullmatch(r"\S+|\D{0,2}\d{1,3}( \d{3})*([.,]\d+)?\D*", line) for line in numbers)
    if above := lines[: [line.strip() for line in lines].index(numbers[0])]:
        return len(split_line(above[-1], ",")) == 1
    firsts = [int(match[1]) for line in numbers if (match := re.match(r"(\d+),", line))]
    return len(firsts) < len(numbers) or len({b - a for a, b in pairwise(firsts)}) != 1


def column_kinds(rows: Rows, width: int) -> list[str]:
    kinds = []
    for column in range(width):
        found = Counter(cell_kind(row[column]) for row in rows[:: len(rows) // 40 + 1] if column < len(row))
        del found["blank"]
        # A stray word, such as a footer, does not make an empty column a column of text.
        kind, count = found.most_common(1)[0] if found else ("blank", 0)
        kinds.append("blank" if kind == "text" and count == 1 and len(rows) > 5 else kind)
    return kinds


def find_start(rows: Rows, lines: list[str], kinds: list[str]) -> int:
    """The first row that looks like the table's body, and has no header just below it."""
    typed = [(column, kind) for column, kind in enumerate(kinds) if kind in {"date", "clock", "number"}]

    def found(row: list[str]) -> list[str]:
        return [cell_kind(row[column]) if column < len(row) else "blank" for column, _ in typed]

    for number, row in enumerate(rows):
        if is_comment(lines[number]) or not any(row) or not typed:
            continue
        # The first column decides, since a value may well be missing or mistyped.
        first, *others = found(row)
        if 2 * len(row) <= len(kinds) and len(kinds) > 4:
            continue
        if first == typed[0][1] or ("text" not in {first, *others} and len(row) >= len(kinds)):
            below = [found(later) for later in rows[number + 1 : number + 9]]
            if len(typed) == 1 or not any(set(later) == {"text"} for later in below[: len(rows) // 2]):
                return number
    return next(number for number, row in enumerate(rows) if any(row) and not is_comment(lines[number])) + 1


def find_header(above: Rows, width: int, *, exact: bool) -> list[str] | None:
    """Of the rows just above the body (groups, names, units), the one that names the columns best."""
    candidates: Rows = []
    for row in reversed(above):
        if row and row[0].startswith(("#", "```")):
            # A header may be written as a comment, with its mark as a cell of its own.
            row = row[1:] if row[0] == "#" and len(row) > width else [row[0].lstrip("#` "), *row[1:]]
            if candidates or len(row) != width or width == 1:
                break
        if exact and len(row) != width:
            break
        if any(row) and 2 * len(row) > width and not all(re.fullmatch("[-=: ]*", cell) for cell in row):
            candidates.append(row)
        elif candidates:
            break

    def quality(row: list[str]) -> tuple[int, int, bool]:
        names = {cell for cell in row[:width] if cell and cell[0] not in "([" and cell_kind(cell) != "date"}
        return (
            len(names),
            -sum(cell.endswith(":") for cell in row),
            any(TIME_NAME.search(n.lower()) for n in names),
        )

    return max(candidates[:4], key=quality, default=None)


def distinct_names(names: list[str], width: int) -> list[str]:
    """Unnamed columns are called by their number, and so is the second use of a name."""
    result: list[str] = []
    for number, name in enumerate([*names, *[""] * width][:width], 1):
        while (name or str(number)) in result:
            name = f"{name} ({number})"
        result.append(name or str(number))
    return result
