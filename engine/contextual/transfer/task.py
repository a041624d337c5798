"""Training a classifier on a few labelled examples, from a pretrained model or from nothing."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad

from engine.contextual.batches import pack
from engine.contextual.dataset import PAD, UNK, Ids
from engine.contextual.models import Transformer, build
from engine.contextual.spec import PretrainSpec
from engine.contextual.transfer.examples import encode, extended
from engine.contextual.transfer.models import Classifier, Features, FineTuned, TaskModel
from engine.contextual.transfer.spec import BATCH, METHODS, FineTuneSpec, foundation, open_examples
from engine.nn.task import TorchTask, load_weights
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.runs.task import Metrics, State
from engine.text.vocabulary import Vocabulary
from engine.translation import dataset as pairs
from engine.translation.models import Luong
from engine.translation.spec import TranslationSpec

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
        weights = _weights(*base) if base else None
        known = pretraining.dataset(source.base).vocabulary
        if not METHODS[spec.model].is_frozen:
            body = build(pretraining.but(dropout=spec.dropout), known)
            assert isinstance(body, Transformer)
            if weights:
                load_weights(body, weights)
            super().__init__(spec, FineTuned(body, len(vocabulary), labels))
            return
        features = None
        if base and weights and isinstance(base[0], TranslationSpec):
            features = translator_features(base[0], base[1], weights, vocabulary)
        elif weights:
            features = elmo_features(pretraining, known, weights, top_only=spec.model == "taglm")
        super().__init__(
            spec, TaskModel(features, len(vocabulary), labels, len(self.train.texts), spec.dropout)
        )

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        rows = rng.choice(self.spec.examples, min(BATCH, self.spec.examples), replace=False)
        return cross_entropy(self.model([ids[rows] for ids in self.train.texts]), self.train.labels[rows])

    @torch.inference_mode()
    def evaluate(self) -> Metrics:
        model = self.model.eval()
        metrics = {
            "train_accuracy": self._accuracy(self.train, 2 * CHUNK),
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


def elmo_features(spec: PretrainSpec, known: Vocabulary, weights: State, *, top_only: bool) -> Features:
    """ELMo offers every layer of a two-way language model. TagLM, before it, took only the top one."""
    model = build(spec, known)
    load_weights(model, weights)

    def features(ids: Tensor) -> Tensor:
        packed, segments = map(torch.from_numpy, pack(ids.masked_fill(ids >= len(known), UNK).numpy()))
        layers = model(packed, segments).layers
        return torch.stack(layers[-1:] if top_only else layers)[:, :, 1:-1]

    return features


def translator_features(spec: TranslationSpec, source: Source, weights: State, words: Vocabulary) -> Features:
    """CoVe: the states of a translator's encoder, which has a vocabulary of its own."""
    dataset = spec.dataset(source)
    model = Luong(spec, dataset)
    load_weights(model, weights)
    renumbered = torch.tensor(dataset.source.vocabulary.encode(words.tokens))

    def features(ids: Tensor) -> Tensor:
        ended = pad(renumbered[ids], (0, 1), value=pairs.PAD)
        ended.scatter_(1, (ids != PAD).sum(1, keepdim=True), pairs.EOS)
        return model.read(ended)["values"][None, :, :-1]

    return features


@lru_cache(maxsize=4)
def _weights(spec: Spec, source: Source) -> State:
    """From the store, after training whatever is missing there."""
    return Run(spec, source).finish().checkpoint().state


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
