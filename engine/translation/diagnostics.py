"""Inside a trained translator: what it writes for a sentence, and where it looks meanwhile."""

import copy
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from engine.messages import InputError
from engine.nn.checkpoints import model_at
from engine.nn.heads import HeadName, Layers, split_heads
from engine.runs.keeping import keep_loaded, keep_result
from engine.runs.store import Run
from engine.text.search import Decoder, Tokens
from engine.translation.dataset import BOS, EOS, PAD, RESERVED, SAMPLE, Dataset, Example, Ids, pad
from engine.translation.models import Transformer
from engine.translation.scores import bleu_against
from engine.translation.spec import TranslationSpec
from engine.translation.task import translate, trim
from engine.translation.translator import Translator


@dataclass(frozen=True, eq=False)
class Translation:
    source: list[str]  # as read: cut if too long, and otherwise with <eos>
    target: list[str]  # with <eos>, if it was written
    p: list[float]  # of each target token
    attention: dict[str, Layers]  # "encoder", "decoder" and "cross", as far as the model has them
    unknown: list[str]
    example: Example | None  # if the source is a held-out one

    @property
    def words(self) -> list[str]:
        return [token for token in self.target if token != RESERVED[EOS]]

    @property
    def was_cut(self) -> bool:
        return self.source[-1] != RESERVED[EOS]

    @cached_property
    def links(self) -> set[tuple[int, int]]:
        """The true (target, source) alignment of those written tokens that agree with the reference."""
        if not self.example:
            return set()
        blocks = SequenceMatcher(None, self.example.target, self.target, autojunk=False).get_matching_blocks()
        written = {block.a + n: block.b + n for block in blocks for n in range(block.size)}
        return {(written[t], s) for t, s in self.example.links if t in written and s < len(self.source)}


@dataclass(frozen=True, eq=False)
class Forcing:
    """The share of tokens that are right at each place of the target, and one sentence that goes wrong."""

    forced: NDArray[np.float64]  # given the true tokens before it
    free: NDArray[np.float64]  # given the model's own
    overall: tuple[float, float]
    case: tuple[Example, list[str], list[str]] | None  # with its forced and its free tokens

    @property
    def has_gap(self) -> bool:
        return bool(self.overall[0] - self.overall[1] > 0.03)


class Inspector:
    """One checkpoint, ready to be looked into."""

    def __init__(self, spec: TranslationSpec, dataset: Dataset, model: Translator[Any]) -> None:
        self.spec, self.dataset, self.model = spec, dataset, model

    @staticmethod
    @keep_loaded
    def of(run: Run, position: int, dataset: Dataset) -> Inspector:
        assert isinstance(run.spec, TranslationSpec)
        return Inspector(run.spec, dataset, model_at(run, position, dataset))

    @keep_result
    def sample_bleu_without(self, heads: frozenset[HeadName]) -> float:
        return self.without_heads(heads).sample_bleu

    @keep_result
    def translate_without(self, heads: frozenset[HeadName], text: str) -> Translation:
        return self.without_heads(heads).translate(text)

    def without_heads(self, heads: frozenset[HeadName]) -> Inspector:
        """The same Transformer with some heads switched off. Other visitors keep the whole one."""
        if not heads:
            return self
        model = copy.deepcopy(self.model)
        assert isinstance(model, Transformer)
        for head in heads:
            model.ablate_head(*head)
        return Inspector(self.spec, self.dataset, model)

    @keep_result
    @torch.inference_mode()
    def translate(self, text: str) -> Translation:
        """Greedily. A second pass over the result gives the same weights as the steps did, all together."""
        dataset = self.dataset
        tokens, ids = self._read(text)
        written = trim(translate(self.model, dataset, ids))
        outputs, attention = self.model(trim(ids), written)
        p = self.model.logits(outputs).softmax(-1).gather(2, written[..., None]).flatten().tolist()
        source, target = [*tokens, RESERVED[EOS]][: ids.shape[1]], self.spell(tuple(written[0].tolist()))
        read = [RESERVED[BOS], *target[:-1]]
        axes = {"encoder": (source, source), "decoder": (read, read), "cross": (target, source)}
        return Translation(
            source,
            target,
            p,
            {kind: split_heads(layers, *axes[kind]) for kind, layers in attention.items()},
            [token for token in dict.fromkeys(tokens) if token not in dataset.source.vocabulary],
            dataset.examples.get(dataset.text(tokens)),
        )

    @keep_result
    def translate_examples(self, count: int, draw: int) -> list[list[str]]:
        """Those of `Dataset.some_examples`."""
        dataset, examples = self.dataset, self.dataset.some_examples(count, draw)
        ids = pad(dataset.source.vocabulary, [example.source for example in examples], self.spec.max_tokens)
        return dataset.target.spell(translate(self.model, dataset, ids))

    def decoder(self, text: str, prefix: str = "") -> Decoder:
        """For a search, which must start with `prefix`."""
        target = self.dataset.target
        forced = self.dataset.split(prefix, target)[: self.spec.max_tokens]
        if unknown := [token for token in forced if token not in target.vocabulary]:
            raise InputError("The model cannot write {token}: it is not in its vocabulary.", token=unknown[0])
        return Decoder(
            self.spell,
            len(target.vocabulary),
            max(1, target.ids.shape[1] - len(forced)),
            EOS,
            tuple(target.vocabulary.encode(forced)),
            next_tokens=self.model.next_tokens(trim(self._read(text)[1])),
        )

    @cached_property
    def sample_bleu(self) -> float:
        return self.bleu(self._sample_translations)

    def bleu(self, written: Ids) -> float:
        """Of translations of the first held-out sentences."""
        texts = [self.dataset.text(tokens) for tokens in self.dataset.target.spell(written)]
        return bleu_against(self.dataset, range(len(texts))).corpus_score(texts, None).score

    @cached_property
    def forcing(self) -> Forcing:
        sources, targets = (trim(ids[:SAMPLE]) for ids in self.dataset.heldout_ids)
        with torch.inference_mode():
            outputs, _ = self.model(sources, targets)
            forced = np.stack([self.model.likeliest(sentence).numpy() for sentence in outputs])
        truth = targets.numpy()
        free = np.pad(self._sample_translations, ((0, 0), (0, truth.shape[1])))[:, : truth.shape[1]]
        real = truth != PAD
        right = [(guesses == truth) & real for guesses in (forced, free)]
        common = real.sum(0) >= min(10, len(real))  # later places are too rare to give a share
        shares = [(hits.sum(0) / real.sum(0))[common] for hits in right]
        lost, case = right[0].sum(1) - right[1].sum(1), None
        for row in np.argsort(-lost, kind="stable")[: np.count_nonzero(lost > 0)]:
            example = self.dataset.heldout[row]
            if self.dataset.text(example.source) in self.dataset.examples:
                guessed = self.spell(tuple(forced[row, : len(example.target)]))
                case = example, guessed, self.dataset.target.spell(self._sample_translations)[row]
                break
        return Forcing(shares[0], shares[1], (right[0].sum() / real.sum(), right[1].sum() / real.sum()), case)

    def spell(self, ids: Tokens) -> list[str]:
        return self.dataset.target.vocabulary.decode(ids)

    @cached_property
    def _sample_translations(self) -> Ids:
        return translate(self.model, self.dataset, self.dataset.heldout_ids[0][:SAMPLE])

    def _read(self, text: str) -> tuple[list[str], Ids]:
        if not (tokens := self.dataset.split(text, self.dataset.source)):
            raise InputError("Type a sentence to translate.")
        return tokens, pad(self.dataset.source.vocabulary, [tokens], self.spec.max_tokens)
