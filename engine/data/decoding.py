"""From a file to its text, within the size limits."""

import gzip
import io
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import charset_normalizer

from engine.files import MEGABYTE, allowed, too_large
from engine.messages import N_, InputError
from engine.settings import About, Settings

TEXT_MEGABYTES = 64
AUTOMATIC = N_("Automatic")
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "gb18030": "GB18030",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
}

Sheet = Annotated[
    str, About(N_("Sheet"), N_("A workbook's sheet, by name. Empty is the largest."), follows_data=True)
]


class Decoding(Settings):
    encoding: Annotated[
        str,
        About(
            N_("Encoding"),
            N_("How the file's bytes stand for letters. Change it if they look wrong."),
            choices={"auto": AUTOMATIC, **ENCODINGS},
            follows_data=True,
        ),
    ] = "auto"


def read_bytes(path: Path, *, megabytes: int) -> bytes:
    """The file's content, unpacked if it is gzip. No more than the limit is ever held in memory."""
    limit = (megabytes := allowed(megabytes)) * MEGABYTE
    try:
        with path.open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise InputError("Cannot open {path}: {cause}.", path=path.name, cause=error.strerror) from None
    if content.startswith(b"\x1f\x8b") and len(content) <= limit:
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limit + 1)
        except (OSError, EOFError, zlib.error):
            raise InputError("This gzip file is damaged or cut short. Try copying it again.") from None
    if len(content) > limit:
        raise too_large(megabytes)
    return content


def decode(content: bytes, encoding: str, *, samples: int = 5) -> tuple[str, str]:
    """The text, with Unix line ends, and the name of its encoding, judged at `samples` places."""
    if content.startswith((b"%PDF", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"{\\rtf")):
        raise InputError("This is a document or an archive, not plain text. Save it as a text file first.")
    if encoding == "auto" and not content.isascii():
        with suppress(UnicodeDecodeError):  # bytes are hardly ever valid UTF-8 by chance
            content.decode("utf_8")
            encoding = "utf_8"
    if encoding == "auto":
        match = charset_normalizer.from_bytes(
            content, steps=samples, cp_isolation=list(ENCODINGS), threshold=1.0
        ).best()
        if match is None:
            raise InputError(
                "The file is not text in {encodings}. Save it as UTF-8.",
                encodings=", ".join(ENCODINGS.values()),
            )
        encoding = match.encoding
    text = (
        content.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    )
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text, ENCODINGS.get(encoding, encoding)
