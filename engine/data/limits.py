"""How large a user's file may be."""

from engine.messages import InputError

TEXT_MEGABYTES = 64  # a text, pairs or labelled texts
NUMBER_MEGABYTES = 200  # a series or word vectors
MAX_LINES = 1_000_000  # of pairs or labelled texts
MAX_ROWS = 2_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 40_000_000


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


def check_lines(count: int) -> None:
    if count > MAX_LINES:
        raise InputError("The file has more than {limit:,} lines. Try a part of it.", limit=MAX_LINES)
