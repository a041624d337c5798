"""A view, as a link holds it: values and not labels, so that it outlives a change of language or wording."""

import base64
import json
import zlib
from typing import Annotated, Any
from urllib.parse import urlencode

from pydantic import BaseModel, Field, JsonValue, ValidationError

from engine.messages import InputError
from seqlab.labs.course import BY_PATH

FORMAT = 1
MOST_BYTES = 300_000  # unpacked
LONGEST = 30_000  # characters of an address; servers refuse much more

Key = Annotated[str, Field(max_length=1000)]


class View(BaseModel):
    lab: str
    values: dict[Key, JsonValue] = Field({}, max_length=200)  # the choices, by key
    specs: dict[Key, dict[Key, JsonValue]] = Field({}, max_length=10)  # the complete settings that they gave
    step: int | None = Field(None, ge=0)  # in training; None plays the run
    files: dict[Key, Key] = Field({}, max_length=10)  # the hash of each upload that it needs → its name
    locks: list[Key] = Field([], max_length=200)
    present: bool = False

    @classmethod
    def checked(cls, content: Any) -> View:
        """Its shape. Each value is checked by the widget or the setting that reads it."""
        try:
            view = cls.model_validate(content, strict=True)
            json.dumps(content, allow_nan=False, ensure_ascii=False).encode()
        except ValidationError, ValueError, RecursionError:
            raise damaged() from None
        if view.lab not in BY_PATH or not all(map(BY_PATH[view.lab].owns, [*view.values, *view.specs])):
            raise damaged()
        return view


def address(home: str, view: View) -> str:
    content = view.model_dump_json(exclude_defaults=True).encode()
    query = urlencode({"v": FORMAT, "view": base64.urlsafe_b64encode(zlib.compress(content, 9)).rstrip(b"=")})
    if len(query) > LONGEST or len(content) > MOST_BYTES:
        raise InputError("This view holds too much typed text for a link. Shorten it.")
    return f"{home.rstrip('/')}/{view.lab}?{query}"


def read(version: str, packed: str) -> View:
    if not (version.isascii() and version.isdigit() and len(version) < 9):
        raise damaged()
    if int(version) > FORMAT:
        raise InputError(
            "This link was made by a newer SeqLab, in format {found}. This one reads format {known}; update "
            "it.",
            found=int(version),
            known=FORMAT,
        )
    try:
        unpacker = zlib.decompressobj()
        content = json.loads(
            unpacker.decompress(base64.urlsafe_b64decode(packed[:LONGEST] + "=="), MOST_BYTES)
        )
    except ValueError, zlib.error, RecursionError:
        raise damaged() from None
    if not unpacker.eof:
        raise damaged()
    return View.checked(content)


def damaged() -> InputError:
    return InputError("This link is damaged or cut short. Copy it again, to its very end.")
