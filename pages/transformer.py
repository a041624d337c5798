"""The Transformer: every head of a trained one, what each part is for, and what it costs."""

from functools import partial
from typing import Any

import streamlit as st

from engine.messages import N_
from engine.nn.heads import HeadName
from engine.translation.spec import CONTROLS
from seqlab.language import _
from seqlab.ui.components import show, show_cards, show_row
from seqlab.ui.figures import passage, small
from seqlab.ui.memory import recall, remember
from seqlab.ui.parts.heads import HeadPanels
from seqlab.ui.parts.translating import Bench, open_bench
from seqlab.ui.refusing import refusals
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import Tabs, bind, slider, switch
from seqlab.views import transformer_parts
from seqlab.views import translation as views
from seqlab.views.charts.heatmaps import KINDS
from seqlab.views.frame import Frame
from seqlab.views.translation import remarks
lazy from engine.attention import parts  # the controls need not wait for torch


def main() -> None:
    bench = open_bench("transformer", {"model": "transformer", "layers": 2}, ["layers", "heads", "preset"])
    play(bench.choices, bench.spec, bench.source, None, partial(draw, bench), data=bench.dataset)


def draw(bench: Bench, frame: Frame, stage: Stage) -> None:
    store = f"transformer.off.{bench.spec.layers}.{bench.spec.heads}"
    names = [
        [kind, layer, head]
        for kind in KINDS
        for layer in range(bench.spec.layers)
        for head in range(bench.spec.heads)
    ]
    stored = recall(store, [], lambda off: all(name in names for name in off))
    off = frozenset((kind, int(layer), int(head)) for kind, layer, head in stored)
    whole = views.inspect(frame)
    show(views.scores_without(frame, off) if off else views.scores(frame, baselines=bench.baselines(stage)))
    question, answer = st.columns(2, vertical_alignment="center")
    with question, st.container(horizontal=True, gap="xsmall"):
        text = bench.sentence()
    tabs: Tabs = {
        ("controls", N_("Controls")): partial(controls, frame, stage),
        ("positions", N_("Positions")): positions,
        ("layer-and-batch-norm", N_("Layer and batch norm")): norms,
        ("costs", N_("Costs")): partial(costs, stage),
    }
    with st.container(gap="xsmall"), refusals():
        found = whole.without_heads(off).translate(text)
        with answer:
            passage(bench.dataset.text(found.words), unlike=bench.dataset.text(whole.translate(text).words))
        if unusual := remarks(found).text:
            small(unusual)
        heads, (left, right) = HeadPanels("transformer", found.attention), st.columns(2)
        with left, (card := st.card(_("Every head"))):
            heads.every_head(off)
        with card.header_extras:
            switch_off(store, off, heads.heads.name)
        with right:
            heads.one_head()
        tabs = {("one-cell", N_("One weight")): heads.one_cell} | tabs
    stage.tabs("transformer.tab", tabs)


def switch_off(store: str, off: frozenset[HeadName], name: HeadName) -> None:
    def save(silent: bool) -> None:
        remember(store, sorted(map(list, off | {name} if silent else off - {name})))

    if off:
        st.button(_("All on"), on_click=remember, args=(store, []))
    st.toggle(
        _("Switch this head off"), name in off, **bind("", f"transformer.off.{name}", name in off, save)
    )


def controls(frame: Frame, stage: Stage) -> None:
    part: Any = switch(_("Train another, without"), "transformer.control", CONTROLS)
    if frames := stage.alongside(frame.spec.but(without=part)):
        curve = partial(views.control_curve, frame, without=part, control=frames[0])
        show_row([curve(score="bleu"), curve(score="loss")], height=260)
        show(views.control_translations(frame, without=part, control=frames[0]))


def positions() -> None:
    with st.container(horizontal=True, gap="large"):
        pair = slider(_("Pair of features j"), "transformer.pair", 0, 9, 3)
        shift = slider(_("Shift δ"), "transformer.shift", 1, 20, 4)
    left, middle, right = st.columns(3)
    with left:
        show(transformer_parts.encoding(), key="encoding")
    with middle:
        show(transformer_parts.waves(pair), height=300)
    with right:
        show(transformer_parts.rotation(pair, shift), key="rotation")


def norms() -> None:
    offset = slider(_("Add to every feature of the last token"), "transformer.offset", 0, 20, 8, width=420)
    show_cards(transformer_parts.norms(offset), key="norm")


def costs(stage: Stage) -> None:
    if found := stage.meanwhile(parts.costs):
        show_row(transformer_parts.costs(found), height=310)
    else:
        st.info(_("Timing the three layers…"))


main()
