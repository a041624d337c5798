"""What the language-model labs share: the choice of text, and the controls of a sample."""

from typing import Any

import streamlit as st

from engine.language.dataset import DataConfig, Dataset, prepare
from engine.language.sampling import Sampling
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.controls import Choices
from seqlab.ui.reading import describe_data
from seqlab.ui.serving.waiting import prepared
from seqlab.ui.widgets import text_box


def open_text(choices: Choices, source: Source, config: DataConfig) -> Dataset:
    """The prepared text. The sidebar gets its controls, and says what the models will read."""
    with st.sidebar:
        choices.controls(config, "unit", "cleaning")
    dataset = prepared(_("Reading the text…"), prepare, source, config)
    facts = _(
        "{train:,} training tokens; a vocabulary of {size:,}, with {unknown:.1%} of the held-out tenth "
        "unknown.",
        train=dataset.train_end,
        size=len(dataset.vocabulary),
        unknown=dataset.unknown_share,
    )
    describe_data(facts, dataset.share_used)
    return dataset


def typed(label: str, name: str, source: Source, example: str, **options: Any) -> str:
    """A line of text, remembered for each data set."""
    return text_box(label, f"{name}.{source.id}", example, **options)


def sampling_controls(lab: str) -> Sampling:
    """A small menu, and a button for another sample."""
    choices = Choices(f"{lab}.sampling", Sampling)
    sampling = Sampling(**choices.values)
    choices.settle(sampling)
    st.button(
        _("Again"),
        icon=":material/refresh:",
        size="small",
        on_click=choices.set,
        args=("draw", sampling.draw + 1),
    )
    with st.popover(_("Sampling"), size="small"):
        choices.controls(sampling, "temperature", "top_k")
    return sampling
