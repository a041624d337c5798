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
from ui.charts.errors import horizon_chart, learning_chart, strategy_chart
from ui.charts.series import drift_chart, series_chart
from ui.controls import Choices, switch
from ui.data_picker import open_series, pick_data
from ui.figures import against, figure, notice
from ui.language import _
from ui.pins import Pins
from ui.player import Frame, Stage, play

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
    headlines(spec, forecasts)
    left, right = st.columns([11, 9])
    with left:
        predictions(spec, forecasts)
    with right:
        error_by_horizon(spec, forecasts, stage)
    tabs = {
        N_("Learning curve"): partial(learning_curve, spec, problem, frame, stage),
        N_("Where the error comes from"): partial(error_sources, spec, forecasts, stage),
        N_("Error along the series"): partial(error_over_time, forecasts),
    }
    stage.tabs("forecasting.tab", tabs)


def headlines(spec: ForecastSpec, forecasts: Forecasts) -> None:
    last_value = baseline_rmse(forecasts.problem, spec.season)["last-value"]
    meaning = _("The root mean squared error on the held-out part, in the series' own units.")
    with st.grid(4, min_column_width=175):
        for k in pictured_horizons(spec.horizon):
            error, baseline = forecasts.errors.rmse[k - 1], last_value[k - 1]
            st.metric(
                _("Error {k} ahead", k=k),
                figure(error),
                against(error, baseline),
                delta_color="inverse",
                delta_description=_("last value: {error}", error=figure(baseline)),
                help=meaning if k == 1 else None,
            )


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
    key = f"series.{spec.data}.{series.column}"
    clicked = st.session_state.get(key, {}).get("selection", {}).get("origin")
    rollout = forecasts.roll_out(int(clicked[0]["step"])) if clicked else None
    quantity = _(CATALOGUE[spec.data].quantity or "x") if spec.data in CATALOGUE else series.column
    with card:
        chart = series_chart(problem, first, forecasts.ahead(first), rollout, quantity)
        st.vega_lite_chart(chart, height=HEIGHT, key=key, on_select="rerun", selection_mode="origin")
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
            seen = _("The model has trained on this stretch.") if rollout.steps[1] < problem.split else ""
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
        if origins < MAX_ORIGINS
        else _("Scored from {origins:,} held-out origins, drawn at random.", origins=origins)
    )
    band = _("The band holds the middle 80% of the single errors.")
    with st.card(_("Held-out error by horizon"), help=f"{method} {band}"):
        chart = horizon_chart(errors, baselines, pinned, pictured_horizons(spec.horizon), problem.series.unit)
        st.vega_lite_chart(chart, height=HEIGHT)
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
    pinned = {label: pin.points for label, pin in stage.pinned.items()}
    st.vega_lite_chart(learning_chart(frame.points, spec.steps, pinned, baselines), height=HEIGHT)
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
    twins = stage.alongside(spec.but(strategy="direct" if spec.strategy == "recursive" else "recursive"))
    if not twins:
        st.info(_("Training the same model with the other strategy, as a control…"))
        return
    series, [twin] = forecasts.problem.series, twins
    pair = forecasts.errors, Forecasts.of(twin.run, twin.position, series).errors
    recursive, direct = pair if spec.strategy == "recursive" else pair[::-1]
    baselines = baseline_rmse(forecasts.problem, spec.season)
    st.vega_lite_chart(strategy_chart(recursive, direct, baselines, series.unit), height=HEIGHT)
    parts = diagnostics.break_down(recursive, direct, baselines.get("best-possible"), spec.horizon)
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
            "Here feeding predictions back does no harm: its MSE is **{error} lower**.",
            error=figure(-parts.feedback),
        )
    notice(f"{control} {feedback}")


def error_over_time(forecasts: Forecasts) -> None:
    drift = forecasts.error_over_time()
    st.vega_lite_chart(drift_chart(forecasts.problem, drift), height=HEIGHT)
    worst, usual = diagnostics.worst_stretch(drift["model"], forecasts.problem.split)
    notice(
        _(
            "If the series is stationary, the error stays level. It is typically {usual} in the training "
            "part, and **{worst}** in the worst held-out stretch.",
            usual=figure(usual),
            worst=figure(worst),
        )
    )


main()
