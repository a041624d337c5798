"""Translation: watch an encoder-decoder learn, and its attention find the words."""

from functools import partial
from typing import Any

import streamlit as st

from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.figures import panel, passage, small
from seqlab.ui.memory import draws, remember
from seqlab.ui.parts.translating import Bench, open_bench
from seqlab.ui.refusing import refusals
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import slider, switch
from seqlab.views import translation as views
from seqlab.views.charts.learning import SCORES
from seqlab.views.frame import Frame


def main() -> None:
    bench = open_bench("translation", {}, ["model", "preset"])
    play(bench.choices, bench.spec, bench.source, bench.pins, partial(draw, bench), data=bench.dataset)


def draw(bench: Bench, frame: Frame, stage: Stage) -> None:
    baselines = bench.baselines(stage)
    show(views.scores(frame, baselines=baselines))
    left, right = st.columns([3, 2])
    with left, panel(), refusals():
        with st.container(horizontal=True, gap="xsmall"):
            figure = views.attention(frame, text=bench.sentence())
        passage(figure.named["translation"])
        show(figure, key="heatmap")
    with right, (card := st.card(_("Learning"))):
        with card.header_extras:
            score: Any = switch(_("Learning"), "translation.score", SCORES, label_visibility="collapsed")
        show(views.learning_curve(frame, score=score, pinned=stage.pinned, baselines=baselines))
    tabs = {
        ("sample-translations", N_("Sample translations")): partial(samples, frame),
        ("score-against-length", N_("Score against length")): partial(by_length, bench, frame, stage),
        ("teacher-forcing", N_("Teacher forcing")): partial(forcing, frame),
        ("preparation", N_("Preparation")): partial(preparation, bench),
    }
    stage.tabs("translation.tab", tabs)


def samples(frame: Frame) -> None:
    number = draws("translation.draw")
    show(figure := views.sample_translations(frame, draw=number), with_caption=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            _("Others"),
            icon=":material/shuffle:",
            size="small",
            on_click=remember,
            args=("translation.draw", number + 1),
        )
        small(figure.caption)


def by_length(bench: Bench, frame: Frame, stage: Stage) -> None:
    if controls := stage.alongside(bench.but(model=views.length_control(bench.spec))):
        show(views.score_against_length(frame, control=controls[0]), height=300)


def forcing(frame: Frame) -> None:
    left, right = st.columns(2)
    with left:
        show(views.teacher_forcing(frame), height=290)
    with right:
        if figure := views.slip(frame):
            show(figure)
        else:
            st.info(_("No sentence suffers from running free yet."))


def preparation(bench: Bench) -> None:
    dataset = bench.dataset
    rows = dataset.written
    index = slider(
        _("A pair, from short to long"), f"translation.pair.{len(rows)}", 1, len(rows), len(rows) // 3 + 1
    )
    for column, figure in zip(st.columns(2), views.preparation(dataset, index - 1), strict=True):
        with column, st.card(figure.title):
            show(figure)


main()
