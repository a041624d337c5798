"""What happens to visitors' folders over time: moving an earlier version's, expiry, and clearing a class."""

import json
import logging
import shutil
import sqlite3
import threading
import time
from contextlib import suppress
from pathlib import Path

from engine.files import cache_folder, work_folder, write_atomically
from engine.runs.visitors import LIFETIME_DAYS, Visitor

log = logging.getLogger(__name__)


def move_earlier_work() -> None:
    """Format 1 kept everything in the cache folder, as files. Each is deleted once it has been copied."""
    for visitor in _visitors(cache_folder()):
        try:
            _move(visitor)
        except (OSError, sqlite3.Error) as error:
            log.warning("The work in %s stays there until the next start: %s", visitor.cache, error)


def expire() -> None:
    """After `LIFETIME_DAYS` without a visit, runs go, which can be trained again, and students' uploads."""
    for visitor in _visitors(cache_folder()):
        if _is_idle(visitor.cache):
            for copies in ("runs", "sent"):
                shutil.rmtree(visitor.cache / copies, ignore_errors=True)
    for visitor in students():
        if _is_idle(visitor.folder):
            for label in visitor.folder.glob("*/*.name"):
                shutil.rmtree(label.parent, ignore_errors=True)


def students() -> list[Visitor]:
    return [visitor for visitor in _visitors(work_folder()) if visitor.is_student]


def of_unknown_role() -> list[Visitor]:
    """Format 1 did not say who was a student. These visitors have not been back since it was moved."""
    return [visitor for visitor in _visitors(work_folder()) if not visitor.has_arrived]


def delete_work(visitors: list[Visitor]) -> None:
    for visitor in visitors:
        for records in (visitor.choices, visitor.answers):
            records.forget_unsaved()
        shutil.rmtree(visitor.folder)
        shutil.rmtree(visitor.cache, ignore_errors=True)


def keep_expiring() -> None:
    """Now and every hour, for as long as this process lives."""

    def sweep() -> None:
        while True:
            expire()
            time.sleep(3600)

    threading.Thread(target=sweep, name="expiry", daemon=True).start()


def _visitors(home: Path) -> list[Visitor]:
    return [Visitor(folder.name) for folder in home.glob("visitors/*") if Visitor.is_id(folder.name)]


def _is_idle(folder: Path) -> bool:
    with suppress(OSError):  # it has just been deleted
        return time.time() - folder.stat().st_mtime > LIFETIME_DAYS * 86_400
    return False


def _move(visitor: Visitor) -> None:
    for label in sorted(visitor.cache.glob("*/*.name"), key=lambda label: label.stat().st_mtime):
        visitor.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        files = [label.with_suffix(""), label]
        if visitor.cache != visitor.folder and files[0].exists():
            for file in files:
                write_atomically(visitor.folder / label.parent.name / file.name, file.read_bytes())
            for file in reversed(files):
                file.unlink()
    for file in [*visitor.cache.glob("choices.json"), *visitor.cache.glob("answers/*.json")]:
        try:
            content = json.loads(file.read_bytes())
        except ValueError:
            log.warning("%s is damaged, and is left where it is.", file)
            continue
        if file.name == "choices.json":
            visitor.choices.add(content)
        else:
            visitor.answers.add({file.stem: content})
        file.unlink()
