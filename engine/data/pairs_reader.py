"""Sentence pairs from a TSV, CSV or Excel file: which rows are pairs, and which columns hold them."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from babel import Locale

from engine.data.layout import Rows, distinct_names
from engine.data.pairs import Layout, PairReading, Pairs
from engine.data.sentence_cells import (
    CODE,
    HEADER_ROWS,
    SAMPLE_ROWS,
    SENTENCE_END,
    check_widths,
    find_column,
    read_rows,
    words_of,
)
from engine.data.study_lists import in_one_direction, without_anki_extras
from engine.messages import InputError, Message

LOCALES = ("en", "zh", "fr", "de", "es", "it", "pt", "ru", "ja")  # in which a header may name a language
SOURCES = "source src input original front question from 原文 源语言"
TARGETS = (
    "target tgt trg output translation reference back answer to traduction übersetzung 译文 目标语言 翻译"
)
LABELS = (
    "text sentence phrase word words sentences phrases term column col x y s t a b 英文 法文 "
    "meaning definition translated in 单词 释义 句子 "
    "en eng fr fra fre de deu ger es spa it ita pt por ru rus zh zho cmn cn ja jpn ko kor nl ar"
)


def no_pairs() -> InputError:
    return InputError(
        "The rows do not hold two sentences each. Put a tab between a sentence and its translation."
    )


def read_pairs(path: Path, reading: PairReading) -> Pairs:
    filled, separator, note = read_rows(path, reading.encoding, reading.sheet, no_pairs())
    filled = without_anki_extras(filled)
    table = {number: row for number, row in filled.items() if len(row) - row.count("") > 1}
    if not table or (separator != "\t" and 2 * len(table) < len(filled)):
        raise no_pairs()
    if separator == "\t" and all(len(row) - row.count("") == 2 for row in table.values()):
        table = {number: list(filter(None, row)) for number, row in table.items()}  # lined up with extra tabs
    table = in_one_direction(table, _is_label)

    header = _header(table, reading.header)
    body = {number: row for number, row in table.items() if number > header}
    if not body:
        raise InputError("The file has no rows of data.")
    labels, usual = table.get(header, []), Counter(map(len, body.values())).most_common(1)[0][0]
    labels = [""] * (usual - len(labels)) + labels  # R writes no name over the row numbers
    width = len(labels)
    if separator != "\t":  # unlike a tab, it may belong to a sentence
        check_widths(body, width, separator)
    sample = [row + [""] * width for row in list(body.values())[:: len(body) // SAMPLE_ROWS + 1]]
    names = distinct_names(labels, width)
    columns = _text_columns(sample, names)
    source, target = _choose(reading, names, columns)

    last = max(source, target)
    pairs = [
        (row[source], row[target]) for row in body.values() if len(row) > last and row[source] and row[target]
    ]
    if len(pairs) > 1 and _is_footer(pairs[-1], sample):
        pairs.pop()
    if not pairs:
        raise no_pairs()
    notes = [note, *[Message("Row {row:,} names the columns.", row=header)] * bool(header)]
    if lost := sum(number > header for number in filled) - len(pairs):
        notes.append(Message("Rows left out for want of a sentence: {count:,}.", count=lost))
    offered = tuple(names[column] for column in sorted({*columns, source, target}))
    return Pairs(pairs, Layout(offered, (names[source], names[target]), tuple(notes)))


def _header(table: dict[int, list[str]], choice: str) -> int:
    """The number of the row that names the columns, or 0. Any row above it is a title."""
    top, *below = list(table)[: HEADER_ROWS + SAMPLE_ROWS]
    if choice != "auto":
        return top * (choice == "names")
    for number in [top, *below[:HEADER_ROWS]]:
        if sum(map(_is_label, table[number])) >= 2 and (
            number == top or _has_sentences([table[n] for n in below])
        ):
            return number
    first, rows = table[top], [table[number] for number in below]
    if not rows or any(SENTENCE_END.search(cell) for cell in first):
        return 0
    over_numbers = any(
        name
        and not CODE.fullmatch(name)
        and all(row[column : column + 1] and row[column].isdigit() for row in rows)
        for column, name in enumerate(first)
    )
    unlike_sentences = any(map(_is_label, first)) or all(map(CODE.fullmatch, first))
    return top * (over_numbers or (unlike_sentences and _has_sentences(rows)))


def _has_sentences(rows: Rows) -> bool:
    return sum(any(SENTENCE_END.search(cell) for cell in row) for row in rows) > 0.6 * len(rows)


def _is_footer(pair: tuple[str, str], rows: Rows) -> bool:
    """Such as `Source: Tatoeba, CC-BY`, under rows of sentences."""
    return ":" in pair[0] and not _has_sentences([list(pair)]) and _has_sentences(rows)


def _is_label(cell: str) -> bool:
    words = words_of(re.sub(r"(?<=^[a-z]{2})[-_](?:[A-Z]{2}|Han[st])$", "", cell))  # as in en_US
    return bool(words) and words <= _labels() and not SENTENCE_END.search(cell)


@cache
def _labels() -> set[str]:
    languages = (name.lower() for code in LOCALES for name in Locale(code).languages.values())
    return {*f"{SOURCES} {TARGETS} {LABELS}".split(), *languages}


def _text_columns(sample: Rows, names: list[str]) -> list[int]:
    """The columns that may hold sentences, the likeliest source and target first."""
    cells = {column: [row[column] for row in sample if row[column]] for column in range(len(names))}
    used = [column for column, values in cells.items() if 2 * len(values) >= len(sample)]
    if len(used) < 2:
        raise no_pairs()

    def is_text(values: list[str]) -> bool:
        repeats = len(values) >= 3 and len({*values}) <= max(1, len(values) // 5)  # a language or a category
        return not repeats and sum(bool(CODE.fullmatch(value)) for value in values) < 0.8 * len(values)

    texts = [column for column in used if is_text(cells[column])]
    named = [column for column in texts if _is_label(names[column])]
    first = (named if len(named) >= 2 else texts if len(texts) >= 2 else used)[:2]
    if words_of(names[first[1]]) & {*SOURCES.split()} and words_of(names[first[0]]) & {*TARGETS.split()}:
        first.reverse()
    return list(dict.fromkeys(first + texts))


def _choose(reading: PairReading, names: list[str], columns: list[int]) -> tuple[int, int]:
    """The wanted columns, or else the first two. Asking for the same one twice takes the next as target."""
    source, target = find_column(reading.source_column, names), find_column(reading.target_column, names)
    if source is None:
        source = next(column for column in columns if column != target)
    if target is None or target == source:
        target = next(column for column in columns if column != source)
    return source, target
