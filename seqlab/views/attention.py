"""Views of kernel regression: attention with one number to learn."""

import math
from typing import Annotated, Literal

from pydantic import Field

from engine.attention.pooling import END, KERNELS, grid
from engine.attention.spec import KernelSpec
from engine.messages import InputError
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, DOTTED, SOLID
from seqlab.views.charts.curves import Axis, curves_chart, level, step_axis
from seqlab.views.charts.pooling import ROWS, fit_chart, weights_diagram
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.text import rounded

Width = Annotated[float, Field(gt=0)] | Literal["learned", "average"]
Query = Annotated[float, Field(ge=0, le=END)]


@view("scores")
def scores(
    frame: Frame[KernelSpec], *, kernel: str = "gaussian", width: Width = "learned", query: Query = 1.5
) -> Figure:
    spec, h = frame.spec, _width(frame, kernel, width)
    points = spec.sample()
    errors = {name: metrics["heldout_mse"] for name, metrics in spec.baselines(frame.run.source).items()}
    error, keys = points.error(kernel, h), 1 / (points.weights(query, kernel, h)[0] ** 2).sum()
    if width == "learned":
        beside = _("At first: {width}", width=rounded(frame.points[0].metrics["width"]))
    else:
        beside = _("Learned: {width}", width=rounded(frame.metrics["width"]))
    rows = [
        (
            _("Held-out error (MSE)"),
            rounded(error),
            _("Plain average: {error}", error=rounded(errors["average"])),
        ),
        (_("Error of the true curve"), rounded(errors["true-curve"]), _("The noise alone")),
        (_("Width h"), rounded(h), beside),
        (_("Keys that count, 1/Σα²"), f"{keys:.1f}", _("Out of {count:,}", count=spec.points)),
    ]
    return Figure.headlines(rows, error=error, keys=keys)


@view("fit")
def fit(
    frame: Frame[KernelSpec], *, kernel: str = "gaussian", width: Width = "learned", query: Query = 1.5
) -> Figure:
    points, h = frame.spec.sample(), _width(frame, kernel, width)
    caption = Caption(
        "Each point is a key x with a value y, and grows with its weight. The query {query:g} gets "
        "their weighted mean, **{answer:.2f}**.",
        query=query,
        answer=points.weights(query, kernel, h)[0] @ points.y,
    )
    if points.out_of_reach(kernel, h):
        caption += Caption(
            ":orange[**Where no key is within the kernel's reach, the fit jumps to the plain average.**]"
        )
    return Figure.chart(fit_chart(points, kernel, h, query), caption)


@view("attention")
def attention(frame: Frame[KernelSpec], *, kernel: str = "gaussian", width: Width = "learned") -> Figure:
    points, h = frame.spec.sample(), _width(frame, kernel, width)
    caption = Caption(
        "Each row is a query's weights, which sum to 1. The largest here is **{weight:.2f}**.",
        weight=points.weights(grid(ROWS), kernel, h).max(),
    )
    return Figure(_("Attention weights"), weights_diagram(points, kernel, h), caption)


@view("learning-curve")
def learning_curve(frame: Frame[KernelSpec], *, kernel: str = "gaussian") -> Figure:
    """It shares its vertical axis with the `kernel`'s error against width."""
    x = step_axis(frame.spec.steps)
    curves = {
        (_("Held out"), base.BLUE, SOLID): frame.curve("heldout_mse"),
        (_("Each point left out"), base.BLUE, DOTTED): frame.curve("train_mse"),
        (_("True curve"), base.GREY, DASHED): level(x, frame.spec.sample().noise_floor),
    }
    caption = Caption(
        "Training predicts each point from the others, and has moved the width from {first} to **{last}**.",
        first=frame.points[0].metrics["width"],
        last=frame.metrics["width"],
    )
    return Figure.chart(curves_chart(x, _error_axis(frame, kernel), curves), caption)


@view("error-by-width")
def error_by_width(frame: Frame[KernelSpec], *, kernel: str = "gaussian") -> Figure:
    y, (tried, errors) = _error_axis(frame, kernel), frame.spec.sample().errors(kernel)
    is_learned = kernel == "gaussian"
    learned = frame.metrics["width"] if is_learned else tried[0]
    low, high = base.decades(learned, learned)
    domain = tried[0] if learned >= tried[0] else low, tried[-1] if learned <= tried[-1] else high
    dot = {(_("Learned"), base.ORANGE, SOLID): ([learned], [frame.metrics["heldout_mse"]])}
    line = {(_(KERNELS[kernel][0]), base.BLUE, SOLID): (tried, errors)}
    caption = Caption(
        "Too narrow follows the noise, and too wide misses the curve. Held out, this kernel does "
        "best near **{width}**.",
        width=tried[errors.argmin()],
    )
    chart = curves_chart(Axis(_("Width h"), domain, log=True), y, line, dots=dot if is_learned else None)
    return Figure.chart(chart, caption)


def _width(frame: Frame[KernelSpec], kernel: str, width: Width) -> float:
    _check(kernel)
    return (
        {"learned": frame.metrics["width"], "average": math.inf}[width] if isinstance(width, str) else width
    )


def _error_axis(frame: Frame[KernelSpec], kernel: str) -> Axis:
    _check(kernel)
    highest = max(
        frame.spec.sample().errors(kernel)[1].max(), frame.metrics["train_mse"], frame.metrics["heldout_mse"]
    )
    return Axis(_("Mean squared error"), (0, math.ceil(2.4 * highest) / 2))


def _check(kernel: str) -> None:
    if kernel not in KERNELS:
        raise InputError(
            "There is no kernel {name}. The kernels are {known}.", name=kernel, known=", ".join(KERNELS)
        )
