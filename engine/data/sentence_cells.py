"""Cutting lines into cells that hold sentences, whose commas and quotes may look like the table's own."""

import csv
import io
import re
from collections import Counter

from engine.data.layout import Rows
from engine.messages import InputError

MAX_LINES = 1_000_000
SAMPLE_ROWS = 300
SEPARATORS = "\t|;,"
SENTENCE_END = re.compile(r"[.!?。！？]\W*$")


def no_pairs() -> InputError:
    return InputError(
        "The rows do not hold two sentences each. Put a tab between a sentence and its translation."
    )


def split_rows(text: str) -> tuple[Rows, str]:
    """The rows, cut at the separator that gives most lines the same number of cells."""
    if text.count("\n") > MAX_LINES:
        raise InputError("The file has more than {limit:,} lines. Try a part of it.", limit=MAX_LINES)
    if re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")|\s*<\?xml', text):
        raise InputError("This is JSON or XML, not a table. Save it as CSV, with one pair in each row.")
    text = text.replace("\0", "").replace(" ||| ", "\t")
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
            for row in cuts(separator)
        )
        if separator == "," and 2 * clauses > len(lines[:SAMPLE_ROWS]):  # prose, with a comma in most lines
            raise no_pairs()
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
