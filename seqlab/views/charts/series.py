"""Charts along a series' own time."""

from collections.abc import Mapping
from typing import Any

import altair as alt
import numpy as np

from engine.data.series import Indices, Series, Values
from engine.forecasting.diagnostics import Trace, drawn_steps
from engine.forecasting.problem import Problem
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import BLUE, GREY, SOLID, Spec, Style, filled, layer, layout, stacked, styled
from seqlab.views.charts.errors import HORIZON_COLOURS, baseline_styles

CLICK_TARGETS = 120
DATE_FORMATS = [
    (1500, "%Y"),
    (150, "%Y-%m"),
    (5, "%m-%d"),
    (0.01, "%m-%d %H:%M"),
    (0, "%H:%M:%S"),
]  # by days shown


def series_chart(
    problem: Problem, first: int, ahead: Mapping[int, Trace], rollout: Trace | None, quantity: str
) -> Spec:
    """The series from step `first` on, with its k-step predictions. A click selects an `origin`."""
    series, steps = problem.series, drawn_steps(first, len(problem.filled))
    low, high = float(problem.filled[first:].min()), float(problem.filled[first:].max())
    if rollout:  # make room for it, unless it explodes
        shown = np.clip(rollout.values, 2 * low - high, 2 * high - low)
        low, high = min(low, float(shown.min())), max(high, float(shown.max()))
    margin = 0.12 * (high - low) or 1.0
    names = [_("{k} ahead", k=k) for k in ahead]
    lines = {
        name: (_x(series, trace.steps), trace.values)
        for name, trace in zip(names, ahead.values(), strict=True)
    }
    path = {}
    if rollout:
        is_open = series.is_open(rollout.steps)
        path = {"": (_x(series, rollout.steps[is_open]), rollout.values[is_open])}
    styles = (*((name, colour, SOLID) for name, colour in zip(names, HORIZON_COLOURS, strict=False)),)
    end = max(steps[-1], rollout.steps[-1] if rollout else 0)
    span = _x(series, np.array([first, max(first, problem.split), end])).tolist()
    limit = 100 * (abs(low) + abs(high) + margin)
    targets = drawn_steps(max(first, problem.first_origin), len(problem.filled), CLICK_TARGETS)
    predicted = stacked(dict(reversed(lines.items())), limit=limit)
    return filled(
        _series_layout(_time_axis(series, span[2] - span[0]), quantity, styles, _("held out")),
        truth={"x": _x(series, steps), "y": series.values[steps]},
        targets={"x": _x(series, targets), "step": targets.astype(np.int32)},
        lines=predicted | {"opacity": np.full(len(predicted["x"]), 0.25 if rollout else 1.0)},
        rollout=stacked(path, limit=limit),
        frame={
            "start": [span[0]],
            "x": [span[1]],
            "end": [span[2]],
            "low": [low - margin],
            "high": [high + margin],
        },
    )


def drift_chart(problem: Problem, traces: Mapping[str, Trace]) -> Spec:
    """One-step RMSE along the series."""
    series = problem.series
    styles = ((_("This model"), BLUE, SOLID), *baseline_styles({"last-value": 0}))
    lines = {
        style[0]: (_x(series, trace.steps), trace.values)
        for style, trace in zip(styles, traces.values(), strict=True)
    }
    start, split, end = _x(series, np.array([0, problem.split, len(problem.filled) - 1])).tolist()
    return filled(
        _drift_layout(_time_axis(series, end - start), _("One-step error (RMSE)"), styles, _("held out")),
        lines=stacked(lines),
        frame={"start": [start], "x": [split], "end": [end]},
    )


def _x(series: Series, steps: Indices) -> Values:
    """Where steps lie on the time axis: in milliseconds if the series has dates, also beyond its end."""
    if series.times is None:
        return steps.astype(float)
    return series.times_at(steps).astype("datetime64[ms]").astype(float)


def _time_axis(series: Series, span: float) -> tuple[str, str]:
    """The axis' title, and the format of its dates if it has any."""
    if series.times is None:
        return _("Step, t"), ""
    return _("Date"), next(number for days, number in DATE_FORMATS if span / 86_400_000 >= days)


def _frame(low: str, high: str) -> alt.ExprRef:
    """An axis' range, read from the data, so that another view needs no new chart."""
    return alt.ExprRef(f"[data('frame')[0].{low}, data('frame')[0].{high}]")


def _time(axis: tuple[str, str]) -> alt.X:
    title, dates = axis
    scale = alt.Scale(type="utc" if dates else "linear", domain=_frame("start", "end"), nice=False)
    return alt.X(
        "x:T" if dates else "x:Q",
        scale=scale,
        axis=alt.Axis(title=title, tickCount=5, grid=False, format=dates or ",d"),
    )


def _heldout(x: alt.X, label: str) -> list[alt.Chart]:
    shade = layer("frame").encode(x=x)
    return [
        shade.mark_rect(color=GREY, opacity=0.1).encode(x2="end"),
        shade.mark_text(text=label, align="left", baseline="top", dx=6, dy=5, fontSize=13, color=GREY).encode(
            y=alt.value(0)
        ),
    ]


@layout
def _series_layout(axis: tuple[str, str], quantity: str, styles: tuple[Style, ...], heldout: str) -> Any:
    x = _time(axis)
    y = alt.Y("y:Q", title=quantity, scale=alt.Scale(domain=_frame("low", "high"), nice=False, zero=False))
    origin = alt.selection_point("origin", fields=["step"], toggle=False)
    hover = alt.selection_point("hover", fields=["step"], on="pointerover", clear="pointerout", empty=False)
    strip = alt.ExprRef("1.05 * width / max(length(data('targets')) - 1, 1)")  # together they cover the chart
    rollout = layer("rollout").encode(x=x, y=y)
    return alt.layer(
        *_heldout(x, heldout),
        layer("truth").mark_line(color=GREY, strokeWidth=1.2, opacity=0.75).encode(x=x, y=y),
        layer("lines")
        .mark_line(strokeWidth=2)
        .encode(x=x, y=y, opacity=alt.Opacity("opacity:Q", scale=None), **styled(styles)),
        rollout.mark_line(color=base.RED, strokeWidth=4),
        rollout.transform_window(row="row_number()")
        .transform_filter("datum.row == 1")
        .mark_circle(color=base.RED, size=130, opacity=1),
        layer("targets")
        .mark_rule(color=base.RED, cursor="pointer", strokeWidth=strip)
        .encode(x=x, opacity=alt.when(hover).then(alt.value(0.25)).otherwise(alt.value(0)))
        .add_params(origin, hover),
    )


@layout
def _drift_layout(axis: tuple[str, str], y_title: str, styles: tuple[Style, ...], heldout: str) -> Any:
    x = _time(axis)
    line = (
        layer("lines").mark_line(strokeWidth=2.5).encode(x=x, y=alt.Y("y:Q", title=y_title), **styled(styles))
    )
    return alt.layer(*_heldout(x, heldout), line)
