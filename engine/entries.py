"""Models as entries. An entry holds all that differs between a topic's models, and code asks the entry.

To add a model, put one file in the topic's folder that defines `ENTRY`. The models that come with SeqLab are
listed in the topic's `entries.py` instead, so that a page can show them before torch has loaded.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path


@dataclass(frozen=True, kw_only=True)
class Entry:
    name: str  # the value of the setting `model`
    label: str


class Table[E: Entry](Mapping[str, E]):
    """A topic's models, by name."""

    def __init__(self, package: str, *built_in: E) -> None:
        self._package, self._built_in = package, built_in
        self.labels = _Labels(self)

    @cached_property
    def _entries(self) -> dict[str, E]:
        added = [import_module(module).ENTRY for module in added_models(self._package)]
        return {entry.name: entry for entry in (*self._built_in, *added)}

    def __getitem__(self, name: str) -> E:
        return self._entries[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)


class _Labels[E: Entry](Mapping[str, str]):
    """A view, so that declaring a setting imports no model."""

    def __init__(self, table: Table[E]) -> None:
        self._table = table

    def __getitem__(self, name: str) -> str:
        return self._table[name].label

    def __iter__(self) -> Iterator[str]:
        return iter(self._table)

    def __len__(self) -> int:
        return len(self._table)


def added_models(package: str) -> list[str]:
    """The modules of a package that define `ENTRY`. They are read, since importing them all is slow."""
    files = sorted(file for folder in import_module(package).__path__ for file in Path(folder).glob("*.py"))
    return [f"{package}.{file.stem}" for file in files if re.search(rb"^ENTRY\b", file.read_bytes(), re.M)]
