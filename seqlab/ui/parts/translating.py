"""What the labs that train a translator share: its data and settings, and the sentence to translate."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from engine.data.pairs import PairReading
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.translation.baselines import baselines
from engine.translation.dataset import DataConfig, Dataset, prepare
from engine.translation.spec import TranslationSpec
from seqlab.language import _
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.memory import remember
from seqlab.ui.parts.writing import typed
from seqlab.ui.reading import describe_data, read_table
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.stage import Stage
from seqlab.ui.serving.waiting import prepared

ADVANCED = ["width", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "smoothing"]
ADVANCED += ["weight_decay", "clip", "batch", "unit", "min_count", "max_tokens", "first_pairs", "seed"]


@dataclass(frozen=True)
class Bench:
    source: Source
    dataset: Dataset
    choices: Choices
    wanted: dict[str, Any]  # the lab's own defaults, under the visitor's choices
    spec: TranslationSpec

    @property
    def pins(self) -> Pins:
        return Pins(
            self.choices.name, self.spec, same=set(DataConfig.model_fields) - {"min_count", "first_pairs"}
        )

    @property
    def sentence_name(self) -> str:
        return f"sentence.{self.source.id}"

    def but(self, **changes: Any) -> TranslationSpec:
        """With the defaults that follow from the changes."""
        return TranslationSpec.suited_to(self.dataset, self.source, self.wanted | changes)

    def baselines(self, stage: Stage) -> dict[str, Metrics]:
        return stage.meanwhile(baselines, self.source, self.dataset.config) or {}

    def sentence(self) -> str:
        """The text to translate, which is the same in every lab, and a button for a held-out one."""
        first = next(iter(self.dataset.examples), "")
        text = typed(
            _("A sentence to translate"), "sentence", self.source, first, label_visibility="collapsed"
        )
        st.button(
            _("Another"),
            icon=":material/shuffle:",
            help=_("A held-out sentence, which the model has never seen."),
            on_click=remember,
            args=(self.sentence_name, next(iter(self.dataset.examples_after(text)), "")),
        )
        return text


def open_bench(lab: str, defaults: Mapping[str, Any], fields: Iterable[str]) -> Bench:
    """Fill the sidebar. `fields` are the settings that matter most in this lab."""
    choices, fields = Choices(lab, TranslationSpec), list(fields)
    with st.sidebar:
        source = pick_data(choices, "pairs", "grammar-fr")
        wanted = {**defaults, **choices.values}
        draft = TranslationSpec(**wanted)
        choices.controls(draft, *fields)
        config = TranslationSpec.data_config(source, wanted)
        for_files = ["unit", "min_count"] if source.path else []
        choices.controls(config, *for_files)
    every = ["layers", *(["heads"] if draft.entry.has_heads else []), *ADVANCED]
    more = [field for field in every if field not in fields + for_files]
    with choices.mending(draft.but(**config.model_dump()), *more):
        dataset = _open_pairs(choices, source, config)
        spec = TranslationSpec.suited_to(dataset, source, wanted)
    choices.finish(spec, *more)
    return Bench(source, dataset, choices, wanted, spec)


def _open_pairs(choices: Choices, source: Source, config: DataConfig) -> Dataset:
    read = partial(prepared, _("Reading the pairs…"), prepare, source, config)
    dataset = read_table(choices, source, config.part(PairReading), read)
    facts = _(
        "{pairs:,} training pairs and {heldout:,} held-out sentences. Vocabularies of {source:,} and "
        "{target:,}.",
        pairs=dataset.pairs,
        heldout=len(dataset.heldout),
        source=len(dataset.source.vocabulary),
        target=len(dataset.target.vocabulary),
    )
    describe_data(facts, dataset.share_used)
    return dataset
