"""Training a classifier on a few labelled examples, from a pretrained model or from nothing."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.contextual.dataset import Ids
from engine.contextual.models import Transformer
from engine.contextual.transfer.examples import encode, extended
from engine.contextual.transfer.features import frozen_features, pretrained
from engine.contextual.transfer.models import Classifier, FineTuned, TaskModel
from engine.contextual.transfer.spec import BATCH, FineTuneSpec, foundation, open_examples
from engine.nn.checkpoints import load_weights
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task
from engine.text.vocabulary import Vocabulary

CHUNK = 100


@dataclass(frozen=True)
class Part:
    texts: list[Ids]
    labels: Tensor


class FineTuneTask(TorchTask):
    spec: FineTuneSpec
    model: Classifier

    def __init__(self, spec: FineTuneSpec, source: Source) -> None:
        assert source.base
        pretraining, labels = spec.pretraining(source), len(open_examples(source, spec).labels)
        vocabulary, self.train, self.heldout = _encoded(spec, source)
        base = foundation(spec, source)
        if spec.entry.is_frozen:
            features = frozen_features(spec.entry, *base, vocabulary) if base else None
            texts = len(self.train.texts)
            super().__init__(spec, TaskModel(features, len(vocabulary), labels, texts, spec.dropout))
        else:
            body = pretraining.entry.build(
                pretraining.but(dropout=spec.dropout), pretraining.dataset(source.base)
            )
            assert isinstance(body, Transformer)
            if base:
                load_weights(body, pretrained(*base).checkpoint().state)
            super().__init__(spec, FineTuned(body, len(vocabulary), labels))

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        rows = rng.choice(self.spec.examples, min(BATCH, self.spec.examples), replace=False)
        return cross_entropy(self.model([ids[rows] for ids in self.train.texts]), self.train.labels[rows])

    @torch.inference_mode()
    def evaluate(self) -> Metrics:
        model = self.model.eval()
        metrics = {
            "train_accuracy": self._accuracy(self.train, CHUNK),
            "heldout_accuracy": self._accuracy(self.heldout, len(self.heldout.labels)),
        }
        if isinstance(model, TaskModel) and len(model.mix) > 1:
            metrics = {f"mix_{layer}": share for layer, share in enumerate(model.mix.tolist())} | metrics
        model.train()
        return metrics

    def _accuracy(self, part: Part, count: int) -> float:
        starts = range(0, min(count, len(part.labels)), CHUNK)
        logits = torch.cat([self.model([ids[at : at + CHUNK] for ids in part.texts]) for at in starts])
        right = (logits.argmax(1) == part.labels[: len(logits)]).double().mean()
        return float(right) if logits.isfinite().all() else np.nan


@lru_cache(maxsize=32)
def _encoded(spec: FineTuneSpec, source: Source) -> tuple[Vocabulary, Part, Part]:
    assert source.base
    examples, pretraining = open_examples(source, spec), spec.pretraining(source)
    chosen, width = examples.sample(spec.examples, spec.seed), pretraining.max_tokens
    vocabulary = extended(pretraining.dataset(source.base).vocabulary, chosen, width)
    train, heldout = (
        Part(encode(vocabulary, part, width), torch.tensor([example.label for example in part]))
        for part in (chosen, examples.heldout)
    )
    return vocabulary, train, heldout


def open_task(spec: FineTuneSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: FineTuneTask(spec, source))
