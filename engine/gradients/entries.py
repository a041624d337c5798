"""The models of the recall task: one for each recurrent cell."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.entries import Entry, Table
from engine.nn.cells import CELLS, Cell
lazy from engine.gradients.model import Recaller

if TYPE_CHECKING:
    from engine.gradients.spec import RecallSpec

KEYS = 8

type Build = Callable[[RecallSpec, None], Recaller]  # named, since a dataclass would load it


@dataclass(frozen=True, kw_only=True)
class RecallEntry(Entry):
    build: Build
    cell: Cell


def _entry(cell: Cell) -> RecallEntry:
    def build(spec: RecallSpec, data: None) -> Recaller:
        return Recaller(cell, KEYS, spec.hidden, spec.gate_bias)

    return RecallEntry(name=cell.name, label=cell.label, build=build, cell=cell)


MODELS = Table("engine.gradients", *map(_entry, CELLS.values()))
