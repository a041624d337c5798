"""Views of a forecaster."""

from collections.abc import Callable, Hashable, Mapping
from typing import Literal

from engine.data.catalogue import CATALOGUE
from engine.forecasting import diagnostics
from engine.forecasting.diagnostics import Forecasts, baseline_rmse, pictured_horizons
from engine.forecasting.problem import Problem
from engine.forecasting.spec import ForecastSpec
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts.errors import horizon_chart, learning_chart, strategy_chart
from seqlab.views.charts.series import drift_chart, series_chart
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.text import against, rounded


def problem_of(frame: Frame[ForecastSpec]) -> Problem:
    return frame.spec.problem(frame.data or frame.spec.series(frame.run.source))


def ask[T](frame: Frame[ForecastSpec], question: Callable[..., T], *arguments: Hashable) -> T:
    """One of the methods of `Forecasts`. In the app, a slow one is a job, and so holds up no other page."""
    problem = problem_of(frame)
    if frame.run_job and diagnostics.is_slow(frame.spec, problem):
        return frame.run_job(diagnostics.answer, frame.run.handle, frame.position, question, *arguments)
    return question(Forecasts.of(frame.run, frame.position, problem.series), *arguments)


@view("scores")
def scores(frame: Frame[ForecastSpec]) -> Figure:
    errors, rows = ask(frame, Forecasts.score).rmse, []
    last_value = baseline_rmse(problem_of(frame), frame.spec.season)["last-value"]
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
    spec, problem = frame.spec, problem_of(frame)
    series = problem.series
    first = diagnostics.view_start(problem, part or diagnostics.best_view(problem))
    rollout = None if origin is None else ask(frame, Forecasts.roll_out, origin)
    if rollout is None:
        errors = ask(frame, Forecasts.score).rmse
        caption = Caption(
            "Each colour predicts the grey series from k steps before, missing by {near} at k = 1 "
            "and {far} at k = {k}. **Click a point** to forecast from there.",
            near=errors[0],
            far=errors[-1],
            k=spec.horizon,
        )
    elif miss := diagnostics.last_miss(problem, rollout):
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
        series_chart(problem, first, ask(frame, Forecasts.ahead, first), rollout, quantity), caption, **chosen
    )


@view("error-by-horizon")
def error_by_horizon(frame: Frame[ForecastSpec], *, pinned: Mapping[str, Frame] = {}) -> Figure:
    spec, problem = frame.spec, problem_of(frame)
    errors, baselines = ask(frame, Forecasts.score), baseline_rmse(problem, spec.season)
    others = {label: ask(pin, Forecasts.score).rmse for label, pin in pinned.items()}
    unit = problem.series.unit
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
    baselines = baseline_rmse(problem_of(frame), frame.spec.season)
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
    spec, problem = frame.spec, problem_of(frame)
    pair = [ask(one, Forecasts.score) for one in (frame, control or frame.beside(other_strategy(spec)))]
    recursive, direct = pair if spec.strategy == "recursive" else pair[::-1]
    baselines = baseline_rmse(problem, spec.season)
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
    chart = strategy_chart(recursive, direct, baselines, problem.series.unit)
    return Figure.chart(chart, caption, recursive=recursive.mse[-1], direct=direct.mse[-1])


@view("error-along-series")
def error_along_series(frame: Frame[ForecastSpec]) -> Figure:
    problem, drift = problem_of(frame), ask(frame, Forecasts.error_over_time)
    worst, usual = diagnostics.worst_stretch(drift["model"], problem.split)
    caption = Caption(
        "If the series is stationary, the error stays level. It is typically {usual} in the training "
        "part, and **{worst}** in the worst held-out stretch.",
        usual=usual,
        worst=worst,
    )
    return Figure.chart(drift_chart(problem, drift), caption, worst=worst, usual=usual)
