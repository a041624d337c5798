"""Keeping the store within its size, so that no visitor's runs push out another's, or those of `prepare`."""

import hashlib
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from engine.files import cache_folder
from engine.runs.digests import task_digest
from engine.runs.topics import TASKS

STORE_BYTES = 1_000_000_000  # beside the prepared runs
SHARE_BYTES = 400_000_000  # the most that the runs which one visitor has open may count for


class Stored(NamedTuple):
    opened: float
    size: int
    folder: Path


def claim(folder: Path, visitor: str) -> None:
    """Count a run as the visitor's, unless it is another's. An id is a secret, so it is hashed."""
    with suppress(OSError), (folder / "holder").open("x") as file:
        file.write(_holder_name(visitor))


def mark_prepared(folder: Path, task: str) -> None:
    """The run stays for as long as the code that trained it does not change."""
    (folder / "prepared").write_text(f"{task} {task_digest(TASKS[task])}")


def evict(*, keep: Collection[Path], limit: int = STORE_BYTES, share: int = SHARE_BYTES) -> None:
    """While the store is over its `limit`, whoever holds most gives up a run that is not among `keep`.

    A run that is larger than a `share` goes first, and otherwise the one that was opened longest ago.
    """
    held, spare = {}, {}
    for holder, runs in _by_holder().items():
        spare[holder] = sorted(
            (run for run in runs if run.folder not in keep), key=lambda run: (run.size <= share, run.opened)
        )
        in_use = sum(run.size for run in runs if run.folder in keep)
        held[holder] = min(in_use, share) + sum(run.size for run in spare[holder])
    while sum(held.values()) > limit and (able := [holder for holder in held if spare[holder]]):
        holder = max(able, key=held.__getitem__)
        run = spare[holder].pop(0)
        shutil.rmtree(run.folder, ignore_errors=True)
        held[holder] -= run.size


def _by_holder() -> dict[str, list[Stored]]:
    owners = dict.fromkeys(cache_folder().glob("runs/*"), "")
    owners |= {folder: _holder_name(folder.parts[-3]) for folder in cache_folder().glob("visitors/*/runs/*")}
    runs: dict[str, list[Stored]] = {}
    for folder, owner in owners.items():
        with suppress(OSError):  # another process may be evicting too
            if not _is_prepared(folder):
                size = sum(file.stat().st_size for file in folder.iterdir())
                holder = owner or _note(folder / "holder")
                runs.setdefault(holder, []).append(Stored(folder.stat().st_mtime, size, folder))
    return runs


def _is_prepared(folder: Path) -> bool:
    task, _space, digest = _note(folder / "prepared").partition(" ")
    return task in TASKS and digest == task_digest(TASKS[task])


def _holder_name(visitor: str) -> str:
    return hashlib.sha256(visitor.encode()).hexdigest()


def _note(file: Path) -> str:
    return file.read_text("latin-1") if file.exists() else ""
