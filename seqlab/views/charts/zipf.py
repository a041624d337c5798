"""The Zipf lab's charts."""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import numpy as np
import pyarrow as pa

from engine.arrays import Reals
from engine.data.unsuitable import has_slur
from engine.messages import N_
from engine.text.zipf import Curve, PowerLaw, Survey
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import (
    GREY,
    SOLID,
    Range,
    Spec,
    Style,
    filled,
    layer,
    layout,
    log_axis,
    stacked,
    styled,
)
from seqlab.views.text import visible

LABEL_LINES = 14  # that fit in the chart's height
ORDERS = [(N_("Unigrams"), base.BLUE), (N_("Bigrams"), base.GREEN), (N_("Trigrams"), base.ORANGE)]
TEXT_COLOURS = (base.BLUE, base.VIOLET)


def spelled(gram: str, unit: str) -> str:
    return visible(gram) if unit == "characters" else gram


def rank_chart(
    curves: Sequence[Curve],
    fits: Sequence[PowerLaw | None],
    found: Mapping[str, tuple[int, int]],
    scale: Sequence[Curve],
    unit: str,
) -> Spec:
    """Count against rank on log axes wide enough for all of `scale`, with each fit drawn over its range."""
    names = [_(label) for label, _colour in ORDERS]
    rows = [(name, *point) for name, curve in zip(names, curves, strict=True) for point in curve.drawn]
    ranks = max(10, *(curve.distinct for curve in scale))
    counts = max(10, *(int(curve.counts[:1].sum()) for curve in scale))
    styles = tuple((name, colour, SOLID) for name, (_label, colour) in zip(names, ORDERS, strict=True))
    places = sorted(found.items(), key=lambda item: item[1])
    marked = stacked({visible(token): ([rank], [count]) for token, (rank, count) in places})
    return filled(
        _rank_layout(_("Rank"), (0.9, 1.3 * ranks), _("Count"), (0.8, 1.8 * counts), styles, _("Token")),
        points={
            "name": pa.array([row[0] for row in rows], pa.string()),
            "x": np.array([row[1] for row in rows], float),
            "y": np.array([row[2] for row in rows], float),
            "token": pa.array([spelled(row[3], unit) for row in rows], pa.string()),
        },
        fits=stacked(
            {
                name: ([fit.low, fit.high], [fit(fit.low), fit(fit.high)])
                for name, fit in zip(names, fits, strict=True)
                if fit
            }
        ),
        found=marked | {"y2": _label_heights(marked["y"], 1.8 * counts)},
        exponents={
            "name": names,
            "text": [f"α = {-fit.exponent:z.2f}" if fit else "" for fit in fits],
            "top": [14.0 + 24 * row for row in range(len(fits))],
        },
    )


def _label_heights(counts: Reals, top: float) -> Reals:
    """Each label stands above its count, a line apart from the next, and below the top of the log axis."""
    line, rows = np.log(top) / LABEL_LINES, np.arange(len(counts))
    raised = np.maximum.accumulate((np.log(counts) + line * (rows + 1))[::-1])[::-1]
    return np.exp(np.minimum(raised, np.log(top) - line / 2) - line * rows)


def top_chart(curve: Curve, unit: str) -> Spec:
    """The commonest tokens as bars, each with the count that α = 1 predicts from the first."""
    top = curve.drawn[:12]
    return filled(
        _top_layout(_("Count")),
        bars={
            "label": pa.array([f"{rank}. {spelled(gram, unit)}" for rank, _count, gram in top], pa.string()),
            "slur": pa.array([has_slur(gram) for _rank, _count, gram in top], pa.bool_()),
            "rank": np.array([rank for rank, _count, _gram in top], float),
            "count": np.array([count for _rank, count, _gram in top], float),
            "law": np.array([curve.counts[0] / rank for rank, _count, _gram in top], float),
        },
    )


