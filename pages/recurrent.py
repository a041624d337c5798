"""Recurrent language models: watch one learn to write, and look at the gates that do it."""

from functools import partial
from typing import Any

import streamlit as st

from engine.language import counting
from engine.language.dataset import DataConfig
from engine.language.entries import MODELS
from engine.language.spec import LanguageSpec
from engine.messages import N_
from engine.runs.task import Metrics
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.parts import inside
from seqlab.ui.parts.writing import open_text, sampling_controls, typed
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import Tabs, switch, toggle
from seqlab.views import language as views
from seqlab.views.frame import Frame

ADVANCED = ["hidden", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "weight_decay", "clip"]
ADVANCED += ["span", "batch", "tied", "vocabulary", "first_tokens", "seed"]
CLOCKS = {"step": N_("By step"), "seconds": N_("By time")}


def main() -> None:
    choices = Choices("recurrent", LanguageSpec)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        draft = LanguageSpec.draft(choices.values)
        choices.controls(draft, "model", "layers", "preset")
        race = toggle(_("Race all the models"), "recurrent.race", False)
    dataset = open_text(choices, source, LanguageSpec.data_config(source, choices.values))
    fields = [*ADVANCED, "heads" if draft.entry.has_attention else "embedding"]
    with choices.mending(draft, *fields):
        spec = LanguageSpec.suited_to(dataset, source, choices.values)
    choices.finish(spec, *fields)
    pins = Pins(choices.name, spec, same=DataConfig.model_fields)
    play(choices, spec, source, pins, partial(draw, choices, race), data=dataset)


def draw(choices: Choices, race: bool, frame: Frame[LanguageSpec], stage: Stage) -> None:
    baselines = stage.meanwhile(counting.baselines, stage.source, frame.data.config) or {}
    show(views.scores(frame, baselines=baselines))
    left, right = st.columns(2)
    with left:
        learning(frame, stage, baselines, rivals(choices, frame, stage) if race else None)
    with right:
        writing(frame)
    tabs: Tabs = {("surprise", N_("Surprise")): partial(inside.surprise, frame)}
    if frame.spec.entry.has_attention:
        tabs[("attention", N_("Attention"))] = partial(inside.attention, frame)
    if frame.spec.entry.cell:
        tabs |= {
            ("gates-and-states", N_("Gates and states")): partial(inside.gates, frame),
            ("one-cell", N_("One cell")): partial(inside.one_cell, frame),
            ("find-unit", N_("Find a unit")): partial(inside.find_unit, frame),
            ("bidirectional-trap", N_("The bidirectional trap")): partial(trap, frame, stage),
        }
    stage.tabs("recurrent.tab", tabs)


def rivals(choices: Choices, frame: Frame[LanguageSpec], stage: Stage) -> dict[str, Frame]:
    """The other models, as far as they have started."""
    runs = {
        model: stage.follow(
            LanguageSpec.suited_to(frame.data, stage.source, choices.values | {"model": model})
        )
        for model in MODELS
        if model != frame.spec.model
    }
    return {model: run for model, run in runs.items() if run}


def learning(
    frame: Frame, stage: Stage, baselines: dict[str, Metrics], racing: dict[str, Frame] | None
) -> None:
    card = st.card(_("Perplexity"))
    with card.header_extras:
        clock: Any = switch(_("Perplexity"), "recurrent.clock", CLOCKS, label_visibility="collapsed")
    is_late = stage.behind and not stage.playback.playing
    with card:
        show(
            views.learning_curve(
                frame,
                clock=clock,
                rivals=racing,
                pinned=stage.pinned,
                baselines=baselines,
                is_catching_up=is_late,
            )
        )


def writing(frame: Frame[LanguageSpec]) -> None:
    card = st.card(_("What it writes"))
    with card.header_extras:
        sampling = sampling_controls("recurrent")
    with card:
        prefix = typed(
            _("Prefix"),
            "recurrent.prefix",
            frame.run.source,
            frame.data.opening(),
            label_visibility="collapsed",
        )
        show(views.sample(frame, text=prefix, sampling=sampling), height=249)


def trap(frame: Frame[LanguageSpec], stage: Stage) -> None:
    """Two more quick runs: one that can read the answer, and one from which it is hidden."""
    specs = views.two_way(frame, "both"), views.two_way(frame, "blank")
    if not (frames := stage.alongside(*specs, doing=_("Training two bidirectional models…"))):
        return
    left, right = st.columns(2)
    with left, st.card(_("Predicting the next token, both ways")):
        show(views.bidirectional_trap(frame, cheat=frames[0]), height=270)
    with right, st.card(_("Filling a blank, both ways")):
        text = typed(
            _("Mark the blank with _"), "recurrent.blank", stage.source, frame.data.example_with_blank()
        )
        show(views.fill_in_blank(frame, text=text, filler=frames[1]), height=200)


main()
