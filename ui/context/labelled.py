"""Choosing a labelled data set, and showing some of it."""

import streamlit as st

from engine.contextual.transfer.examples import Examples, prepare_examples
from engine.data.labelled import LabelReading
from engine.data.labelled_reader import NO_COLUMN
from engine.data.unsuitable import is_gentle
from engine.messages import InputError
from engine.runs.source import Source
from ui.controls import Choices
from ui.data_picker import pick_data
from ui.figures import notice, table
from ui.language import _, say
from ui.waiting import computed


def open_examples(choices: Choices) -> tuple[Source, Examples]:
    """Fill the top of the sidebar."""
    source, reading = pick_data(choices, "labelled", "era"), LabelReading.among(choices.values)
    panel = st.expander(_("How the file is read"), expanded=True) if source.path else st.empty()
    try:
        examples = computed(_("Reading the examples…"), prepare_examples, source, reading)
    except InputError:
        if source.path:
            with panel:
                choices.controls(reading, *LabelReading.model_fields)
        raise
    if source.path:
        with panel:
            columns, chosen = (
                {name: name for name in examples.layout.columns},
                [*examples.layout.chosen, NO_COLUMN],
            )
            choices.control("label_column", chosen[0], options=columns)
            choices.control("text_column", chosen[1], options=columns)
            if len(columns) > 2:
                choices.control("second_column", chosen[2], options={NO_COLUMN: _("Nothing")} | columns)
            st.caption("  \n".join(map(say, examples.layout.notes)))
            with st.popover(_("Change"), icon=":material/edit:", size="small"):
                choices.controls(reading, "header", "encoding", "sheet")
    return source, examples


def show_examples(examples: Examples, source: Source) -> None:
    shown = [one for one in examples.heldout[:40] if source.path or is_gentle(" ".join(one.texts))][:6]
    table(
        [_("Label"), _("Text"), *[_("Second text")] * examples.are_pairs],
        [[examples.labels[one.label], *one.texts] for one in shown],
    )
    notice(_("Some held-out examples. There are **{count}** labels.", count=len(examples.labels)))
