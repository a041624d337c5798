"""Training a translator by teacher forcing, and scoring it as it runs free."""

from contextlib import AbstractContextManager
from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task
from engine.translation.dataset import PAD, SAMPLE, Dataset, Ids
from engine.translation.scores import Scorer, alignment
from engine.translation.spec import LARGE_VOCABULARY, TranslationSpec
from engine.translation.translator import AttentionMaps, Translator

RIVALS = 64  # random tokens that compete with those of the batch
CHUNK = 4000  # target tokens that are decoded at once


class TranslationTask(TorchTask):
    spec: TranslationSpec
    model: Translator[Any]

    def __init__(self, spec: TranslationSpec, dataset: Dataset) -> None:
        super().__init__(spec, spec.entry.build(spec, dataset))
        self.dataset = dataset

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        """−ln P(y_t | y_<t, x), averaged over the tokens that are not padding.

        A large vocabulary's softmax would cost more than the rest of the model. So it runs over the
        batch's own tokens and a few random ones, after Jean et al. (2015). Scores use the whole softmax.
        """
        dataset, size = self.dataset, len(self.dataset.target.vocabulary)
        epoch, place = divmod(index, -(-dataset.pairs // self.spec.batch))
        rows = batches(dataset, self.spec.batch, self.spec.seed, epoch)[place]
        outputs, answers = predictions(self.model, dataset.source.ids[rows], dataset.target.ids[rows])
        among = None
        if size > LARGE_VOCABULARY:
            rivals = torch.as_tensor(rng.integers(size, size=RIVALS))
            among, places = torch.cat([answers, rivals]).unique(return_inverse=True)
            answers = places[: len(answers)]
        return cross_entropy(self.model.logits(outputs, among), answers, label_smoothing=self.spec.smoothing)

    @torch.inference_mode()
    def evaluate(self) -> Metrics:
        model, dataset, metrics = self.model.eval(), self.dataset, Metrics()
        sources, targets = dataset.heldout_ids
        every = dataset.pairs // SAMPLE + 1
        metrics["train_loss"] = mean_loss(model, dataset.source.ids[::every], dataset.target.ids[::every])
        metrics["heldout_loss"] = mean_loss(model, sources[:SAMPLE], targets[:SAMPLE])
        if dataset.is_aligned and self.spec.entry.has_attention:
            metrics |= alignment(
                dataset.heldout,
                looked_at(model(trim(sources), trim(targets))[1]).argmax(-1).numpy(force=True),
            )
        metrics |= Scorer.of(dataset)(dataset.target.spell(translate(model, dataset, sources)))
        model.train()
        return metrics


@lru_cache(maxsize=8)
def batches(dataset: Dataset, size: int, seed: int, epoch: int) -> list[Ids]:
    """One pass over the pairs. Each batch has pairs of like length, so that little of it is padding."""
    rng = np.random.default_rng([seed, epoch, 1])
    order = np.lexsort((dataset.target.lengths + 3 * rng.random(dataset.pairs), dataset.source.lengths))
    groups = np.array_split(order, -(-dataset.pairs // size))
    return [groups[n] for n in rng.permutation(len(groups))]


def trim(ids: Ids) -> Tensor:
    """Without the columns that hold only padding."""
    return torch.as_tensor(ids[:, : np.count_nonzero((ids != PAD).any(0))]).long()


def predictions(model: Translator[Any], source: Ids, target: Ids) -> tuple[Tensor, Tensor]:
    """The teacher-forced outputs [token, width] and their answers [token], without the padding."""
    answers = trim(target)
    outputs, _ = model(trim(source), answers)
    real = (answers != PAD).flatten().nonzero()[:, 0]
    return outputs.flatten(0, 1).index_select(0, real), answers.flatten()[real]


def mean_loss(model: Translator[Any], sources: Ids, targets: Ids) -> float:
    total, size = 0.0, CHUNK // 4 // targets.shape[1]
    for start in range(0, len(sources), size):
        outputs, answers = predictions(model, sources[start : start + size], targets[start : start + size])
        total += float(cross_entropy(model.logits(outputs), answers, reduction="sum"))
    return total / int(np.count_nonzero(targets != PAD))


def translate(model: Translator[Any], dataset: Dataset, sources: Ids) -> Ids:
    """Greedily, and no longer than the longest target of training."""
    steps, order = dataset.target.ids.shape[1], np.argsort((sources != PAD).sum(1), kind="stable")
    written = np.empty((len(sources), steps), np.int64)
    for start in range(0, len(order), CHUNK // steps):
        rows = order[start : start + CHUNK // steps]
        written[rows] = model.greedy(trim(sources[rows]), steps).numpy(force=True)
    return written


def looked_at(attention: AttentionMaps) -> Tensor:
    """[batch, target, source]: the last layer's attention to the source, averaged over its heads."""
    return attention["cross"][-1].weights.mean(1)


def open_task(spec: TranslationSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: TranslationTask(spec, spec.dataset(source)))
