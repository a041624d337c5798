"""Frozen features: the states of a pretrained model, which the task reads and never changes."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import layer_norm, pad

from engine.contextual.batches import pack
from engine.contextual.dataset import PAD
from engine.contextual.spec import PretrainSpec
from engine.contextual.transfer.entries import Method
from engine.contextual.transfer.models import Features
from engine.nn.checkpoints import model_at
from engine.nn.task import seeded
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.store import Run
from engine.text.vocabulary import Vocabulary
from engine.translation import dataset as pairs
from engine.translation.models import Recurrent
from engine.translation.spec import TranslationSpec

REMEMBERED = 24  # batches, which is all that an evaluation reads


def frozen_features(method: Method, spec: Spec, source: Source, words: Vocabulary) -> Features:
    """ELMo offers every layer of its language models. TagLM, before it, took only the top one."""
    vocabulary, read = (
        _translator(spec, source) if method.reads_translator else _language_models(spec, source)
    )
    renumbered = torch.tensor(vocabulary.encode(words.tokens))

    def features(ids: Tensor) -> Tensor:
        rows = renumbered[ids]
        is_exam = torch.is_inference_mode_enabled()  # which asks about the same texts again and again
        h = _remembered(read, tuple(map(tuple, rows.tolist()))) if is_exam else _normalised(read, rows)
        return h if method.mixes_layers else h[-1:]

    return features


@lru_cache(maxsize=4)
def pretrained(spec: Spec, source: Source) -> Run:
    """From the store, after training whatever is missing there."""
    return Run(spec, source).finish()


@lru_cache(maxsize=2)
def _language_models(spec: Spec, source: Source) -> tuple[Vocabulary, Features]:
    assert isinstance(spec, PretrainSpec)
    dataset = spec.dataset(source)
    model = _frozen(pretrained(spec, source), dataset)

    def read(ids: Tensor) -> Tensor:
        return torch.stack(model(*map(torch.as_tensor, pack(ids.numpy(force=True)))).layers)[:, :, 1:-1]

    return dataset.vocabulary, read


@lru_cache(maxsize=1)
def _translator(spec: Spec, source: Source) -> tuple[Vocabulary, Features]:
    """CoVe: the states of a translator's encoder."""
    assert isinstance(spec, TranslationSpec)
    dataset = spec.dataset(source)
    model: Recurrent = _frozen(pretrained(spec, source), dataset)

    def read(ids: Tensor) -> Tensor:
        ended = pad(ids, (0, 1), value=pairs.PAD).scatter(1, (ids != PAD).sum(1, keepdim=True), pairs.EOS)
        return model.read(ended).source.v[None, :, :-1]

    return dataset.source.vocabulary, read


def _frozen(run: Run, dataset: object) -> Any:
    """Building it draws random numbers, and the task's own must stay as they were."""
    with seeded(0, lambda: model_at(run, -1, dataset)) as model:
        return model


def _normalised(read: Features, ids: Tensor) -> Tensor:
    """So that no layer outweighs another by its size alone."""
    h = read(ids)
    return layer_norm(h, h.shape[-1:])


@lru_cache(maxsize=REMEMBERED)
def _remembered(read: Features, rows: tuple[tuple[int, ...], ...]) -> Tensor:
    return _normalised(read, torch.tensor(rows))
