"""Cutting lines into cells that hold sentences, whose commas and quotes may look like the table's own."""

import csv
import io
import re
from collections import Counter
from pathlib import Path

from engine.data.decoding import TEXT_MEGABYTES, decode, read_bytes
from engine.data.layout import Rows
from engine.data.workbooks import is_workbook, read_sheet
from engine.messages import InputError, Message

MAX_LINES = 1_000_000
SAMPLE_ROWS = 300
HEADER_ROWS = 6  # how far down a header may be
SEPARATORS = "\t|;,"
SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
CODE = re.compile(r"[!-~]*\d[!-~]*|[\W\d]*")  # an id, a date, a score or a time stamp

Table = dict[int, list[str]]  # by row number


def read_rows(path: Path, encoding: str, sheet: str, no_table: InputError) -> tuple[Table, str, Message]:
    """The rows that hold anything, their separator, and a note on how the file was opened."""
    content = read_bytes(path, megabytes=TEXT_MEGABYTES)
    if is_workbook(content):
        cells, note = read_sheet(content, sheet)
        rows, separator = list(cells), "\t"
    else:
        text, encoding = decode(content, encoding)
        rows, separator = _split_rows(text, no_table)
        note = Message("Encoding: {encoding}.", encoding=encoding)
    filled: Table = {}
    for number, raw in enumerate(rows, 1):
        row = [cell.strip() for cell in raw]
        has_cells = len(row) > 1 and (separator == "\t" or not raw[1].startswith(" "))  # and not just clauses
        is_hashtag = bool(filled) and has_cells and row[1] and row[0].startswith("# ")
        if is_hashtag or not _is_blank(row):
            filled[number] = row
    return filled, separator, note


def check_widths(body: Table, width: int, separator: str) -> None:
    if overfull := next((number for number, row in body.items() if any(row[width:])), None):
        raise InputError(
            "Row {row:,} has more cells than the table has columns. If a sentence there contains "
            "{separator}, put it in quotes, or use tabs between the columns.",
            row=overfull,
            separator=separator,
        )


def find_column(wanted: str, names: list[str]) -> int | None:
    """By name or number. None if none is wanted."""
    numbers = [str(number) for number in range(1, len(names) + 1)]
    if wanted and wanted not in names + numbers:
        raise InputError(
            "There is no column {name}. The columns are {names}.", name=wanted, names=", ".join(names)
        )
    return (names + numbers).index(wanted) % len(names) if wanted else None


def words_of(cell: str) -> set[str]:
    return set(re.findall(r"[^\W\d_]+", cell.lower()))


def _is_blank(row: list[str]) -> bool:
    """Or a comment, or a rule such as `---|---`."""
    comment = row and (row[0].startswith("sep=") or (row[0][:2] == "# " and not SENTENCE_END.search(row[0])))
    return bool(comment) or not any(cell.strip("-=:") for cell in row)


def _split_rows(text: str, no_table: InputError) -> tuple[Rows, str]:
    """The rows, cut at the separator that gives most lines the same number of cells."""
    if text.count("\n") > MAX_LINES:
        raise InputError("The file has more than {limit:,} lines. Try a part of it.", limit=MAX_LINES)
    if re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")|\s*<\?xml', text):
        raise InputError("This is JSON or XML, not a table. Save it as CSV, with one example in each row.")
    text = text.replace("\0", "").replace(" ||| ", "\t")
    if text.startswith("__label__"):  # fastText's format
        text = re.sub(r"(?m)^__label__(\S+)[ \t]+(?:, )?", "\\1\t", text)
    lines = [line for line in text[:200_000].split("\n") if line.strip() and not line.startswith("#")]

    def cuts(separator: str) -> Rows:
        rows = (next(csv.reader([line], delimiter=separator)) for line in lines[:SAMPLE_ROWS])
        return [row for row in rows if len(row) > 1]

    def fitness(separator: str) -> float:
        """Punctuation has a space after it, and a separator seldom does. A tab is never punctuation."""
        cut = cuts(separator)
        alike = max(Counter(map(len, cut)).values(), default=0)
        spaced = sum(row[1].startswith(" ") and not row[0].endswith(" ") for row in cut)
        return 3 * len(cut) if separator == "\t" else alike - 0.5 * spaced

    try:
        separator = max(SEPARATORS, key=fitness)
        clauses = sum(
            row[1][:1] == " " and not SENTENCE_END.search(row[0]) and bool(SENTENCE_END.search(row[-1]))
            for row in {
                row[0]: row for row in cuts(separator)
            }.values()  # a first cell that repeats is a label
        )
        if separator == "," and 2 * clauses > len(lines[:SAMPLE_ROWS]):  # prose, with a comma in most lines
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
