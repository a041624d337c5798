"""Opening a table's file, whatever its format."""

import re
from dataclasses import dataclass

from engine.data.decoding import decode
from engine.data.formats import binary_format, unreadable
from engine.data.layout import Rows
from engine.data.records import is_json, read_json, read_parquet
from engine.data.workbooks import read_sheet
from engine.messages import Message


@dataclass(frozen=True)
class Opened:
    content: str | Rows  # a text that is still to be cut into cells, or the cells
    notes: list[Message]
    settings: frozenset[str]  # those of `encoding` and `sheet` that apply to this format
    has_names: bool = False  # the format itself says that the first row names the columns


def open_table(
    content: bytes, encoding: str, sheet: str, *, megabytes: int, keep_returns: bool = False
) -> Opened:
    if binary_format(content) == "Excel":
        return Opened(*read_sheet(content, sheet), frozenset({"sheet"}))
    if binary_format(content) == "Parquet":
        rows = read_parquet(content, megabytes)
        return Opened(rows, [Message("Format: Parquet.")], frozenset(), has_names=bool(rows[0]))
    text, note = decode(content, encoding, keep_returns=keep_returns)
    if markup := re.match(r"(?i)\s*<(?:\?(xml)|(?:!doctype )?(?:html|table)\b)", text):
        raise unreadable("XML" if markup[1] else "HTML")
    if is_json(text):
        rows = read_json(text.replace("\r", "\n"))
        return Opened(rows, [Message("Format: JSON."), note], frozenset({"encoding"}), bool(rows[0]))
    return Opened(text, [note], frozenset({"encoding"}))
