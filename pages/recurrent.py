"""Recurrent language models: watch one learn to write, and look at the gates that do it."""

from functools import partial
from typing import Any

from engine.language import counting
from engine.language.dataset import DataConfig
from engine.language.entries import MODELS
from engine.language.spec import LanguageSpec
from engine.messages import N_, InputError
from engine.runs.task import Metrics
from seqlab.labs.choices import Choices
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Card, Columns, Parts, Shown, Sidebar
from seqlab.labs.inputs import Switch, TextBox, Toggle
from seqlab.labs.parts import inside
from seqlab.labs.parts.writing import open_text, sampling_menu
from seqlab.labs.pins import Pins
from seqlab.labs.playing import Play
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import language as views
from seqlab.views import language_recurrent
from seqlab.views.frame import Frame

ADVANCED = ["hidden", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "weight_decay", "clip"]
ADVANCED += ["span", "batch", "tied", "vocabulary", "first_tokens", "seed"]
CLOCKS = {"step": N_("By step"), "seconds": N_("By time")}


def page(visit: Visit) -> Parts:
    choices = Choices(visit, "recurrent", LanguageSpec)
    source = yield from pick_data(choices, "text", "state-of-the-union")
    draft, race = (
        LanguageSpec.draft(choices.values),
        Toggle(_("Race all the models"), "recurrent.race", False),
    )
    yield Sidebar(choices.controls(draft, "model", "layers", "preset"), race)
    dataset = yield from open_text(choices, source, LanguageSpec.data_config(source, choices.values))
    fields = [*ADVANCED, "heads" if draft.entry.has_attention else "embedding"]
    try:
        spec = LanguageSpec.suited_to(dataset, source, choices.values)
    except InputError:
        yield choices.foot(draft, *fields)
        raise
    yield choices.foot(spec, *fields)
    pins = Pins(choices, spec, same=DataConfig.model_fields)
    yield Play(choices, spec, source, partial(draw, choices, visit[race]), pins, dataset)


def draw(choices: Choices, race: bool, frame: Frame[LanguageSpec], stage: Stage) -> Parts:
    visit = stage.visit
    baselines = stage.meanwhile(counting.baselines, stage.source, frame.data.config) or {}
    yield views.scores(frame, baselines=baselines)
    yield Columns(
        learning(frame, stage, baselines, rivals(choices, frame, stage) if race else None),
        writing(visit, frame),
    )
    tabs = {("surprise", N_("Surprise")): inside.surprise(visit, frame)}
    if frame.spec.entry.has_attention:
        tabs[("attention", N_("Attention"))] = inside.attention(visit, frame)
    if frame.spec.entry.cell:
        tabs |= {
            ("gates-and-states", N_("Gates and states")): inside.gates(visit, frame),
            ("one-cell", N_("One cell")): inside.one_cell(visit, frame),
            ("find-unit", N_("Find a unit")): inside.find_unit(visit, frame),
            ("bidirectional-trap", N_("The bidirectional trap")): trap(frame, stage),
        }
    yield stage.tabs("recurrent.tab", tabs)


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
) -> Card:
    clocks = Switch(_("Perplexity"), "recurrent.clock", CLOCKS, hides_label=True)
    clock: Any = stage.visit[clocks]
    figure = views.learning_curve(
        frame,
        clock=clock,
        rivals=racing,
        pinned=stage.pinned,
        baselines=baselines,
        is_catching_up=stage.behind and not stage.playback.playing,
    )
    return Card(_("Perplexity"), figure, beside_title=clocks)


def writing(visit: Visit, frame: Frame[LanguageSpec]) -> Card:
    sampling, menu = sampling_menu(visit, "recurrent")
    prefix = TextBox(
        _("Prefix"), f"recurrent.prefix.{frame.run.source.id}", frame.data.opening(), hides_label=True
    )
    return Card(
        _("What it writes"),
        prefix,
        lambda: Shown(views.sample(frame, text=visit[prefix], sampling=sampling), height=249),
        beside_title=menu,
    )


def trap(frame: Frame[LanguageSpec], stage: Stage) -> Parts:
    """Two more quick runs: one that can read the answer, and one from which it is hidden."""
    specs = language_recurrent.two_way(frame, "both"), language_recurrent.two_way(frame, "blank")
    if not (frames := (yield from stage.alongside(*specs, doing=_("Training two bidirectional models…")))):
        return
    cheat, filler = frames
    box = TextBox(
        _("Mark the blank with _"), f"recurrent.blank.{stage.source.id}", frame.data.example_with_blank()
    )
    yield Columns(
        Card(
            _("Predicting the next token, both ways"),
            Shown(language_recurrent.bidirectional_trap(frame, cheat=cheat), height=270),
        ),
        Card(
            _("Filling a blank, both ways"),
            box,
            lambda: Shown(
                language_recurrent.fill_in_blank(frame, text=stage.visit[box], filler=filler), height=200
            ),
        ),
    )
