"""Attention from first principles: queries, keys and values, in a regression and in three experiments."""

from functools import partial
from typing import cast

import streamlit as st

from engine.attention.pooling import END, KERNELS
from engine.attention.spec import KernelSpec
from engine.messages import N_
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show, show_cards
from seqlab.ui.controls import Choices
from seqlab.ui.fields import REAL_STOPS
from seqlab.ui.figures import small
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import Tabs, radio, slider, stops, switch, text_box
from seqlab.views import attention as views
from seqlab.views import scoring
from seqlab.views.frame import Frame
lazy from engine.attention.scoring import DIMENSIONS, learn_to_match

POOLINGS = {
    "learned": N_("A learned width"),
    "fixed": N_("A kernel that you choose"),
    "average": N_("The plain average"),
}
MASKS = {"example": N_("For each example"), "query": N_("For each query")}
LENGTHS = {"example": "2, 4", "query": "1 2 3; 6 4 0"}


def main() -> None:
    choices, source = Choices("attention", KernelSpec), Source("curve")
    spec = KernelSpec.resolve(source, choices.values)
    with st.sidebar:
        pooling = radio(_("Pooling"), "attention.pooling", POOLINGS)
        kernel, width = "gaussian", cast(views.Width, pooling)
        if pooling == "fixed":
            kernel = radio(
                _("Kernel"), "attention.kernel", {name: label for name, (label, _k) in KERNELS.items()}
            )
            marks = [stop for stop in REAL_STOPS if 0.02 <= stop <= 5]
            width = stops(_("Width h"), "attention.width", marks, 1.0, format_func="{:g}".format)
        query = slider(_("Query x"), "attention.query", 0.0, END, 1.5, step=0.1)
        choices.controls(spec, "points", "noise")
        st.caption(_("The points are generated: 2 sin x + x^0.8, plus noise."))
    choices.finish(spec, "preset", "steps", "learning_rate", "decay_rate", "optimiser", "seed")
    play(choices, spec, source, None, partial(draw, kernel, width, query))


def draw(kernel: str, width: views.Width, query: float, frame: Frame, stage: Stage) -> None:
    show(views.scores(frame, kernel=kernel, width=width, query=query))
    left, right = st.columns([3, 2])
    with left, st.card(_("Keys, values and the fit")):
        show(views.fit(frame, kernel=kernel, width=width, query=query))
    with right, st.card(_("Attention weights")):
        show(views.attention(frame, kernel=kernel, width=width), key="weights")
    tabs: Tabs = {
        ("choosing-width", N_("Choosing the width")): partial(widths, kernel, frame),
        ("masked-softmax", N_("Masked softmax")): masks,
        ("additive-and-dot-product", N_("Additive and dot product")): partial(two_scores, stage),
        ("why-divide-by-root-d", N_("Why divide by √d")): scaling,
    }
    stage.tabs("attention.tab", tabs)


def widths(kernel: str, frame: Frame) -> None:
    left, right = st.columns(2)
    with left:
        show(views.learning_curve(frame, kernel=kernel), height=280)
    with right:
        show(views.error_by_width(frame, kernel=kernel), height=280)


def masks() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        kind = switch(_("Valid lengths"), "attention.mask", MASKS)
        lengths = text_box(_("Lengths"), f"attention.lengths.{kind}", LENGTHS[kind], max_chars=40, width=200)
    show_cards(scoring.masked_softmax(lengths), key="mask", name=_("Masked softmax"))


def two_scores(stage: Stage) -> None:
    additive, dot = (stage.meanwhile(learn_to_match, kind) for kind in (True, False))
    if not (additive and dot):
        st.info(_("Training both scores…"))
        return
    figures = scoring.two_scores(additive, dot)
    for n, (column, figure, formula) in enumerate(zip(st.columns(2), figures, scoring.FORMULAS, strict=True)):
        with column, st.card(figure.title):
            st.latex(formula)
            show(figure, key=f"score-{n}", with_caption=False)
    small(figures[0].caption)


def scaling() -> None:
    d = stops(_("Features d"), "attention.d", DIMENSIONS[1:], 64, width=420)
    (gradient, *examples), (left, right) = scoring.scaling(d), st.columns(2)
    with left:
        show(gradient, height=330, with_caption=False)
    with right:
        for n, example in enumerate(examples):
            show(example, key=f"scaling-{n}", with_caption=False)
    small(gradient.caption)


main()
