"""Forecasting: a model learns one step ahead, and its error grows as its predictions are fed back in."""

from functools import partial

import streamlit as st

from engine.data.catalogue import CATALOGUE
from engine.data.series import Reading
from engine.forecasting import diagnostics
from engine.forecasting.diagnostics import Forecasts, baseline_rmse, pictured_horizons
from engine.forecasting.problem import MAX_ORIGINS, Problem
from engine.forecasting.spec import ForecastSpec
from engine.messages import N_
from seqlab.ui.charts.errors import horizon_chart, learning_chart, strategy_chart
from seqlab.ui.charts.series import drift_chart, series_chart
from seqlab.ui.components import chart
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import against, figure, headlines, notice
from seqlab.ui.language import _
from seqlab.ui.memory import edition, recall, remember
from seqlab.ui.reading import open_series
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import switch

VIEWS = {"all": N_("All"), "heldout": N_("Held out"), "close": N_("Close-up")}
ADVANCED = ["preset", "learning_rate", "decay_rate", "steps", "hidden", "batch", "weight_decay", "clip"]
ADVANCED += ["horizon", "heldout", "season", "seed"]
HEIGHT = 305


def main() -> None:
    choices = Choices("forecasting", ForecastSpec)
    with st.sidebar:
        source = pick_data(choices, "series", "sine")
    series = open_series(choices, source)
    with st.sidebar:
        settings = st.container()
        choices.reset_button(keep=Reading.model_fields)
    spec = ForecastSpec.suited_to(series, source, choices.values)
    with settings:
        choices.controls(spec, "model", "window", "strategy", "difference", "optimiser")
        choices.advanced(spec, *ADVANCED)
    pins = Pins(choices.name, spec, same=["heldout", *Reading.model_fields])
    play(choices, spec, source, pins, partial(draw, spec, spec.problem(series)))


def draw(spec: ForecastSpec, problem: Problem, frame: Frame, stage: Stage) -> None:
    forecasts = Forecasts.of(frame.run, frame.position, problem.series)
    scores(spec, forecasts)
    left, right = st.columns([11, 9])
    with left:
        predictions(spec, forecasts)
    with right:
        error_by_horizon(spec, forecasts, stage)
    tabs = {
        ("learning-curve", N_("Learning curve")): partial(learning_curve, spec, problem, frame, stage),
        ("where-error-comes-from", N_("Where the error comes from")): partial(
            error_sources, spec, forecasts, stage
        ),
        ("error-along-series", N_("Error along the series")): partial(error_over_time, forecasts),
    }
    stage.tabs("forecasting.tab", tabs)


def scores(spec: ForecastSpec, forecasts: Forecasts) -> None:
    last_value = baseline_rmse(forecasts.problem, spec.season)["last-value"]
    figures, errors = [], forecasts.errors.rmse
    for k in pictured_horizons(spec.horizon):
        beside = _("Last value's: {error}", error=figure(last_value[k - 1]))
        change = against(errors[k - 1], last_value[k - 1])
        beside += " · " + _("model {change}", change=change) if change else ""
        figures.append((_("Error {k} ahead", k=k), figure(errors[k - 1]), beside))
    headlines(figures)
    note(near=errors[0], far=errors[-1], last_near=last_value[0], last_far=last_value[-1])


def predictions(spec: ForecastSpec, forecasts: Forecasts) -> None:
    problem, series = forecasts.problem, forecasts.problem.series
    card = st.card(_("Predictions"))
    with card.header_extras:
        view = switch(
            _("Part shown"),
            f"forecasting.view.{spec.data}",
            VIEWS,
            diagnostics.best_view(problem),
            label_visibility="collapsed",
        )
    first = diagnostics.view_start(problem, view)
    key, store = f"series.{spec.data}.{edition()}", f"forecasting.origin.{spec.data}"
    origin = recall(store, -1)
    rollout = forecasts.roll_out(origin) if origin >= 0 else None

    def on_select() -> None:
        clicked = st.session_state[key]["selection"].get("origin")
        remember(store, int(clicked[0]["step"]) if clicked else None)

    quantity = _(CATALOGUE[spec.data].quantity or "x") if spec.data in CATALOGUE else series.column
    with card:
        drawn = series_chart(problem, first, forecasts.ahead(first), rollout, quantity)
        chart(drawn, height=HEIGHT, key=key, on_select=on_select, selection_mode="origin")
        if rollout is None:
            notice(
                _(
                    "Each colour predicts the grey series from k steps before, missing by {near} at k = 1 "
                    "and {far} at k = {k}. **Click a point** to forecast from there.",
                    near=figure(forecasts.errors.rmse[0]),
                    far=figure(forecasts.errors.rmse[-1]),
                    k=spec.horizon,
                )
            )
        elif miss := forecasts.last_miss(rollout):
            sentence = _(
                "Red is the forecast from {origin}. After {k} steps it is off by **{error}**.",
                origin=series.label(rollout.steps[0]),
                k=miss[0],
                error=figure(miss[1]),
            )
            seen = _("This stretch is in the training part.") if rollout.steps[1] < problem.split else ""
            notice(f"{sentence} {seen}")
        else:
            notice(
                _(
                    "Red is the forecast from {origin}, into the unknown.",
                    origin=series.label(rollout.steps[0]),
                )
            )


