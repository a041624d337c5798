"""Sentence pairs from a TSV, CSV or Excel file."""

import csv
import io
import re
from collections import Counter
from functools import cache
from pathlib import Path

from babel import Locale

from engine.data.decoding import TEXT_MEGABYTES, decode, read_bytes
from engine.data.layout import Rows, distinct_names
from engine.data.pairs import Layout, PairReading, Pairs
from engine.data.workbooks import is_workbook, read_sheet
from engine.messages import InputError, Message

MAX_LINES = 1_000_000
SAMPLE_ROWS = 300
SEPARATORS = "\t|;,"
SENTENCE_END = re.compile(r"[.!?。！？]\W*$")
LOCALES = ("en", "zh", "fr", "de", "es", "it", "pt", "ru", "ja")  # in which a header may name a language
LABELS = (
    "source target src tgt trg input output text sentence phrase word term original translation reference "
    "front back question answer from to x y s t a b lang language id "
    "en eng fr fra fre de deu ger es spa it ita pt por ru rus zh zho cmn cn ja jpn ko kor nl ar "
    "英文 法文 traduction übersetzung traducción перевод 原文 译文 源语言 目标语言 翻译"
)


def read_pairs(path: Path, reading: PairReading) -> Pairs:
    content = read_bytes(path, megabytes=TEXT_MEGABYTES)
    if is_workbook(content):
        cells, note = read_sheet(content, reading.sheet)
        rows, separator = list(cells), "\t"
    else:
        text, encoding = decode(content, reading.encoding)
        (rows, separator), note = _split(text), Message("Encoding: {encoding}.", encoding=encoding)
    rows, notes = [[cell.strip() for cell in row] for row in rows], [note]

    filled = [(number, row) for number, row in enumerate(rows, 1) if any(row) and not _is_comment(row)]
    table = [(number, row) for number, row in filled if len(row) - row.count("") > 1]  # no title or footer
    if not table:
        raise InputError("No row holds two sentences. Put a tab between a sentence and its translation.")
    sample = [row for _, row in table[1 :: len(table) // SAMPLE_ROWS + 1]] or [table[0][1]]
    named = reading.header == "names" or (reading.header == "auto" and _is_header(table[0][1], sample))
    width = Counter(map(len, sample)).most_common(1)[0][0]
    if separator != "\t":  # unlike a tab, it may belong to a sentence
        width = len(table[0][1]) if named else min(len(row) for _, row in table)
        if overfull := next((number for number, row in table if any(row[width:])), None):
            raise InputError(
                "Row {row:,} has more cells than the table has columns. If a sentence there contains "
                "{separator}, put it in quotes, or use tabs between the columns.",
                row=overfull,
                separator=separator,
            )
    names = distinct_names(table[0][1] if named else [], width)
    columns = _text_columns(sample, width)
    source, target = _choose(reading, names, columns)

    body = [row + [""] * (width - len(row)) for number, row in filled if number >= table[0][0] + named]
    pairs = [(row[source], row[target]) for row in body if row[source] and row[target]]
    if not pairs:
        raise InputError("The file has no rows of data.")
    if named:
        notes.append(Message("Row {row:,} names the columns.", row=table[0][0]))
    if len(pairs) < len(body):
        notes.append(
            Message("Rows left out for want of a sentence: {count:,}.", count=len(body) - len(pairs))
        )
    offered = tuple(names[column] for column in sorted({*columns, source, target}))
    return Pairs(pairs, Layout(offered, (names[source], names[target]), tuple(notes)))


def _split(text: str) -> tuple[Rows, str]:
    """The rows, cut at the separator that gives most lines the same number of cells."""
    if text.count("\n") > MAX_LINES:
        raise InputError("The file has more than {limit:,} lines. Try a part of it.", limit=MAX_LINES)
    if re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")|\s*<\?xml', text):
        raise InputError("This is JSON or XML, not a table. Save it as CSV, with one pair in each row.")
    text = text.replace("\0", "").replace(" ||| ", "\t")
    lines = [line for line in text[:200_000].split("\n") if line.strip() and not line.startswith("#")]

    def fitness(separator: str) -> float:
        """Punctuation has a space after it, and a separator seldom does. A tab is never punctuation."""
        rows = [next(csv.reader([line], delimiter=separator)) for line in lines[:SAMPLE_ROWS]]
        cut = [row for row in rows if len(row) > 1]
        alike = max(Counter(map(len, cut)).values(), default=0)
        spaced = sum(any(cell.startswith(" ") for cell in row) for row in cut)
        return 3 * len(cut) if separator == "\t" else alike - 0.5 * spaced

    try:
        separator = max(SEPARATORS, key=fitness)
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
    rest, cells = re.subn(rf'(?<![^\n{edge}]) *"(?:[^"\t]|"")*+" *(?![^\n{edge}])', "", text)
    if separator == "\t" or not cells:
        return cells > 0 and '"' not in rest
    if stray := re.search(rf'(?m)(?:^|{edge}) *".*', rest):
        raise InputError("A quote is not closed where its cell ends, near {text}.", text=stray[0][:80])
    return True


def _is_comment(row: list[str]) -> bool:
    return row[0].startswith("sep=") or (row[0].startswith("# ") and not SENTENCE_END.search(row[0]))


def _is_header(first: list[str], body: Rows) -> bool:
    """A row of labels: it names languages or roles, or lacks what its columns have in every other row."""
    cells = [(column, cell) for column, cell in enumerate(first) if cell]
    if any(SENTENCE_END.search(cell) or len(cell.split()) > 4 for _, cell in cells):
        return False
    words = [re.findall(r"[^\W\d_]+", cell.lower()) for _, cell in cells]
    known = [bool(found) and {*found} <= _labels() for found in words]
    if sum(known) >= 2:
        return True
    below = [[row[column] for row in body if column < len(row)] for column, _ in cells]
    numbered = any(
        all(map(str.isdigit, column)) and not cell.isdigit()
        for (_, cell), column in zip(cells, below, strict=True)
    )
    sentences = sum(
        sum(bool(SENTENCE_END.search(cell)) for cell in column) > 0.9 * len(body) for column in below
    )
    return numbered or (sentences >= 2 and (any(known) or len(body) >= 10))


@cache
def _labels() -> set[str]:
    languages = (name.lower() for code in LOCALES for name in Locale(code).languages.values())
    return {*LABELS.split(), *languages}


def _text_columns(sample: Rows, width: int) -> list[int]:
    """Those that are not empty and, if that leaves two, no row numbers and no constant such as a language."""
    cells = [[row[column] for row in sample if column < len(row) and row[column]] for column in range(width)]
    used = [column for column in range(width) if 2 * len(cells[column]) >= len(sample)]
    texts = [
        column
        for column in used
        if not all(map(str.isdigit, cells[column])) and (len({*cells[column]}) > 1 or len(sample) < 3)
    ]
    if len(used) < 2:
        raise InputError("No row holds two sentences. Put a tab between a sentence and its translation.")
    return texts if len(texts) >= 2 else used


def _choose(reading: PairReading, names: list[str], columns: list[int]) -> tuple[int, int]:
    """The wanted columns, or else the first two. Asking for the same one twice takes the next as target."""

    def find(wanted: str) -> int | None:
        numbers = [str(number) for number in range(1, len(names) + 1)]
        if wanted and wanted not in names + numbers:
            raise InputError(
                "There is no column {name}. The columns are {names}.", name=wanted, names=", ".join(names)
            )
        return (names + numbers).index(wanted) % len(names) if wanted else None

    source, target = find(reading.source_column), find(reading.target_column)
    if source is None:
        source = next(column for column in columns if column != target)
    if target is None or target == source:
        target = next(column for column in columns if column != source)
    return source, target
