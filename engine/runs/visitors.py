"""A visitor: an unguessable id, a private folder for their work, and one in the cache for their runs."""

import hashlib
import re
import secrets
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from engine.files import cache_folder, work_folder, write_atomically
from engine.messages import InputError, TransientError
from engine.runs.records import Records
from engine.runs.source import Source

LIFETIME_DAYS = 7  # of runs on uploads, and of a student's uploads
UPLOADS_EACH, BYTES_EACH, BYTES_IN_ALL = 30, 1_000_000_000, 5_000_000_000


@dataclass(frozen=True)
class Visitor:
    id: str

    def __post_init__(self) -> None:
        if not self.is_id(self.id):
            raise ValueError("Not a visitor's id.")

    @classmethod
    def new(cls) -> Self:
        return cls(secrets.token_hex(16))

    @staticmethod
    def is_id(text: object) -> bool:
        return isinstance(text, str) and re.fullmatch("[0-9a-f]{32}", text) is not None

    @property
    def folder(self) -> Path:
        return work_folder() / "visitors" / self.id

    @property
    def cache(self) -> Path:
        return cache_folder() / "visitors" / self.id

    @property
    def choices(self) -> Records:
        return Records(self.folder / "choices.sqlite")

    @property
    def answers(self) -> Records:
        return Records(self.folder / "answers.sqlite")

    @property
    def is_student(self) -> bool:
        """A browser that has ever been here as the teacher, or outside a classroom, is not."""
        return (self.folder / "student").exists() and not (self.folder / "owner").exists()

    @property
    def has_arrived(self) -> bool:
        """Not if the class was cleared since their last visit, or if that SeqLab kept no roles."""
        return (self.folder / "student").exists() or (self.folder / "owner").exists()

    def arrive(self, *, as_student: bool) -> None:
        """Count a visit, which puts off the expiry."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (self.folder / ("student" if as_student else "owner")).touch()
        self.folder.touch()
        if self.cache.is_dir():
            self.cache.touch()

    def open_cache(self) -> Path:
        self.cache.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.cache.touch()
        return self.cache

    def upload(self, kind: str, name: str, content: bytes) -> Source:
        """Keep a file. Its content names it on disk, so its own name is only ever a label."""
        path = self.folder / kind / hashlib.sha256(content).hexdigest()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._check_room(len(content))
            write_atomically(path, content)
            write_atomically(path.with_suffix(".name"), name.encode(errors="replace"))
        except OSError as error:
            raise TransientError(
                "The file could not be kept: {cause}.", cause=str(error.strerror or error)
            ) from None
        return Source(path.name, name, path, self.id)

    def _check_room(self, size: int) -> None:
        own, everyones = (
            _sizes(folder.glob(pattern))
            for folder, pattern in ((self.folder, "*/*.name"), (self.folder.parent, "*/*/*.name"))
        )
        if len(own) >= UPLOADS_EACH or sum(own) + size > BYTES_EACH:
            raise InputError(
                "You may keep {count} files, of {size:,} MB in all. Delete one first.",
                count=UPLOADS_EACH,
                size=BYTES_EACH // 1_000_000,
            )
        if sum(everyones) + size > BYTES_IN_ALL:
            raise InputError("The server has no room for more uploads.")

    def uploads(self, kind: str) -> list[Source]:
        """The files of one kind (such as `text`), newest first."""
        labels = sorted(self.folder.glob(f"{kind}/*.name"), key=lambda label: -label.stat().st_mtime)
        return [
            Source(label.stem, label.read_text("utf-8"), label.with_suffix(""), self.id) for label in labels
        ]

    def remove(self, kind: str, source: Source) -> None:
        """Delete a file, and the runs that were trained on it."""
        for path in self.folder.glob(f"{kind}/{source.id}*"):
            path.unlink(missing_ok=True)
        for run in self.cache.glob(f"runs/*{source.prefix}*"):
            shutil.rmtree(run, ignore_errors=True)


def _sizes(labels: Iterable[Path]) -> list[int]:
    return [path.stat().st_size for label in labels if (path := label.with_suffix("")).exists()]
