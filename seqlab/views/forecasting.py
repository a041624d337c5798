"""Views of a forecaster."""

from collections.abc import Mapping
from typing import Literal

from engine.data.catalogue import CATALOGUE
from engine.forecasting import diagnostics
from engine.forecasting.diagnostics import Forecasts, baseline_rmse, pictured_horizons
from engine.forecasting.spec import ForecastSpec
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts.errors import horizon_chart, learning_chart, strategy_chart
from seqlab.views.charts.series import drift_chart, series_chart
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.text import against, rounded


def forecasts_of(frame: Frame[ForecastSpec]) -> Forecasts:
    return Forecasts.of(frame.run, frame.position, frame.data or frame.spec.series(frame.run.source))


@view("scores")
def scores(frame: Frame[ForecastSpec]) -> Figure:
    forecasts, rows = forecasts_of(frame), []
    errors, last_value = (
        forecasts.errors.rmse,
        baseline_rmse(forecasts.problem, frame.spec.season)["last-value"],
    )
    for k in pictured_horizons(frame.spec.horizon):
        beside = _("Last value's: {error}", error=rounded(last_value[k - 1]))
        if change := against(errors[k - 1], last_value[k - 1]):
            beside += " · " + _("model {change}", change=change)
        rows.append((_("Error {k} ahead", k=k), rounded(errors[k - 1]), beside))
    return Figure.headlines(
        rows, near=errors[0], far=errors[-1], last_near=last_value[0], last_far=last_value[-1]
    )


@view("predictions")
def predictions(
    frame: Frame[ForecastSpec],
    *,
    part: Literal["all", "heldout", "close"] | None = None,
    origin: int | None = None,
) -> Figure:
    """The series with its k-step predictions, and the forecast from the step `origin`."""
    spec, forecasts = frame.spec, forecasts_of(frame)
    problem, series = forecasts.problem, forecasts.problem.series
    first = diagnostics.view_start(problem, part or diagnostics.best_view(problem))
    rollout = None if origin is None else forecasts.roll_out(origin)
    if rollout is None:
        caption = Caption(
            "Each colour predicts the grey series from k steps before, missing by {near} at k = 1 "
            "and {far} at k = {k}. **Click a point** to forecast from there.",
            near=forecasts.errors.rmse[0],
            far=forecasts.errors.rmse[-1],
            k=spec.horizon,
        )
    elif miss := forecasts.last_miss(rollout):
        caption = Caption(
            "Red is the forecast from {origin}. After {k} steps it is off by **{error}**.",
            origin=series.label(rollout.steps[0]),
            k=miss[0],
            error=miss[1],
        )
        if rollout.steps[1] < problem.split:
            caption += Caption("This stretch is in the training part.")
    else:
        caption = Caption(
            "Red is the forecast from {origin}, into the unknown.", origin=series.label(rollout.steps[0])
        )
    quantity = _(CATALOGUE[spec.data].quantity or "x") if spec.data in CATALOGUE else series.column
    chosen = {"origin": series.label(rollout.steps[0])} if rollout else {}
    return Figure.chart(
        series_chart(problem, first, forecasts.ahead(first), rollout, quantity), caption, **chosen
    )


@view("error-by-horizon")
def error_by_horizon(frame: Frame[ForecastSpec], *, pinned: Mapping[str, Frame] = {}) -> Figure:
    spec, forecasts = frame.spec, forecasts_of(frame)
    errors, baselines = forecasts.errors, baseline_rmse(forecasts.problem, spec.season)
    others = {label: forecasts_of(pin).errors.rmse for label, pin in pinned.items()}
    unit = forecasts.problem.series.unit
    caption = Caption(
        "At k = {k} the error is **{growth} times** the one-step error. The model beats the last "
        "value at {won} of {k} horizons.",
        k=spec.horizon,
        growth=errors.growth,
        won=diagnostics.horizons_won(errors.rmse, baselines["last-value"]),
    )
    return Figure.chart(
        horizon_chart(errors, baselines, others, pictured_horizons(spec.horizon), unit), caption
    )


@view("learning-curve")
def learning_curve(frame: Frame[ForecastSpec], *, pinned: Mapping[str, Frame] = {}) -> Figure:
    baselines = baseline_rmse(forecasts_of(frame).problem, frame.spec.season)
    caption = Caption(
        "In {steps:,} steps the held-out MSE went from {first} to **{last}**. On the training part it "
        "is {train}.",
        steps=frame.step,
        first=frame.points[0].metrics["heldout_mse"],
        last=frame.metrics["heldout_mse"],
        train=frame.metrics["train_mse"],
    )
    return Figure.chart(learning_chart(frame, pinned, baselines), caption)


def other_strategy(spec: ForecastSpec) -> ForecastSpec:
    return spec.but(strategy="direct" if spec.strategy == "recursive" else "recursive")


@view("where-error-comes-from")
def error_sources(frame: Frame[ForecastSpec], *, control: Frame | None = None) -> Figure:
    """The `control` is the same model with the other strategy."""
    spec, forecasts = frame.spec, forecasts_of(frame)
    pair = forecasts.errors, forecasts_of(control or frame.beside(other_strategy(spec))).errors
    recursive, direct = pair if spec.strategy == "recursive" else pair[::-1]
    baselines = baseline_rmse(forecasts.problem, spec.season)
    parts = diagnostics.break_down(recursive, direct, baselines.get("best-possible"), spec.horizon)
    if parts.unpredictable is None:
        caption = Caption(
            "At k = {k}, the direct forecaster's MSE is {model}. For real data, no one knows how much of "
            "that is unavoidable.",
            k=spec.horizon,
            model=parts.model,
        )
    else:
        caption = Caption(
            "At k = {k}, no model could expect to avoid an MSE of {floor} (grey). The direct forecaster "
            "adds {model}.",
            k=spec.horizon,
            floor=parts.unpredictable,
            model=parts.model,
        )
    if parts.feedback > 0:
        caption += Caption("Feeding predictions back **adds {error}** more (red).", error=parts.feedback)
    else:
        caption += Caption(
            "At that horizon, feeding predictions back does no harm: its MSE is **{error} lower**.",
            error=-parts.feedback,
        )
    chart = strategy_chart(recursive, direct, baselines, forecasts.problem.series.unit)
    return Figure.chart(chart, caption, recursive=recursive.mse[-1], direct=direct.mse[-1])


@view("error-along-series")
def error_along_series(frame: Frame[ForecastSpec]) -> Figure:
    forecasts = forecasts_of(frame)
    drift = forecasts.error_over_time()
    worst, usual = diagnostics.worst_stretch(drift["model"], forecasts.problem.split)
    caption = Caption(
        "If the series is stationary, the error stays level. It is typically {usual} in the training "
        "part, and **{worst}** in the worst held-out stretch.",
        usual=usual,
        worst=worst,
    )
    return Figure.chart(drift_chart(forecasts.problem, drift), caption, worst=worst, usual=usual)
