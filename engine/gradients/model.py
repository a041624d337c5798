"""The model that recalls a key."""

from torch import Tensor, nn

from engine.nn.cells import Cell
from engine.nn.recurrent import unroll


class Recaller(nn.Module):
    """A recurrent layer, and a linear classifier on its last state."""

    def __init__(self, cell: Cell, keys: int, hidden: int, gate_bias: float) -> None:
        super().__init__()
        self.layers = cell.layer()(2 * keys, hidden, batch_first=True)
        self.head = nn.Linear(hidden, keys)
        bias = self.layers.get_parameter("bias_hh_l0").data.split(hidden)
        if cell.keep_gate:  # which is torch's second, in the LSTM and in the GRU
            bias[1].add_(gate_bias)
        if cell.has_cell_state:  # I ≈ 1 − F, which the GRU has built in; or noise would swamp the cell
            bias[0].sub_(gate_bias)

    def forward(self, x: Tensor, xi: list[float] | None = None) -> Tensor:
        """x [batch, time, symbol] → logits [batch, key]"""
        last = self.layers(x)[0][:, -1] if xi is None else unroll(self.layers, x, xi=xi)[-1]["hidden"]
        return self.head(last)
