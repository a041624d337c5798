"""Attention from first principles: queries, keys and values, in a regression and in three experiments."""

from functools import partial
from typing import cast

import streamlit as st

from engine.attention.pooling import END, KERNELS
from engine.attention.spec import KernelSpec
from engine.messages import N_
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import chart, picture, show
from seqlab.ui.controls import Choices
from seqlab.ui.fields import REAL_STOPS
from seqlab.ui.figures import notice
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import Tabs, radio, slider, stops, switch, text_box
from seqlab.views import attention as views
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.frame import Frame
lazy from engine.attention.scoring import DIMENSIONS, learn_to_match, masked, saturation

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
    weights = masked(lengths)
    for n, (column, example) in enumerate(zip(st.columns(2), weights, strict=True), 1):
        with column, st.card(_("Example {number}", number=n)):
            picture(
                f"mask-{n}",
                _("Masked softmax"),
                matrix(example, size=(440, 170), titles=(_("Query"), _("Key")), digits=2),
            )
    notice(
        _(
            "The scores are random. Keys beyond a valid length get no weight, here **{zeros} of {cells}** "
            "cells, and the rest of a row sums to 1. A length of 0 leaves a row of zeros.",
            zeros=(weights == 0).sum(),
            cells=weights.size,
        )
    )


def two_scores(stage: Stage) -> None:
    additive, dot = (stage.meanwhile(learn_to_match, kind) for kind in (True, False))
    if not (additive and dot):
        st.info(_("Training both scores…"))
        return
    note(additive=additive.accuracy, dot=dot.accuracy)
    scores = {
        _("Additive"): (additive, r"a(q, k) = w_v^\top \tanh(W_q q + W_k k)"),
        _("Scaled dot product"): (dot, r"a(q, k) = (W_q q)^\top (W_k k) / \sqrt{d}"),
    }
    for n, (column, (title, (found, formula))) in enumerate(zip(st.columns(2), scores.items(), strict=True)):
        with column, st.card(title):
            st.latex(formula)
            numbers = [f"{number:g}" for number in found.numbers]
            picture(
                f"score-{n}",
                title,
                matrix(found.weights, numbers, numbers, size=(420, 240), titles=(_("Query"), _("Key"))),
            )
    notice(
        _(
            "Both were trained to find the nearest of nine random numbers. On new ones, the additive score "
            "succeeds **{additive:.0%}** of the time and the dot product **{dot:.0%}**: being linear in the "
            "key, it always prefers the largest or the smallest. Given rich features it does as well, and "
            "all its scores take one matrix product.",
            additive=additive.accuracy,
            dot=dot.accuracy,
        )
    )


def scaling() -> None:
    d = stops(_("Features d"), "attention.d", DIMENSIONS[1:], 64, width=420)
    at, (left, right) = DIMENSIONS.index(d), st.columns(2)
    plain, scaled = saturation(scaled=False), saturation(scaled=True)
    note(d=d, plain=plain.largest[at], scaled=scaled.largest[at], spread=plain.spread[at])
    with left:
        curves = {
            ("qᵀk", base.ORANGE, SOLID): (DIMENSIONS, plain.slope),
            ("qᵀk / √d", base.BLUE, SOLID): (DIMENSIONS, scaled.slope),
        }
        dots = {style: ([d], [slopes[at]]) for style, (_d, slopes) in curves.items()}
        x = Axis(_("Features d"), (1, 1024), log=True)
        y = Axis(_("The softmax's gradient"), (1e-5, 2), log=True)
        chart(curves_chart(x, y, curves, dots=dots), height=330)
    with right:
        for n, ((title, *_look), found) in enumerate(zip(curves, (plain, scaled), strict=True)):
            picture(
                f"scaling-{n}",
                title,
                matrix(
                    found.example[at], size=(480, 155), titles=(_("Query"), f"softmax({title})"), digits=2
                ),
            )
    notice(
        _(
            "With {d} random features, the dot products have a spread of **{spread:.1f}**, about √d, and one "
            "key takes **{plain:.0%}** of the weight. The surer a softmax, the less gradient it passes. "
            "Divided by √d, the spread is {scaled_spread:.1f} and the largest weight {scaled:.0%}.",
            d=d,
            spread=plain.spread[at],
            plain=plain.largest[at],
            scaled_spread=scaled.spread[at],
            scaled=scaled.largest[at],
        )
    )


main()
