"""Cutting lines into cells that hold sentences, whose commas and quotes may look like the table's own."""

import csv
import io
import re
from dataclasses import dataclass

from engine.data.layout import Rows
from engine.data.limits import TEXT_MEGABYTES, check_lines
from engine.data.opening import open_table
from engine.data.roles import ID_NAME
from engine.data.separators import cut, find_separator
from engine.messages import InputError, Message

SAMPLE_ROWS = 300
HEADER_ROWS = 6  # how far down a header may be
SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
CODE = re.compile(r"[!-~]*\d[!-~]*|[\W\d]*")  # an id, a date, a score or a time stamp

Table = dict[int, list[str]]  # by row number


@dataclass(frozen=True)
class Cells:
    filled: Table  # the rows that hold anything
    separator: str
    notes: list[Message]
    settings: frozenset[str]  # those that have an effect on this file
    has_names: bool  # the format itself says that the first row names the columns


def read_cells(content: bytes, encoding: str, sheet: str, no_table: InputError) -> Cells:
    opened = open_table(content, encoding, sheet, megabytes=TEXT_MEGABYTES, keep_returns=True)
    if isinstance(opened.content, str):
        rows, separator = _split_rows(unbroken(opened.content), no_table)
    else:
        rows, separator = opened.content, "\t"
    check_lines(len(rows) - 1)
    filled: Table = {}
    for number, raw in enumerate(rows, 1):
        row = [cell.strip() for cell in raw]
        has_cells = len(row) > 1 and (separator == "\t" or not raw[1].startswith(" "))  # and not just clauses
        is_hashtag = bool(filled) and has_cells and row[1] and row[0].startswith("# ")
        if is_hashtag or not _is_blank(row):
            filled[number] = row
    settings = opened.settings if opened.has_names else opened.settings | {"header"}
    return Cells(filled, separator, opened.notes, settings, opened.has_names)


def unbroken(text: str) -> str:
    """A carriage return ends a line only in a file that has few other line ends.

    >>> unbroken("a\\r b\\nc\\nd\\n"), unbroken("a\\rb\\r")
    ('a b\\nc\\nd\\n', 'a\\nb\\n')
    """
    if "\r" not in text:
        return text
    text = re.sub(r"\r+\n|\n\r+", "\n", text)
    return text.replace("\r", "\n") if text.count("\r") > text.count("\n") else re.sub(r" ?\r+ ?", " ", text)


def identifies(name: str, cells: list[str]) -> bool:
    """Whether a column holds distinct codes under an id's name, or has no name and counts up.

    >>> identifies("id", ["7", "3"]), identifies("id", ["Halo.", "Ya."]), identifies("1", ["7", "3"])
    (True, False, False)
    """
    if len(set(cells)) < 0.9 * len(cells) or sum(bool(CODE.fullmatch(cell)) for cell in cells) < 0.9 * len(
        cells
    ):
        return False
    counted = [int(number[0]) for cell in cells if (number := re.search(r"\d{1,18}(?=\D*$)", cell))]
    is_counter = len(counted) == len(cells) > 1 and counted == sorted(set(counted))
    return ID_NAME.fullmatch(name) is not None or (name.isdigit() and is_counter)


def rows_with_cells(filled: Table, separator: str) -> Table:
    """Those that have several. Two cells that were lined up with extra tabs are put side by side."""
    table = {number: row for number, row in filled.items() if len(row) - row.count("") > 1}
    if separator == "\t" and all(len(row) - row.count("") == 2 for row in table.values()):
        return {number: list(filter(None, row)) for number, row in table.items()}
    return table


def check_widths(body: Table, width: int, separator: str) -> None:
    if overfull := next((number for number, row in body.items() if any(row[width:])), None):
        raise InputError(
            "Row {row:,} has more cells than the table has columns. If a sentence there contains "
            "{separator}, put it in quotes, or use tabs between the columns.",
            row=overfull,
            separator=separator,
        )


def words_of(cell: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", cell.lower()))


def _is_blank(row: list[str]) -> bool:
    """Or a comment, or a rule such as `---|---`."""
    comment = row and (row[0].startswith("sep=") or (row[0][:2] == "# " and not SENTENCE_END.search(row[0])))
    return bool(comment) or not any(cell.strip("-=:") for cell in row)


def _split_rows(text: str, no_table: InputError) -> tuple[Rows, str]:
    """The rows, cut at the separator that gives most lines the same number of cells."""
    check_lines(text.count("\n"))
    text = text.replace("\0", "").replace(" ||| ", "\t")
    if text.startswith("__label__"):  # fastText's format
        text = re.sub(r"(?m)^__label__(\S+)[ \t]+(?:, )?", "\\1\t", text)
    lines = [line for line in text[:200_000].split("\n") if line.strip() and not line.startswith("#")]
    lines = lines[:SAMPLE_ROWS]
    try:
        separator = find_separator(lines) or "\t"
        distinct = {row[0]: row for row in cut(lines, separator)}  # a first cell that repeats is a label
        clauses = sum(
            row[1][:1] == " " and not SENTENCE_END.search(row[0]) and bool(SENTENCE_END.search(row[-1]))
            for row in distinct.values()
        )
        if separator == "," and 2 * clauses > len(lines):  # prose, with a comma in most lines
            raise no_table
        if not _uses_quoting(text, separator):
            return [line.split(separator) for line in text.split("\n")], separator
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        rows: Rows = []
        for row in reader:  # a cell of several lines leaves blank rows, so that the numbers stay right
            rows += [[]] * (reader.line_num - len(rows) - 1) + [[cell.replace("\n", " ") for cell in row]]
    except csv.Error as error:
        raise InputError(
            "The table is malformed, perhaps by an unclosed quote: {cause}.", cause=str(error)
        ) from None
    return rows, separator


def _uses_quoting(text: str, separator: str) -> bool:
    """Whether quotes wrap cells, as a spreadsheet writes them, or belong to the sentences.

    >>> _uses_quoting('"Stop," she said.\\tA', "\\t"), _uses_quoting('"Yes, please."\\tA', "\\t")
    (False, True)
    """
    edge = re.escape(separator)
    # A quote that opens one sentence and closes another spans a tab, and has no other tab beside it.
    cell = (
        r'"(?:[^"\t]|"")*+"|(?<=\t)"(?:[^"\n]|"")*+"|"(?:[^"\n]|"")*+"(?=\t)'
        if separator == "\t"
        else '"(?:[^"]|"")*+"'
    )
    rest, cells = re.subn(rf"(?<![^\n{edge}]) *(?:{cell}) *(?![^\n{edge}])", "", text)
    if separator == "\t" or not cells:
        return cells > 0 and '"' not in rest
    if stray := re.search(rf'(?m)(?:^|{edge}) *".*', rest):
        raise InputError("A quote is not closed where its cell ends, near {text}.", text=stray[0][:80])
    return True
