"""From an opened file to a table of strings, without the title above it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import islice

import pandas as pd

from engine.data.across import find_times_row, turned
from engine.data.layout import (
    COMMENT,
    Rows,
    column_kinds,
    distinct_names,
    find_header,
    find_start,
    is_comment,
    numbers_separator,
    split_line,
)
from engine.data.limits import check_size
from engine.data.opening import Opened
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
    aliases: dict[str, str] = field(default_factory=dict)  # another name → its column


def read_table(opened: Opened) -> Table:
    try:
        if isinstance(opened.content, str):
            return _read_text(opened.content, opened.notes)
        return _read_text(_as_csv(opened.content), opened.notes, ",")
    except (csv.Error, pd.errors.ParserError) as error:
        raise InputError(
            "The table is malformed, perhaps by an unclosed quote: {cause}.", cause=str(error)
        ) from None


def _as_csv(rows: Iterable[Iterable[str]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _read_text(text: str, notes: list[Message], separator: str = "", *, may_turn: bool = True) -> Table:
    text = text.replace("\0", "").rstrip()
    text = BROKEN_CELL.sub(lambda cell: cell[0].replace("\n", " "), text[:5000]) + text[5000:]  # in a header
    lines = [line.rstrip("\n") for line in islice(io.StringIO(text[: 4 * MEGABYTE]), 5000)]
    skipped = next((number for number, line in enumerate(lines) if not is_comment(line)), 0)
    lines = lines[: skipped + SAMPLE_ROWS]
    separator = separator or numbers_separator(lines)
    rows = [split_line(line, separator) for line in lines]
    filled = [row for row, line in zip(rows, lines, strict=True) if any(row) and not is_comment(line)]
    if not filled:
        raise InputError("The file is empty.")

    columns, aliases = _turn(text, filled, separator) if may_turn else ([], {})
    if columns:
        notes = [*notes, Message("The time runs across the file, so each of its rows is shown as a column.")]
        return replace(_read_text(_as_csv(columns), notes, ",", may_turn=False), aliases=aliases)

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


def _turn(text: str, rows: Rows, separator: str) -> tuple[Rows, dict[str, str]]:
    """The table on its side, if it runs across the page: under a row of times, or as a few long rows."""
    if (top := find_times_row(rows)) is not None:
        check_size(len(rows[top]), text.count("\n") - top)
        lines = (line for line in text.split("\n") if not is_comment(line))
        return turned([row for line in lines if any(row := split_line(line, separator))][top:])
    width = max(len(row) - row.count("") for row in rows)
    if len(rows) <= 10 and width >= 20:
        check_size(width, len(rows))
        longest = max(map(len, rows))
        return [list(cells) for cells in zip(*(row for row in rows if len(row) == longest), strict=True)], {}
    return [], {}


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
