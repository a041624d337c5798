"""Three experiments with attention's scores. They need no run."""

from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.figure import Caption, Figure
lazy from engine.attention.scoring import DIMENSIONS, Matching, masked, saturation  # they bring in torch

FORMULAS = r"a(q, k) = w_v^\top \tanh(W_q q + W_k k)", r"a(q, k) = (W_q q)^\top (W_k k) / \sqrt{d}"


def masked_softmax(lengths: str) -> list[Figure]:
    """One for each example of a batch with these valid `lengths`."""
    weights, titles = masked(lengths), (_("Query"), _("Key"))
    caption = Caption(
        "The scores are random. Keys beyond a valid length get no weight, here **{zeros} of {cells}** "
        "cells, and the rest of a row sums to 1. A length of 0 leaves a row of zeros.",
        zeros=(weights == 0).sum(),
        cells=weights.size,
    )
    return [
        Figure(
            _("Example {number}", number=n),
            matrix(example, size=(440, 170), titles=titles, digits=2),
            caption,
        )
        for n, example in enumerate(weights, 1)
    ]


def two_scores(additive: Matching, dot: Matching) -> list[Figure]:
    """In the order of `FORMULAS`."""
    named, figures = {"additive": additive.accuracy, "dot": dot.accuracy}, []
    caption = Caption(
        "Both were trained to find the nearest of nine random numbers. On new ones, the additive score "
        "succeeds **{additive:.0%}** of the time and the dot product **{dot:.0%}**: being linear in the "
        "key, it always prefers the largest or the smallest. Given rich features it does as well, and "
        "all its scores take one matrix product.",
        **named,
    )
    for title, found in {_("Additive"): additive, _("Scaled dot product"): dot}.items():
        numbers = [f"{number:g}" for number in found.numbers]
        drawing = matrix(found.weights, numbers, numbers, size=(420, 240), titles=(_("Query"), _("Key")))
        figures.append(Figure(title, drawing, caption, named))
    return figures


def scaling(d: int) -> list[Figure]:
    """The softmax's gradient against the number of features, then its weights at `d` without and with √d."""
    at, plain, scaled = DIMENSIONS.index(d), saturation(scaled=False), saturation(scaled=True)
    named = {"d": d, "plain": plain.largest[at], "scaled": scaled.largest[at], "spread": plain.spread[at]}
    caption = Caption(
        "With {d} random features, the dot products have a spread of **{spread:.1f}**, about √d, and one "
        "key takes **{plain:.0%}** of the weight. The surer a softmax, the less gradient it passes. "
        "Divided by √d, the spread is {scaled_spread:.1f} and the largest weight {scaled:.0%}.",
        scaled_spread=scaled.spread[at],
        **named,
    )
    trials = {("qᵀk", base.ORANGE, SOLID): plain, ("qᵀk / √d", base.BLUE, SOLID): scaled}
    lines = {style: (DIMENSIONS, found.slope) for style, found in trials.items()}
    dots = {style: ([d], [found.slope[at]]) for style, found in trials.items()}
    x, y = Axis(_("Features d"), (1, 1024), log=True), Axis(_("The softmax's gradient"), (1e-5, 2), log=True)
    figures = [Figure.chart(curves_chart(x, y, lines, dots=dots), caption, **named)]
    for (title, *_look), found in trials.items():
        drawing = matrix(
            found.example[at], size=(480, 155), titles=(_("Query"), f"softmax({title})"), digits=2
        )
        figures.append(Figure(title, drawing, caption))
    return figures
