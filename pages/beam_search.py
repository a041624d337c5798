"""Beam search: the tree of a real search, on a table, a translator or a language model."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from engine.language.spec import LanguageSpec
from engine.messages import N_
from engine.text.search import Search, Searching
from engine.translation.table import BOOK_TABLE, SYMBOLS, table_decoder
from engine.translation.widths import find_disagreement, try_widths
from seqlab.language import _
from seqlab.ui.components import show, show_row
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import small
from seqlab.ui.memory import edition, recall, remember
from seqlab.ui.parts.searching import search_tabs, show_tree
from seqlab.ui.parts.translating import Bench, open_bench
from seqlab.ui.parts.writing import open_text, typed
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import (
    are_weights,
    as_typed,
    lazy_tabs,
    lockable,
    radio,
    slider,
    text_box,
    weight_column,
)
from seqlab.views import language, search, translation
from seqlab.views.figure import Caption
from seqlab.views.frame import Frame
from seqlab.views.search import Searches
lazy from engine.contextual.published.jobs import PART, searched  # the other models do without these
lazy from seqlab.ui.parts.shelf import answered, is_ready, pick_model
lazy from seqlab.views.readers import remarks

MODELS = {
    "table": N_("The book's table"),
    "translator": N_("A translator"),
    "language": N_("A language model"),
    "published": N_("GPT-2"),
}


def main() -> None:
    choices = Choices("beam", Searching)
    config = Searching(**choices.values)
    with st.sidebar:
        model = radio(_("Search"), "beam.model", MODELS)
        choices.controls(config, "width", "alpha")
    choices.settle(config)
    views = {
        "table": on_table,
        "translator": on_translator,
        "language": on_language_model,
        "published": on_gpt,
    }
    views[model](config)


def on_table(config: Searching) -> None:
    with st.sidebar:
        steps = slider(_("Most steps T"), "beam.table.steps", 1, 7, 4)
        prefix = text_box(_("Forced prefix"), "beam.table.prefix", "", max_chars=20, placeholder="A C")
    top, (left, right) = st.container(), st.columns([8, 5])
    with right, (card := st.card(_("P(next | prefix)"))):
        rows = edit_table()
        small(
            _(
                "Edit a number, or add a row. A row is scaled to sum to 1, and a prefix with no row gets "
                "equal odds."
            )
        )
    if rows != as_typed(BOOK_TABLE):
        card.header_extras.button(_("Reset"), icon=":material/undo:", on_click=reset_table)
    searches = Searches.of(table_decoder(rows, steps, prefix), config, " ".join)
    with top:
        show(searches.scores())
    with left:
        show_tree(searches, width=585)
    lazy_tabs("beam.tab", search_tabs(searches))


def edit_table() -> list[list[object]]:
    """The editor reports changes to the table that it started from, so that one must hold still."""
    key, stored = f"beam.editor.{edition()}", recall("beam.table", BOOK_TABLE, is_table)
    if key not in st.session_state:
        st.session_state["beam.start"] = pd.DataFrame(
            as_typed(stored or BOOK_TABLE), columns=["prefix", *SYMBOLS]
        )
    columns = {symbol: weight_column(62 if len(symbol) > 1 else 50) for symbol in SYMBOLS}
    columns["prefix"] = st.column_config.TextColumn(
        _("Prefix"), max_chars=30, width=70, validate="^[ABCabc ]*$"
    )
    edited = st.data_editor(
        st.session_state["beam.start"],
        key=key,
        column_config=columns,
        num_rows="dynamic",
        hide_index=True,
        **lockable(_("P(next | prefix)"), "beam.table"),
    )
    rows = edited.fillna("").to_numpy().tolist()
    if rows != as_typed(stored):
        remember("beam.table", rows)
    return rows


def is_table(rows: list[Any]) -> bool:
    return (
        len(rows) <= 200
        and all(
            isinstance(row, list) and row and isinstance(row[0], str | None) and len(row[0] or "") <= 30
            for row in rows
        )
        and are_weights([row[1:] for row in rows], len(SYMBOLS))
    )


def reset_table() -> None:
    remember("beam.table", BOOK_TABLE)
    st.session_state.edition = edition() + 1


def on_translator(config: Searching) -> None:
    bench = open_bench("beam.translator", {"preset": "quick"}, ["model", "preset"])
    play(bench.choices, bench.spec, bench.source, None, partial(translate, bench, config), data=bench.dataset)


def translate(bench: Bench, config: Searching, frame: Frame, stage: Stage) -> None:
    top = st.container()
    with st.container(horizontal=True, gap="xsmall"):
        text = bench.sentence()
        prefix = typed(
            _("Forced prefix"),
            "beam.prefix",
            bench.source,
            "",
            placeholder=_("Forced prefix"),
            label_visibility="collapsed",
            width=170,
        )
        asked = st.button(_("Find a disagreement"), icon=":material/call_split:", disabled=config.width == 1)
    if asked:
        stage.playback.seek(frame.position)
        found = computed(
            _("Searching held-out sentences…"),
            find_disagreement,
            frame.run.handle,
            frame.position,
            config,
            text,
        )
        if found:
            remember(bench.sentence_name, found)
            remember(f"beam.prefix.{bench.source.id}", "")
            st.rerun()
        st.toast(
            _(
                "Greedy does as well on all the sentences tried. Move the training slider back, to a less "
                "certain model."
            )
        )
    searches = translation.searches(frame, text, prefix, config)
    with top:
        show(searches.scores())
    show_tree(
        searches,
        remark=translation.search_remark(frame, text),
        rewind=lambda share: translation.searches(frame.at(share), text, prefix, config),
    )
    stage.tabs(
        "beam.tab",
        search_tabs(searches)
        | {("against-width", N_("Against width")): partial(held_out_widths, config, frame, stage)},
    )


def held_out_widths(config: Searching, frame: Frame, stage: Stage) -> None:
    if stage.playback.playing or not (
        trials := stage.meanwhile(try_widths, frame.run.handle, frame.position, config.alpha)
    ):
        st.info(_("Searching held-out sentences, once the training stands still…"))
        return
    show_row(search.held_out_widths(trials), height=260)


def on_language_model(config: Searching) -> None:
    choices = Choices("beam.language", LanguageSpec)
    with st.sidebar:
        steps = slider(_("Most steps T"), "beam.length", 1, 15, 6)
        source = pick_data(choices, "text", "state-of-the-union")
        wanted = {"unit": "words", "cleaning": "lower"} | choices.values
        choices.controls(LanguageSpec(**wanted), "model", "preset")
    dataset = open_text(choices, source, LanguageSpec.data_config(source, wanted))

    def draw(frame: Frame, stage: Stage) -> None:
        top = st.container()
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(_("Forced prefix"), width="content")
            prefix = typed(
                _("Forced prefix"), "beam.opening", source, dataset.opening(), label_visibility="collapsed"
            )
        searches = language.searches(frame, prefix, steps, config)
        with top:
            show(searches.scores())
        show_tree(searches, rewind=lambda share: language.searches(frame.at(share), prefix, steps, config))
        stage.tabs("beam.tab", search_tabs(searches))

    play(choices, LanguageSpec.suited_to(dataset, source, wanted), source, None, draw, data=dataset)


def on_gpt(config: Searching) -> None:
    with st.sidebar:
        steps = slider(_("Most steps T"), "beam.published.steps", 1, 15, 4)
        model = pick_model(_("Model"), "beam.published", kinds=["gpt"])
    if not is_ready(model):
        return
    top = st.container()
    prefix = text_box(
        _("Forced prefix"),
        "beam.published.prefix",
        "The students opened their",
        max_chars=6000,
        label_visibility="collapsed",
    )
    beam = answered(model, searched, prefix, steps, config)

    def find(width: int) -> Search:
        return answered(model, searched, prefix, steps, config.but(width=width)).found

    searches = Searches(
        beam.problem,
        config,
        lambda tokens: prefix.rstrip()[-60:] + "".join(tokens).replace(PART, ""),
        find,
        beam.greedy,
    )
    with top:
        show(searches.scores())
    remark = remarks(beam.input)
    if PART in beam.spellings.values():
        remark += Caption("{mark} is a token that holds only part of a character.", mark=PART)
    show_tree(searches, remark=remark)
    lazy_tabs("beam.tab", search_tabs(searches))


main()
