"""Gradients through time: why they vanish or explode, and what gates, truncation and clipping do about it."""

from collections.abc import Callable, Iterable
from functools import partial

import streamlit as st

from engine.gradients.entries import KEYS, MODELS
from engine.gradients.spec import RecallSpec
from engine.messages import N_
from engine.nn.cells import RNN
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import slider
from seqlab.views import gradients as views
from seqlab.views.figure import Figure
from seqlab.views.frame import Frame

SOURCE = Source("recall")
ADVANCED = ["preset", "hidden", "steps", "optimiser", "learning_rate", "decay_rate", "clip"]
ADVANCED += ["weight_decay", "seed"]


def main() -> None:
    choices = Choices("gradients", RecallSpec)
    spec = RecallSpec.resolve(SOURCE, choices.values)
    with st.sidebar:
        st.markdown(
            _(
                "**The task.** Read one of {keys} keys, then {lag} symbols of noise, and name the key. The "
                "sequences are generated.",
                keys=KEYS,
                lag=spec.lag,
            )
        )
        choices.controls(spec, "lag", "gate_bias", "truncation", "reach", "model")
        st.caption(_("All three models train. Pin and the Truncation tab use this one."))
    choices.finish(spec, *ADVANCED)
    play(choices, spec, SOURCE, Pins(choices.name, spec, same=[]), draw)


def draw(frame: Frame[RecallSpec], stage: Stage) -> None:
    spec = frame.spec
    followed = {model: stage.follow(spec.but(model=model)) for model in MODELS}
    models = {model: run for model, run in followed.items() if run}
    show(views.scores(frame, models=models))
    left, right = st.columns([11, 9])
    with left, st.card(_("The gradient on its way back")):
        show(views.gradient(frame, models=models, pinned=stage.pinned))
    with right, st.card(_("Held-out accuracy")):
        show(views.learning_curve(frame, models=models, pinned=stage.pinned))
    tabs = {
        ("truncation", N_("Truncation")): partial(
            trial, spec.truncation_trial, [views.truncation_error, views.truncation], frame, stage
        ),
        ("clipping", N_("Clipping")): partial(
            trial, spec.clipping_trial, [views.clipped_gradient, views.clipping], frame, stage
        ),
        ("why-it-happens", N_("Why it happens")): partial(why, models.get(RNN.name)),
    }
    stage.tabs("gradients.tab", tabs)


def trial(
    specs: Callable[[], Iterable[RecallSpec]],
    views_of_it: list[Callable[..., Figure]],
    frame: Frame,
    stage: Stage,
) -> None:
    """Runs that differ in one setting, in two views side by side."""
    if trials := stage.alongside(*specs()):
        for column, view in zip(st.columns([11, 9]), views_of_it, strict=True):
            with column:
                show(view(frame, trials=trials))


def why(rnn: Frame[RecallSpec] | None) -> None:
    left, right = st.columns([11, 9])
    with left:
        show(views.recursion(slider(_("The factor c in aₜ = 1 + c·aₜ₋₁"), "gradients.factor", 0.5, 1.5, 0.9)))
    if rnn:
        with right:
            show(views.eigenvalues(rnn), height=390, width=385)


main()
