"""Gradients through time: why they vanish or explode, and what gates, truncation and clipping do about it."""

from collections.abc import Callable, Iterable

from engine.gradients.entries import KEYS, MODELS
from engine.gradients.spec import RecallSpec
from engine.messages import N_
from engine.nn.cells import RNN
from engine.runs.source import Source
from seqlab.labs.choices import Choices
from seqlab.labs.elements import Card, Columns, Parts, Shown, Sidebar, Text, note
from seqlab.labs.inputs import Slider
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import gradients as views
from seqlab.views.figure import Figure
from seqlab.views.frame import Frame

SOURCE = Source("recall")
ADVANCED = ["preset", "hidden", "steps", "optimiser", "learning_rate", "decay_rate", "clip"]
ADVANCED += ["weight_decay", "seed"]


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "gradients", RecallSpec)
    spec = RecallSpec.resolve(SOURCE, choices.values)
    task = _(
        "**The task.** Read one of {keys} keys, then {lag} symbols of noise, and name the key. The "
        "sequences are generated.",
        keys=KEYS,
        lag=spec.lag,
    )
    yield Sidebar(
        Text(task),
        choices.controls(spec, "lag", "gate_bias", "truncation", "reach", "model"),
        note(_("All three models train. Pin and the Truncation tab use this one.")),
    )
    yield choices.foot(spec, *ADVANCED)
    yield Play(choices, spec, SOURCE, draw, Pins(choices, spec, same=[]))


def draw(frame: Frame[RecallSpec], stage: Stage) -> Parts:
    spec = frame.spec
    followed = {model: stage.follow(spec.but(model=model)) for model in MODELS}
    models = {model: run for model, run in followed.items() if run}
    yield views.scores(frame, models=models)
    yield Columns(
        Card(_("The gradient on its way back"), views.gradient(frame, models=models, pinned=stage.pinned)),
        Card(_("Held-out accuracy"), views.learning_curve(frame, models=models, pinned=stage.pinned)),
        widths=[11, 9],
    )
    tabs = {
        ("truncation", N_("Truncation")): trial(
            spec.truncation_trial, [views.truncation_error, views.truncation], frame, stage
        ),
        ("clipping", N_("Clipping")): trial(
            spec.clipping_trial, [views.clipped_gradient, views.clipping], frame, stage
        ),
        ("why-it-happens", N_("Why it happens")): why(stage.visit, models.get(RNN.name)),
    }
    yield stage.tabs("gradients.tab", tabs)


def trial(
    specs: Callable[[], Iterable[RecallSpec]], pair: list[Callable[..., Figure]], frame: Frame, stage: Stage
) -> Parts:
    """Runs that differ in one setting, in two views side by side."""
    if trials := (yield from stage.alongside(*specs())):
        yield Columns(*(view(frame, trials=trials) for view in pair), widths=[11, 9])


def why(visit: Visit, rnn: Frame[RecallSpec] | None) -> Parts:
    factor = Slider(_("The factor c in aₜ = 1 + c·aₜ₋₁"), "gradients.factor", 0.5, 1.5, 0.9)
    yield Columns(
        [factor, views.recursion(visit[factor])],
        Shown(views.eigenvalues(rnn), height=390, width=385) if rnn else None,
        widths=[11, 9],
    )
