"""Gradients through time: why they vanish or explode, and what gates, truncation and clipping do about it."""

import math
from functools import partial

import streamlit as st

from engine.gradients.diagnostics import Backward, gradient_norms, scalar_recursion, unit_circle
from engine.gradients.entries import KEYS
from engine.gradients.spec import RecallSpec
from engine.messages import N_
from engine.nn.cells import CELLS
from engine.runs.source import Source
from seqlab.ui.charts import base
from seqlab.ui.charts.base import DASHED, DOTTED, GREY, SOLID, Spec, Style, pin_style
from seqlab.ui.charts.curves import MODEL_COLOURS, Axis, curves_chart, level, log_top, step_axis
from seqlab.ui.components import chart
from seqlab.ui.controls import Choices
from seqlab.ui.figures import figure, headlines, notice
from seqlab.ui.language import _
from seqlab.ui.running.pins import Pins
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import slider

SOURCE = Source("recall")
ADVANCED = [
    "preset",
    "hidden",
    "steps",
    "optimiser",
    "learning_rate",
    "decay_rate",
    "clip",
    "weight_decay",
    "seed",
]
TRUNCATION_COLOURS = {"full": base.TEAL, "regular": base.RED, "random": base.VIOLET}
RECURSION_STEPS, HEIGHT = 50, 305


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
    play(choices, spec, SOURCE, Pins(choices.name, spec, same=[]), partial(draw, spec))


def draw(spec: RecallSpec, frame: Frame, stage: Stage) -> None:
    followed = {model: stage.follow(spec.but(model=model)) for model in CELLS}
    runs = {model: run for model, run in followed.items() if run}
    note(**{model: accuracy(run) for model, run in runs.items()})
    chance = _("chance: {share:.1%}", share=1 / KEYS)
    headlines(
        [
            (
                _("{model} recalls", model=_(CELLS[model].label)),
                f"{accuracy(runs[model]):.0%}" if model in runs else "…",
                chance,
            )
            for model in CELLS
        ]
    )

    styled = {(_(CELLS[model].label), MODEL_COLOURS[model], SOLID): run for model, run in runs.items()}
    styled |= {pin_style(label): pin for label, pin in stage.pinned.items()}
    left, right = st.columns([11, 9])
    with left, st.card(_("The gradient on its way back")):
        norms = {style: Backward.of(run.run, run.position).norms for style, run in styled.items()}
        note(**{f"{model}_gradient": norm[-1] for model, norm in zip(runs, norms.values(), strict=False)})
        x = Axis(_("Steps back from the question"), (0, max(map(len, norms.values())) - 1), number=",d")
        y = Axis(_("Gradient norm, relative"), (1e-12, log_top(1e4, *norms.values())), log=True, number=".0e")
        chart(curves_chart(x, y, {style: (range(len(n)), n) for style, n in norms.items()}), height=HEIGHT)
        reached = ", ".join(
            f"{style[0]} **{figure(n[-1])}**" for style, n in list(norms.items())[: len(runs)]
        )
        notice(
            _(
                "At the key, {lag} steps back, the gradient has been multiplied by: {reached}. Rewind to "
                "step 0 to see what each starts with.",
                lag=spec.lag,
                reached=reached,
            )
            + (
                f" {_('This is the whole gradient. In training, the truncation cuts it short.')}"
                if spec.truncation != "full"
                else ""
            )
        )
    with right, st.card(_("Held-out accuracy")):
        chart(accuracy_chart(styled), height=HEIGHT)
        learned = sum(accuracy(run) > 0.9 for run in runs.values())
        notice(
            _(
                "**{learned} of 3** models recall over 90% of the keys. A model can learn only from a "
                "gradient that reaches the key.",
                learned=learned,
            )
        )
    tabs = {
        ("truncation", N_("Truncation")): partial(truncation, spec, stage),
        ("clipping", N_("Clipping")): partial(clipping, spec, stage),
        ("why-it-happens", N_("Why it happens")): partial(why, runs.get("rnn")),
    }
    stage.tabs("gradients.tab", tabs)


def accuracy(frame: Frame) -> float:
    return frame.metrics["heldout_accuracy"]


def accuracy_chart(runs: dict[Style, Frame]) -> Spec:
    x = step_axis(*(run.run.spec.steps for run in runs.values()))
    lines = {style: run.curve("heldout_accuracy") for style, run in runs.items()}
    chance = {(_("Chance"), GREY, DASHED): level(x, 1 / KEYS)}
    return curves_chart(x, Axis(_("Accuracy"), (0, 1.03), number="%"), {**lines, **chance})


