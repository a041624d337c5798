"""Choosing a labelled data set, and showing some of it."""

from functools import partial

import streamlit as st

from engine.contextual.transfer.examples import Examples, prepare_examples
from engine.data.labelled import LabelReading
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.reading import read_table
from seqlab.ui.serving.waiting import prepared
from seqlab.views import contest


def open_examples(choices: Choices) -> tuple[Source, Examples]:
    with st.sidebar:
        source, reading = pick_data(choices, "labelled", "era"), LabelReading.among(choices.values)
    read = partial(prepared, _("Reading the examples…"), prepare_examples, source, reading)
    return source, read_table(choices, source, reading, read)


def show_examples(examples: Examples, source: Source) -> None:
    show(contest.some_examples(examples, is_own=bool(source.path)))
