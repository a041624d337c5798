"""Sentence pairs from a table or two parallel files: which rows are pairs, and which columns hold them."""

import re
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

from babel import Locale

from engine.data.archives import read_files, too_many
from engine.data.decoding import decode
from engine.data.formats import binary_format
from engine.data.layout import Rows, distinct_names
from engine.data.limits import TEXT_MEGABYTES, check_lines
from engine.data.pairs import PairReading, Pairs
from engine.data.roles import PREVIEW_ROWS, Preview, TableError, holders
from engine.data.sentence_cells import (
    CODE,
    HEADER_ROWS,
    SAMPLE_ROWS,
    SENTENCE_END,
    Cells,
    check_widths,
    identifies,
    read_cells,
    rows_with_cells,
    unbroken,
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
TABLE_NAME = re.compile(r"(?i)\.(?:csv|tsv|jsonl?)(?:\.gz)?$")


def no_pairs() -> InputError:
    return InputError(
        "The rows do not hold two sentences each. Put a tab between a sentence and its translation, or give "
        "two files with a sentence on each line."
    )


def read_pairs(path: Path, reading: PairReading) -> Pairs:
    files = read_files(path, megabytes=TEXT_MEGABYTES)
    if len(files) == 2:
        return _read_parallel(files, reading)
    cells = read_cells(files.popitem()[1], reading.encoding, reading.sheet, no_pairs())
    filled, separator = without_anki_extras(cells.filled), cells.separator
    table = rows_with_cells(filled, separator)
    if not table or (separator != "\t" and 2 * len(table) < len(filled)):
        raise no_pairs()
    table = in_one_direction(table, _is_label)

    header = _header(table, "names" if cells.has_names else reading.header)
    body = {number: row for number, row in table.items() if number > header}
    if not body:
        raise InputError("The file has no rows of data.")
    labels, usual = table.get(header, []), Counter(map(len, body.values())).most_common(1)[0][0]
    labels = [""] * (usual - len(labels)) + labels  # R writes no name over the row numbers
    width = len(labels)
    if separator != "\t":  # unlike a tab, it may belong to a sentence
        check_widths(body, width, separator)
    notes = list(cells.notes)
    if header and not cells.has_names:
        notes.append(Message("Row {row:,} names the columns.", row=header))
    count = sum(number > header for number in filled)
    return _paired(replace(cells, filled=body, notes=notes), distinct_names(labels, width), count, reading)


def _read_parallel(files: dict[str, bytes], reading: PairReading) -> Pairs:
    """Line n of one file is the translation of line n of the other."""
    if any(map(binary_format, files.values())) or any(map(TABLE_NAME.search, files)):
        raise too_many(files)
    texts, notes = zip(
        *(decode(one, reading.encoding, keep_returns=True) for one in files.values()), strict=True
    )
    check_lines(max(text.count("\n") for text in texts))
    sides = [[line.strip() for line in unbroken(text).removesuffix("\n").split("\n")] for text in texts]
    if all(2 * sum("\t" in line or " ||| " in line for line in lines) > len(lines) for lines in sides):
        raise too_many(files)  # each is a table of pairs
    shorter, longer = sorted(sides, key=len)
    if not any(longer[len(shorter) :]):  # blank lines at its end
        del longer[len(shorter) :]
    elif all(shorter):  # blank lines that only one file has
        longer[:] = filter(None, longer)
    if len(sides[0]) != len(sides[1]):
        raise InputError(
            "One file has {one:,} lines and the other {other:,}. Parallel files must match line by line.",
            one=len(sides[0]),
            other=len(sides[1]),
        )
    body = {number: list(row) for number, row in enumerate(zip(*sides, strict=True), 1) if any(row)}
    names = distinct_names(["" if name.isdigit() else name.rpartition("/")[2] for name in files], 2)
    distinct = list({str(note): note for note in notes}.values())
    return _paired(Cells(body, "", distinct, frozenset({"encoding"}), True), names, len(body), reading)


def _paired(cells: Cells, names: list[str], count: int, reading: PairReading) -> Pairs:
    """From the rows under the header, of which the file had `count`."""
    body, notes = list(cells.filled.values()), cells.notes
    sample = [row + [""] * len(names) for row in body[:: len(body) // SAMPLE_ROWS + 1]]
    preview, roles = Preview.of(names, body[:PREVIEW_ROWS], cells.settings), dict[str, str]()
    try:
        roles |= reading.chosen_roles(names)
        proposed = _text_columns(sample, names) if cells.separator else names
        for role in reading.roles:
            if not holders(roles, role):
                roles[_next_column(proposed, roles, sample, names)] = role
        source, target = (names.index(holders(roles, role)[0]) for role in reading.roles)
        last = max(source, target)
        pairs = [
            (row[source], row[target]) for row in body if len(row) > last and row[source] and row[target]
        ]
        if len(pairs) > 1 and cells.separator and _is_footer(pairs[-1], sample):
            pairs.pop()
        if not pairs:
            raise no_pairs()
    except InputError as error:
        raise TableError.of(error, replace(preview.with_roles(roles), notes=tuple(notes))) from None
    if count > len(pairs):
        notes.append(Message("Rows left out for want of a sentence: {count:,}.", count=count - len(pairs)))
    return Pairs(pairs, replace(preview.with_roles(roles), notes=tuple(notes)))


def _header(table: dict[int, list[str]], choice: str) -> int:
    """The number of the row that names the columns, or 0. Any row above it is a title."""
    top, *below = list(table)[: HEADER_ROWS + SAMPLE_ROWS]
    if choice != "auto":
        return top if choice == "names" else 0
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
    return top if over_numbers or (unlike_sentences and _has_sentences(rows)) else 0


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


def _text_columns(sample: Rows, names: list[str]) -> list[str]:
    """The columns that may hold sentences, the likeliest source and target first. No id is among them."""
    cells = {name: [row[column] for row in sample if row[column]] for column, name in enumerate(names)}
    ids = [name for name in names if identifies(name, cells[name])]
    if len(names) == 2 and names[0].isdigit() and not _has_sentences(sample):  # such as 1 and "one"
        ids = []
    used = [name for name in names if 2 * len(cells[name]) >= len(sample) and name not in ids]

    def is_text(values: list[str]) -> bool:
        repeats = len(values) >= 3 and len({*values}) <= max(1, len(values) // 5)  # a language or a category
        return not repeats and sum(bool(CODE.fullmatch(value)) for value in values) < 0.8 * len(values)

    texts = [name for name in used if is_text(cells[name])]
    named = [name for name in texts if _is_label(name)]
    first = (named if len(named) >= 2 else texts if len(texts) >= 2 else used)[:2]
    if first and words_of(first[-1]) & {*SOURCES.split()} and words_of(first[0]) & {*TARGETS.split()}:
        first.reverse()
    return list(dict.fromkeys(first + texts))


def _next_column(proposed: list[str], roles: dict[str, str], sample: Rows, names: list[str]) -> str:
    if not (name := next((name for name in proposed if name not in roles), None)):
        raise InputError(
            "Fewer than two of the columns {names} seem to hold sentences. Choose the source and the target "
            "(the settings are called source_column and target_column).",
            names=", ".join(names),
        )
    if all(re.match(r"\{['\"]\w+['\"]:", row[names.index(name)]) for row in sample):
        raise InputError(
            "The column {name} holds whole records, not sentences. Save the data as JSON Lines or Parquet.",
            name=name,
        )
    return name
