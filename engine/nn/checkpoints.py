"""From a checkpoint to a model."""

from typing import Any, Protocol, cast

import torch
from torch import Tensor, nn

from engine.runs.store import Run
from engine.runs.task import State


class HasEntry(Protocol):
    @property
    def entry(self) -> Any: ...


def model_at(run: Run, position: int, data: object = None) -> Any:
    """The run's model at `run.points[position]`. `data` is its topic's prepared data, if it has any."""
    entry = cast(HasEntry, run.spec).entry
    return load_weights(entry.build(run.spec, data), run.checkpoint(position).state)


def load_weights[Model: nn.Module](model: Model, state: State) -> Model:
    """Give a model the weights of a checkpoint, for looking at and not for training."""
    copy_into(dict(model.named_parameters()), state)
    return model.eval().requires_grad_(False)


def copy_into(tensors: dict[str, Tensor], state: State) -> None:
    for name, tensor in tensors.items():
        tensor.detach().copy_(torch.as_tensor(state[name]))
