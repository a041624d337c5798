"""Choosing a labelled data set, and showing some of it."""

from functools import partial

import streamlit as st

from engine.contextual.transfer.examples import Examples, prepare_examples
from engine.data.labelled import LabelReading
from engine.data.unsuitable import is_gentle
from engine.messages import one_line
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import notice, table
from seqlab.ui.reading import read_table
from seqlab.ui.serving.waiting import prepared


def open_examples(choices: Choices) -> tuple[Source, Examples]:
    with st.sidebar:
        source, reading = pick_data(choices, "labelled", "era"), LabelReading.among(choices.values)
    read = partial(prepared, _("Reading the examples…"), prepare_examples, source, reading)
    return source, read_table(choices, source, reading, read)


def show_examples(examples: Examples, source: Source) -> None:
    shown = [one for one in examples.heldout[:40] if source.path or is_gentle(" ".join(one.texts))][:6]
    table(
        [_("Label"), _("Text"), *([_("Second text")] if examples.are_pairs else [])],
        [[examples.labels[one.label], *(one_line(text, 400) for text in one.texts)] for one in shown],
    )
    notice(_("Some held-out examples. There are **{count}** labels.", count=len(examples.labels)))
