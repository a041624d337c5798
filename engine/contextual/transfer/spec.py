"""A fine-tuning's settings, and the pretraining that it starts from."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, Self

from engine.contextual.spec import PretrainSpec
from engine.contextual.transfer.entries import METHODS, Method
from engine.contextual.transfer.examples import MOST_EXAMPLES, Examples, noise, prepare_examples
from engine.data.catalogue import CATALOGUE
from engine.data.labelled import LabelReading
from engine.data.texts import WholeFile
from engine.messages import N_
from engine.nn.spec import Clip, Dropout, TorchSpec
from engine.runs.source import Source
from engine.runs.spec import Spec, round_steps
from engine.runs.task import Metrics
from engine.settings import About
from engine.translation.spec import TranslationSpec
lazy from engine.contextual.transfer.baselines import baselines

TATOEBA = Source("tatoeba-fr")
BATCH = 32
EFFORT = {"quick": 0.5, "default": 1.0, "long": 2.0, "book": 1.0}


class FineTuneSpec(LabelReading, TorchSpec):
    task = "fine-tune"
    travels = False  # it starts from a run in the store

    model: Annotated[
        str,
        About(
            N_("Method"),
            N_("Train all of a Transformer, or only a small task model on top of frozen features."),
            choices=METHODS.labels,
        ),
    ] = "bert"
    text: Annotated[
        str, About(N_("Pretraining text"), N_("A catalogue name or a file, which needs no labels."))
    ] = "state-of-the-union"
    whole_file: WholeFile = False
    examples: Annotated[
        int,
        About(
            N_("Labelled examples"),
            N_("How many to train on."),
            bounds=(4, MOST_EXAMPLES),
            log=True,
            follows_data=True,
        ),
    ] = 512
    dropout: Dropout = 0.1
    clip: Clip = 1.0

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(open_examples(source, cls(**choices)), source, choices)

    @classmethod
    def suited_to(cls, examples: Examples, source: Source, choices: Mapping[str, Any]) -> Self:
        """Steps grow with the square root of the examples: few examples need more passes."""
        assert source.base
        draft = cls(**choices)
        count = min(draft.examples, len(examples.pool))
        values = {
            "steps": round_steps(EFFORT[draft.preset] * 4.4 * count**0.5 + 10),
            "learning_rate": 0.007 if draft.entry.is_frozen else 0.002,
        }
        return cls(**values | {**choices, "examples": count, "data": source.id, "text": source.base.id})

    @property
    def intervals(self) -> int:
        return 3

    @property
    def entry(self) -> Method:
        return METHODS[self.model]

    def pretraining(self, source: Source) -> PretrainSpec:
        """Its preset is this one's. Its seed stays 0, so that a new seed here costs no pretraining."""
        assert source.base
        choices: dict[str, Any] = {"preset": self.preset, "model": self.entry.model}
        if source.base.path:
            choices |= {"whole_file": self.whole_file, "by_script": self.by_script}
        return PretrainSpec.resolve(source.base, choices)

    def examples_in(self, source: Source) -> int:
        return self.examples

    def more_data(self, source: Source) -> dict[str, Any]:
        return {"examples": 512} if self.examples < min(512, len(open_examples(source, self).pool)) else {}

    def noise_in(self, source: Source) -> float:
        return noise(len(open_examples(source, self).heldout))

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return baselines(replace(source, base=None), self.part(LabelReading), self.examples, self.seed)


def open_examples(source: Source, spec: FineTuneSpec) -> Examples:
    return prepare_examples(replace(source, base=None), spec.part(LabelReading))


def foundation(spec: FineTuneSpec, source: Source) -> tuple[Spec, Source] | None:
    """The run that must be finished before this one can start."""
    assert source.base
    if spec.entry.reads_translator:
        return TranslationSpec.resolve(TATOEBA, {"preset": spec.preset}), TATOEBA
    return (spec.pretraining(source), source.base) if spec.entry.is_pretrained else None


def has_tatoeba() -> bool:
    download = CATALOGUE[TATOEBA.id].download
    return bool(download and download.is_there)
