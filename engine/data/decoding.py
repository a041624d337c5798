"""From bytes to text."""

import re
from typing import Annotated

import chardet

from engine.data.formats import binary_format, unreadable
from engine.messages import N_, InputError, Message
from engine.settings import About, Settings

AUTOMATIC = N_("Automatic")
ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16 LE",
    "utf_16_be": "UTF-16 BE",
    "utf_32": "UTF-32",
    "gb18030": N_("Simplified Chinese (GB18030)"),
    "big5hkscs": N_("Traditional Chinese (Big5)"),
    "cp932": N_("Japanese (Shift JIS)"),
    "euc_jis_2004": N_("Japanese (EUC-JP)"),
    "cp949": N_("Korean (Windows-949)"),
    "cp874": N_("Thai (Windows-874)"),
    "cp1252": N_("Western (Windows-1252)"),
    "mac_roman": N_("Western (Mac Roman)"),
    "cp1250": N_("Central European (Windows-1250)"),
    "iso8859_2": N_("Central European (ISO 8859-2)"),
    "cp1251": N_("Cyrillic (Windows-1251)"),
    "koi8_r": N_("Cyrillic (KOI8-R)"),
    "cp866": N_("Cyrillic (DOS 866)"),
    "cp1253": N_("Greek (Windows-1253)"),
    "cp1254": N_("Turkish (Windows-1254)"),
    "cp1255": N_("Hebrew (Windows-1255)"),
    "cp1256": N_("Arabic (Windows-1256)"),
    "cp1257": N_("Baltic (Windows-1257)"),
    "cp1258": N_("Vietnamese (Windows-1258)"),
}
# Short Western texts would pass for these, so they are only ever chosen.
DETECTED = [name for name in ENCODINGS if name not in ("cp874", "cp1257", "cp1258", "cp866", "mac_roman")]
DETECTED += ["ascii"]  # it is then called UTF-8
SURE = 0.25  # chardet's confidence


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


class Doubt(Message):
    """A note that may explain a refusal too."""


def decode(content: bytes, encoding: str, *, keep_returns: bool = False) -> tuple[str, Message]:
    """The text, with Unix line ends, and a note on its encoding. A lone carriage return may be kept."""
    if name := binary_format(content):
        raise unreadable(name)
    confidence = 1.0
    if encoding == "auto":
        found = chardet.detect(
            content, max_bytes=len(content) + 1, include_encodings=DETECTED, compat_names=False
        )
        if not found["encoding"]:
            raise InputError(
                "The file is not text, or its encoding is unknown. Save it as UTF-8, or choose one."
            )
        encoding, confidence = found["encoding"].replace("-", "_"), found["confidence"]
    text = content.decode(encoding, "replace").removeprefix("\ufeff").replace("\r\n", "\n")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text if keep_returns else text.replace("\r", "\n"), _note(text, encoding, confidence)


def _note(text: str, encoding: str, confidence: float) -> Message:
    name = Message(ENCODINGS.get(encoding, "UTF-8"))
    if confidence < SURE and (word := re.search(r"\w{0,20}[^\x00-\x7f]\w{0,20}", text[:1_000_000])):
        return Doubt(
            "The encoding is uncertain. As {encoding}, one word reads {word}. If that is wrong, choose "
            "another encoding.",
            encoding=name,
            word=word[0],
        )
    return Message("Encoding: {encoding}.", encoding=name)
