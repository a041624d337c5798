"""Labelled texts from a table: which column holds the labels, and which the texts."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from unicodedata import normalize

from engine.data.archives import read_file
from engine.data.labelled import Labelled, LabelReading, Row
from engine.data.layout import Rows, distinct_names
from engine.data.limits import TEXT_MEGABYTES
from engine.data.roles import PREVIEW_ROWS, Preview, TableError, holders
from engine.data.sentence_cells import (
    CODE,
    HEADER_ROWS,
    SENTENCE_END,
    Table,
    check_widths,
    identifies,
    read_cells,
    rows_with_cells,
    words_of,
)
from engine.messages import InputError, Message

MAX_LABELS = 30
SAMPLE_ROWS = 2000
# The surest names come first.
LABEL_NAMES = (
    "gold label labels 标签 class sentiment 情感 polarity target y category 类别 分类 tag intent emotion "
    "topic spam liked stars rating score 评分"
)
TEXT_NAMES = (
    "text sentence review comment tweet message content body premise hypothesis question answer phrase "
    "title document 文本 句子 评论 内容 前提 假设"
)
PAIR_NAMES = [{"premise", "hypothesis"}, {"question", "answer"}, {"question", "sentence"}, {"前提", "假设"}]
MISSING = {"", "-", "?", "na", "n/a", "#n/a", "nan", "null"}
FOOTER = re.compile(
    r"(?i)(?:(?:grand )?totals?|sum|count|合计|总计)\W*$|"
    r"(?:source|notes?|exported|来源)\b.*[:：]"
)


def no_labels() -> InputError:
    return InputError("The rows do not hold a text and a label each. Put a tab between the two.")


def read_labelled(path: Path, reading: LabelReading) -> Labelled:
    found = read_cells(
        read_file(path, megabytes=TEXT_MEGABYTES), reading.encoding, reading.sheet, no_labels()
    )
    filled, separator, notes = found.filled, found.separator, list(found.notes)
    table = rows_with_cells(filled, separator)
    if not table or (separator != "\t" and 2 * len(table) < len(filled) - HEADER_ROWS):
        raise no_labels()

    header = _header(table, "names" if found.has_names else reading.header)
    names, cells = _body(table, header, separator)
    roles: dict[str, str] = {}
    try:
        roles = reading.chosen_roles(names)
        roles = _choose(roles, names, cells, reading)
        labels = [row[names.index(holders(roles, "label")[0])] for row in cells]
        if not header and reading.header == "auto" and _starts_with_a_name(labels):
            names, cells = _body(table, header := min(table), separator)
            roles = _choose(reading.chosen_roles(names), names, cells, reading)
        if header and not found.has_names:
            notes.append(Message("Row {row:,} names the columns.", row=header))
        rows = _labelled(cells, names, roles, sum(number > header for number in filled), notes)
    except InputError as error:
        preview = Preview.of(names, cells[:PREVIEW_ROWS], found.settings)
        raise TableError.of(error, replace(preview.with_roles(roles), notes=tuple(notes))) from None
    preview = Preview.of(names, cells[:PREVIEW_ROWS], found.settings)
    return Labelled(rows, replace(preview.with_roles(roles), notes=tuple(notes)))


def _labelled(
    cells: Rows, names: list[str], roles: dict[str, str], count: int, notes: list[Message]
) -> list[Row]:
    """From the rows under the header, of which the file had `count`."""
    label, *texts = (names.index(name) for role in LabelReading.roles for name in holders(roles, role))
    spellings = _spellings([row[label] for row in cells])
    if len(distinct := set(spellings.values())) > MAX_LABELS:
        raise InputError(
            "The column {name} has {count:,} different labels, and the limit is {limit}. Choose the labels' "
            "column, or merge the rare ones.",
            name=names[label],
            count=len(distinct),
            limit=MAX_LABELS,
        )
    rows = [
        Row(spellings[row[label]], tuple(row[n] for n in texts))
        for row in cells
        if row[label] in spellings and all(row[n] for n in texts)
    ]
    if not rows:
        raise no_labels()
    if lost := count - len(rows):
        notes.append(Message("Rows left out for want of a text or a label: {count:,}.", count=lost))
    if unlabelled := sorted({row[label] for row in cells} - {"", *spellings}):
        notes.append(Message("Read as no label: {spellings}.", spellings=", ".join(unlabelled)))
    return rows


def _header(table: Table, choice: str) -> int:
    """The number of the row that names the columns, or 0. Any row above it is a title."""
    numbers = list(table)[:SAMPLE_ROWS]
    if choice != "auto":
        return numbers[0] if choice == "names" else 0
    for place, number in enumerate(numbers[:HEADER_ROWS]):
        row, below = table[number], [table[n] for n in numbers[place + 1 :] if table[n] != table[number]]
        if (
            len(table) == 1
            and sum(_rank(cell, f"{LABEL_NAMES} {TEXT_NAMES}") is not None for cell in row) > 1
        ):
            return number
        is_over_numbers = not place and _over_numbers(row, below)  # even a survey's questions are then names
        is_prose = any(SENTENCE_END.search(cell) or _length(cell) > 6 for cell in row)
        if not below or (is_prose and not is_over_numbers):
            continue
        if any(
            cell and cell in {other[n] for other in below if n < len(other)} for n, cell in enumerate(row)
        ):
            break  # its label occurs again, so it is an example
        named = sum(_rank(cell, f"{LABEL_NAMES} {TEXT_NAMES}") is not None for cell in row)
        if named >= 2 or is_over_numbers or (not place and (named or _has_long_texts(below))):
            return number
    return 0


def _has_long_texts(rows: Rows) -> bool:
    return fmean(max(map(_length, row)) for row in rows) > 4 and len(rows) > 3


def _over_numbers(row: list[str], below: Rows) -> bool:
    columns = ([other[n] for other in below if n < len(other)] for n in range(len(row)))
    return any(
        cells and not CODE.fullmatch(name) and all(map(CODE.fullmatch, cells))
        for name, cells in zip(row, columns, strict=True)
    )


def _body(table: Table, header: int, separator: str) -> tuple[list[str], Rows]:
    """The columns' names, and the rows under them."""
    titles = table.get(header, [])
    body = {number: row for number, row in table.items() if number > header and row != titles}
    widths = Counter(map(len, body.values() or [titles]))
    width = widths.most_common(1)[0][0]
    if titles and len({row[0] for row in body.values() if CODE.fullmatch(row[0])}) == len(body):
        titles = [""] * (width - len(titles)) + titles  # R writes no name over the row numbers
    if separator != "\t":
        usual = [cells for cells, rows in widths.items() if rows >= max(2, len(body) / 10)]
        check_widths(body, width := len(titles) or min(usual, default=width), separator)
    names = distinct_names(titles + [""] * (width - len(titles)), max(width, len(titles)))
    cells = [row + [""] * (len(names) - len(row)) for row in body.values()]
    while cells and any(map(FOOTER.match, cells[-1][:2])) and not any(map(SENTENCE_END.search, cells[-1])):
        cells.pop()
    if not cells:
        raise InputError("The file has no rows of data.")
    return names, cells


