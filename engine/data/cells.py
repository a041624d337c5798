"""From a CSV, text or Excel file to a table of strings, without the title above it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

import pandas as pd

from engine.data.dates import looks_like_date
from engine.data.decoding import decode
from engine.data.layout import (
    COMMENT,
    Rows,
    column_kinds,
    distinct_names,
    find_header,
    find_separator,
    find_start,
    is_comment,
    split_line,
)
from engine.data.workbooks import check_size, is_workbook, read_sheet
from engine.files import MEGABYTE
from engine.messages import InputError, Message

SAMPLE_ROWS = 300
BROKEN_CELL = re.compile(r'(?:^|(?<=[,;\t]))"[^"\n]{0,80}(?:\n[^"\n]{0,80}){1,3}"(?=[,;\t\n])', re.MULTILINE)


@dataclass(frozen=True)
class Table:
    body: pd.DataFrame  # strings under their columns' names; the index is the row's number in the file
    kinds: dict[str, str]  # column → "number", "date", "clock", "text" or "blank"
    separator: str
    named: bool  # whether the file has a header
    notes: list[Message]


def read_table(content: bytes, encoding: str, sheet: str) -> Table:
    if is_workbook(content):
        rows, note = read_sheet(content, sheet)
        return _read_text(_as_csv(rows), [note], ",")
    text, encoding = decode(content, encoding, samples=1)  # a table's only words may be in its header
    try:
        return _read_text(text, [Message("Encoding: {encoding}.", encoding=encoding)])
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            "The table is malformed, perhaps by an unclosed quote: {cause}.", cause=str(error)
        ) from None


def _as_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _read_text(text: str, notes: list[Message], separator: str | None = None) -> Table:
    text = text.replace("\0", "").rstrip()
    text = BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", " "), text[:5000]) + text[5000:]  # in a header
    lines = [line.rstrip("\n") for line in islice(io.StringIO(text[: 4 * MEGABYTE]), 5000)]
    skipped = next((number for number, line in enumerate(lines) if not is_comment(line)), 0)
    lines = lines[: skipped + SAMPLE_ROWS]
    separator = separator or find_separator(lines)
    rows = [split_line(line, separator) for line in lines]
    filled = [row for row, line in zip(rows, lines, strict=True) if any(row) and not is_comment(line)]
    if not filled:
        raise InputError("The file is empty.")

    if turned := _turn(text, filled, separator):
        return _read_text(_as_csv(turned), [*notes, Message("The series runs along the rows.")], ",")

    width = Counter(map(len, filled[len(filled) // 2 :])).most_common(1)[0][0]
    check_size(text.count("\n"), width)
    kinds = column_kinds(filled[len(filled) // 3 :], width)
    start = find_start(rows, lines, kinds)
    names = find_header(rows[:start], width, exact=separator == " ")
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
    body.columns = pd.Index(distinct_names(names or [], width))
    for index, (name, cells) in enumerate(body.items()):
        if kinds[index] == "blank":  # its values may start further down
            kinds[index] = column_kinds([[cell] for cell in cells[cells != ""].iloc[-SAMPLE_ROWS:]], 1)[0]
        if name == str(index + 1) and kinds[index] == "blank":
            kinds[index] = "text"
    if body.empty:
        raise InputError("The file has no rows of data.")
    return Table(body, dict(zip(body.columns, kinds, strict=True)), separator, names is not None, notes)


def _turn(text: str, rows: Rows, separator: str) -> list[tuple[str, ...]]:
    """The table on its side, if it runs across the page: as a few long rows, or under a row of times."""

    def is_times(row: list[str]) -> bool:
        times = {cell for cell in row[:50] if re.fullmatch(r"(18|19|20)\d\d", cell) or looks_like_date(cell)}
        return len(times) >= 12 and len(times) > 0.7 * len(row[:50])

    top = None if is_times(rows[-1]) else next((n for n, row in enumerate(rows[:20]) if is_times(row)), None)
    width = max(map(len, rows))
    if top is not None:
        check_size(len(rows[top]), text.count("\n") - top)
        rows = [
            row
            for line in text.split("\n")
            if any(row := split_line(line, separator)) and not is_comment(line)
        ][top:]
        return list(zip(*(row for row in rows if len(row) >= len(rows[0])), strict=False))
    if len(rows) <= 10 and width >= 20:
        check_size(width, len(rows))
        return list(zip(*(row for row in rows if len(row) == width), strict=True))
    return []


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
