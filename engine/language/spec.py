"""A neural language model's settings, and the rule that fits its training to a class's patience."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.data.catalogue import suited_settings
from engine.language import counting
from engine.language.dataset import SMALL_VOCABULARY, DataConfig, Dataset, prepare
from engine.language.entries import MODELS, LanguageEntry
from engine.messages import N_, InputError
from engine.nn.cells import LSTM
from engine.nn.spec import Betas, Clip, Dropout, Heads, Layers, TorchSpec, WeightDecay, check_heads
from engine.runs.source import Source
from engine.runs.spec import MAX_STEPS, round_steps
from engine.runs.task import Metrics
from engine.settings import About

RATES = {"adam": 0.02, "momentum": 0.3, "sgd": 1.0}
# A preset's settings, its budget in multiplications, and the most passes that it makes over the text.
RECIPES: dict[str, tuple[dict[str, Any], float, float]] = {
    "quick": (
        {"hidden": 96, "span": 24, "batch": 24, "weight_decay": 0.05, "learning_rate": 0.03}, 2.05e10, 8,
    ),
    "default": ({}, 1.7e11, 10),
    "long": ({"hidden": 256, "dropout": 0.35, "weight_decay": 0.1}, 8e11, 20),
    "book": (
        {
            "hidden": 256, "embedding": 0, "tied": False, "span": 35, "first_tokens": 10_000,
            "optimiser": "sgd", "learning_rate": 1.0, "decay_rate": False, "weight_decay": 0.0, "steps": 4000,
        },
        0, 0,
    ),
}  # fmt: skip
MOST_COST, MOST_STEP_COST = 4e6, 5e9  # multiplications for a token, and for a step
LARGE_VOCABULARY = {"tied": True, "embedding": 64, "hidden": 96}


class LanguageSpec(DataConfig, TorchSpec):
    task = "language-model"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_("The GRU and the LSTM add gates to the plain RNN. The Transformer attends instead."),
            choices=MODELS.labels,
        ),
    ] = "lstm"
    layers: Layers = 1
    heads: Heads = 4
    hidden: Annotated[
        int, About(N_("Hidden units"), N_("The size of each layer's state."), bounds=(2, 512), log=True)
    ] = 192
    direction: Annotated[
        str,
        About(
            N_("Direction"),
            N_("Both ways lets the model read the token that it should predict. Blank hides that one token."),
            choices={"forward": N_("Forward"), "both": N_("Both ways"), "blank": N_("Blank")},
        ),
    ] = "forward"
    embedding: Annotated[
        int, About(N_("Embedding size"), N_("0 feeds one-hot vectors, as the book does."), bounds=(0, 256))
    ] = 32
    tied: Annotated[
        bool,
        About(
            N_("Tie the output"),
            N_("Score tokens with their own embeddings, which suits a large vocabulary."),
            follows_data=True,
        ),
    ] = False
    dropout: Dropout = 0.0
    span: Annotated[
        int,
        About(
            N_("Time steps"),
            N_("Tokens in each row of a batch. The gradient goes no further back."),
            bounds=(2, 128),
            log=True,
        ),
    ] = 16
    batch: Annotated[
        int,
        About(
            N_("Batch size"),
            N_("How many places in the text are read side by side."),
            bounds=(1, 128),
            log=True,
        ),
    ] = 32
    weight_decay: WeightDecay = 0.15
    clip: Clip = 1.0

    @classmethod
    def draft(cls, choices: Mapping[str, Any]) -> Self:
        """With the defaults that need no data."""
        return cls(**{"layers": cls(**choices).entry.layers, **choices})

    @classmethod
    def data_config(cls, source: Source, choices: Mapping[str, Any]) -> DataConfig:
        recipe, _, _ = RECIPES[cls(**choices).preset]
        return DataConfig.among({**suited_settings(source), **recipe, **choices})

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(prepare(source, cls.data_config(source, choices)), source, choices)

    @classmethod
    def suited_to(cls, dataset: Dataset, source: Source, choices: Mapping[str, Any]) -> Self:
        """Steps = the preset's budget ÷ a step's cost, up to the preset's passes over the text."""
        draft, size = cls.draft(choices), len(dataset.vocabulary)
        recipe, budget, passes = RECIPES[draft.preset]
        values = {**recipe, **dataset.config.model_dump(), "data": source.id}
        if draft.preset != "book":
            values |= LARGE_VOCABULARY if size >= SMALL_VOCABULARY else {}
            values |= {"layers": draft.layers, **draft.entry.defaults(draft.preset)}
            values = {**values, **suited_settings(source), **dataset.config.model_dump()}
            if draft.optimiser != "adam":
                values |= {"learning_rate": RATES[draft.optimiser], "weight_decay": 0.0}
            else:
                values["learning_rate"] = values.get("learning_rate", 0.02) * draft.entry.rate_share
        spec = cls(**values | dict(choices))
        if spec.entry.has_attention:
            check_heads(spec.hidden, spec.heads)
        tokens = spec.batch * spec.span
        if spec.cost(size) > MOST_COST or tokens * spec.cost(size) > MOST_STEP_COST:
            raise InputError(
                "This model is too large to train live, or its batch is. Use fewer units, layers, time steps "
                "or tokens in the vocabulary, or a smaller batch."
            )
        steps = min(
            budget / (tokens * spec.cost(size)), max(passes * dataset.train_end / tokens, 60), MAX_STEPS
        )
        return cls(**{"steps": round_steps(steps)} | values | dict(choices))

    def two_way(self, dataset: Dataset, source: Source, direction: str) -> Self:
        """A quick bidirectional model. Long rows leave few tokens with nothing to their right."""
        choices = {
            "preset": "quick",
            "model": (self.entry.cell or LSTM).name,
            "seed": self.seed,
            "span": 64,
            "batch": 8,
            "steps": 300,
        }
        return self.suited_to(dataset, source, choices | {"direction": direction, "hidden": 64})

    @property
    def entry(self) -> LanguageEntry:
        return MODELS[self.model]

    def passes(self, dataset: Dataset, step: int) -> float:
        return step * self.batch * self.span / dataset.train_end

    @property
    def intervals(self) -> int:
        """Without a state, scoring reads each token twice."""
        return (10 if self.preset == "quick" else 20) // (1 if self.entry.cell else 2)

    @property
    def betas(self) -> Betas:
        """In a run of a few hundred steps, the gradient changes too fast for a long memory of it."""
        return (0.5, 0.95) if self.preset == "quick" else super().betas

    def cost(self, size: int) -> int:
        """Multiplications in one token's forward pass, for a vocabulary of `size`."""
        sides = 1 if self.direction == "forward" else 2
        first = self.hidden if self.entry.has_attention else self.embedding or size
        inputs = [first] + [sides * self.hidden] * (self.layers - 1)
        cells = sum(
            self.entry.matrices * self.hidden * (n + self.hidden) + self.entry.overhead for n in inputs
        )
        head = (sides * self.hidden + size) * self.embedding if self.tied else sides * self.hidden * size
        return sides * cells + head + 60 * size

    def dataset(self, source: Source) -> Dataset:
        return prepare(source, self.part(DataConfig))

    def check_model(self) -> None:
        """Refuse settings that contradict each other."""
        if self.direction == "blank" and self.layers > 1:
            raise InputError("Filling a blank works with one layer: a second would see the hidden token.")
        if not self.entry.cell and self.direction != "forward":
            raise InputError("Only a recurrent language model can read both ways.")
        if self.tied and not self.embedding and not self.entry.has_attention:
            raise InputError("A tied output needs an embedding size above 0.")

    def examples_in(self, source: Source) -> int:
        return self.dataset(source).train_end

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return counting.baselines(source, self.part(DataConfig))
