"""Subwords: byte pair encoding, merge by merge, and the n-grams of fastText."""

from functools import partial

import streamlit as st

from engine.messages import N_
from engine.text.merging import Learned, Merging, learn_text
from engine.text.tokens import clean
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.memory import recall, remember
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import Tabs, lazy_tabs, slider, stops, text_box, toggle
from seqlab.views import subwords as views
lazy from engine.contextual.published.jobs import tokenised  # the other tabs do without these
lazy from seqlab.ui.parts.shelf import answered, is_ready, pick_model


def main() -> None:
    choices, source = Choices("subwords", Merging), None
    config = Merging(**choices.values)
    choices.settle(config)
    with st.sidebar:
        if not toggle(_("The book's four words"), "subwords.book", False, help="fast, faster, tall, taller"):
            source = pick_data(choices, "text", "state-of-the-union")
            choices.controls(config, "merges")
    learned = computed(_("Learning the merges…"), learn_text, source, config)
    name, most = source.id if source else "book", len(learned.tokeniser.merges)
    if most < config.merges:
        st.sidebar.caption(
            _("It stopped after {count:,} merges: every word is one token, so no pair is left.", count=most)
        )
    if learned.share_used < 1:
        st.sidebar.caption(
            _("The commonest {share:.0%} of this text's different words are used.", share=learned.share_used)
        )
    merges = choose_merges(name, most)
    show(views.scores(learned, merges))
    left, right = st.columns([7, 3])
    with left, st.card(_("A text to cut")):
        text = text_box(
            _("A text to cut"), f"subwords.text.{name}", learned.example, label_visibility="collapsed"
        )
        show(views.trees(learned, merges, text), key="trees")
        show(views.cut(learned, merges, text))
    if most:
        with right, st.card(_("Merge {number:,}", number=merges) if merges else _("The first merge will be")):
            show(views.merge(learned, max(merges, 1)), key="pairs")
    tabs: Tabs = {
        ("tokens-per-word", N_("Tokens per word")): lambda: show(
            views.tokens_per_word(learned, merges), height=300
        ),
        ("vocabulary", N_("The vocabulary")): lambda: show(views.vocabulary(learned, merges)),
        ("fasttext-n-grams", N_("fastText's n-grams")): ngrams,
        ("bert-and-gpt-2", N_("BERT's and GPT-2's")): partial(published, learned, merges, text),
    }
    lazy_tabs("subwords.tab", tabs)


def choose_merges(name: str, most: int) -> int:
    """The slider has every one of the first merges, which matter most, and the buttons reach the rest."""
    store = f"subwords.at.{name}"
    merges = recall(
        store, min(most, 300) if name != "book" else min(most, 10), lambda count: 0 <= count <= most
    )
    marks = sorted(
        {
            *range(min(most, 40)),
            *(int(float(f"{1.1**n:.2g}")) for n in range(100) if 1.1**n < 0.95 * most),
            most,
            merges,
        }
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            _("Back"),
            icon=":material/skip_previous:",
            disabled=merges == 0,
            on_click=remember,
            args=(store, merges - 1),
        )
        st.button(
            _("Merge"),
            icon=":material/skip_next:",
            type="primary",
            disabled=merges == most,
            on_click=remember,
            args=(store, merges + 1),
        )
        st.space("small")
        if most:
            stops(_("Merges"), store, marks, merges, label_visibility="collapsed")
    return merges


def ngrams() -> None:
    with st.container(horizontal=True, gap="medium"):
        words = [
            clean(text_box(title, f"subwords.word.{example}", example, max_chars=30), "lower").strip()
            for title, example in ((_("A word"), "where"), (_("Another word"), "somewhere"))
        ]
        lengths = slider(_("Lengths n"), "subwords.lengths", 1, 6, (3, 6))
    show(views.shared_ngrams(words, *lengths))


def published(learned: Learned, merges: int, text: str) -> None:
    with st.container(width=300, gap="xsmall"):
        model = pick_model(_("Tokeniser"), "subwords.published")
    if not is_ready(model, weights=False):
        return
    pieces, size = answered(model, tokenised, text)
    show(views.published(model.entry, pieces, size, len(learned.tokeniser.encode(text, merges))))


main()
