"""Pretraining's settings, and the rule that fits it to a class's patience."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.contextual.dataset import Dataset, Preparing, prepare
from engine.messages import N_, InputError
from engine.nn.spec import Clip, Dropout, Heads, Layers, LearningRate, TorchSpec, WeightDecay, check_heads
from engine.runs.source import Source
from engine.runs.spec import round_steps
from engine.runs.task import Metrics, Task
from engine.settings import About
lazy from engine.contextual.exam import baselines
lazy from engine.contextual.task import PretrainTask

MODELS = {"bert": N_("BERT"), "gpt": N_("GPT"), "elmo": N_("ELMo")}
BATCHES = {"bert": 48, "gpt": 24, "elmo": 16}  # BERT scores a seventh of its tokens, and ELMo each twice
RATES = {"bert": 0.0035, "gpt": 0.006, "elmo": 0.02}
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
SHARES = {"bert": 1, "gpt": 0.6, "elmo": 0.6}  # of the budget: these two learn from every token, and sooner
MOST_COST = 0.45
PASSES = {"bert": 60, "gpt": 6, "elmo": 6}  # over a short text; more would only overfit


class PretrainSpec(Preparing, TorchSpec):
    task = "pretrain"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_("BERT fills in hidden words, GPT predicts the next, and ELMo the next and the one before."),
            choices=MODELS,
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
        return cls.suited_to(prepare(source, cls(**choices).part(Preparing)), source, choices)

    @classmethod
    def suited_to(cls, dataset: Dataset, source: Source, choices: Mapping[str, Any]) -> Self:
        """Steps = the preset's budget ÷ a step's cost, up to a number of passes over the text."""
        model = cls(**choices).model
        recipe, budget = RECIPES[preset := cls(**choices).preset]
        if preset == "book" and model != "bert":  # the book's batch would be too slow
            recipe = recipe | {"batch": BATCHES[model]}
        values = {
            "batch": BATCHES[model] * (5 if preset == "long" else 3) // 3,
            "learning_rate": RATES[model],
            **recipe,
            **choices,
            "data": source.id,
        }
        if model == "elmo":  # so that a setting which it ignores does not make another run
            values["heads"] = 1
        spec = cls(**values)
        check_heads(spec.width, spec.heads)
        if spec.cost(len(dataset.vocabulary)) > MOST_COST:
            raise InputError(
                "One step would take too long. Use a smaller batch, model or vocabulary, or shorter "
                "sentences."
            )
        passes = PASSES[model] * len(dataset.ids) / (2 * spec.max_tokens * spec.batch)
        steps = min(SHARES[model] * budget / spec.cost(len(dataset.vocabulary)), max(passes, 60))
        return cls(**{"steps": round_steps(steps)} | values)

    def cost(self, vocabulary: int) -> float:
        """A step's time, in seconds on a plain laptop: for the layers, the softmax, and the update."""
        tokens = self.batch * (2 * self.max_tokens + 2)
        scored = {"bert": 0.15, "gpt": 1, "elmo": 2}[self.model]
        depth = {"bert": self.layers - 0.5, "gpt": self.layers, "elmo": 1.5 * self.layers}[self.model]
        layers = tokens * depth * self.width * (self.width + 2 * self.max_tokens + 100) * 5.2e-10
        return 0.003 + layers + tokens * scored * vocabulary * (self.width + 80) * 6e-11

    @property
    def intervals(self) -> int:
        return {"quick": 4, "default": 10}.get(self.preset, 20)

    def dataset(self, source: Source) -> Dataset:
        return prepare(source, self.part(Preparing))

    def build_task(self, source: Source) -> Task:
        return PretrainTask(self, self.dataset(source))

    def examples_in(self, source: Source) -> int:
        return int(self.dataset(source).vocabulary.counts.sum())

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return baselines(self.dataset(source), self.model, self.max_tokens)
