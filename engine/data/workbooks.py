"""From an Excel file to rows of strings."""

import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook

from engine.files import MEGABYTE, allowed, too_large
from engine.messages import InputError, Message

MAX_MEGABYTES = 200
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 40_000_000


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def read_sheet(content: bytes, wanted: str) -> tuple[Iterator[list[str]], Message]:
    """The rows of the sheet of that name, or else of the largest, and a note that names it."""
    try:
        if content.startswith(b"PK"):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
            if unpacked > allowed(MAX_MEGABYTES) * MEGABYTE:
                raise too_large(allowed(MAX_MEGABYTES))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = workbook.sheet_names
        if wanted and wanted not in names:
            raise InputError(
                "There is no sheet {name}. The sheets are {names}.", name=wanted, names=", ".join(names)
            )
        sheets = (
            workbook.get_sheet_by_name(name, load_merged_cells=False)
            for name in ([wanted] if wanted else names)
        )
        sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except (CalamineError, zipfile.BadZipFile):
        raise InputError(
            "This is not a readable Excel workbook. Save it as .xlsx or CSV, without a password. "
            "If it is a zip archive, unpack it."
        ) from None
    check_size(sheet.total_height, sheet.total_width)
    rows = ([_spell(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    return rows, Message("Sheet: {name}.", name=sheet.name)


def check_size(rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            "The table has {rows:,} rows and {columns:,} columns. The limits are {max_rows:,} rows, "
            "{max_columns:,} columns and {max_cells:,} cells.",
            rows=rows,
            columns=columns,
            max_rows=MAX_ROWS,
            max_columns=MAX_COLUMNS,
            max_cells=MAX_CELLS,
        )


def _spell(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).replace("\n", " ")