def _starts_with_a_name(labels: list[str]) -> bool:
    """A first label that is a word, and is the only one never to occur again."""
    counts = Counter(labels[1:])
    return labels[0] not in counts and not CODE.fullmatch(labels[0]) and min(counts.values(), default=0) > 1


def _choose(chosen: dict[str, str], names: list[str], rows: Rows, reading: LabelReading) -> dict[str, str]:
    """All the roles, from the `chosen` ones. A column with a text's name comes before a longer one."""
    sample, roles = rows[:: len(rows) // SAMPLE_ROWS + 1], dict(chosen)
    columns = {name: [row[n] for row in sample] for n, name in enumerate(names)}
    free = [name for name in names if name not in roles and not identifies(name, columns[name])]
    lengths = {name: fmean(0 if CODE.fullmatch(c) else _length(c) for c in columns[name]) for name in free}
    ranked = sorted(filter(lengths.get, free), key=lambda name: (not _names_text(name), -lengths[name]))
    if not reading.label_column:
        likely_text = [] if reading.text_column else ranked[:1]
        roles[_label_column({name: columns[name] for name in free if name not in likely_text})] = "label"
    others = [name for name in ranked if name not in roles]
    if not reading.text_column:
        if not others:
            raise no_labels()
        roles[others.pop(0)] = "text"
    [first] = holders(roles, "text")
    partner = next((name for name in others if _are_a_pair(first, name, columns[name])), None)
    if partner and not reading.second_column:
        pair = [first, partner] if reading.text_column else sorted([first, partner], key=names.index)
        roles |= dict(zip(pair, ("text", "second"), strict=True))
    return roles


def _names_text(name: str) -> bool:
    """A title may stand beside the text itself, so it has to win by its length."""
    return bool(words := words_of(name) - {"a", "b"}) and words <= {*TEXT_NAMES.split()} - {"title"}


def _are_a_pair(one: str, other: str, cells: list[str]) -> bool:
    """By their names, such as `sentence1` and `sentence2`, or else by the second's holding sentences."""
    if one.isdigit() and other.isdigit():
        return (
            2 * sum(bool(SENTENCE_END.search(cell)) and _length(cell) > 2 for cell in set(cells))
            > len(cells) / 2
        )
    stems = {re.sub(r"[\W\d_]|(?<![a-z])[ab]$", "", name.lower()) for name in (one, other)}
    return len(stems) == 1 or stems in PAIR_NAMES


def _label_column(columns: dict[str, list[str]]) -> str:
    """The one that is named so, or else the only one with a few values that repeat."""
    spellings = {n: _spellings(cells) for n, cells in columns.items()}
    kinds = {n: len(set(spelt.values())) for n, spelt in spellings.items()}
    if not any(kinds.values()):
        raise no_labels()
    filled = {n: sum(cell in spellings[n] for cell in cells) for n, cells in columns.items()}
    columns = {n: cells for n, cells in columns.items() if 2 * filled[n] > max(filled.values())}
    few = [n for n, cells in columns.items() if 2 <= kinds[n] <= min(MAX_LABELS, max(2, len(cells) - 1))]
    ranks = {
        n: (rank, len(words_of(n)))  # `label` comes before `predicted_label`
        for n in few or columns
        if (rank := _rank(n, LABEL_NAMES)) is not None
    }
    named = [n for n in ranks if ranks[n] == min(ranks.values())]
    if not few:
        fewest = named[0] if named else min(kinds, key=lambda n: kinds[n] or SAMPLE_ROWS)
        if not named and 2 < kinds[fewest] <= MAX_LABELS:
            raise InputError(
                "No column has a few values that repeat, as labels do. Choose the labels' column (the "
                "setting is called label_column)."
            )
        return fewest
    few = named or few
    if any(len({*zip(columns[few[0]], columns[n], strict=True)}) > kinds[n] for n in few[1:]):
        raise InputError(
            "Any of the columns {names} could hold the labels. Choose one.",
            names=", ".join(few),
        )
    return few[0]


def _spellings(cells: list[str]) -> dict[str, str]:
    """Each label's commonest spelling. A spreadsheet may turn `spam` into `Spam`, and `1` into `1.0`."""
    commonest, codes = dict[str, str](), {cell for cell in cells if cell}
    are_regions = all(len(cell) == 2 and cell.isupper() for cell in codes)
    are_codes = are_regions or {*"".join(codes)} <= {*"+-/0"}  # then NA or - is one too
    return {
        cell: commonest.setdefault(
            re.sub(r"(?<=\d)[.,]0+$|(?<=\w)\.$", "", normalize("NFKC", cell).casefold()), cell
        )
        for cell, _ in Counter(cells).most_common()
        if cell.casefold() not in MISSING or (cell and are_codes and codes != {cell})
    }


def _rank(name: str, known: str) -> int | None:
    words = words_of(re.sub("(?<=[a-z])(?=[A-Z])", " ", name))
    return next((rank for rank, word in enumerate(known.split()) if word in words), None)


def _length(cell: str) -> float:
    """Roughly, in words. Two Chinese characters make one."""
    return len(cell.split()) + sum(character > "\u2e7f" for character in cell[:200]) / 2
