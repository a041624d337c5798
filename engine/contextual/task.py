"""Pretraining: BERT's two tasks (the book's 14.8.5), and the language models of GPT and ELMo."""

from contextlib import AbstractContextManager

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from engine.contextual import evaluation
from engine.contextual.batches import LEFT, MASKED, Pairs, draw_pairs, draw_passages
from engine.contextual.dataset import FIRST_WORD, Dataset, Ids
from engine.contextual.models import Bert, Model, prediction_states
from engine.contextual.spec import PretrainSpec
from engine.nn.task import TorchTask, seeded
from engine.runs.source import Source
from engine.runs.task import Metrics, Task

CHUNK = 600  # tokens whose logits are held at once, so that they stay in the processor's cache


class PretrainTask(TorchTask):
    spec: PretrainSpec
    model: Model

    def __init__(self, spec: PretrainSpec, dataset: Dataset) -> None:
        super().__init__(spec, spec.entry.build(spec, dataset))
        self.dataset = dataset

    def loss(self, index: int, rng: np.random.Generator) -> Tensor:
        """BERT: the mean −ln P over the chosen tokens, plus that of "is next". The others: over every word.

        Unlike the book's, the mean is over real predictions only, and not over padded slots too.
        """
        spec, model = self.spec, self.model
        if not isinstance(model, Bert):
            ids = draw_passages(self.dataset, spec.batch, 2 * spec.max_tokens, rng, heldout=False)
            return self._word_loss(*neighbours(model, spec.entry.sides, ids))
        pairs = draw_pairs(self.dataset, spec.batch, spec.max_tokens, rng, heldout=False)
        outputs, answers, verdicts = masked_outputs(model, pairs, pairs.mask_actions != LEFT)
        return self._word_loss(outputs, answers) + cross_entropy(
            verdicts, torch.as_tensor(pairs.is_next).long()
        )

    def evaluate(self) -> Metrics:
        return {"train_perplexity": self._scores(heldout=False)["heldout_perplexity"]} | self._scores(
            heldout=True
        )

    @torch.inference_mode()
    def _scores(self, *, heldout: bool) -> Metrics:
        """BERT is scored only where the word was hidden: elsewhere, copying the input would often do."""
        spec, model, metrics = self.spec, self.model.eval(), Metrics()
        if isinstance(model, Bert):
            pairs = evaluation.pairs(self.dataset, spec.max_tokens, heldout=heldout)
            parts = [masked_outputs(model, part, part.mask_actions == MASKED) for part in pairs.split(100)]
            outputs, answers, verdicts = map(torch.cat, zip(*parts, strict=True))
            metrics["next_sentence_accuracy"] = float(
                np.mean(verdicts.argmax(1).numpy(force=True) == pairs.is_next)
            )
        else:
            outputs, answers = neighbours(
                model, spec.entry.sides, evaluation.passages(self.dataset, spec.max_tokens, heldout=heldout)
            )
        loss, right = torch.zeros((), dtype=torch.float64), 0
        for h, y in zip(outputs.split(CHUNK), answers.split(CHUNK), strict=True):
            logits = model.logits(h)
            loss += cross_entropy(logits, y, reduction="sum")
            right += int(np.count_nonzero(logits.numpy(force=True).argmax(1) == y.numpy(force=True)))
        model.train()
        count = max(len(answers), 1)
        return metrics | {
            "heldout_perplexity": float((loss / count).exp()),
            spec.entry.accuracy: right / count,
        }

    def _word_loss(self, outputs: Tensor, answers: Tensor) -> Tensor:
        chunks = zip(outputs.split(CHUNK), answers.split(CHUNK), strict=True)
        losses = [cross_entropy(self.model.logits(h), y, reduction="sum") for h, y in chunks]
        return torch.stack(losses).sum() / max(len(answers), 1)


def masked_outputs(model: Bert, pairs: Pairs, scored: np.ndarray) -> tuple[Tensor, Tensor, Tensor]:
    """The outputs [token, width] at the `scored` places, their answers, and the logits of "is next"."""
    count = int(scored.sum(1).max())
    places = np.argsort(~scored, axis=1, kind="stable")[:, :count]
    only = torch.as_tensor(np.pad(places, ((0, 0), (1, 0))))  # <cls> first
    top = model(torch.as_tensor(pairs.ids), torch.as_tensor(pairs.segments), only=only).layers[-1]
    outputs = _rows(top[:, 1:], np.take_along_axis(scored, places, 1))
    return outputs, torch.as_tensor(pairs.answers[scored] - FIRST_WORD), model.is_next(top[:, 0])


def neighbours(model: Model, sides: tuple[str, ...], ids: Ids) -> tuple[Tensor, Tensor]:
    """The outputs that predict each word from one side, and their answers."""
    tensor, is_word = torch.as_tensor(ids), ids >= FIRST_WORD
    states = prediction_states(sides, model(tensor, torch.zeros_like(tensor)).layers[-1])
    answers = torch.as_tensor(ids[is_word] - FIRST_WORD)
    return torch.cat([_rows(side, is_word) for side in states.values()]), answers.repeat(len(sides))


def _rows(x: Tensor, wanted: np.ndarray) -> Tensor:
    return x.flatten(0, 1).index_select(0, torch.as_tensor(np.flatnonzero(wanted)))


def open_task(spec: PretrainSpec, source: Source) -> AbstractContextManager[Task]:
    return seeded(spec.seed, lambda: PretrainTask(spec, spec.dataset(source)))
