"""Zipf's law: how text becomes tokens, and how unevenly those tokens occur."""

from dataclasses import replace
from functools import partial

import streamlit as st

from engine.data.catalogue import suited_settings
from engine.data.texts import TextReading
from engine.messages import N_
from engine.runs.source import Source
from engine.text.tokens import Tokenising, clean, split
from engine.text.zipf import FIT_RANKS, MAX_FIT_RANK, Survey, survey
from seqlab.language import _, verbatim
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data, pick_second, title
from seqlab.ui.figures import chips
from seqlab.ui.refusing import refusals
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import Tabs, lazy_tabs, number, stops, text_box, toggle
from seqlab.views import zipf as views
from seqlab.views.text import blurred
from seqlab.views.zipf import Text

RANK_STOPS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, MAX_FIT_RANK]
HEIGHT = 370


def main() -> None:
    choices = Choices("zipf", Tokenising)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        second = pick_second("zipf.second", "text", source)
        config = Tokenising.among({**suited_settings(source), **choices.values})
        choices.controls(config, "unit", "cleaning")
        stop_words = toggle(
            _("Keep stop words"),
            "zipf.stop_words",
            True,
            help=_("Off leaves out English and Chinese function words, and every n-gram that holds one."),
            disabled=config.unit != "words",
        )
        query = text_box(_("Find words"), "zipf.query", "", icon=":material/search:")
        with st.expander(_("Advanced")):
            ranks = stops(_("Ranks fitted"), "zipf.ranks", RANK_STOPS, FIT_RANKS, format_func="{:,}".format)

    choices.settle(config)
    texts = [count(source, config, stop_words)]
    if source.path and texts[0].survey.excerpt:
        st.sidebar.caption(_("A line of it: {excerpt}", excerpt=verbatim(texts[0].survey.excerpt)))
    if second:
        texts.append(count(second, config.but(**TextReading().model_dump()), stop_words))

    if second:
        st.caption(_("These figures are for {name}.", name=verbatim(texts[0].name)))
    show(views.scores(texts[0], ranks))
    left, right = st.columns(2 if second else [13, 7])
    for column, text in zip((left, right), texts, strict=False):
        with column, st.card(verbatim(text.name) if second else _("Count against rank")):
            show(views.count_against_rank(text, ranks, query=query, beside=texts), height=HEIGHT)
    if not second:
        with right, st.card(_("The commonest tokens")):
            show(views.commonest(texts[0]), height=HEIGHT)
    tabs: Tabs = {
        ("from-text-to-ids", N_("From text to ids")): partial(pipeline, source, texts[0].survey, config),
        ("top-n-grams", N_("Top n-grams")): partial(top_ngrams, texts),
        ("vocabulary-growth", N_("Vocabulary growth")): lambda: show(views.growth(texts), height=HEIGHT),
    }
    lazy_tabs("zipf.tab", tabs)


def count(source: Source, config: Tokenising, stop_words: bool) -> Text:
    counted = computed(_("Counting the text…"), survey, source, config)
    return Text(title(source), counted, config, stop_words)


def pipeline(source: Source, counted: Survey, config: Tokenising) -> None:
    with st.container(horizontal=True):
        typed = text_box(_("1 · Text"), f"zipf.sample.{source.id}", counted.excerpt)
        min_count = number(_("Minimum count"), "zipf.min_count", 1, 1_000_000, 2, width=170)
    cleaned = clean(typed, config.cleaning, by_script=config.by_script)
    tokens = counted.counted_among(split(cleaned, config.unit, by_script=config.by_script))
    st.caption(_("2 · Cleaned"))
    st.html(f'<div style="white-space:pre-wrap;overflow-wrap:anywhere">{blurred(cleaned)}</div>')
    st.caption(_("3 · Tokens"))
    chips(tokens)
    st.caption(_("4 · Ids, from the whole text's vocabulary"))
    with refusals():
        show(views.ids(counted, tokens, min_count))


def top_ngrams(texts: list[Text]) -> None:
    for text in texts:
        st.text(text.name)
        for column, figure in zip(st.columns(3), views.top_ngrams(text), strict=True):
            with column:
                show(figure if text is texts[0] else replace(figure, named={}))


main()
