"""A data set's identity, and where its bytes are."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from engine.messages import InputError


@dataclass(frozen=True)
class Source:
    id: str  # a name in the catalogue, or the SHA-256 of a file's content
    name: str = field(default="", compare=False)  # what the user calls the file
    path: Path | None = None  # None for the catalogue
    owner: str | None = None  # the visitor who uploaded it
    base: Source | None = None  # for fine-tuning, the text that the model was pretrained on

    def on(self, base: Source) -> Self:
        """With a base. A run on the two is private if either is."""
        return replace(self, base=base, owner=self.owner or base.owner)

    @property
    def ids(self) -> list[str]:
        return [self.id, *(self.base.ids if self.base else [])]

    @property
    def prefix(self) -> str:
        """What the folders of its runs start with."""
        return "".join(f"{name[:24]}." for name in self.ids)

    @property
    def is_gone(self) -> bool:
        return any(one and one.path and not one.path.exists() for one in (self, self.base))

    @classmethod
    def from_file(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls(hashlib.file_digest(file, "sha256").hexdigest(), path.name, path.resolve())
        except OSError as error:
            raise InputError("Cannot open {path}: {cause}.", path=str(path), cause=error.strerror) from None
