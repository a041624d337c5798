"""Training a language model: the text is read in parallel streams, each carrying its state on."""

from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.language.dataset import Dataset, Places
from engine.language.model import LanguageModel
from engine.language.spec import LanguageSpec
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task

WARM_UP = 24  # tokens read before a scored stretch, so that the state is not blank
CHUNK = 64


class LanguageTask(TorchTask):
    spec: LanguageSpec
    model: LanguageModel

    def __init__(self, spec: LanguageSpec, dataset: Dataset) -> None:
        super().__init__(spec, spec.entry.build(spec, dataset))
        self.dataset = dataset
        if (state := self.model.initial_state(spec.batch)) is not None:
            self.kept["state"] = state

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        """−ln P(x_{t+1} | x_1 … x_t), averaged. The state goes on, and its gradient is truncated.

        The streams start evenly spaced and go round the text, each one into the next one's part.
        """
        spec, train = self.spec, self.dataset.train
        starts = np.arange(spec.batch) * len(train) // spec.batch + index * spec.span
        ids = torch.as_tensor(train[(starts[:, None] + np.arange(spec.span + 1)) % len(train)]).long()
        carried = self.kept.get("state")
        outputs, state = self.model(ids[:, :-1], None if carried is None else carried.clone())
        if carried is not None:
            carried.copy_(state.detach())
        return cross_entropy(self.model.logits(outputs).flatten(0, 1), ids[:, 1:].flatten())

    def evaluate(self) -> Metrics:
        self.model.eval()
        places = {"train": self.dataset.train_places, "heldout": self.dataset.heldout_places}
        metrics = {
            f"{part}_perplexity": perplexity(self.model, self.dataset, places[part]) for part in places
        }
        self.model.train()
        return metrics


@torch.inference_mode()
def perplexity(model: LanguageModel, dataset: Dataset, places: Places) -> float:
    """exp(−(1/n)·Σ ln P) over the tokens at `places` [stream, time]."""
    read = places[:, :1] + np.arange(-WARM_UP - 1, places.shape[1])
    ids = torch.as_tensor(dataset.ids[np.clip(read, 0, len(dataset.ids) - 1)]).long()
    outputs, _ = model(ids[:, :-1])
    targets = ids[:, WARM_UP + 1 :].masked_fill(torch.as_tensor(places < 0), -100)  # cross_entropy skips −100
    total = sum(
        cross_entropy(model.logits(h).flatten(0, 1), y.flatten(), reduction="sum").double()
        for h, y in zip(outputs[:, WARM_UP:].split(CHUNK, 1), targets.split(CHUNK, 1), strict=True)
    )
    return float(torch.exp(torch.as_tensor(total) / int(np.count_nonzero(places >= 0))))


def open_task(spec: LanguageSpec, source: Source) -> AbstractContextManager[Task]:
    spec.check_model()
    return seeded(spec.seed, lambda: LanguageTask(spec, spec.dataset(source)))
