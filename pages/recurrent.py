"""Recurrent language models: watch one learn to write, and look at the gates that do it."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from engine.language import counting
from engine.language.dataset import Dataset, Preparing
from engine.language.features import FEATURES, overfitted_since
from engine.language.sampling import Sampling
from engine.language.spec import LanguageSpec
from engine.messages import N_
from engine.nn.spec import CELLS
from engine.runs.source import Source
from ui.charts.curves import bar_chart
from ui.charts.diagrams import VALUE_NAMES, cell_diagram
from ui.charts.perplexity import perplexity_chart
from ui.controls import Choices, kept, switch
from ui.data_picker import pick_data
from ui.figures import against, figure, headlines, notice, visible
from ui.language import _, verbatim
from ui.pins import Pins
from ui.player import Frame, Stage, play
from ui.tokens import show_heatmap, show_sample, show_surprise, show_values
from ui.writing import describe_sample, open_text, sampling_controls, typed

if TYPE_CHECKING:
    from engine.language.diagnostics import Inside, Inspector

ADVANCED = ["hidden", "steps", "learning_rate", "decay_rate", "optimiser", "dropout", "weight_decay", "clip"]
ADVANCED += ["span", "batch", "embedding", "tied", "vocabulary", "first_tokens", "seed"]
CLOCKS = {"step": N_("By step"), "seconds": N_("By time")}
HEIGHT = 305


@dataclass(frozen=True)
class Lab:
    source: Source
    dataset: Dataset
    choices: Choices
    race: bool

    def spec(self, **changes: object) -> LanguageSpec:
        return LanguageSpec.suited_to(self.dataset, self.source, self.choices.values | changes)

    def inspect(self, frame: Frame) -> "Inspector":
        from engine.language.diagnostics import Inspector  # the controls need not wait for torch

        return Inspector.of(frame.run, frame.position, self.dataset)


def main() -> None:
    choices = Choices("recurrent", LanguageSpec)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        choices.controls(LanguageSpec(**choices.values), "model", "layers", "preset")
        race = st.toggle(_("Race all three models"), **kept("recurrent.race", False))
    lab = Lab(
        source,
        open_text(choices, source, LanguageSpec.preparing(source, choices.values), trains=True),
        choices,
        race,
    )
    with st.sidebar:
        choices.advanced(lab.spec(), *ADVANCED)
        choices.reset_button()
    pins = Pins(choices.name, lab.spec(), same=Preparing.model_fields)
    play(choices, lab.spec(), source, pins, partial(draw, lab))


def draw(lab: Lab, frame: Frame, stage: Stage) -> None:
    scores = stage.meanwhile(counting.baselines, lab.source, lab.dataset.how) or {}
    baselines = {name: metrics["heldout_perplexity"] for name, metrics in scores.items()}
    heldout, train = (frame.points[-1].metrics[f"{part}_perplexity"] for part in ("heldout", "train"))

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
                figure(lab.spec().passes(lab.dataset, frame.points[-1].step)),
                _("{count:,} weights", count=lab.inspect(frame).weights),
            ),
        ]
    )
    left, right = st.columns(2)
    with left:
        learning(lab, frame, stage, baselines)
    with right:
        writing(lab, frame)
    tabs = {
        N_("Surprise"): partial(surprise, lab, frame),
        N_("Gates and states"): partial(gates, lab, frame),
        N_("One cell"): partial(one_cell, lab, frame),
        N_("Find a unit"): partial(find_unit, lab, frame),
        N_("The bidirectional trap"): partial(trap, lab, frame, stage),
    }
    stage.tabs("recurrent.tab", tabs)


def learning(lab: Lab, frame: Frame, stage: Stage, baselines: dict[str, float]) -> None:
    card, own = st.card(_("Perplexity")), lab.spec().model
    with card.header_extras:
        clock = switch(_("Perplexity"), "recurrent.clock", CLOCKS, label_visibility="collapsed")
    rivals = {model: stage.follow(lab.spec(model=model)) for model in CELLS if lab.race and model != own}
    runs = {own: frame} | {model: rival for model, rival in rivals.items() if rival}
    heldout = frame.points[-1].metrics["heldout_perplexity"]
    with card:
        st.vega_lite_chart(
            perplexity_chart(runs, stage.pinned, baselines, len(lab.dataset.vocabulary), clock), height=HEIGHT
        )
        if best := overfitted_since(frame.points):
            notice(
                _(
                    "**It is overfitting:** the held-out perplexity was lowest at step {step:,}, at {best}. "
                    "Since then it has been memorising the training text.",
                    step=best.step,
                    best=figure(best.metrics["heldout_perplexity"]),
                )
            )
        elif lab.race:
            standing = sorted(
                (run.points[-1].metrics["heldout_perplexity"], _(CELLS[model])) for model, run in runs.items()
            )
            notice(
                _(
                    "Each gets about the same computing time. Held out, they stand at {standing}.",
                    standing=", ".join(f"{name} **{figure(score)}**" for score, name in standing),
                )
            )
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
        sample = lab.inspect(frame).write(prefix, sampling)
        show_sample(sample, lab.dataset.joint, height=HEIGHT - 56)
        describe_sample(sample)


def read_sentence(lab: Lab, frame: Frame) -> "Inside":
    example = lab.dataset.example(80 if lab.dataset.is_alphabetic else 24)
    return lab.inspect(frame).read(typed(_("A sentence to read"), "recurrent.sentence", lab.source, example))


def pick_unit(inside: "Inside", name: str) -> tuple[int, int]:
    layers, units = len(inside.layers), inside.layers[0][name].shape[1]
    layer = (
        st.number_input(_("Layer"), 1, layers, width=130, **kept(f"recurrent.layer.{layers}", layers))
        if layers > 1
        else 1
    )
    return layer - 1, st.number_input(
        _("Unit"), 0, units - 1, width=150, **kept(f"recurrent.unit.{units}", 0)
    )


def surprise(lab: Lab, frame: Frame) -> None:
    inside = read_sentence(lab, frame)
    show_surprise(inside.tokens, inside.bits, inside.guesses, lab.dataset.joint)
    notice(
        _(
            "Redder is less expected; hover for the model's five guesses. The perplexity here is "
            "**{perplexity}**, and the biggest surprise is {token}, at {bits:.1f} bits.",
            perplexity=figure(inside.perplexity),
            token=verbatim(visible(inside.tokens[inside.worst])),
            bits=inside.bits.max(),
        )
    )


def gates(lab: Lab, frame: Frame) -> None:
    inside = read_sentence(lab, frame)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = switch(
            _("Value"),
            f"recurrent.value.{lab.spec().model}",
            {name: VALUE_NAMES[name] for name in reversed(inside.layers[0])},
        )
        layer, unit = pick_unit(inside, name)
    grid = inside.layers[layer][name]
    show_values(inside.tokens, grid[:, unit], lab.dataset.joint)
    show_heatmap(inside.tokens, grid, unit)
    notice(
        _(
            "A row for each unit: orange is positive, blue negative. The text is coloured by unit {unit}, "
            "which runs from {low:z.2f} to {high:z.2f}. Unit **{liveliest}** varies most.",
            unit=unit,
            low=grid[:, unit].min(),
            high=grid[:, unit].max(),
            liveliest=inside.liveliest(layer, name),
        )
    )


def one_cell(lab: Lab, frame: Frame) -> None:
    inside, model = read_sentence(lab, frame), lab.spec().model
    count = len(inside.tokens)
    with st.container(horizontal=True, gap="medium"):
        layer, unit = pick_unit(inside, "hidden")
        time = st.slider(_("Token"), 1, count, **kept(f"recurrent.time.{count}", min(count, 8))) - 1
    values = inside.cell(layer, time, unit)
    st.image(cell_diagram(model, values), width=860, alt=_("One cell"))
    read = verbatim(visible(lab.dataset.joint.join(inside.tokens[max(0, time - 11) : time + 1])))
    if model == "rnn":
        notice(
            _(
                "After {read}, the unit is written afresh as **{value:z.2f}**. It has no gate with which to "
                "keep its old value.",
                read=read,
                value=values["hidden"],
            )
        )
    else:
        notice(
            _(
                "After {read}, the unit keeps **{share:.0%}** of its old state. The gates and the candidate "
                "are computed from the token and the whole hidden state.",
                read=read,
                share=values["forget" if model == "lstm" else "update"],
            )
        )


def find_unit(lab: Lab, frame: Frame) -> None:
    feature = switch(_("Feature"), "recurrent.feature", FEATURES)
    found = lab.inspect(frame).find_unit(feature)
    show_values(found.tokens, found.values, lab.dataset.joint)
    notice(
        _(
            "The best match is unit {unit} of layer {layer} ({name}). On text that played no part in "
            "choosing it, its correlation with the feature is **{r:z.2f}**; a typical unit has "
            "{typical:.2f}.",
            unit=found.unit,
            layer=found.layer + 1,
            name=_(VALUE_NAMES[found.name]),
            r=found.correlation,
            typical=found.typical,
        )
    )


def trap(lab: Lab, frame: Frame, stage: Stage) -> None:
    """Two more quick runs: one that can read the answer, and one from which it is hidden."""
    cheat, filler = (
        stage.follow(lab.spec().two_way(lab.dataset, lab.source, way)) for way in ("both", "blank")
    )
    if not cheat or not filler:
        st.info(_("Training two bidirectional models…"))
        return
    left, right = st.columns(2)
    with left, st.card(_("Predicting the next token, both ways")):
        show_sample(
            lab.inspect(cheat).write(lab.dataset.opening(), Sampling(temperature=0)), lab.dataset.joint
        )
        notice(
            _(
                "Its held-out perplexity is **{score}**, because the backward pass has already read the "
                "answer. When it writes, there is no answer to read.",
                score=figure(cheat.points[-1].metrics["heldout_perplexity"]),
            )
        )
    with right, st.card(_("Filling a blank, both ways")):
        text = typed(
            _("Mark the blank with _"), "recurrent.blank", lab.source, lab.dataset.example_with_blank()
        )
        guesses = lab.inspect(filler).fill(text)
        st.vega_lite_chart(
            bar_chart([(visible(token), p) for token, p in guesses], _("Probability")), height=200
        )
        notice(
            _(
                "With the token itself hidden, both sides are fair evidence: a held-out perplexity of "
                "**{score}**, against {forward} from the left alone.",
                score=figure(filler.points[-1].metrics["heldout_perplexity"]),
                forward=figure(frame.points[-1].metrics["heldout_perplexity"]),
            )
        )


main()
