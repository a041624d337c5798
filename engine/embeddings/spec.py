"""The settings of word2vec, fastText and GloVe."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.embeddings.dataset import DataConfig, Dataset, prepare
from engine.embeddings.entries import MODELS, VectorEntry
from engine.messages import N_, InputError
from engine.runs.source import Source
from engine.runs.spec import MAX_STEPS, Spec
from engine.runs.task import Metrics
from engine.settings import About
lazy from engine.embeddings.baselines import baselines
lazy from engine.embeddings.scores import Evaluator

OBJECTIVES = {
    "negative": N_("Negative sampling"),
    "hierarchical": N_("Hierarchical softmax"),
    "softmax": N_("Full softmax"),
}
SOFTMAX_WORDS = 1000
MAX_WEIGHTS = 32_000_000
STEP_TOKENS = 3_000_000  # the most that one step may read, which takes about a second
SMALL_TEXT = 500_000
EFFORT = {"negative": 1.0, "hierarchical": 3.0, "softmax": 16.0}  # the time that each objective takes
# A preset's settings, and how many tokens it can afford to read.
RECIPES: dict[str, tuple[dict[str, Any], float]] = {
    "quick": ({}, 6e6),
    "default": ({}, 2.4e7),
    "long": ({"dimensions": 100}, 8e7),
    "book": ({"dimensions": 100, "min_count": 10, "subsample": 1e-4, "epochs": 5}, 0),
}


class VectorSpec(DataConfig, Spec):
    task = "word-vectors"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_(
                "Skip-gram predicts the context, and CBOW the centre. GloVe fits counts. fastText adds a "
                "word's pieces."
            ),
            choices=MODELS.labels,
        ),
    ] = "skipgram"
    objective: Annotated[
        str,
        About(
            N_("Objective"),
            N_("How a prediction is scored. The full softmax gets 1,000 words."),
            choices=OBJECTIVES,
        ),
    ] = "negative"
    dimensions: Annotated[
        int, About(N_("Dimensions"), N_("The size of a word's vector."), bounds=(2, 300), log=True)
    ] = 64
    window: Annotated[
        int,
        About(N_("Window"), N_("How many words on either side count as context."), bounds=(1, 16), log=True),
    ] = 5
    negatives: Annotated[
        int, About(N_("Noise words"), N_("How many each true pair is set against."), bounds=(1, 32), log=True)
    ] = 5
    subsample: Annotated[
        float,
        About(
            N_("Subsampling t"),
            N_("Words more frequent than this are often skipped. 0 skips none."),
            bounds=(0, 0.01),
            log=True,
            follows_data=True,
        ),
    ] = 1e-4
    epochs: Annotated[
        int, About(N_("Epochs"), N_("Passes over the text."), bounds=(1, 128), log=True, follows_data=True)
    ] = 5
    learning_rate: Annotated[
        float, About(N_("Learning rate"), N_("It falls from this to zero."), bounds=(1e-3, 1), log=True)
    ] = 0.05
    threads: Annotated[
        int,
        About(
            N_("Threads"),
            N_("Several share the vectors without locks. That is faster, and not reproducible."),
            bounds=(1, 8),
            log=True,
        ),
    ] = 1
    shortest: Annotated[
        int,
        About(
            N_("Shortest n-gram"),
            N_("Of fastText's pieces, in characters."),
            bounds=(2, 6),
            log=True,
            follows_data=True,
        ),
    ] = 3
    longest: Annotated[
        int, About(N_("Longest n-gram"), N_("Of fastText's pieces, in characters."), bounds=(2, 6), log=True)
    ] = 6
    buckets: Annotated[
        int,
        About(
            N_("Buckets"),
            N_("The rows that fastText's n-grams are hashed into."),
            bounds=(1, 2_000_000),
            follows_data=True,
        ),
    ] = 100_000
    cap: Annotated[
        int,
        About(
            N_("Weight cap"),
            N_("The count from which GloVe gives a pair full weight."),
            bounds=(1, 128),
            log=True,
        ),
    ] = 48

    @classmethod
    def data_config(cls, choices: Mapping[str, Any]) -> DataConfig:
        draft = cls(**choices)
        config = DataConfig.among({**RECIPES[draft.preset][0], **choices})
        is_small = draft.objective == "softmax" and not draft.entry.fits_counts
        return config.but(vocabulary=min(config.vocabulary, SOFTMAX_WORDS)) if is_small else config

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(prepare(source, cls.data_config(choices)), source, choices)

    @classmethod
    def suited_to(cls, dataset: Dataset, source: Source, choices: Mapping[str, Any]) -> Self:
        """A short text gets more epochs and milder subsampling."""
        draft, tokens = cls(**choices), dataset.blocks.size
        fixed = {"objective": "negative"} if draft.entry.fits_counts else {}  # which it ignores
        draft, (recipe, budget) = draft.but(**fixed), RECIPES[draft.preset]
        effort = draft.entry.effort * EFFORT[draft.objective]
        values = {
            "steps": 120,
            "epochs": round(min(max(budget / effort / tokens, 1), 30)),
            "subsample": 1e-3 if tokens < SMALL_TEXT else 1e-4,
            "learning_rate": 0.05 if draft.objective == "negative" else 0.025,
            "shortest": 2 if dataset.words.are_short else 3,
            "buckets": min(100_000, 8 * len(dataset.words)),
        }
        values |= draft.entry.defaults
        spec = cls(
            **{**values, **recipe, **choices, **dataset.config.model_dump(), **fixed, "data": source.id}
        )
        weights = spec.dimensions * (2 * len(dataset.words) + spec.subword_rows)
        if weights > MAX_WEIGHTS:
            raise InputError(
                "This model would have {weights:,} weights, and the limit is {limit:,}. Use fewer "
                "dimensions, words or buckets.",
                weights=weights,
                limit=MAX_WEIGHTS,
            )
        load = effort * spec.dimensions * spec.window * (1 + spec.negatives) / 2000  # 1 for the defaults
        if (fewest := math.ceil(load * spec.epochs * tokens / STEP_TOKENS)) > spec.steps:
            if "steps" in choices or fewest > MAX_STEPS:
                raise InputError(
                    "One step would take too long. Use at least {steps:,} steps, or fewer epochs or "
                    "dimensions.",
                    steps=fewest,
                )
            spec = spec.but(steps=fewest)
        if spec.entry.has_subwords and spec.shortest > spec.longest:
            raise InputError("The shortest n-gram cannot be longer than the longest.")
        return spec

    @property
    def intervals(self) -> int:
        return 6 if self.preset == "quick" else 12

    @property
    def entry(self) -> VectorEntry:
        return MODELS[self.model]

    @property
    def subword_rows(self) -> int:
        return self.buckets if self.entry.has_subwords else 0

    def dataset(self, source: Source) -> Dataset:
        return prepare(source, self.part(DataConfig))

    def examples_in(self, source: Source) -> int:
        return self.dataset(source).blocks.size

    def noise_in(self, source: Source) -> float:
        return Evaluator.on(self.dataset(source)).noise

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return baselines(source, self.part(DataConfig))
