"""The Transformer: every head of a trained one, what each part is for, and what it costs."""

from functools import partial

import streamlit as st

from engine.messages import N_
from engine.nn.heads import HeadName
from engine.translation.dataset import SAMPLE
from engine.translation.spec import CONTROLS
from seqlab.ui.charts.base import GREY, SOLID
from seqlab.ui.charts.curves import MODEL_COLOURS
from seqlab.ui.charts.heatmaps import KINDS
from seqlab.ui.charts.learning import learning_chart
from seqlab.ui.components import chart
from seqlab.ui.figures import figure, headlines, notice, passage, table
from seqlab.ui.language import _
from seqlab.ui.memory import recall, remember
from seqlab.ui.refusing import refusals
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.views.heads import Heads
from seqlab.ui.views.translating import Bench, open_bench, remarks, scores
from seqlab.ui.widgets import Tabs, bind, switch
lazy from seqlab.ui.views import transformer_parts  # the controls need not wait for torch

COMPARED = 30  # sentences
LESSONS = {
    "positions": N_(
        "Without positions, the encoder sees a bag of words, and must guess their order. In short, regular "
        "sentences it often can."
    ),
    "scaling": N_("The division by √d matters for wide heads. A narrow one has small scores anyway."),
    "mask": N_(
        "Without the mask, the decoder can read its answer in training. The loss then says nothing about "
        "translating, when there is no answer to read."
    ),
}


def main() -> None:
    bench = open_bench("transformer", {"model": "transformer", "layers": 2}, ["layers", "heads", "preset"])
    play(bench.choices, bench.spec, bench.source, None, partial(draw, bench))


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
    whole = bench.inspect(frame)
    model, figures = whole.without_heads(off), scores(frame, bench.baselines(stage))
    if off:
        note(intact=whole.sample_bleu, silenced=model.sample_bleu, off=len(off))
        figures = [
            (
                _("BLEU with {count} of {heads} heads off", count=len(off), heads=len(names)),
                f"{model.sample_bleu:.1f}",
                _("On {count} held-out sentences", count=min(SAMPLE, len(bench.dataset.heldout))),
            ),
            (_("BLEU with every head on"), f"{whole.sample_bleu:.1f}", _("The doctor judges this model")),
        ]
    headlines(figures)
    question, answer = st.columns(2, vertical_alignment="center")
    with question, st.container(horizontal=True, gap="xsmall"):
        text = bench.sentence()
    tabs: Tabs = {
        ("controls", N_("Controls")): partial(controls, bench, frame, stage),
        ("positions", N_("Positions")): transformer_parts.positions,
        ("layer-and-batch-norm", N_("Layer and batch norm")): transformer_parts.norms,
        ("costs", N_("Costs")): partial(transformer_parts.costs, stage),
    }
    with st.container(gap="xsmall"), refusals():
        found = model.translate(text)
        with answer:
            passage(bench.dataset.text(found.words), unlike=bench.dataset.text(whole.translate(text).words))
        if remarks(found):
            notice(remarks(found))
        heads, (left, right) = Heads("transformer", found.attention), st.columns(2)
        with left, (card := st.card(_("Every head"))):
            heads.every_head(off)
        with card.header_extras:
            switch_off(store, off, heads.name)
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


def controls(bench: Bench, frame: Frame, stage: Stage) -> None:
    part = switch(_("Train another, without"), "transformer.control", CONTROLS)
    if not (frames := stage.alongside(bench.spec.but(without=part))):
        return
    runs = {
        (_("Transformer"), MODEL_COLOURS["transformer"], SOLID): frame,
        (_("Control"), GREY, SOLID): frames[0],
    }
    for column, score in zip(st.columns(2), ("bleu", "loss"), strict=True):
        with column:
            chart(learning_chart(runs, {}, score), height=260)
    examples = bench.dataset.some_examples(COMPARED, 0)
    written = [bench.inspect(run).translate_examples(COMPARED, 0) for run in runs.values()]
    pairs = zip([one.source for one in examples], *written, [one.target for one in examples], strict=True)
    rows = sorted(pairs, key=lambda row: row[1] == row[2])[:3]  # first those on which they differ
    table(
        [_("Source"), _("Transformer"), _("Control"), _("Reference")],
        [map(bench.dataset.text, row) for row in rows],
    )
    own, control = (run.metrics for run in runs.values())
    note(control_bleu=control["heldout_bleu"], control_loss=control["heldout_loss"])
    told = _(
        "The control scores **{control:.1f}** BLEU against **{own:.1f}**, with a held-out loss of "
        "{control_loss} against {own_loss}.",
        control=control["heldout_bleu"],
        own=own["heldout_bleu"],
        control_loss=figure(control["heldout_loss"]),
        own_loss=figure(own["heldout_loss"]),
    )
    if own["heldout_bleu"] < 30:
        notice(told + " " + _("The Transformer has not yet learned enough for this to mean much."))
    else:
        notice(f"{told} {_(LESSONS[part])}")


main()
