"""A data set's identity, and where its bytes are."""

import hashlib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from engine.messages import InputError


@dataclass(frozen=True)
class Source:
    id: str  # a name in the catalogue, or the SHA-256 of a file's content
    name: str = field(default="", compare=False)  # what the user calls the file
    path: Path | None = None  # None for the catalogue
    owner: str | None = None  # the visitor who uploaded it

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls(hashlib.file_digest(file, "sha256").hexdigest(), path.name, path.resolve())
        except OSError as error:
            raise InputError("Cannot open {path}: {cause}.", path=str(path), cause=error.strerror) from None
