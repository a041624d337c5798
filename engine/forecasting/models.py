"""The book's two ways to summarise the past (8.1.1): keep a window of it, or keep a latent state.

Both predict after each value from the τ-th on, so one loss and one rollout serve both.
"""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn


class Autoregression(nn.Module, ABC):
    span = 1  # how many origins in a row one training example covers

    @abstractmethod
    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        """[batch, time] → outputs [batch, time − τ + 1, output], and the memory after the last value."""

    @abstractmethod
    def feed(self, z: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """Read one more value [batch, 1] → outputs [batch, output], and the new memory."""

    def roll_out(self, z: Tensor, horizon: int) -> Tensor:
        """Predict [batch, horizon] values after the windows z, reading each prediction as if it were data."""
        outputs, memory = self(z)
        predictions = [outputs[:, -1]]
        for _ in range(horizon - 1):
            prediction, memory = self.feed(predictions[-1], memory)
            predictions.append(prediction)
        return torch.cat(predictions, dim=1)


class Windowed(Autoregression):
    """ẑ_{t+1} = f(z_{t−τ+1}, …, z_t). The memory is the window itself."""

    def __init__(self, f: nn.Module, tau: int) -> None:
        super().__init__()
        self.f, self.tau = f, tau

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        return self.f(z.unfold(1, self.tau, 1)), z[:, -self.tau :]

    def feed(self, z: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        window = torch.cat([memory[:, 1:], z], dim=1)
        return self.f(window), window


class Latent(Autoregression):
    """h_t = GRU(h_{t−1}, z_t) and ẑ_{t+1} = h_t·W + b. The state starts at zero, τ values back."""

    span = 16  # so that it also learns from states that have run on past the window, as they do in a rollout

    def __init__(self, tau: int, hidden: int, outputs: int) -> None:
        super().__init__()
        self.tau = tau
        self.gru = nn.GRU(1, hidden, batch_first=True)
        self.head = nn.Linear(hidden, outputs)

    def forward(self, z: Tensor) -> tuple[Tensor, Tensor]:
        states, h = self.gru(z[..., None])
        return self.head(states[:, self.tau - 1 :]), h

    def feed(self, z: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        states, h = self.gru(z[..., None], memory)
        return self.head(states[:, 0]), h


def linear(tau: int, outputs: int) -> Windowed:
    return Windowed(nn.Linear(tau, outputs), tau)


def mlp(tau: int, hidden: int, outputs: int) -> Windowed:
    return Windowed(nn.Sequential(nn.Linear(tau, hidden), nn.ReLU(), nn.Linear(hidden, outputs)), tau)
