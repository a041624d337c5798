"""A translator's settings, and the rule that fits its training to a class's patience."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.data.catalogue import suited_settings
from engine.messages import N_, InputError
from engine.nn.spec import Clip, Dropout, Heads, Layers, TorchSpec, WeightDecay, check_heads
from engine.runs.source import Source
from engine.runs.spec import MAX_STEPS, round_steps
from engine.runs.task import Metrics
from engine.settings import About
from engine.translation.dataset import DataConfig, Dataset, prepare
from engine.translation.entries import MODELS, TranslationEntry
lazy from engine.translation.baselines import baselines

CONTROLS = {"positions": N_("Positions"), "scaling": N_("Scaling"), "mask": N_("Causal mask")}
STEP_OVERHEAD = 12_000
RATES = {"momentum": 0.3, "sgd": 1.0}
# A preset's settings, its budget in the units of `cost`, and the most passes that it makes over the pairs.
RECIPES: dict[str, tuple[dict[str, Any], float, float]] = {
    "quick": ({}, 4e7, 20),
    "default": ({}, 1.3e8, 30),
    "long": ({"width": 96, "min_count": 1, "smoothing": 0.3, "weight_decay": 0.2}, 5.4e8, 60),
    "book": (
        {
            "first_pairs": 600, "max_tokens": 10, "width": 32, "layers": 2, "dropout": 0.1, "batch": 64,
            "learning_rate": 0.005, "decay_rate": False, "weight_decay": 0.0, "smoothing": 0.0, "steps": 2500,
        },
        0, 0,
    ),
}  # fmt: skip
LARGE_VOCABULARY = 1000
FEWEST_STEPS = 160  # a large model takes longer, since with fewer it would learn nothing
MAX_BYTES = 330_000_000
GENERATED_SHARE = 0.35  # of the budget: these tasks are easier


class TranslationSpec(DataConfig, TorchSpec):
    task = "translation"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_("Bahdanau and Luong add attention to a recurrent decoder. The Transformer has nothing else."),
            choices=MODELS.labels,
        ),
    ] = "luong"
    width: Annotated[
        int, About(N_("Width"), N_("The size of the embeddings and states."), bounds=(4, 192), log=True)
    ] = 48
    layers: Layers = 1
    heads: Heads = 4
    without: Annotated[
        str,
        About(
            N_("Leave out"),
            N_("A part of the Transformer, to see what it is for."),
            choices={"nothing": N_("Nothing"), **CONTROLS},
        ),
    ] = "nothing"
    dropout: Dropout = 0.0
    smoothing: Annotated[
        float,
        About(
            N_("Label smoothing"),
            N_("The share of each answer that is spread over other tokens, against overconfidence."),
            bounds=(0, 0.5),
        ),
    ] = 0.0
    batch: Annotated[
        int, About(N_("Batch size"), N_("Pairs in each step."), bounds=(1, 256), log=True, follows_data=True)
    ] = 128
    weight_decay: WeightDecay = 0.1
    clip: Clip = 1.0

    @classmethod
    def data_config(cls, source: Source, choices: Mapping[str, Any]) -> DataConfig:
        recipe, _, _ = RECIPES[cls(**choices).preset]
        return DataConfig.among({**suited_settings(source), **recipe, **choices})

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(prepare(source, cls.data_config(source, choices)), source, choices)

    @classmethod
    def suited_to(cls, dataset: Dataset, source: Source, choices: Mapping[str, Any]) -> Self:
        """Steps = the preset's budget ÷ a step's cost, up to the preset's passes over the pairs."""
        draft = cls(**choices)
        recipe, budget, passes = RECIPES[draft.preset]
        values: dict[str, Any] = {
            "batch": 128 if dataset.pairs > 20_000 else 64 if dataset.pairs > 2000 else 32,
            "learning_rate": 0.01 if draft.preset == "long" else 0.015,
        }
        values |= draft.entry.defaults(draft, dataset)
        values |= recipe
        if draft.optimiser != "adam":
            values |= {"learning_rate": RATES[draft.optimiser], "weight_decay": 0.0}
        values |= {**choices, **dataset.config.model_dump(), "data": source.id}
        if not draft.entry.has_heads:  # so that settings which it ignores do not make another run
            values |= {"heads": 1, "without": "nothing"}
        spec = cls(**values)
        check_heads(spec.width, spec.heads)
        while spec.memory(dataset) > MAX_BYTES:
            spec = spec.but(batch=spec.batch * 3 // 4)
        if choices.get("batch") and spec.batch < draft.batch:
            raise InputError(
                "With sentences this long and a model this large, a batch of {batch} needs too much memory. "
                "Use {most} or less.",
                batch=draft.batch,
                most=spec.batch,
            )
        values["batch"] = spec.batch
        budget *= GENERATED_SHARE if dataset.is_aligned else 1
        affordable = max(budget / spec.cost(dataset), FEWEST_STEPS * (1 if draft.preset == "quick" else 1.75))
        steps = min(affordable, max(passes * dataset.pairs / spec.batch, 100), MAX_STEPS)
        return cls(**{"steps": round_steps(steps)} | values)

    @property
    def entry(self) -> TranslationEntry:
        return MODELS[self.model]

    def cost(self, dataset: Dataset) -> float:
        """A step's time, up to a factor. At these sizes it grows little faster than the width."""
        tokens = self.batch * (dataset.source.lengths.mean() + dataset.target.lengths.mean())
        depth = self.layers if self.entry.has_heads else (1 + self.layers) / 2
        return float(
            self.entry.effort * depth * (tokens * self.width * (1 + self.width / 500) + STEP_OVERHEAD)
        )

    def memory(self, dataset: Dataset) -> int:
        """Roughly the bytes that the longest batch needs in training: for states, attention and logits."""
        s, t = dataset.source.ids.shape[1], dataset.target.ids.shape[1]
        pairs = self.entry.numbers_per_score(self)
        logits = min(len(dataset.target.vocabulary), max(LARGE_VOCABULARY, self.batch * t // 2))
        return (
            4
            * self.batch
            * (30 * (s + t) * self.width * self.layers + max(s, t) * t * pairs + 4 * t * logits)
        )

    @property
    def intervals(self) -> int:
        return {"quick": 4, "default": 10}.get(self.preset, 20)

    def dataset(self, source: Source) -> Dataset:
        return prepare(source, self.part(DataConfig))

    def examples_in(self, source: Source) -> int:
        return self.dataset(source).pairs

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return baselines(source, self.part(DataConfig))
