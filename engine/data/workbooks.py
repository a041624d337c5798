"""From a spreadsheet to rows of strings. Time and memory follow the cells that hold something."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence

from python_calamine import CalamineError, CalamineWorkbook
lazy import openpyxl  # few files need it

from engine.data.archives import ZIP_ERRORS
from engine.data.layout import Rows
from engine.data.limits import MAX_COLUMNS, NUMBER_MEGABYTES, check_size
from engine.files import MEGABYTE, allowed, too_large
from engine.messages import InputError, Message

FAR = 1000  # empty rows; what lies beyond them is no part of the table
CELL_BYTES = 25  # the least XML that a value takes
FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)><(?!/)')

Worksheet = tuple[str, int, Iterable[Sequence[object]]]  # its name, its number of cells, and its rows


def read_sheet(content: bytes, wanted: str) -> tuple[Rows, list[Message]]:
    """The rows of the sheet of that name, or else of the largest, and notes on what was read."""
    try:
        is_sparse = content.startswith(b"PK") and _is_sparse(zipfile.ZipFile(io.BytesIO(content)))
        sheets = _streamed(content, wanted) if is_sparse else _gridded(content, wanted)
        name, _, cells = max(sheets, key=lambda sheet: sheet[1])
        rows, left_out = _largest_block(cells)
    except InputError:
        raise
    except (CalamineError, KeyError, SyntaxError, *ZIP_ERRORS):
        raise InputError(
            "This is not a readable Excel workbook. Save it as .xlsx or CSV, without a password."
        ) from None
    notes = [Message("Sheet: {name}.", name=name)]
    if left_out:
        notes.append(Message("Row {row:,} lies far from the table, and is left out.", row=left_out))
    return rows, notes


def spell(cell: object) -> str:
    """
    >>> spell(3.0), spell(3.5), spell(None), spell("two\\nlines")
    ('3', '3.5', '', 'two lines')
    """
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if cell is None else str(cell).replace("\n", " ")


def _is_sparse(archive: zipfile.ZipFile) -> bool:
    """Whether the values fill little of the rectangle around them. It also holds the file to its limit.

    Cells that are only formatted do not count toward a classroom's lower limit.
    """
    if sum(entry.file_size for entry in archive.infolist()) > NUMBER_MEGABYTES * MEGABYTE:
        raise too_large(NUMBER_MEGABYTES)
    size, is_sparse = 0, False
    for entry in archive.infolist():
        if not re.fullmatch(r"xl/worksheets/[^/]*\.xml", entry.filename):
            size += entry.file_size
            continue
        xml, columns, last_row, count = archive.read(entry), {b"A"}, b"1", 0
        for cell in FILLED_CELL.finditer(xml):
            columns.add(cell[1])
            last_row, count = cell[2], count + 1
        size += CELL_BYTES * max(count, xml.count(b"</v>"))
        is_sparse |= int(last_row) * max(map(_column_number, columns)) > 20 * count + 200_000
    if size > allowed(NUMBER_MEGABYTES) * MEGABYTE:
        raise too_large(allowed(NUMBER_MEGABYTES))
    return is_sparse


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"A"), _column_number(b"XFD")
    (1, 16384)
    """
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _gridded(content: bytes, wanted: str) -> Iterator[Worksheet]:
    """calamine is fast, and lays the whole rectangle out in memory."""
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in _candidates(workbook.sheet_names, wanted):
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
        check_size(sheet.total_height, sheet.total_width)
        yield name, sheet.height * sheet.width, sheet.to_python(skip_empty_area=False)


def _streamed(content: bytes, wanted: str) -> Iterator[Worksheet]:
    """openpyxl is slow, and skips what is empty."""
    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for name in _candidates([sheet.title for sheet in workbook.worksheets], wanted):
        workbook[name].reset_dimensions()
        rows = [_narrowed(row) for row in workbook[name].iter_rows(values_only=True)]
        yield name, sum(len(row) - row.count(None) for row in rows), rows


def _narrowed(row: tuple[object, ...]) -> tuple[object, ...]:
    """No table is wider than this. A row with nothing but cells further out keeps those, to be named."""
    if not row:
        return ()
    return row[:MAX_COLUMNS] if row[:MAX_COLUMNS].count(None) < MAX_COLUMNS else tuple(filter(None, row))


def _candidates(names: list[str], wanted: str) -> list[str]:
    if wanted and wanted not in names:
        raise InputError(
            "There is no sheet {name}. The sheets are {names}.", name=wanted, names=", ".join(names)
        )
    return [wanted] if wanted else names


def _largest_block(cells: Iterable[Sequence[object]]) -> tuple[Rows, int]:
    """The rows of the table, each in its place, and the number of a row that lies far from it, or 0."""
    blocks: list[dict[int, list[str]]] = [{}]
    previous = 0
    for number, values in enumerate(cells, 1):
        if values and any(row := list(map(spell, values))):
            while not row[-1]:
                row.pop()
            if blocks[-1] and number - previous > FAR:
                blocks.append({})
            blocks[-1][number], previous = row, number
    table = max(blocks, key=len)
    width = max(map(len, list(table.values())[:FAR]), default=0)
    first = min(table, default=1) if min(table, default=1) > FAR else 1
    rows = [table.get(number, []) for number in range(first, max(table, default=0) + 1)]
    stray = next((min(block) for block in blocks if block is not table), 0)
    return [row + [""] * (width - len(row)) if row or width == 1 else row for row in rows], stray
