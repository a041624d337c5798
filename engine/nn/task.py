"""What every torch task shares: seeding, the update, and handing over its state."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils import parameters_to_vector

from engine.messages import InputError
from engine.nn.checkpoints import copy_into
from engine.nn.optimiser import Optimiser, clip, schedule
from engine.nn.spec import TorchSpec
from engine.runs.spec import device
from engine.runs.task import Metrics, State


class TorchTask(ABC):
    def __init__(self, spec: TorchSpec, model: nn.Module) -> None:
        self.spec, self.model = spec, model
        self.optimiser = Optimiser(spec.optimiser, model, weight_decay=spec.weight_decay, betas=spec.betas)
        self.parameters = list(model.parameters())
        self.kept: dict[str, Tensor] = {}  # whatever else passes from step to step, changed in place

    @abstractmethod
    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        """The loss on the batch of step `index`."""

    @abstractmethod
    def evaluate(self) -> Metrics: ...

    def step(self, index: int) -> float:
        spec, rng = self.spec, np.random.default_rng([self.spec.seed, index])
        _seed(spec.seed * 100_003 + index)  # for dropout
        loss = self.loss(index, rng)
        g = parameters_to_vector(torch.autograd.grad(loss, self.parameters))
        rate = spec.learning_rate * (schedule(index, spec.steps) if spec.decay_rate else 1)
        self.optimiser.update(self.clipped(g, index), rate=rate, index=index)
        return loss.item()

    def clipped(self, g: Tensor, index: int) -> Tensor:
        return clip(g, self.spec.clip) if self.spec.clip else g

    def state(self) -> State:
        return {name: tensor.numpy(force=True).copy() for name, tensor in self._tensors().items()}

    def load(self, state: State) -> None:
        copy_into(self._tensors(), state)

    def _tensors(self) -> dict[str, Tensor]:
        return (
            dict(self.model.named_parameters())
            | self.kept
            | {f"optimiser.{name}": x for name, x in self.optimiser.memory.items()}
        )


@contextmanager
def seeded[T](seed: int, build: Callable[[], T]) -> Iterator[T]:
    """Build and use something on one thread and a known seed, then give torch its own settings back.

    Sums split over threads round differently, so one thread keeps a run the same wherever it trains.
    """
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with _on_device():
            _seed(seed)
            yield build()
    finally:
        torch.set_num_threads(threads)


@contextmanager
def _on_device() -> Iterator[None]:
    """Within it, new tensors are made on the device. After it, the random generators are as they were."""
    if device() == "cpu":  # a default device slows every call
        with torch.random.fork_rng(devices=[]):
            yield
    else:
        chosen = _usable_device()
        every = range(torch.get_device_module(chosen).device_count() if chosen.type != "cpu" else 0)
        with torch.random.fork_rng(every, device_type=chosen.type), chosen:
            yield


def _usable_device() -> torch.device:
    """Scores are summed in float64, which Apple's MPS does not have."""
    try:
        return torch.zeros(1, dtype=torch.float64, device=device()).device
    except RuntimeError, AssertionError, TypeError, ImportError:
        raise InputError(
            "SEQLAB_DEVICE is {device}, which torch cannot use on this computer, or not with float64 "
            "numbers. Unset it to train on the processor.",
            device=device(),
        ) from None


def _seed(seed: int) -> None:
    (torch.default_generator.manual_seed if device() == "cpu" else torch.manual_seed)(seed)
