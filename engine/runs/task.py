"""What the training loop needs from a task, whatever it computes with."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

State = dict[str, NDArray[np.generic]]  # weights and the optimiser's memory, by name
Metrics = dict[str, float]


class Task(Protocol):
    """A model with its data. A new task holds the initial weights for its spec's seed."""

    def step(self, index: int) -> float:
        """Take update number `index` (from 0) and return a number, such as the loss, that stays finite
        unless the training diverges.

        Randomness and the learning rate may depend on the seed and on `index`, and on nothing else.
        """

    def evaluate(self) -> Metrics:
        """Score the present weights, leaving them unchanged."""

    def state(self) -> State:
        """Hand over a copy of everything that training has changed."""

    def load(self, state: State) -> None:
        """Take back a state, without keeping a reference to it."""
