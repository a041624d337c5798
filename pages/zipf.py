"""Zipf's law: how text becomes tokens, and how unevenly those tokens occur."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from engine.data.catalogue import suited_settings
from engine.data.texts import TextReading
from engine.messages import N_
from engine.runs.source import Source
from engine.text.tokens import Tokenising, clean, split, tokenise
from engine.text.zipf import FIT_RANKS, MAX_FIT_RANK, Curve, Survey, survey, zipf_share
from seqlab.language import _, verbatim
from seqlab.ui.components import chart
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data, pick_second, title
from seqlab.ui.figures import chips, headlines, notice, table
from seqlab.ui.refusing import refusals
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import lazy_tabs, number, stops, text_box, toggle
from seqlab.views.charts import zipf as charts
from seqlab.views.text import blurred, visible

RANK_STOPS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, MAX_FIT_RANK]
MAX_FOUND = 8
HEIGHT = 370


@dataclass(frozen=True)
class Text:
    name: str
    survey: Survey
    curves: list[Curve]  # with or without stop words, as chosen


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
    figures(texts[0], ranks)
    left, right = st.columns(2 if second else [13, 7])
    for column, text in zip((left, right), texts, strict=False):
        with column, st.card(verbatim(text.name) if second else _("Count against rank")):
            rank_frequency(text, texts, config, query, ranks, stop_words)
    if not second:
        with right, st.card(_("The commonest tokens")):
            chart(charts.top_chart(texts[0].curves[0], config.unit), height=HEIGHT)
            told = _("Red marks Zipf's law: rank i occurs 1/i as often as rank 1.")
            if texts[0].survey.skips_blanks:
                told += " " + _("This script has no spaces, so blanks are not counted.")
            notice(told)
    tabs = {
        ("from-text-to-ids", N_("From text to ids")): partial(pipeline, source, texts[0].survey, config),
        ("top-n-grams", N_("Top n-grams")): partial(top_ngrams, texts, config),
        ("vocabulary-growth", N_("Vocabulary growth")): partial(growth, texts),
    }
    lazy_tabs("zipf.tab", tabs)


def count(source: Source, config: Tokenising, stop_words: bool) -> Text:
    counted = computed(_("Counting the text…"), survey, source, config)
    return Text(title(source), counted, counted.curves if stop_words else counted.content_curves)


def figures(text: Text, ranks: tuple[int, int]) -> None:
    curve, fit = text.curves[0], text.curves[0].fit(*ranks)
    law = partial(_, N_("Zipf's law: {value}"))
    rows = [
        (_("Tokens"), f"{curve.total:,}", _("{count:,} distinct", count=curve.distinct)),
        (_("Exponent α"), f"{-fit.exponent:z.2f}" if fit else "–", law(value="1")),
        (
            _("Share of the ten commonest"),
            f"{curve.top_share(10):.0%}",
            law(value=f"{zipf_share(10, curve.distinct):.0%}"),
        ),
        (_("Distinct tokens seen once"), f"{curve.once_share:.0%}", law(value="50%")),
    ]
    note(
        tokens=curve.total,
        distinct=curve.distinct,
        alpha=-fit.exponent if fit else 0,
        top_ten=curve.top_share(10),
        once=curve.once_share,
    )
    headlines(rows)


def rank_frequency(
    text: Text, texts: list[Text], config: Tokenising, query: str, ranks: tuple[int, int], stop_words: bool
) -> None:
    fits = [curve.fit(*ranks) for curve in text.curves]
    sought = list(dict.fromkeys(tokenise(query, config)))[:MAX_FOUND]
    found = {token: place for token in sought if (place := text.survey.locate(token, stop_words=stop_words))}
    scale = [curve for other in texts for curve in other.survey.curves]
    chart(charts.rank_chart(text.curves, fits, found, scale, config.unit), height=HEIGHT)
    if sought:
        answers = [
            _(
                "{token} has rank {rank:,} and count {count:,}.",
                token=verbatim(visible(token)),
                rank=found[token][0],
                count=found[token][1],
            )
            if token in found
            else _("{token} is a stop word.", token=verbatim(visible(token)))
            if text.survey.locate(token, stop_words=True)
            else _("{token} is not on the curve.", token=verbatim(visible(token)))
            for token in sought
        ]
        st.markdown(" ".join(answers))
    elif query.strip():
        notice(_("The cleaning leaves nothing of what you typed."))
    elif fit := fits[0]:
        notice(
            _(
                "Over ranks {low:,} to {high:,} (shaded), a token ten times further down is **{ratio:.1f} "
                "times rarer**; R² = {r_squared:.3f}. Hover to see the tokens.",
                low=fit.low,
                high=fit.high,
                ratio=fit(1) / fit(10),
                r_squared=fit.r_squared,
            )
        )
    else:
        notice(_("Too few tokens repeat in this text to fit a line."))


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
        vocabulary = counted.vocabulary.at_least(min_count)
        note(kept=len(vocabulary) - 1, unknown=vocabulary.unknown_share)
        ids = vocabulary.encode(tokens)
        chips(vocabulary.decode(ids), ids, tones=["plain" if number else "alarm" for number in ids])
        notice(
            _(
                "A token's id is its rank, with stop words always counted. The vocabulary keeps "
                "**{kept:,} of {distinct:,}** distinct tokens, and `<unk>` stands for {share:.1%} of the "
                "text.",
                kept=len(vocabulary) - 1,
                distinct=len(counted.vocabulary) - 1,
                share=vocabulary.unknown_share,
            )
        )


def top_ngrams(texts: list[Text], config: Tokenising) -> None:
    note(triples_once=texts[0].curves[2].once_share)
    for text in texts:
        st.text(text.name)
        for column, curve, (label, _colour) in zip(st.columns(3), text.curves, charts.ORDERS, strict=True):
            rows = [
                (rank, charts.spelled(gram, config.unit), f"{count:,}") for rank, count, gram in curve.drawn
            ]
            with column:
                table([_("Rank"), _(label), _("Count")], rows[:10])
                notice(
                    _(
                        "{distinct:,} distinct; **{share:.0%}** of them occur once.",
                        distinct=curve.distinct,
                        share=curve.once_share,
                    )
                )


def growth(texts: list[Text]) -> None:
    surveys = {f"{number}. {text.name}": text.survey for number, text in enumerate(texts, 1)}
    chart(charts.growth_chart(surveys), height=HEIGHT)
    for text in texts:
        if law := text.survey.heaps():
            note(growth=law(2) / law(1))
            st.markdown(
                _(
                    "In {name}, twice the text has **{factor:.2f} times** the vocabulary: Heaps' law, with "
                    "β = {beta:.2f}.",
                    name=verbatim(text.name),
                    factor=law(2) / law(1),
                    beta=law.exponent,
                )
            )


main()
