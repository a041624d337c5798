"""Recurrent language models: watch one learn to write, and look at the gates that do it."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from engine.doctor.criteria import overfitted_since
from engine.language import counting
from engine.language.dataset import DataConfig, Dataset
from engine.language.entries import MODELS
from engine.language.sampling import Sampling
from engine.language.spec import LanguageSpec
from engine.messages import N_
from engine.runs.source import Source
from seqlab.ui.charts.curves import bar_chart
from seqlab.ui.charts.perplexity import perplexity_chart
from seqlab.ui.components import chart
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import against, figure, headlines, notice, visible
from seqlab.ui.language import _
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.views import inside
from seqlab.ui.views.tokens import show_sample
from seqlab.ui.views.writing import describe_sample, open_text, sampling_controls, typed
from seqlab.ui.widgets import switch, toggle
lazy from engine.language.diagnostics import Inspector  # the controls need not wait for torch

ADVANCED = ["hidden", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "weight_decay", "clip"]
ADVANCED += ["span", "batch", "tied", "vocabulary", "first_tokens", "seed"]
CLOCKS = {"step": N_("By step"), "seconds": N_("By time")}
HEIGHT = 305


@dataclass(frozen=True)
class Lab:
    source: Source
    dataset: Dataset
    choices: Choices
    spec: LanguageSpec
    race: bool

    def rival(self, model: str) -> LanguageSpec:
        return LanguageSpec.suited_to(self.dataset, self.source, self.choices.values | {"model": model})

    def inspect(self, frame: Frame) -> Inspector:
        return Inspector.of(frame.run, frame.position, self.dataset)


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
        lab = Lab(source, dataset, choices, LanguageSpec.suited_to(dataset, source, choices.values), race)
    choices.finish(lab.spec, *fields)
    pins = Pins(choices.name, lab.spec, same=DataConfig.model_fields)
    play(choices, lab.spec, source, pins, partial(draw, lab))


def draw(lab: Lab, frame: Frame, stage: Stage) -> None:
    scores = stage.meanwhile(counting.baselines, lab.source, lab.dataset.config) or {}
    baselines = {name: metrics["heldout_perplexity"] for name, metrics in scores.items()}
    heldout, train = (frame.metrics[f"{part}_perplexity"] for part in ("heldout", "train"))

    def beside(name: str, label: str) -> str:
        return f"{label}: {figure(baselines[name])}" if name in baselines else "…"

    headlines(
        [
            (_("Held-out perplexity"), figure(heldout), beside("kneser-ney", _("Kneser-Ney 5-gram"))),
            (_("Training perplexity"), figure(train), beside("uniform", _("Uniform"))),
            (
                _("Against the bigram"),
                against(heldout, baselines.get("bigram", 0)) or "…",
                beside("bigram", _("Bigram")),
            ),
            (
                _("Passes over the text"),
                figure(lab.spec.passes(lab.dataset, frame.step)),
                _("{count:,} weights", count=lab.inspect(frame).weights),
            ),
        ]
    )
    left, right = st.columns(2)
    with left:
        learning(lab, frame, stage, baselines)
    with right:
        writing(lab, frame)
    tabs = {("surprise", N_("Surprise")): partial(inside.surprise, lab.source, lab.inspect(frame))}
    if lab.spec.entry.has_attention:
        tabs[("attention", N_("Attention"))] = partial(inside.attention, lab.source, lab.inspect(frame))
    if lab.spec.entry.cell:
        tabs |= {
            ("gates-and-states", N_("Gates and states")): partial(
                inside.gates, lab.source, lab.inspect(frame)
            ),
            ("one-cell", N_("One cell")): partial(inside.one_cell, lab.source, lab.inspect(frame)),
            ("find-unit", N_("Find a unit")): partial(inside.find_unit, lab.source, lab.inspect(frame)),
            ("bidirectional-trap", N_("The bidirectional trap")): partial(trap, lab, frame, stage),
        }
    stage.tabs("recurrent.tab", tabs)


def learning(lab: Lab, frame: Frame, stage: Stage, baselines: dict[str, float]) -> None:
    card, own = st.card(_("Perplexity")), lab.spec.model
    with card.header_extras:
        clock = switch(_("Perplexity"), "recurrent.clock", CLOCKS, label_visibility="collapsed")
    rivals = {model: stage.follow(lab.rival(model)) for model in MODELS if lab.race and model != own}
    runs = {own: frame} | {model: rival for model, rival in rivals.items() if rival}
    heldout = frame.metrics["heldout_perplexity"]
    with card:
        chart(
            perplexity_chart(runs, stage.pinned, baselines, len(lab.dataset.vocabulary), clock), height=HEIGHT
        )
        if best := overfitted_since("language-model", frame.points):
            notice(
                _(
                    "**It is overfitting:** the held-out perplexity was lowest at step {step:,}, at {best}. "
                    "Since then it has been memorising the training text.",
                    step=best.step,
                    best=figure(best.metrics["heldout_perplexity"]),
                )
            )
        elif lab.race and stage.behind and not stage.playback.playing:
            notice(_("Training the runs to compare…"))
        elif lab.race:
            standing = sorted(
                (run.metrics["heldout_perplexity"], _(MODELS[model].label)) for model, run in runs.items()
            )
            terms = (
                _("Each takes the same number of steps.")
                if len({run.run.spec.steps for run in runs.values()}) == 1
                else _("Each gets about the same computing time.")
            )
            scores = ", ".join(f"{name} **{figure(score)}**" for score, name in standing)
            notice(f"{terms} {_('Held out, they stand at {standing}.', standing=scores)}")
        elif "kneser-ney" not in baselines:
            notice(_("Counting the baselines…"))
        elif heldout > baselines["kneser-ney"]:
            notice(
                _(
                    "Counting still wins, **{counted} against {learned}**. A good n-gram model is hard to "
                    "beat with little text or little time.",
                    counted=figure(baselines["kneser-ney"]),
                    learned=figure(heldout),
                )
            )
        else:
            notice(
                _(
                    "The network beats the 5-gram, **{learned} against {counted}**. A higher order may "
                    "still do better.",
                    counted=figure(baselines["kneser-ney"]),
                    learned=figure(heldout),
                )
            )


def writing(lab: Lab, frame: Frame) -> None:
    card = st.card(_("What it writes"))
    with card.header_extras:
        sampling = sampling_controls("recurrent")
    with card:
        prefix = typed(
            _("Prefix"), "recurrent.prefix", lab.source, lab.dataset.opening(), label_visibility="collapsed"
        )
        sample = lab.inspect(frame).generate(prefix, sampling)
        show_sample(sample, lab.dataset.joint, height=HEIGHT - 56)
        describe_sample(sample)


def trap(lab: Lab, frame: Frame, stage: Stage) -> None:
    """Two more quick runs: one that can read the answer, and one from which it is hidden."""
    specs = (lab.spec.two_way(lab.dataset, lab.source, way) for way in ("both", "blank"))
    if not (frames := stage.alongside(*specs, doing=_("Training two bidirectional models…"))):
        return
    cheat, filler = frames
    note(cheat=cheat.metrics["heldout_perplexity"], filler=filler.metrics["heldout_perplexity"])
    left, right = st.columns(2)
    with left, st.card(_("Predicting the next token, both ways")):
        show_sample(
            lab.inspect(cheat).generate(lab.dataset.opening(), Sampling(temperature=0)),
            lab.dataset.joint,
            height=270,
        )
        score = cheat.metrics["heldout_perplexity"]
        notice(
            _(
                "Its held-out perplexity is **{score}**, because the backward pass has already read the "
                "answer. When it writes, there is no answer to read.",
                score=figure(score),
            )
            if score < 0.8 * frame.metrics["heldout_perplexity"]
            else _(
                "Its held-out perplexity is **{score}**. It has yet to learn to cheat.", score=figure(score)
            )
        )
    with right, st.card(_("Filling a blank, both ways")):
        text = typed(
            _("Mark the blank with _"), "recurrent.blank", lab.source, lab.dataset.example_with_blank()
        )
        guesses = lab.inspect(filler).fill(text)
        chart(bar_chart([(visible(token), p) for token, p in guesses], _("Probability")), height=200)
        notice(
            _(
                "With the token itself hidden, both sides are fair evidence: a held-out perplexity of "
                "**{score}**, against {forward} from the left alone.",
                score=figure(filler.metrics["heldout_perplexity"]),
                forward=figure(frame.metrics["heldout_perplexity"]),
            )
        )


main()