def truncation(spec: RecallSpec, stage: Stage) -> None:
    specs = spec.truncation_trial()
    if not (frames := stage.alongside(*specs)):
        return
    runs = {trial.truncation: run for trial, run in zip(specs, frames, strict=True)}
    note(**{kind: accuracy(run) for kind, run in runs.items()}, trial_lag=specs[0].lag)
    labels = {kind: _(label) for kind, label in spec.about("truncation").choices.items()}
    left, right = st.columns([11, 9])
    with left:
        errors = Backward.of(runs["full"].run, runs["full"].position).truncation_errors
        lines = {
            (_("Regular: bias"), TRUNCATION_COLOURS["regular"], SOLID): (errors.reaches, errors.regular_bias),
            (_("Random: bias"), TRUNCATION_COLOURS["random"], SOLID): (errors.reaches, errors.random_bias),
            (_("Random: deviation"), TRUNCATION_COLOURS["random"], DOTTED): (
                errors.reaches,
                errors.random_deviation,
            ),
        }
        x = Axis(_("Reach τ"), (2, int(errors.reaches[-1])), number=",d")
        bias, deviation = errors.at(spec.reach)
        y = Axis(
            _("Share of the full gradient"),
            (-0.05, max(3, math.ceil(bias), math.ceil(deviation))),
            number="%",
        )
        chart(curves_chart(x, y, lines), height=HEIGHT)
        notice(
            _(
                "At τ = {tau}, regular truncation is always off by **{bias:.0%}**. Random truncation is "
                "right on average, and scatters by **{deviation:,.0%}**. The full gradient has neither.",
                tau=spec.reach,
                bias=bias,
                deviation=deviation,
            )
        )
    with right:
        chart(
            accuracy_chart(
                {(labels[kind], TRUNCATION_COLOURS[kind], SOLID): run for kind, run in runs.items()}
            ),
            height=HEIGHT,
        )
        standing = ", ".join(f"{labels[kind]} **{accuracy(run):.0%}**" for kind, run in runs.items())
        notice(
            _(
                "Training the {model} with each, on a lag of {lag}: {standing}.",
                model=_(CELLS[spec.model].label),
                lag=specs[0].lag,
                standing=standing,
            )
        )


def clipping(spec: RecallSpec, stage: Stage) -> None:
    plain, clipped = spec.clipping_trial()
    if not (frames := stage.alongside(plain, clipped)):
        return
    off, on = frames
    note(unclipped=accuracy(off), clipped=accuracy(on))
    styles = (_("Not clipped"), base.RED, SOLID), (_("Clipped"), base.TEAL, SOLID)
    (wild, _same), (before, after) = (gradient_norms(run.run, run.position) for run in (off, on))
    left, right = st.columns([11, 9])
    with left:
        norms = {styles[1]: after, (_("Before clipping"), GREY, SOLID): before, styles[0]: wild}
        axes = (
            step_axis(plain.steps),
            Axis(_("Gradient norm"), (0.01, log_top(100, wild, before)), log=True),
        )
        chart(
            curves_chart(*axes, {style: (range(1, len(n) + 1), n) for style, n in norms.items()}),
            height=HEIGHT,
        )
        notice(
            _(
                "Unclipped, the norm has reached **{peak}**. Clipping keeps the direction, and cuts the "
                "length to θ = {theta:g}.",
                peak=figure(max(wild, default=0)),
                theta=clipped.clip,
            )
        )
    with right:
        chart(accuracy_chart(dict(zip(styles, (off, on), strict=True))), height=HEIGHT)
        notice(
            _(
                "One RNN, one seed, a lag of {lag} and SGD at rate {rate:g}: **{off:.0%}** without "
                "clipping, **{on:.0%}** with it.",
                lag=plain.lag,
                rate=plain.learning_rate,
                off=accuracy(off),
                on=accuracy(on),
            )
        )


def why(rnn: Frame | None) -> None:
    left, right = st.columns([11, 9])
    with left:
        c = slider(_("The factor c in aₜ = 1 + c·aₜ₋₁"), "gradients.factor", 0.5, 1.5, 0.9)
        total, first = scalar_recursion(c, RECURSION_STEPS)
        times = range(1, RECURSION_STEPS + 1)
        lines = {
            (_("The whole gradient, aₜ"), base.TEAL, SOLID): (times, total),
            (_("The first step's part"), base.RED, SOLID): (times, first),
        }
        axes = (
            Axis(_("Step, t"), (1, RECURSION_STEPS), number=",d"),
            Axis(
                _("Gradient"),
                (min(1e-6, base.decades(first[-1], 1)[0]), log_top(1e6, total)),
                log=True,
                number=".0e",
            ),
        )
        chart(curves_chart(*axes, lines), height=HEIGHT)
        notice(
            _(
                "After {steps} steps, the first one contributes **{first}** to a gradient of {total}. Below "
                "c = 1 it vanishes; above, it explodes.",
                steps=RECURSION_STEPS,
                first=figure(first[-1]),
                total=figure(total[-1]),
            )
        )
    if rnn:
        with right:
            roots = Backward.of(rnn.run, rnn.position).eigenvalues()
            reach = max(2, math.ceil(1.05 * max(abs(roots))))
            axes = Axis(_("Real part"), (-reach, reach)), Axis(_("Imaginary part"), (-reach, reach))
            dots = {(_("Eigenvalues"), MODEL_COLOURS["rnn"], SOLID): (roots.real, roots.imag)}
            circle = {(_("Size 1"), GREY, DASHED): unit_circle()}
            chart(curves_chart(*axes, circle, dots=dots), height=390, width=385)
            notice(
                _(
                    "In the RNN, the recurrent matrix plays the part of c. Its largest eigenvalue has size "
                    "**{radius:.2f}**, and tanh's slope can only shrink the product.",
                    radius=max(abs(roots)),
                )
            )


main()
