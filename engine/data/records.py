"""JSON Lines and Parquet, whose records name their own columns, as rows of strings under those names."""

import io
import json
import re
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
lazy import pyarrow.parquet as parquet  # other formats do without

from engine.data.layout import Rows
from engine.data.limits import check_size
from engine.data.workbooks import spell
from engine.files import MEGABYTE, allowed, too_large
from engine.messages import InputError

JSON_START = re.compile(
    r'\s*(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\s*(?:\[\s*)?\[\s*"(?:[^"\\\n]|\\.)*"\s*,'
)
ASIDE = re.compile(r"(?m)^(?:```|#|//).*")  # a comment, or the fence around something pasted
BATCH_ROWS = 1000


def is_json(text: str) -> bool:
    return JSON_START.match(ASIDE.sub("", text[:100_000])) is not None


def read_json(text: str) -> Rows:
    """A record on each line, or one list of records."""
    text = ASIDE.sub("", text)
    has_lines = not text.lstrip().startswith("[") or bool(re.search(r"\]\s*\n\s*\[", text[:1_000_000]))
    check_size(text.count("\n") * has_lines, 1)
    try:
        frame = pd.read_json(
            io.StringIO(text.strip()),
            lines=has_lines,
            dtype=False,
            convert_axes=False,
            precise_float=True,
        )
    except ValueError, TypeError, AttributeError:
        raise _no_records(_first_bad_line(text) if has_lines else 1) from None
    if has_lines and len(frame) == 1 and frame.map(lambda cell: isinstance(cell, dict | list)).any(axis=None):
        raise _no_records(1)
    fullest = frame.iloc[:BATCH_ROWS].notna().sum(axis=1).argmax() if has_lines and len(frame) else 0
    if fullest:  # the first record lacks a field, which would otherwise come last
        record = json.loads([line for line in text.split("\n", 4 * BATCH_ROWS) if line.strip()][fullest])
        frame = frame[list(dict.fromkeys([*record, *frame.columns]))] if isinstance(record, dict) else frame
    return _as_rows(frame)


def read_parquet(content: bytes, megabytes: int) -> Rows:
    """It is read in batches, since a small file can hold a great deal."""
    try:
        file = parquet.ParquetFile(io.BytesIO(content))
        check_size(file.metadata.num_rows, file.metadata.num_columns)
        batches, size = [], 0
        for batch in file.iter_batches(BATCH_ROWS):
            batches.append(batch)
            if (size := size + batch.nbytes) > allowed(megabytes) * MEGABYTE:
                raise too_large(allowed(megabytes))
        frame = pa.Table.from_batches(batches, file.schema_arrow).to_pandas()
    except pa.ArrowException, OSError:
        raise InputError("This Parquet file is damaged or cut short. Try copying it again.") from None
    is_row_number = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    return _as_rows(frame.reset_index(drop=is_row_number, allow_duplicates=True))


def _no_records(line: int) -> InputError:
    return InputError(
        "Line {line:,} of this JSON file is not one whole record. SeqLab reads one record on each line, or "
        "one list of records.",
        line=line,
    )


def _first_bad_line(text: str) -> int:
    for number, line in enumerate(text.split("\n"), 1):
        try:
            json.loads(line.strip() or "{}")
        except ValueError:
            return number
    return 1


def _as_rows(frame: pd.DataFrame) -> Rows:
    """The first row holds the names. It is empty if the records are lists, and have none."""
    columns = [column for name, cells in frame.items() for column in _flattened(str(name), cells)]
    if frame.empty or not columns:
        raise InputError("The file has no rows of data.")
    check_size(len(frame), len(columns))
    names = [name for name, _cells in columns]
    is_numbered = names == [str(number) for number in range(len(names))]
    return [[] if is_numbered else names, *map(list, zip(*(cells for _name, cells in columns), strict=True))]


def _flattened(name: str, cells: pd.Series) -> list[tuple[str, list[str]]]:
    """A column of records, such as Hugging Face's `translation`, becomes a column for each field."""
    if cells.dtype == object and isinstance(next(iter(cells.dropna()), None), dict):
        records = [cell if isinstance(cell, dict) else {} for cell in cells]
        fullest = max(records, key=len)
        fields = pd.DataFrame(records, columns=list(dict.fromkeys(chain(fullest, *records))))
        return [column for field, values in fields.items() for column in _flattened(str(field), values)]
    if cells.dtype == object:
        return [(name, [_spell(cell) for cell in cells.where(cells.notna(), None)])]
    spelled = cells.astype("str").fillna("").str.replace("\n", " ")
    return [(name, (spelled.str.removesuffix(".0") if cells.dtype.kind == "f" else spelled).tolist())]


def _spell(cell: object) -> str:
    """A list of strings is one text. Other lists and bytes, such as token ids and images, are no text."""
    if isinstance(cell, list | np.ndarray):
        return " ".join(spell(part) for part in cell if isinstance(part, str))
    return "" if isinstance(cell, bytes) else spell(cell)
