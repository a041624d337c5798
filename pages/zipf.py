"""Zipf's law: how text becomes tokens, and how unevenly those tokens occur."""

from dataclasses import replace

from engine.data.catalogue import suited_settings
from engine.data.texts import TextReading
from engine.messages import N_
from engine.runs.source import Source
from engine.text.tokens import Tokenising, clean, split
from engine.text.zipf import FIT_RANKS, MAX_FIT_RANK, Survey, survey
from seqlab.labs.choices import Choices, Settled
from seqlab.labs.data import pick_data, pick_second, title
from seqlab.labs.elements import Card, Columns, Fold, Part, Parts, Row, Shown, Sidebar, Text, html, note
from seqlab.labs.inputs import Number, Stops, Tab, Tabs, TextBox, Toggle
from seqlab.labs.visit import Visit
from seqlab.language import _, verbatim
from seqlab.views import zipf as views
from seqlab.views.charts import markup
from seqlab.views.text import blurred

RANK_STOPS = [1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, MAX_FIT_RANK]
HEIGHT = 370


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "zipf", Tokenising)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    second = yield from pick_second(visit, "zipf.second", "text", source)
    config = Tokenising.among({**suited_settings(source), **choices.values})
    stop_words = Toggle(
        _("Keep stop words"),
        "zipf.stop_words",
        True,
        help=_("Off leaves out English and Chinese function words, and every n-gram that holds one."),
        is_disabled=config.unit != "words",
    )
    query = TextBox(_("Find words"), "zipf.query", "", icon=":material/search:")
    ranks = Stops(_("Ranks fitted"), "zipf.ranks", RANK_STOPS, FIT_RANKS, "{:,}")
    yield Sidebar(choices.controls(config, "unit", "cleaning"), stop_words, query, Fold(_("Advanced"), ranks))
    yield Settled(choices, config)

    texts = [count(visit, source, config, visit[stop_words])]
    if source.path and texts[0].survey.excerpt:
        yield Sidebar(note(_("A line of it: {excerpt}", excerpt=verbatim(texts[0].survey.excerpt))))
    if second:
        texts.append(count(visit, second, config.but(**TextReading().model_dump()), visit[stop_words]))
        yield note(_("These figures are for {name}.", name=verbatim(texts[0].name)))
    yield views.scores(texts[0], visit[ranks])
    yield plots(texts, visit[ranks], visit[query])
    tabs: dict[Tab, Part] = {
        ("from-text-to-ids", N_("From text to ids")): pipeline(visit, source, texts[0].survey, config),
        ("top-n-grams", N_("Top n-grams")): top_ngrams(texts),
        ("vocabulary-growth", N_("Vocabulary growth")): lambda: Shown(views.growth(texts), height=HEIGHT),
    }
    yield Tabs("zipf.tab", tabs)


def count(visit: Visit, source: Source, config: Tokenising, stop_words: bool) -> views.Text:
    counted = visit.run_job(_("Counting the text…"), survey, source, config)
    return views.Text(title(source), counted, config, stop_words)


def plots(texts: list[views.Text], ranks: tuple[int, int], query: str) -> Columns:
    charts = [
        Shown(views.count_against_rank(text, ranks, query=query, beside=texts), height=HEIGHT)
        for text in texts
    ]
    if len(texts) > 1:
        return Columns(*(Card(verbatim(text.name), chart) for text, chart in zip(texts, charts, strict=True)))
    return Columns(
        Card(_("Count against rank"), charts[0]),
        Card(_("The commonest tokens"), Shown(views.commonest(texts[0]), height=HEIGHT)),
        widths=[13, 7],
    )


def pipeline(visit: Visit, source: Source, counted: Survey, config: Tokenising) -> Parts:
    typed = TextBox(_("1 · Text"), f"zipf.sample.{source.id}", counted.excerpt)
    min_count = Number(_("Minimum count"), "zipf.min_count", 1, 1_000_000, 2, width=170)
    yield Row(typed, min_count)
    cleaned = clean(visit[typed], config.cleaning, by_script=config.by_script)
    tokens = counted.counted_among(split(cleaned, config.unit, by_script=config.by_script))
    yield note(_("2 · Cleaned"))
    yield html(f'<div style="white-space:pre-wrap;overflow-wrap:anywhere">{blurred(cleaned)}</div>')
    yield note(_("3 · Tokens")), html(markup.chips(tokens).html)
    yield note(_("4 · Ids, from the whole text's vocabulary"))
    yield views.ids(counted, tokens, visit[min_count])


def top_ngrams(texts: list[views.Text]) -> Parts:
    for text in texts:
        yield Text(text.name, "text")
        yield Columns(
            *(one if text is texts[0] else replace(one, named={}) for one in views.top_ngrams(text))
        )