def growth_chart(surveys: Mapping[str, Survey]) -> Spec:
    """Distinct tokens against tokens read, beside the line on which every token would be new."""
    lines: dict[str, Any] = {name: np.array(survey.growth).T for name, survey in surveys.items()}
    read, distinct = (max(10, *(survey.growth[-1][axis] for survey in surveys.values())) for axis in (0, 1))
    styles = (
        *((name, colour, SOLID) for name, colour in zip(lines, TEXT_COLOURS, strict=False)),
        (_("If every token were new"), GREY, base.DASHED),
    )
    lines[styles[-1][0]] = ([1, read], [1, read])
    return filled(
        _growth_layout(_("Tokens read"), (1, read), _("Distinct tokens"), (1, 2 * distinct), styles),
        lines=stacked(lines),
    )


@layout
def _rank_layout(
    x_title: str, ranks: Range, y_title: str, counts: Range, styles: tuple[Style, ...], token: str
) -> Any:
    x, y = alt.X("x:Q", **_whole(x_title, ranks)), alt.Y("y:Q", **_whole(y_title, counts))
    colour = styled(styles)["color"]
    hover = alt.selection_point("hover", on="pointerover", clear="pointerout", empty=False)
    tooltip = [
        alt.Tooltip("token:N", title=token),
        alt.Tooltip("x:Q", title=x_title, format=","),
        alt.Tooltip("y:Q", title=y_title, format=","),
    ]
    points, found = layer("points").encode(x=x, y=y, color=colour), layer("found").encode(x=x, y=y)
    return alt.layer(
        layer("fits").mark_line(strokeWidth=13, opacity=0.25).encode(x=x, y=y, color=colour),
        points.mark_line(strokeWidth=3),
        points.mark_circle(size=260)
        .encode(opacity=alt.when(hover).then(alt.value(1)).otherwise(alt.value(0)), tooltip=tooltip)
        .add_params(hover),
        layer("exponents")
        .mark_text(align="right", dx=-8, fontSize=18, fontWeight=600)
        .encode(x=alt.value("width"), y=alt.Y("top:Q", scale=None), text="text:N", color=colour),
        found.mark_point(color=base.RED, size=200, strokeWidth=3, opacity=1),
        found.mark_rule(color=base.RED).encode(y2="y2"),
        found.mark_text(color=base.RED, align="left", dx=12, fontSize=17, fontWeight=600).encode(
            y=alt.Y("y2:Q", **_whole(y_title, counts)), text="name:N"
        ),
    )


@layout
def _top_layout(x_title: str) -> Any:
    bars = layer("bars").encode(y=alt.Y("rank:O", axis=None))
    words: dict[str, Any] = {"fontSize": 15, "color": GREY, "fontWeight": 600, "clip": False}
    return alt.layer(
        bars.mark_bar(color=base.BLUE, opacity=0.85).encode(
            x=alt.X(
                "count:Q",
                title=x_title,
                axis=alt.Axis(format="~s", tickCount=4, labelExpr="datum.value ? datum.label : 0"),
            ),
            tooltip=alt.Tooltip("count:Q", title=x_title, format=","),
        ),
        bars.mark_tick(color=base.RED, thickness=3, opacity=1).encode(x="law:Q"),
        bars.mark_text(align="right", dx=-8, limit=130, fontStyle=base.BLUR, **words).encode(
            x=alt.value(0), text="label:N"
        ),
    )


@layout
def _growth_layout(
    x_title: str, read: Range, y_title: str, distinct: Range, styles: tuple[Style, ...]
) -> Any:
    x, y = alt.X("x:Q", **_whole(x_title, read)), alt.Y("y:Q", **_whole(y_title, distinct))
    return layer("lines").mark_line(strokeWidth=3).encode(x=x, y=y, **styled(styles))


def _whole(title: str, domain: Range) -> dict[str, Any]:
    return log_axis(title, domain, number="~s")
