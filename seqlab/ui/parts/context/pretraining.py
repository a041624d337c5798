"""What pretraining asks of a model, on the visitor's own sentences."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from engine.contextual import diagnostics
from engine.contextual.records import (
    Continuation,
    InputAttention,
    InputEmbeddings,
    MaskedInput,
    MaskPredictions,
    NextSentencePrediction,
)
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show, show_row
from seqlab.ui.figures import small
from seqlab.ui.memory import draws, remember
from seqlab.ui.parts.context.subjects import Examples, Subject
from seqlab.ui.parts.heads import HeadPanels
from seqlab.ui.parts.writing import sampling_controls
from seqlab.ui.widgets import Tab, Tabs
from seqlab.views import readers


def fill_blank(subject: Subject, examples: Examples) -> None:
    (text,) = examples.typed("blank", {_("A sentence with one _"): None}, [(one,) for one in examples.blanks])
    found: MaskPredictions = subject.ask(diagnostics.fill_mask, text)
    show_row(readers.guesses(subject.entry, found), key="guesses")


def tabs(subject: Subject, examples: Examples) -> Tabs:
    views: dict[tuple[str, ...], dict[Tab, Callable[[Subject, Examples], None]]] = {
        ("both",): {
            ("bert-input", N_("BERT's input")): summed,
            ("masking", N_("Masking")): masking,
            ("next-sentence", N_("Next sentence")): next_sentence,
            ("heads", N_("Attention heads")): heads,
        },
        ("left",): {
            ("continue-text", N_("Continue a text")): continuing,
            ("heads", N_("Attention heads")): heads,
            ("gpt-input", N_("GPT's input")): summed,
        },
        ("left", "right"): {("continue-text", N_("Continue a text")): continuing},
    }
    return {label: partial(view, subject, examples) for label, view in views[subject.entry.sides].items()}


def summed(subject: Subject, examples: Examples) -> None:
    found: InputEmbeddings = subject.ask(diagnostics.input_embeddings, *_sentences(subject, examples))
    show(readers.input_embeddings(found), key="summed")


def masking(subject: Subject, examples: Examples) -> None:
    texts, number = _sentences(subject, examples), draws("context.masking")
    found: MaskedInput = subject.ask(diagnostics.mask_input, number, *texts)
    show(readers.masked_input(found))
    show(figure := readers.masking(found), with_caption=False)
    st.button(
        _("Draw again"), icon=":material/casino:", on_click=remember, args=("context.masking", number + 1)
    )
    small(figure.caption)


def next_sentence(subject: Subject, examples: Examples) -> None:
    found: NextSentencePrediction = subject.ask(
        diagnostics.predict_next_sentence, *_sentences(subject, examples)
    )
    if found.is_next is None:
        st.info(
            _("This model was not trained to judge pairs. Tiny BERT, BERT base and Multilingual BERT were.")
        )
        return
    show(readers.next_sentence(subject.entry, found.input, found.is_next), key="verdict")


def continuing(subject: Subject, examples: Examples) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        openings = [(blank.partition("_")[0].strip(),) for blank in examples.blanks]
        (text,) = examples.typed("opening", {_("A few words"): None}, openings)
        config = sampling_controls("context")
    found: Continuation = subject.ask(diagnostics.continue_text, text, config)
    show(readers.continuation(found))


def heads(subject: Subject, examples: Examples) -> None:
    found: InputAttention = subject.ask(diagnostics.attention_maps, *_sentences(subject, examples))
    with (
        st.container() if (told := readers.remarks(found.input).text) else st.empty()
    ):  # the pictures keep their place
        if told:
            small(told)
    views, (left, right) = HeadPanels(f"context.{subject.entry.name}", found.attention), st.columns([4, 5])
    with left, st.card(_("Every head")):
        views.every_head()
    with right:
        views.one_head(size=(540, 460))
    panel = st.expander(_("One weight"), key="context.cell", on_change="rerun")
    if panel.open:
        with panel:
            views.one_cell()


def _sentences(subject: Subject, examples: Examples) -> list[str]:
    if subject.entry.is_masked:
        return examples.typed("pair", {_("Sentence A"): None, _("Sentence B"): None}, examples.pairs)
    singles = list(dict.fromkeys(pair[:1] for pair in examples.pairs))
    return examples.typed("single", {_("A sentence"): None}, singles)
