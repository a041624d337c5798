"""A visitor's choices, notes and answers: JSON values by key, in SQLite.

Only what has changed is written, so tabs and processes never overwrite each other's work.
"""

import json
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from engine.messages import TransientError

RETRY_SECONDS = 2

# What could not be written yet, by file, and why. It outlives the tab that it came from.
_unsaved: dict[Path, dict[str, Any]] = {}
_causes: dict[Path, str] = {}
_lock = threading.RLock()


@dataclass(frozen=True)
class Records:
    path: Path

    def read(self, prefix: str = "") -> dict[str, Any]:
        """The values whose keys start with `prefix`, saved or still waiting to be."""
        with _lock:
            waiting = dict(_unsaved.get(self.path, {}))
        found = {}
        try:
            if self.path.is_file():
                found = self._saved(prefix)
        except (OSError, sqlite3.Error) as error:
            raise TransientError("Your saved work cannot be read: {cause}.", cause=str(error)) from None
        found |= {key: value for key, value in waiting.items() if key.startswith(prefix)}
        return {key: value for key, value in found.items() if value is not None}

    def write(self, changes: Mapping[str, Any]) -> None:
        """None forgets a key. If the disk refuses, the changes wait in memory and are tried again."""
        storable = {key.encode(errors="replace").decode(): value for key, value in changes.items()}
        with _lock:
            is_retried = self.path in _unsaved
            _unsaved.setdefault(self.path, {}).update(storable)
            if not is_retried and not self._flush():
                threading.Thread(target=self._keep_trying, name="saving", daemon=True).start()

    def add(self, values: Mapping[str, Any]) -> None:
        """Write those whose keys are new. A failure is raised."""
        with self._transaction() as database:
            rows = [(key, json.dumps(value)) for key, value in values.items()]
            database.executemany("INSERT OR IGNORE INTO records VALUES (?, ?)", rows)

    def forget_unsaved(self) -> None:
        with _lock:
            _unsaved.pop(self.path, None)
            _causes.pop(self.path, None)

    @property
    def failure(self) -> str | None:
        """Why some changes are not on the disk yet."""
        return _causes.get(self.path)

    def _saved(self, prefix: str) -> dict[str, Any]:
        """It writes nothing, so it works on a full disk. There, a first write leaves a file with no table."""
        with closing(sqlite3.connect(self.path)) as database:
            if not database.execute("SELECT 1 FROM sqlite_master").fetchone():
                return {}
            between = "SELECT key, value FROM records WHERE key >= ? AND key < ?"
            rows = database.execute(between, (prefix, prefix + "\U0010ffff"))
            return {key: json.loads(value) for key, value in rows}

    def _flush(self) -> bool:
        with _lock:
            try:
                if changes := _unsaved.get(self.path):
                    self._save(changes)
            except (OSError, sqlite3.Error) as error:
                _causes[self.path] = str(getattr(error, "strerror", None) or error)
                return False
            self.forget_unsaved()
            return True

    def _save(self, changes: Mapping[str, Any]) -> None:
        with self._transaction() as database:
            for key, value in changes.items():
                if value is None:
                    database.execute("DELETE FROM records WHERE key = ?", (key,))
                else:
                    database.execute("REPLACE INTO records VALUES (?, ?)", (key, json.dumps(value)))

    def _keep_trying(self) -> None:
        time.sleep(RETRY_SECONDS)
        while not self._flush():
            time.sleep(RETRY_SECONDS)

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as database, database:
            database.execute("PRAGMA synchronous = NORMAL")
            database.execute("CREATE TABLE IF NOT EXISTS records (key TEXT PRIMARY KEY, value TEXT NOT NULL)")
            yield database
