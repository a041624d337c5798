"""Pretraining's settings, and the rule that fits it to a class's patience."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.contextual.dataset import DataConfig, Dataset, prepare
from engine.contextual.entries import MODELS, PretrainEntry
from engine.messages import N_, InputError
from engine.nn.spec import Clip, Dropout, Heads, Layers, LearningRate, TorchSpec, WeightDecay, check_heads
from engine.runs.source import Source
from engine.runs.spec import round_steps
from engine.runs.task import Metrics
from engine.settings import About
lazy from engine.contextual.evaluation import baselines

# A preset's settings, and its budget in the units of `cost`.
RECIPES: dict[str, tuple[dict[str, Any], float]] = {
    "quick": ({}, 4),
    "default": ({}, 13),
    "long": ({}, 55),
    "book": (
        {
            "width": 128, "heads": 2, "dropout": 0.2, "batch": 128, "max_tokens": 30, "steps": 50,
            "learning_rate": 0.01, "decay_rate": False, "weight_decay": 0.0, "clip": 0.0,
        },
        0,
    ),
}  # fmt: skip
MOST_COST = 0.45


class PretrainSpec(DataConfig, TorchSpec):
    task = "pretrain"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_("BERT fills in hidden words, GPT predicts the next, and ELMo the next and the one before."),
            choices=MODELS.labels,
        ),
    ] = "bert"
    width: Annotated[
        int, About(N_("Width"), N_("The size of the embeddings and states."), bounds=(8, 128), log=True)
    ] = 64
    layers: Layers = 2
    heads: Heads = 4
    max_tokens: Annotated[
        int,
        About(
            N_("Longest sentence"),
            N_("Each sentence of a pair is cut to this many tokens. A single text may have twice as many."),
            bounds=(4, 32),
            log=True,
        ),
    ] = 14
    batch: Annotated[
        int, About(N_("Batch size"), N_("Pairs or passages in each step."), bounds=(2, 128), log=True)
    ] = 48
    dropout: Dropout = 0.0
    learning_rate: LearningRate = 0.0035
    weight_decay: WeightDecay = 0.1
    clip: Clip = 1.0

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(prepare(source, cls(**choices).part(DataConfig)), source, choices)

    @classmethod
    def suited_to(cls, dataset: Dataset, source: Source, choices: Mapping[str, Any]) -> Self:
        """Steps = the preset's budget ÷ a step's cost, up to a number of passes over the text."""
        entry = cls(**choices).entry
        recipe, budget = RECIPES[preset := cls(**choices).preset]
        if preset == "book" and not entry.is_masked:  # the book's batch would be too slow
            recipe = recipe | {"batch": entry.batch}
        values = {
            "batch": entry.batch * (5 if preset == "long" else 3) // 3,
            "learning_rate": entry.learning_rate,
            **recipe,
            **choices,
            "data": source.id,
        }
        if not entry.has_attention:  # so that a setting which it ignores does not make another run
            values["heads"] = 1
        spec = cls(**values)
        check_heads(spec.width, spec.heads)
        if spec.cost(len(dataset.vocabulary)) > MOST_COST:
            raise InputError(
                "One step would take too long. Use a smaller batch, model or vocabulary, or shorter "
                "sentences."
            )
        passes = entry.passes * len(dataset.ids) / (2 * spec.max_tokens * spec.batch)
        steps = min(entry.budget_share * budget / spec.cost(len(dataset.vocabulary)), max(passes, 60))
        return cls(**{"steps": round_steps(steps)} | values)

    @property
    def entry(self) -> PretrainEntry:
        return MODELS[self.model]

    def cost(self, vocabulary: int) -> float:
        """A step's time, in seconds on a plain laptop: for the layers, the softmax, and the update."""
        tokens = self.batch * (2 * self.max_tokens + 2)
        scored, depth = self.entry.scored, self.entry.depth(self.layers)
        layers = tokens * depth * self.width * (self.width + 2 * self.max_tokens + 100) * 5.2e-10
        return 0.003 + layers + tokens * scored * vocabulary * (self.width + 80) * 6e-11

    @property
    def intervals(self) -> int:
        return {"quick": 4, "default": 10}.get(self.preset, 20)

    def dataset(self, source: Source) -> Dataset:
        return prepare(source, self.part(DataConfig))

    def examples_in(self, source: Source) -> int:
        return int(self.dataset(source).vocabulary.counts.sum())

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return baselines(self.dataset(source), self.entry, self.max_tokens)
