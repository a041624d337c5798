"""Attention from first principles: queries, keys and values, in a regression and in three experiments."""

import math
from functools import partial

import streamlit as st

from engine.attention.pooling import END, KERNELS, Points, grid
from engine.attention.spec import KernelSpec
from engine.messages import N_
from engine.runs.source import Source
from seqlab.ui.charts import base
from seqlab.ui.charts.base import DASHED, DOTTED, SOLID
from seqlab.ui.charts.curves import Axis, curves_chart, level, step_axis
from seqlab.ui.charts.heatmaps import matrix
from seqlab.ui.charts.pooling import ROWS, fit_chart, weights_diagram
from seqlab.ui.components import chart, picture
from seqlab.ui.controls import Choices
from seqlab.ui.fields import REAL_STOPS
from seqlab.ui.figures import figure, headlines, notice
from seqlab.ui.language import _
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import Tabs, radio, slider, stops, switch, text_box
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
        kernel, width = "gaussian", math.inf if pooling == "average" else None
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
    play(choices, spec, source, None, partial(draw, spec, source, kernel, width, query))


def draw(
    spec: KernelSpec,
    source: Source,
    kernel: str,
    chosen: float | None,
    query: float,
    frame: Frame,
    stage: Stage,
) -> None:
    points, metrics = spec.sample(), frame.metrics
    width = chosen or metrics["width"]
    errors = {name: scores["heldout_mse"] for name, scores in spec.baselines(source).items()}
    weights = points.weights(query, kernel, width)[0]
    note(error=points.error(kernel, width), keys=1 / (weights**2).sum())
    beside = (
        _("Learned: {width}", width=figure(metrics["width"]))
        if chosen
        else _("At first: {width}", width=figure(frame.points[0].metrics["width"]))
    )
    headlines(
        [
            (
                _("Held-out error (MSE)"),
                figure(points.error(kernel, width)),
                _("Plain average: {error}", error=figure(errors["average"])),
            ),
            (_("Error of the true curve"), figure(errors["true-curve"]), _("The noise alone")),
            (_("Width h"), figure(width), beside),
            (
                _("Keys that count, 1/Σα²"),
                f"{1 / (weights**2).sum():.1f}",
                _("Out of {count:,}", count=spec.points),
            ),
        ]
    )
    left, right = st.columns([3, 2])
    with left, st.card(_("Keys, values and the fit")):
        chart(fit_chart(points, kernel, width, query), height=305)
        notice(
            _(
                "Each point is a key x with a value y, and grows with its weight. The query {query:g} gets "
                "their weighted mean, **{answer:.2f}**.",
                query=query,
                answer=weights @ points.y,
            )
        )
        if points.out_of_reach(kernel, width):
            notice(
                _(
                    ":orange[**Where no key is within the kernel's reach, the fit jumps to the plain "
                    "average.**]"
                )
            )
    with right, st.card(_("Attention weights")):
        picture("weights", _("Attention weights"), weights_diagram(points, kernel, width))
        notice(
            _(
                "Each row is a query's weights, which sum to 1. The largest here is **{weight:.2f}**.",
                weight=points.weights(grid(ROWS), kernel, width).max(),
            )
        )
    tabs: Tabs = {
        ("choosing-width", N_("Choosing the width")): partial(widths, points, kernel, frame),
        ("masked-softmax", N_("Masked softmax")): masks,
        ("additive-and-dot-product", N_("Additive and dot product")): partial(two_scores, stage),
        ("why-divide-by-root-d", N_("Why divide by √d")): scaling,
    }
    stage.tabs("attention.tab", tabs)


def widths(points: Points, kernel: str, frame: Frame) -> None:
    (left, right), (tried, errors), last = st.columns(2), points.errors(kernel), frame.metrics
    y = Axis(
        _("Mean squared error"),
        (0, math.ceil(2.4 * max(errors.max(), last["train_mse"], last["heldout_mse"])) / 2),
    )
    with left:
        x = step_axis(frame.run.spec.steps)
        curves = {
            (_("Held out"), base.BLUE, SOLID): frame.curve("heldout_mse"),
            (_("Each point left out"), base.BLUE, DOTTED): frame.curve("train_mse"),
            (_("True curve"), base.GREY, DASHED): level(x, points.noise_floor),
        }
        chart(curves_chart(x, y, curves), height=280)
        notice(
            _(
                "Training predicts each point from the others, and has moved the width from {first} to "
                "**{last}**.",
                first=figure(frame.points[0].metrics["width"]),
                last=figure(last["width"]),
            )
        )
    with right:
        learned = last["width"] if kernel == "gaussian" else tried[0]
        low, high = base.decades(learned, learned)
        x = Axis(
            _("Width h"),
            (tried[0] if learned >= tried[0] else low, tried[-1] if learned <= tried[-1] else high),
            log=True,
        )
        dot = {(_("Learned"), base.ORANGE, SOLID): ([last["width"]], [last["heldout_mse"]])}
        chart(
            curves_chart(
                x,
                y,
                {(_(KERNELS[kernel][0]), base.BLUE, SOLID): (tried, errors)},
                dots=dot if kernel == "gaussian" else None,
            ),
            height=280,
        )
        notice(
            _(
                "Too narrow follows the noise, and too wide misses the curve. Held out, this kernel does "
                "best near **{width}**.",
                width=figure(tried[errors.argmin()]),
            )
        )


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
