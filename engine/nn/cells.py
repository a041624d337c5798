"""The three recurrent cells, as the topics that use them need to know them."""

from collections.abc import Callable
from dataclasses import dataclass

lazy from torch import nn

from engine.entries import Entry
from engine.messages import N_

type Layer = type[nn.RNN | nn.GRU | nn.LSTM]  # named, since a dataclass would load it


@dataclass(frozen=True, kw_only=True)
class Cell(Entry):
    layer: Callable[[], Layer]  # torch's fused layer, which loads when it is called
    keep_gate: str = ""  # the gate that keeps the old state when it is near 1
    has_cell_state: bool = False


RNN = Cell(name="rnn", label=N_("RNN"), layer=lambda: nn.RNN)
GRU = Cell(name="gru", label=N_("GRU"), layer=lambda: nn.GRU, keep_gate="update")
LSTM = Cell(name="lstm", label=N_("LSTM"), layer=lambda: nn.LSTM, keep_gate="forget", has_cell_state=True)
CELLS = {cell.name: cell for cell in (RNN, GRU, LSTM)}
