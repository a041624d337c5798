"""From a CSV, text or Excel file to a table of strings, without the title above it."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice, pairwise

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook

from engine.data.dates import looks_like_clock, looks_like_date
from engine.data.decoding import MEGABYTE, decode, too_large
from engine.data.numbers import is_blank, is_number
from engine.messages import InputError, Message

MAX_MEGABYTES = 200
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 40_000_000
SAMPLE_ROWS = 300
TIME_NAME = re.compile(
    r"(?:^|[^a-z])(?:dates?|time|timestamp|datetime|period|year|month|week|day|yyyymmdd|datum|zeit|fecha|ds|t)(?:$|[^a-z])"
    r"|日期|时间|時間|年份|月份|дата"
)
# Not an order number such as #1001, nor an error such as #N/A.
COMMENT = r"\s*(?:#(?:$|[^A-Z\d]|[A-Z][a-z ])|```|sep=.$)"
BROKEN_CELL = re.compile(r'(?:^|(?<=[,;\t]))"[^"\n]{0,80}(?:\n[^"\n]{0,80}){1,3}"(?=[,;\t\n])', re.MULTILINE)

Rows = list[list[str]]


@dataclass(frozen=True)
class Table:
    body: pd.DataFrame  # strings under their columns' names; the index is the row's number in the file
    kinds: dict[str, str]  # column → "number", "date", "clock", "text" or "blank"
    separator: str
    named: bool  # whether the file has a header
    notes: list[Message]


def read_table(content: bytes, encoding: str, sheet: str) -> Table:
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return _read_workbook(content, sheet)
    text, encoding = decode(content, encoding, samples=1)  # a table's only words may be in its header
    try:
        return _read_text(text, [Message("Encoding: {encoding}.", encoding=encoding)])
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            "The table is malformed, perhaps by an unclosed quote: {cause}.", cause=str(error)
        ) from None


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


def _read_workbook(content: bytes, wanted: str) -> Table:
    """The sheet of that name, or else the largest."""
    try:
        if content.startswith(b"PK"):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
            if unpacked > MAX_MEGABYTES * MEGABYTE:
                raise too_large(MAX_MEGABYTES)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if wanted and wanted not in names:
            raise InputError(
                "There is no sheet {name}. The sheets are {names}.", name=wanted, names=", ".join(names)
            )
        sheets = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([wanted] if wanted else names)
        )
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            "This is not a readable Excel workbook. Save it as .xlsx or CSV, without a password."
        ) from None
    _check_size(sheet.total_height, sheet.total_width)
    text = _as_csv([_spell(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    return _read_text(text, [Message("Sheet: {name}.", name=sheet.name)], ",")


def _as_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _spell(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).replace("\n", " ")


def _read_text(text: str, notes: list[Message], separator: str | None = None) -> Table:
    text = text.replace("\0", "").rstrip()
    text = BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", " "), text[:5000]) + text[5000:]  # in a header
    lines = [line.rstrip("\n") for line in islice(io.StringIO(text[: 4 * MEGABYTE]), 5000)]
    skipped = next((number for number, line in enumerate(lines) if not _is_comment(line)), 0)
    lines = lines[: skipped + SAMPLE_ROWS]
    separator = separator or _find_separator(lines)
    rows = [_split(line, separator) for line in lines]
    filled = [row for row, line in zip(rows, lines, strict=True) if any(row) and not _is_comment(line)]
    if not filled:
        raise InputError("The file is empty.")

    if turned := _turn(text, filled, separator):
        return _read_text(_as_csv(turned), [*notes, Message("The series runs along the rows.")], ",")

    width = Counter(map(len, filled[len(filled) // 2 :])).most_common(1)[0][0]
    _check_size(text.count("\n"), width)
    kinds = _column_kinds(filled[len(filled) // 3 :], width)
    start = _find_start(rows, lines, kinds)
    names = _find_header(rows[:start], width, exact=separator == " ")
    if names:  # a comma too many may be part of a number, so there the header has the last word
        width = len(names) if separator == "," else max(width, len(names))
    kinds = (kinds + ["blank"] * width)[:width]
    body = _read_body(f"{text}\n".split("\n", start)[-1], separator, width)
    body.index += start
    body = body[(body != "").any(axis=1) & ~body[0].str.match(COMMENT)]

    spill = body[width]
    body = body.iloc[:, :width]
    if len(overfull := spill[spill.str.contains(r"^\d") & body[0].str.contains(r"^\d")]):
        raise InputError(
            "Row {row:,} has more cells than the table has columns. Does a number there contain the "
            "separator?",
            row=int(overfull.index[0]),
        )
    body.columns = pd.Index(_distinct(names or [], width))
    for index, (name, cells) in enumerate(body.items()):
        if kinds[index] == "blank":  # its values may start further down
            kinds[index] = _column_kinds([[cell] for cell in cells[cells != ""].iloc[-SAMPLE_ROWS:]], 1)[0]
        if name == str(index + 1) and kinds[index] == "blank":
            kinds[index] = "text"
    if body.empty:
        raise InputError("The file has no rows of data.")
    return Table(body, dict(zip(body.columns, kinds, strict=True)), separator, names is not None, notes)


def _check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            "The table has {rows:,} rows and {columns:,} columns. The limits are {max_rows:,} rows, "
            "{max_columns:,} columns and {max_cells:,} cells.",
            rows=rows,
            columns=columns,
            max_rows=MAX_ROWS,
            max_columns=MAX_COLUMNS,
            max_cells=MAX_CELLS,
        )


def _is_comment(line: str) -> bool:
    return re.match(COMMENT, line) is not None


def _turn(text: str, rows: Rows, separator: str) -> list[tuple[str, ...]]:
    """The table on its side, if it runs across the page: as a few long rows, or under a row of times."""

    def is_times(row: list[str]) -> bool:
        times = {cell for cell in row[:50] if re.fullmatch(r"(18|19|20)\d\d", cell) or looks_like_date(cell)}
        return len(times) >= 12 and len(times) > 0.7 * len(row[:50])

    top = None if is_times(rows[-1]) else next((n for n, row in enumerate(rows[:20]) if is_times(row)), None)
    width = max(map(len, rows))
    if top is not None:
        _check_size(len(rows[top]), text.count("\n") - top)
        rows = [
            row for line in text.split("\n") if any(row := _split(line, separator)) and not _is_comment(line)
        ][top:]
        return list(zip(*(row for row in rows if len(row) >= len(rows[0])), strict=False))
    if len(rows) <= 10 and width >= 20:
        _check_size(width, len(rows))
        return list(zip(*(row for row in rows if len(row) == width), strict=True))
    return []


def _split(line: str, separator: str) -> list[str]:
    line = line.strip() if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _find_separator(lines: list[str]) -> str:
    """The first usual separator that cuts most lines alike. A tab also stands for "only one column"."""
    lines = [line for line in lines if line.strip() and not _is_comment(line)]
    body = lines[len(lines) // 3 :]
    for separator in "\t;|, ":
        widths = [len(_split(line, separator)) for line in body]
        if sum(width > 1 for width in widths) > len(widths) / 2:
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
        return len(_split(above[-1], ",")) == 1
    firsts = [int(match[1]) for line in numbers if (match := re.match(r"(\d+),", line))]
    return len(firsts) < len(numbers) or len({b - a for a, b in pairwise(firsts)}) != 1


def _column_kinds(rows: Rows, width: int) -> list[str]:
    kinds = []
    for column in range(width):
        found = Counter(cell_kind(row[column]) for row in rows[:: len(rows) // 40 + 1] if column < len(row))
        del found["blank"]
        # A stray word, such as a footer, does not make an empty column a column of text.
        kind, count = found.most_common(1)[0] if found else ("blank", 0)
        kinds.append("blank" if kind == "text" and count == 1 and len(rows) > 5 else kind)
    return kinds


def _find_start(rows: Rows, lines: list[str], kinds: list[str]) -> int:
    """The first row that looks like the table's body, and has no header just below it."""
    typed = [(column, kind) for column, kind in enumerate(kinds) if kind in {"date", "clock", "number"}]

    def found(row: list[str]) -> list[str]:
        return [cell_kind(row[column]) if column < len(row) else "blank" for column, _ in typed]

    for number, row in enumerate(rows):
        if _is_comment(lines[number]) or not any(row) or not typed:
            continue
        # The first column decides, since a value may well be missing or mistyped.
        first, *others = found(row)
        if 2 * len(row) <= len(kinds) and len(kinds) > 4:
            continue
        if first == typed[0][1] or ("text" not in {first, *others} and len(row) >= len(kinds)):
            below = [found(later) for later in rows[number + 1 : number + 9]]
            if len(typed) == 1 or not any(set(later) == {"text"} for later in below[: len(rows) // 2]):
                return number
    return next(number for number, row in enumerate(rows) if any(row) and not _is_comment(lines[number])) + 1


def _find_header(above: Rows, width: int, *, exact: bool) -> list[str] | None:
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


def _read_body(text: str, separator: str, width: int) -> pd.DataFrame:
    """One row a line, with one spare column to catch rows that are too long. Row 1 is the first line."""
    if separator == " ":
        text = re.sub(r"(?m)^ +| +$", "", text)
    if width == 1:  # this is how an empty cell is told from an empty line
        text = re.sub(r'(?m)^""$', "NA", text)
    ruler = separator.join("-" * (width + 1))
    body = pd.read_csv(
        io.BytesIO(f"{ruler}\n{text}".encode()),
        sep=separator,
        header=None,
        usecols=range(width + 1),
        dtype="str",
        na_filter=False,
        skipinitialspace=True,
        skip_blank_lines=False,
    )
    return body.iloc[1:].apply(lambda cells: cells.str.strip())


def _distinct(names: list[str], width: int) -> list[str]:
    """Unnamed columns are called by their number, and so is the second use of a name."""
    result: list[str] = []
    for number, name in enumerate([*names, *[""] * width][:width], 1):
        while (name or str(number)) in result:
            name = f"{name} ({number})"
        result.append(name or str(number))
    return result
