"""What two study tools add to the pairs that they export: Anki's notes, and Google Translate's phrases."""

import html
import re
from collections import Counter
from collections.abc import Callable

from engine.data.sentence_cells import Table

ANKI_SETTING = re.compile(r"#(separator|html|tags|columns|deck|notetype|[a-z]+ column):(.*)")
ANKI_MARKUP = re.compile(r"</?(?:div|br|p|li)\b[^<>]*>|\[sound:[^][]*\]|(<[^<>]*>)")


def without_anki_extras(table: Table) -> Table:
    """Its first lines say which columns hold ids, decks and tags, and whether the others hold HTML.

    >>> without_anki_extras({1: ["#html:true"], 2: ["#deck column:1"], 3: ["A", "<b>T</b>ea", "thé<br>"]})
    {3: ['Tea', 'thé']}
    """
    settings = {n: found for n in list(table)[:10] if (found := ANKI_SETTING.match(table[n][0]))}
    if not settings:
        return table
    extras = {found[2] for found in settings.values() if found[1].endswith(" column")}
    plain = _from_html if any(found[0] == "#html:true" for found in settings.values()) else str
    return {
        number: [plain(cell) for column, cell in enumerate(row, 1) if str(column) not in extras]
        for number, row in table.items()
        if number not in settings
    }


def in_one_direction(table: Table, is_language: Callable[[str], bool]) -> Table:
    """If each row names its two languages before its two texts, the texts in the commonest order."""
    if not all(len(row) == 4 and is_language(row[0]) and is_language(row[1]) for row in table.values()):
        return table
    [((source, target), count)] = Counter((row[0], row[1]) for row in table.values()).most_common(1)
    if count == 1:
        return table
    return {number: row[:1:-1] if row[:2] == [target, source] else row[2:] for number, row in table.items()}


def _from_html(cell: str) -> str:
    return " ".join(html.unescape(ANKI_MARKUP.sub(lambda tag: "" if tag[1] else " ", cell)).split())
