"""Forecasting: a model learns one step ahead, and its error grows as its predictions are fed back in."""

from functools import partial
from typing import Any

from engine.data.series import Reading
from engine.forecasting.diagnostics import best_view
from engine.forecasting.problem import MAX_ORIGINS, Problem
from engine.forecasting.spec import ForecastSpec
from engine.messages import N_
from seqlab.labs.choices import Choices
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Card, Columns, Into, Part, Parts, Shown, Sidebar, Slot
from seqlab.labs.inputs import Kept, Switch, Tab
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.reading import open_series
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import forecasting as views
from seqlab.views.frame import Frame

PARTS = {"all": N_("All"), "heldout": N_("Held out"), "close": N_("Close-up")}
ADVANCED = ["preset", "learning_rate", "decay_rate", "steps", "hidden", "batch", "weight_decay", "clip"]
ADVANCED += ["horizon", "heldout", "season", "seed"]


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "forecasting", ForecastSpec)
    source = yield from pick_data(choices, "series", "sine")
    series = yield from open_series(choices, source)
    yield Sidebar(settings := Slot(), choices.reset_button(keep=Reading.model_fields))
    spec = ForecastSpec.suited_to(series, source, choices.values)
    main = choices.controls(spec, "model", "window", "strategy", "difference", "optimiser")
    yield Into(settings, main, choices.advanced(spec, *ADVANCED))
    pins = Pins(choices, spec, same=["heldout", *Reading.model_fields])
    yield Play(choices, spec, source, partial(draw, spec.problem(series)), pins, series)


def draw(problem: Problem, frame: Frame[ForecastSpec], stage: Stage) -> Parts:
    yield views.scores(frame)
    yield Columns(
        predictions(stage.visit, problem, frame),
        Card(
            _("Held-out error by horizon"),
            views.error_by_horizon(frame, pinned=stage.pinned),
            help=method(problem),
        ),
        widths=[11, 9],
    )
    tabs: dict[Tab, Part] = {
        ("learning-curve", N_("Learning curve")): lambda: views.learning_curve(frame, pinned=stage.pinned),
        ("where-error-comes-from", N_("Where the error comes from")): error_sources(frame, stage),
        ("error-along-series", N_("Error along the series")): lambda: views.error_along_series(frame),
    }
    yield stage.tabs("forecasting.tab", tabs)


def predictions(visit: Visit, problem: Problem, frame: Frame[ForecastSpec]) -> Card:
    data = frame.spec.data
    parts = Switch(_("Part shown"), f"forecasting.view.{data}", PARTS, best_view(problem), hides_label=True)
    origin = Kept(f"forecasting.origin.{data}", -1)
    part: Any = visit[parts]
    figure = views.predictions(frame, part=part, origin=visit[origin] if visit[origin] >= 0 else None)
    shown = Shown(figure, key=f"series.{data}", on_step=lambda step: {origin.key: step})
    return Card(_("Predictions"), origin, shown, beside_title=parts)


def method(problem: Problem) -> str:
    origins = len(problem.heldout_origins)
    scored = (
        _("Scored from all {origins:,} held-out origins.", origins=origins)
        if len(problem.filled) - problem.split <= MAX_ORIGINS
        else _("Scored from {origins:,} held-out origins, drawn at random.", origins=origins)
    )
    return f"{scored} {_('Longer horizons have fewer. The band holds the middle 80% of the single errors.')}"


def error_sources(frame: Frame[ForecastSpec], stage: Stage) -> Parts:
    doing = _("Training the same model with the other strategy, as a control…")
    if controls := (yield from stage.alongside(views.other_strategy(frame.spec), doing=doing)):
        yield views.error_sources(frame, control=controls[0])
