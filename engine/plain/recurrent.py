"""The three recurrent layers (the book's 8.4, 9.1 and 9.2). Training uses torch's fused ones."""

import torch
from torch import Tensor, nn


class RNN(nn.Module):
    """H_t = tanh(X_t·W_xh + H_{t−1}·W_hh + b)"""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.w_x, self.w_h = nn.Linear(inputs, hidden), nn.Linear(hidden, hidden)

    def forward(self, x: Tensor) -> Tensor:
        """x [batch, time, input] → H [batch, time, hidden]"""
        h = x.new_zeros(len(x), self.w_h.in_features)
        states = []
        for x_t in x.unbind(1):
            h = torch.tanh(self.w_x(x_t) + self.w_h(h))
            states.append(h)
        return torch.stack(states, 1)


class GRU(nn.Module):
    """R_t, Z_t = σ(X_t·W_x + H_{t−1}·W_h + b)
    H̃_t = tanh(X_t·W_xh + R_t ⊙ (H_{t−1}·W_hh))
    H_t = Z_t ⊙ H_{t−1} + (1 − Z_t) ⊙ H̃_t

    As in torch, the reset gate acts after the product with W_hh. The book applies it before.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.w_x, self.w_h = nn.Linear(inputs, 3 * hidden), nn.Linear(hidden, 3 * hidden)

    def forward(self, x: Tensor) -> Tensor:
        """x [batch, time, input] → H [batch, time, hidden]"""
        h = x.new_zeros(len(x), self.w_h.in_features)
        states = []
        for x_t in x.unbind(1):
            x_r, x_z, x_h = self.w_x(x_t).chunk(3, -1)
            h_r, h_z, h_h = self.w_h(h).chunk(3, -1)
            reset = torch.sigmoid(x_r + h_r)
            update = torch.sigmoid(x_z + h_z)
            candidate = torch.tanh(x_h + reset * h_h)
            h = update * h + (1 - update) * candidate
            states.append(h)
        return torch.stack(states, 1)


class LSTM(nn.Module):
    """I_t, F_t, O_t = σ(X_t·W_x + H_{t−1}·W_h + b), and C̃_t is tanh of such a sum
    C_t = F_t ⊙ C_{t−1} + I_t ⊙ C̃_t
    H_t = O_t ⊙ tanh(C_t)
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.w_x, self.w_h = nn.Linear(inputs, 4 * hidden), nn.Linear(hidden, 4 * hidden)

    def forward(self, x: Tensor) -> Tensor:
        """x [batch, time, input] → H [batch, time, hidden]"""
        h = c = x.new_zeros(len(x), self.w_h.in_features)
        states = []
        for x_t in x.unbind(1):
            i, f, candidate, o = (self.w_x(x_t) + self.w_h(h)).chunk(4, -1)
            c = torch.sigmoid(f) * c + torch.sigmoid(i) * torch.tanh(candidate)
            h = torch.sigmoid(o) * torch.tanh(c)
            states.append(h)
        return torch.stack(states, 1)
