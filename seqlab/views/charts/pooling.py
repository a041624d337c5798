"""Kernel regression: the points with the fit, and the weights behind it."""

from dataclasses import replace
from typing import Any

import altair as alt
import numpy as np

from engine.attention.pooling import END, Points, grid, truth
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, SOLID, Spec, Style, filled, layer, layout, stacked, styled
from seqlab.views.charts.curves import Axis
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.svg import Drawing

ROWS = 30


def fit_chart(points: Points, kernel: str, width: float, query: float) -> Spec:
    """Each point's size is its weight for the query."""
    x, weights = grid(200), points.weights(query, kernel, width)[0]
    styles = (
        (_("Prediction"), base.BLUE, SOLID),
        (_("True curve"), base.GREY, DASHED),
        (_("Query"), base.ORANGE, SOLID),
    )
    y = Axis(_("Value y"), (float(np.floor(min(points.y.min(), 0))), float(np.ceil(max(points.y.max(), 4)))))
    curves = [(x, points.predict(x, kernel, width)), (x, truth(x)), ((query, query), y.domain)]
    return filled(
        _fit_layout(Axis(_("Key or query x"), (0, END)), y, styles),
        lines=stacked({style[0]: curve for style, curve in zip(styles, curves, strict=True)}),
        points={"x": points.x, "y": points.y, "weight": weights},
    )


def weights_diagram(points: Points, kernel: str, width: float) -> Drawing:
    queries = grid(ROWS)
    weights = points.weights(queries, kernel, width)
    rows, columns = (
        [(f"{x:.1f}" if n % (len(xs) // 5 + 1) == 2 % len(xs) else "") for n, x in enumerate(xs)]
        for xs in (queries, points.x)
    )
    titles = (_("Query x"), _("Keys, in order of x"))
    drawn = matrix(
        weights,
        rows,
        columns,
        size=(365, 300),
        titles=titles,
        full=max(float(np.quantile(weights, 0.99)), 0.1),
    )
    return replace(drawn, numbers=lambda: [["query, key", *points.x], *np.c_[queries, weights].tolist()])


@layout
def _fit_layout(x: Axis, y: Axis, styles: tuple[Style, ...]) -> Any:
    place = {"x": alt.X("x:Q", **x.encoding()), "y": alt.Y("y:Q", **y.encoding())}
    size = alt.Size("weight:Q", scale=alt.Scale(domain=[0, 0.25], range=[22, 600], clamp=True), legend=None)
    return alt.layer(
        layer("points").mark_circle(color=base.GREEN, opacity=0.6).encode(size=size, **place),
        layer("lines").mark_line(strokeWidth=2.8, order=False).encode(**place, **styled(styles)),
    )
