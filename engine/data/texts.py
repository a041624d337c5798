"""A user's text, without what is wrapped around it."""

import re
from pathlib import Path
from typing import Annotated, NamedTuple

from engine.data.archives import read_file
from engine.data.decoding import Decoding, decode
from engine.data.formats import binary_format
from engine.data.limits import TEXT_MEGABYTES
from engine.messages import N_, Message
from engine.settings import About
lazy from engine.data import records  # brings in pandas, which the catalogue's texts do without

BOOK_START = re.compile(
    r"(?im)^\W{0,9}START OF (?:THE|THIS) PROJECT GUTENBERG(?:[^*]{0,300}\*{3})?.*|^\*END\W*THE SMALL PRINT.*"
)
BOOK_END = re.compile(r"(?im)^\W{0,9}END OF (?:THE |THIS )?PROJECT GUTENBERG")

WholeFile = Annotated[
    bool,
    About(
        N_("Keep the whole file"),
        N_("Keep Project Gutenberg's header and licence, and read JSON as plain text."),
        follows_data=True,
    ),
]
ByScript = Annotated[
    bool,
    About(
        N_("Split by script"),
        N_(
            "Thai and Japanese go by character, and a Persian half-space stays in its word. Turn it off if "
            "spaces already stand between the words."
        ),
        follows_data=True,
    ),
]


class TextReading(Decoding):
    whole_file: WholeFile = False
    by_script: ByScript = True


class Text(NamedTuple):
    content: str
    notes: tuple[Message, ...] = ()


def read_text(path: Path, reading: TextReading) -> Text:
    content = read_file(path, megabytes=TEXT_MEGABYTES)
    if binary_format(content) == "Parquet":
        return _longest_column(records.read_parquet(content, TEXT_MEGABYTES))
    text, note = decode(content, reading.encoding)
    if reading.whole_file:
        return Text(text, (note,))
    if records.is_json(text):
        return _longest_column(records.read_json(text), note)
    book = without_licence(text)
    if len(book) == len(text):
        return Text(text, (note,))
    left_out = Message(
        "Project Gutenberg's header and licence are left out: {count:,} characters.",
        count=len(text) - len(book),
    )
    return Text(book, (note, left_out))


def without_licence(text: str) -> str:
    """What lies between Project Gutenberg's marks, for each book in the file.

    >>> without_licence("X\\n*** START OF THE PROJECT GUTENBERG EBOOK\\nOnce.\\nEnd of Project Gutenberg")
    'Once.'
    """
    if "GUTENBERG" not in text and "Gutenberg" not in text:
        return text
    header, *books = BOOK_START.split(text)
    found = "\n\n".join(BOOK_END.split(book, maxsplit=1)[0].strip() for book in books or [header])
    return found if found and (books or BOOK_END.search(text)) else text


def _longest_column(rows: list[list[str]], *notes: Message) -> Text:
    names, *records = rows
    lengths = [sum(map(len, cells)) for cells in zip(*records[:1000], strict=True)]
    column = names.index("text") if "text" in names else lengths.index(max(lengths))
    note = Message(
        "The text is the field {name} of each record.", name=names[column] if names else str(column)
    )
    return Text("\n".join(record[column].strip() for record in records), (*notes, note))
