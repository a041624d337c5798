"""Recurrent cells, one step at a time (the book's 8.4, 9.1 and 9.2).

Training uses torch's fused layers, which hide their gates. These functions read the same weights, give
the same outputs, and return every value on the way.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import linear

Values = dict[str, Tensor]  # a cell's values by name: [batch, hidden], or [batch, time, hidden] once stacked


def rnn_cell(from_x: Tensor, from_h: Tensor, before: Values) -> Values:
    """H = tanh(X·W_xh + H_{t−1}·W_hh + b)"""
    return {"hidden": torch.tanh(from_x + from_h)}


def gru_cell(from_x: Tensor, from_h: Tensor, before: Values) -> Values:
    """R, Z = σ(X·W_x + H_{t−1}·W_h + b);  H̃ = tanh(X·W_xh + R ⊙ (H_{t−1}·W_hh))
    H = Z ⊙ H_{t−1} + (1 − Z) ⊙ H̃

    Z near 1 keeps the old state. As in torch, R acts after the product with W_hh; the book applies it before.
    """
    (x_r, x_z, x_n), (h_r, h_z, h_n) = from_x.chunk(3, -1), from_h.chunk(3, -1)
    r, z = torch.sigmoid(x_r + h_r), torch.sigmoid(x_z + h_z)
    candidate = torch.tanh(x_n + r * h_n)
    return {
        "reset": r,
        "update": z,
        "candidate": candidate,
        "hidden": z * before["hidden"] + (1 - z) * candidate,
    }


def lstm_cell(from_x: Tensor, from_h: Tensor, before: Values) -> Values:
    """I, F, O = σ(X·W_x + H_{t−1}·W_h + b);  C̃ = tanh(the same);  C = F ⊙ C_{t−1} + I ⊙ C̃;  H = O ⊙ tanh C"""
    i, f, candidate, o = (from_x + from_h).chunk(4, -1)
    i, f, candidate, o = torch.sigmoid(i), torch.sigmoid(f), torch.tanh(candidate), torch.sigmoid(o)
    c = f * before["cell"] + i * candidate
    return {
        "input": i,
        "forget": f,
        "output": o,
        "candidate": candidate,
        "cell": c,
        "hidden": o * torch.tanh(c),
    }


STEPS = {"RNN_TANH": rnn_cell, "GRU": gru_cell, "LSTM": lstm_cell}


def memory[T](values: dict[str, T]) -> dict[str, T]:
    """The values that pass to the next step."""
    return {name: values[name] for name in ("hidden", "cell") if name in values}


def zero_memory(layers: nn.RNNBase, x: Tensor) -> Values:
    names = ("hidden", "cell") if layers.mode == "LSTM" else ("hidden",)
    return {name: x.new_zeros(len(x), layers.hidden_size) for name in names}


def step(layers: nn.RNNBase, x: Tensor, before: Values, *, layer: int = 0) -> Values:
    """One step of one layer, from its input [batch, feature] and its memory."""
    w_x, w_h, b_x, b_h = (
        getattr(layers, f"{name}_l{layer}") for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    )
    return STEPS[layers.mode](linear(x, w_x, b_x), linear(before["hidden"], w_h, b_h), before)


def unroll(
    layers: nn.RNNBase, x: Tensor, *, layer: int = 0, xi: Sequence[float] | None = None
) -> list[Values]:
    """Each step's values, for inputs [batch, time, feature] and a memory that starts at zero.

    The gradient that flows from step t back into the step before is multiplied by ξ_t. No value changes.
    """
    steps, before = [], zero_memory(layers, x)
    for t, x_t in enumerate(x.unbind(1)):
        if xi is not None and xi[t] != 1:
            before = {
                name: h.detach() + xi[t] * (h - h.detach()) if xi[t] else h.detach()
                for name, h in before.items()
            }
        steps.append(step(layers, x_t, before, layer=layer))
        before = memory(steps[-1])
    return steps


def trace(layers: nn.RNNBase, x: Tensor) -> list[Values]:
    """Every layer's values, stacked over time. Each layer reads the hidden states of the one below."""
    traces = []
    for layer in range(layers.num_layers):
        steps = unroll(layers, x, layer=layer)
        traces.append({name: torch.stack([values[name] for values in steps], dim=1) for name in steps[0]})
        x = traces[-1]["hidden"]
    return traces
