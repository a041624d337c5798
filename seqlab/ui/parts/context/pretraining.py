"""What pretraining asks of a model, on the visitor's own sentences."""

from collections.abc import Callable
from functools import partial

import numpy as np
import streamlit as st

from engine.contextual import diagnostics
from engine.contextual.batches import CHANCES, LEFT, MASKED, MASKING, REPLACED, UNCHANGED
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
from seqlab.ui.components import picture
from seqlab.ui.figures import chips, notice, passage, table
from seqlab.ui.memory import draws, remember
from seqlab.ui.parts.context.subjects import Examples, Subject, remarks
from seqlab.ui.parts.heads import HeadPanels
from seqlab.ui.parts.writing import sampling_controls
from seqlab.ui.scene import note
from seqlab.ui.widgets import Tab, Tabs
from seqlab.views.charts.heatmaps import STRIP_FEATURES, summed_strips
from seqlab.views.charts.vectors import ranking_bars
from seqlab.views.text import visible

SIDES = {"both": N_("From both sides"), "left": N_("From the left"), "right": N_("From the right")}
FATES = {MASKED: N_("Masked"), REPLACED: N_("Replaced at random"), UNCHANGED: N_("Left as it is")}
TERMS = {"token": N_("Token"), "segment": N_("Segment"), "position": N_("Position")}


def fill_blank(subject: Subject, examples: Examples) -> None:
    (text,) = examples.typed("blank", {_("A sentence with one _"): None}, [(one,) for one in examples.blanks])
    found: MaskPredictions = subject.ask(diagnostics.fill_mask, text)
    for column, (side, guesses) in zip(st.columns(len(found.guesses)), found.guesses.items(), strict=True):
        with column:
            bars = [(visible(token.strip() or token), p) for token, p in guesses]
            width = 440 // len(found.guesses)
            picture(
                f"guesses-{side}",
                _(SIDES[side]),
                ranking_bars(bars, width=width, number=".1%", colour=subject.colour),
            )
    note(guess=next(iter(found.guesses.values()))[0][0])
    told: dict[tuple[str, ...], str] = {
        ("both",): _("It reads both sides of the blank at once."),
        ("left",): _("It reads only what comes before the blank."),
        ("left", "right"): _(
            "One LSTM guesses from the left, and one from the right. Neither sees the other's side."
        ),
    }
    notice(f"{told[subject.entry.sides]} {remarks(found.input)}")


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
    notes = {
        "token": [str(piece.id) for piece in found.input.pieces],
        "segment": ["AB"[segment] for segment in found.input.segments],
        "position": [str(place) for place in range(len(found.input.pieces))],
    }
    rows = [(_(TERMS[name]), notes[name], term) for name, term in found.terms.items()]
    total = np.sum(list(found.terms.values()), axis=0)
    picture("summed", _("The input"), summed_strips(found.input.tokens, rows, (_("Sum"), total)))
    told = _(
        "Each column is a token's input: the sum of {count} learned vectors of {width} numbers, looked up by "
        "what stands above each. The first {shown} are drawn, blue if positive and orange if negative.",
        shown=min(STRIP_FEATURES, total.shape[1]),
        count=len(rows),
        width=total.shape[1],
    )
    notice(f"{told} {remarks(found.input)}")


def masking(subject: Subject, examples: Examples) -> None:
    texts, number = _sentences(subject, examples), draws("context.masking")
    found: MaskedInput = subject.ask(diagnostics.mask_input, number, *texts)
    chips(
        found.shown,
        tones=[
            "faint" if fate == LEFT else "good" if fate == MASKED else "alarm" for fate in found.mask_actions
        ],
    )
    table(
        [_("Chosen token"), _("What is done"), _("The model reads"), _("It guesses"), _("P(the true token)")],
        [
            [
                found.input.tokens[place],
                f"{_(FATES[found.mask_actions[place]])} ({CHANCES[found.mask_actions[place]]:.0%})",
                found.shown[place],
                guess,
                f"{p:.1%}",
            ]
            for place, (guess, p) in found.guesses.items()
        ],
    )
    note(length=len(found.mask_actions), chosen=len(found.guesses))
    st.button(
        _("Draw again"), icon=":material/casino:", on_click=remember, args=("context.masking", number + 1)
    )
    told = _(
        "{share:.0%} of {length} tokens rounds to **{count}**, and only these count in the loss. A few are "
        "not masked, since a fine-tuned model never meets the mask: it must attend to real words too.",
        share=MASKING,
        length=len(found.mask_actions),
        count=len(found.guesses),
    )
    notice(f"{told} {remarks(found.input)}")


def next_sentence(subject: Subject, examples: Examples) -> None:
    found: NextSentencePrediction = subject.ask(
        diagnostics.predict_next_sentence, *_sentences(subject, examples)
    )
    if found.is_next is None:
        st.info(
            _("This model was not trained to judge pairs. Tiny BERT, BERT base and Multilingual BERT were.")
        )
        return
    bars = [(_("B follows A"), found.is_next), (_("B is a random sentence"), 1 - found.is_next)]
    picture("verdict", _("Next sentence"), ranking_bars(bars, width=560, number=".1%", colour=subject.colour))
    told = _("The verdict is read from the top vector of the first token alone. A coin would say 50%.")
    notice(f"{told} {remarks(found.input)}")


def continuing(subject: Subject, examples: Examples) -> None:
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        openings = [(blank.partition("_")[0].strip(),) for blank in examples.blanks]
        (text,) = examples.typed("opening", {_("A few words"): None}, openings)
        config = sampling_controls("context")
    found: Continuation = subject.ask(diagnostics.continue_text, text, config)
    passage(found.text.strip())
    told = _("What it writes next, one drawn token at a time.")
    notice(f"{told} {remarks(found.input)}")


def heads(subject: Subject, examples: Examples) -> None:
    found: InputAttention = subject.ask(diagnostics.attention_maps, *_sentences(subject, examples))
    with st.container() if (told := remarks(found.input)) else st.empty():  # the pictures keep their place
        if told:
            notice(told)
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
