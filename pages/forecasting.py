"""Forecasting: a model learns one step ahead, and its error grows as its predictions are fed back in."""

from functools import partial
from typing import Any

import streamlit as st

from engine.data.series import Reading
from engine.forecasting.diagnostics import best_view
from engine.forecasting.problem import MAX_ORIGINS, Problem
from engine.forecasting.spec import ForecastSpec
from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.memory import edition, recall, remember
from seqlab.ui.reading import open_series
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import Tabs, switch
from seqlab.views import forecasting as views
from seqlab.views.frame import Frame

PARTS = {"all": N_("All"), "heldout": N_("Held out"), "close": N_("Close-up")}
ADVANCED = ["preset", "learning_rate", "decay_rate", "steps", "hidden", "batch", "weight_decay", "clip"]
ADVANCED += ["horizon", "heldout", "season", "seed"]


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
    play(choices, spec, source, pins, partial(draw, spec.problem(series)), data=series)


def draw(problem: Problem, frame: Frame[ForecastSpec], stage: Stage) -> None:
    show(views.scores(frame))
    left, right = st.columns([11, 9])
    with left:
        predictions(problem, frame)
    with right, st.card(_("Held-out error by horizon"), help=method(problem)):
        show(views.error_by_horizon(frame, pinned=stage.pinned))
    tabs: Tabs = {
        ("learning-curve", N_("Learning curve")): lambda: show(
            views.learning_curve(frame, pinned=stage.pinned)
        ),
        ("where-error-comes-from", N_("Where the error comes from")): partial(error_sources, frame, stage),
        ("error-along-series", N_("Error along the series")): lambda: show(views.error_along_series(frame)),
    }
    stage.tabs("forecasting.tab", tabs)


def predictions(problem: Problem, frame: Frame[ForecastSpec]) -> None:
    card, data = st.card(_("Predictions")), frame.spec.data
    with card.header_extras:
        part: Any = switch(
            _("Part shown"),
            f"forecasting.view.{data}",
            PARTS,
            best_view(problem),
            label_visibility="collapsed",
        )
    key, store = f"series.{data}.{edition()}", f"forecasting.origin.{data}"
    origin = recall(store, -1)

    def on_select() -> None:
        if chart := st.session_state.get(key):
            clicked = chart["selection"].get("origin")
            remember(store, int(clicked[0]["step"]) if clicked else None)

    with card:
        figure = views.predictions(frame, part=part, origin=origin if origin >= 0 else None)
        show(figure, key=key, on_select=on_select, selection_mode="origin")


def method(problem: Problem) -> str:
    origins = len(problem.heldout_origins)
    scored = (
        _("Scored from all {origins:,} held-out origins.", origins=origins)
        if len(problem.filled) - problem.split <= MAX_ORIGINS
        else _("Scored from {origins:,} held-out origins, drawn at random.", origins=origins)
    )
    return f"{scored} {_('Longer horizons have fewer. The band holds the middle 80% of the single errors.')}"


def error_sources(frame: Frame[ForecastSpec], stage: Stage) -> None:
    doing = _("Training the same model with the other strategy, as a control…")
    if controls := stage.alongside(views.other_strategy(frame.spec), doing=doing):
        show(views.error_sources(frame, control=controls[0]))


main()