def error_by_horizon(spec: ForecastSpec, forecasts: Forecasts, stage: Stage) -> None:
    problem, errors = forecasts.problem, forecasts.errors
    baselines = baseline_rmse(problem, spec.season)
    pinned = {
        label: Forecasts.of(pin.run, pin.position, problem.series).errors.rmse
        for label, pin in stage.pinned.items()
    }
    origins = len(problem.heldout_origins)
    method = (
        _("Scored from all {origins:,} held-out origins.", origins=origins)
        if len(problem.filled) - problem.split <= MAX_ORIGINS
        else _("Scored from {origins:,} held-out origins, drawn at random.", origins=origins)
    )
    band = _("Longer horizons have fewer. The band holds the middle 80% of the single errors.")
    with st.card(_("Held-out error by horizon"), help=f"{method} {band}"):
        drawn = horizon_chart(errors, baselines, pinned, pictured_horizons(spec.horizon), problem.series.unit)
        chart(drawn, height=HEIGHT)
        notice(
            _(
                "At k = {k} the error is **{growth} times** the one-step error. The model beats the last "
                "value at {won} of {k} horizons.",
                k=spec.horizon,
                growth=figure(errors.growth),
                won=diagnostics.horizons_won(errors.rmse, baselines["last-value"]),
            )
        )


def learning_curve(spec: ForecastSpec, problem: Problem, frame: Frame, stage: Stage) -> None:
    baselines = baseline_rmse(problem, spec.season)
    chart(learning_chart(frame, stage.pinned, baselines), height=HEIGHT)
    first, last = frame.points[0], frame.points[-1]
    notice(
        _(
            "In {steps:,} steps the held-out MSE went from {first} to **{last}**. On the training part it "
            "is {train}.",
            steps=last.step,
            first=figure(first.metrics["heldout_mse"]),
            last=figure(last.metrics["heldout_mse"]),
            train=figure(last.metrics["train_mse"]),
        )
    )


def error_sources(spec: ForecastSpec, forecasts: Forecasts, stage: Stage) -> None:
    """Trains the same model with the other strategy, as the control."""
    other = spec.but(strategy="direct" if spec.strategy == "recursive" else "recursive")
    twins = stage.alongside(other, doing=_("Training the same model with the other strategy, as a control…"))
    if not twins:
        return
    series, [twin] = forecasts.problem.series, twins
    pair = forecasts.errors, Forecasts.of(twin.run, twin.position, series).errors
    recursive, direct = pair if spec.strategy == "recursive" else pair[::-1]
    baselines = baseline_rmse(forecasts.problem, spec.season)
    chart(strategy_chart(recursive, direct, baselines, series.unit), height=HEIGHT)
    parts = diagnostics.break_down(recursive, direct, baselines.get("best-possible"), spec.horizon)
    note(recursive=recursive.mse[-1], direct=direct.mse[-1])
    if parts.unpredictable is None:
        control = _(
            "At k = {k}, the direct forecaster's MSE is {model}. For real data, no one knows how much of "
            "that is unavoidable.",
            k=spec.horizon,
            model=figure(parts.model),
        )
    else:
        control = _(
            "At k = {k}, no model could expect to avoid an MSE of {floor} (grey). The direct forecaster "
            "adds {model}.",
            k=spec.horizon,
            floor=figure(parts.unpredictable),
            model=figure(parts.model),
        )
    if parts.feedback > 0:
        feedback = _("Feeding predictions back **adds {error}** more (red).", error=figure(parts.feedback))
    else:
        feedback = _(
            "At that horizon, feeding predictions back does no harm: its MSE is **{error} lower**.",
            error=figure(-parts.feedback),
        )
    notice(f"{control} {feedback}")


def error_over_time(forecasts: Forecasts) -> None:
    drift = forecasts.error_over_time()
    chart(drift_chart(forecasts.problem, drift), height=HEIGHT)
    worst, usual = diagnostics.worst_stretch(drift["model"], forecasts.problem.split)
    note(worst=worst, usual=usual)
    notice(
        _(
            "If the series is stationary, the error stays level. It is typically {usual} in the training "
            "part, and **{worst}** in the worst held-out stretch.",
            usual=figure(usual),
            worst=figure(worst),
        )
    )


main()
