"""Views of the recall task: the gradient on its way back, and gates, truncation and clipping."""

import math
from collections.abc import Mapping, Sequence

from engine.gradients.entries import KEYS, MODELS
from engine.gradients.spec import RecallSpec
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, DOTTED, GREY, SOLID, Spec, Style, pin_style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart, level, log_top, step_axis
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.text import rounded
lazy from engine.gradients.diagnostics import Backward, gradient_norms, scalar_recursion, unit_circle

TRUNCATION_COLOURS = {"full": base.TEAL, "regular": base.RED, "random": base.VIOLET}
RECURSION_STEPS = 50

Runs = Mapping[str, Frame]


@view("scores")
def scores(frame: Frame[RecallSpec], *, models: Runs | None = None) -> Figure:
    """`models` are the runs of each model with these settings, as far as they have started."""
    runs, chance = _models(frame, models), _("chance: {share:.1%}", share=1 / KEYS)
    rows = [
        (
            _("{model} recalls", model=_(entry.label)),
            f"{_accuracy(runs[name]):.0%}" if name in runs else "…",
            chance,
        )
        for name, entry in MODELS.items()
    ]
    return Figure.headlines(rows, **{name: _accuracy(run) for name, run in runs.items()})


@view("gradient")
def gradient(
    frame: Frame[RecallSpec], *, models: Runs | None = None, pinned: Mapping[str, Frame] = {}
) -> Figure:
    runs = _models(frame, models)
    norms = {style: Backward.of(run.run, run.position).norms for style, run in _styled(runs, pinned).items()}
    at_key = {name: norm[-1] for name, norm in zip(runs, norms.values(), strict=False)}
    x = Axis(_("Steps back from the question"), (0, max(map(len, norms.values())) - 1), number=",d")
    y = Axis(_("Gradient norm, relative"), (1e-12, log_top(1e4, *norms.values())), log=True, number=".0e")
    caption = Caption(
        "At the key, {lag} steps back, the gradient has been multiplied by: {reached}. Rewind to "
        "step 0 to see what each starts with.",
        lag=frame.spec.lag,
        reached=", ".join(f"{_(MODELS[name].label)} **{rounded(norm)}**" for name, norm in at_key.items()),
    )
    if frame.spec.truncation != "full":
        caption += Caption("This is the whole gradient. In training, the truncation cuts it short.")
    chart = curves_chart(x, y, {style: (range(len(norm)), norm) for style, norm in norms.items()})
    return Figure.chart(chart, caption, **{f"{name}_gradient": norm for name, norm in at_key.items()})


@view("learning-curve")
def learning_curve(
    frame: Frame[RecallSpec], *, models: Runs | None = None, pinned: Mapping[str, Frame] = {}
) -> Figure:
    runs = _models(frame, models)
    caption = Caption(
        "**{learned} of {count}** models recall over 90% of the keys. A model can learn only from a "
        "gradient that reaches the key.",
        learned=sum(_accuracy(run) > 0.9 for run in runs.values()),
        count=len(MODELS),
    )
    return Figure.chart(_accuracy_chart(_styled(runs, pinned)), caption)


@view("truncation-error")
def truncation_error(frame: Frame[RecallSpec], *, trials: Sequence[Frame] = ()) -> Figure:
    """`trials` are the runs of the spec's `truncation_trial`."""
    full = next(run for run in _truncated(frame, trials) if run.spec.truncation == "full")
    errors = Backward.of(full.run, full.position).truncation_errors
    regular, random = TRUNCATION_COLOURS["regular"], TRUNCATION_COLOURS["random"]
    lines = {
        (_("Regular: bias"), regular, SOLID): (errors.reaches, errors.regular_bias),
        (_("Random: bias"), random, SOLID): (errors.reaches, errors.random_bias),
        (_("Random: deviation"), random, DOTTED): (errors.reaches, errors.random_deviation),
    }
    bias, deviation = errors.at(frame.spec.reach)
    x = Axis(_("Reach τ"), (2, int(errors.reaches[-1])), number=",d")
    top = max(3, math.ceil(bias), math.ceil(deviation))
    caption = Caption(
        "At τ = {tau}, regular truncation is always off by **{bias:.0%}**. Random truncation is "
        "right on average, and scatters by **{deviation:,.0%}**. The full gradient has neither.",
        tau=frame.spec.reach,
        bias=bias,
        deviation=deviation,
    )
    return Figure.chart(
        curves_chart(x, Axis(_("Share of the full gradient"), (-0.05, top), number="%"), lines), caption
    )


@view("truncation")
def truncation(frame: Frame[RecallSpec], *, trials: Sequence[Frame] = ()) -> Figure:
    runs = {run.spec.truncation: run for run in _truncated(frame, trials)}
    labels = {kind: _(label) for kind, label in frame.spec.about("truncation").choices.items()}
    lag = runs["full"].spec.lag
    caption = Caption(
        "Training the {model} with each, on a lag of {lag}: {standing}.",
        model=_(frame.spec.entry.label),
        lag=lag,
        standing=", ".join(f"{labels[kind]} **{_accuracy(run):.0%}**" for kind, run in runs.items()),
    )
    chart = _accuracy_chart(
        {(labels[kind], TRUNCATION_COLOURS[kind], SOLID): run for kind, run in runs.items()}
    )
    return Figure.chart(chart, caption, trial_lag=lag, **{kind: _accuracy(run) for kind, run in runs.items()})


@view("clipped-gradient")
def clipped_gradient(frame: Frame[RecallSpec], *, trials: Sequence[Frame] = ()) -> Figure:
    """`trials` are the runs of the spec's `clipping_trial`."""
    (plain_style, plain), (clipped_style, clipped) = _clipped(frame, trials).items()
    (wild, _same), (before, after) = (gradient_norms(run.run, run.position) for run in (plain, clipped))
    norms = {clipped_style: after, (_("Before clipping"), GREY, SOLID): before, plain_style: wild}
    y = Axis(_("Gradient norm"), (0.01, log_top(100, wild, before)), log=True)
    lines = {style: (range(1, len(norm) + 1), norm) for style, norm in norms.items()}
    caption = Caption(
        "Unclipped, the norm has reached **{peak}**. Clipping keeps the direction, and cuts the "
        "length to θ = {theta:g}.",
        peak=max(wild, default=0.0),
        theta=clipped.spec.clip,
    )
    return Figure.chart(curves_chart(step_axis(plain.spec.steps), y, lines), caption)


@view("clipping")
def clipping(frame: Frame[RecallSpec], *, trials: Sequence[Frame] = ()) -> Figure:
    runs = _clipped(frame, trials)
    plain, clipped = runs.values()
    caption = Caption(
        "One RNN, one seed, a lag of {lag} and SGD at rate {rate:g}: **{off:.0%}** without "
        "clipping, **{on:.0%}** with it.",
        lag=plain.spec.lag,
        rate=plain.spec.learning_rate,
        off=_accuracy(plain),
        on=_accuracy(clipped),
    )
    return Figure.chart(
        _accuracy_chart(runs), caption, unclipped=_accuracy(plain), clipped=_accuracy(clipped)
    )


@view("eigenvalues", lambda spec: not spec.entry.cell.keep_gate)
def eigenvalues(frame: Frame[RecallSpec]) -> Figure:
    roots = Backward.of(frame.run, frame.position).eigenvalues()
    reach = max(2, math.ceil(1.05 * max(abs(roots))))
    axes = Axis(_("Real part"), (-reach, reach)), Axis(_("Imaginary part"), (-reach, reach))
    dots = {(_("Eigenvalues"), MODEL_COLOURS[frame.spec.model], SOLID): (roots.real, roots.imag)}
    caption = Caption(
        "In the RNN, the recurrent matrix plays the part of c. Its largest eigenvalue has size "
        "**{radius:.2f}**, and tanh's slope can only shrink the product.",
        radius=max(abs(roots)),
    )
    return Figure.chart(curves_chart(*axes, {(_("Size 1"), GREY, DASHED): unit_circle()}, dots=dots), caption)


def recursion(c: float) -> Figure:
    """a_t = 1 + c·a_{t−1}, which needs no run."""
    (total, first), times = scalar_recursion(c, RECURSION_STEPS), range(1, RECURSION_STEPS + 1)
    lines = {
        (_("The whole gradient, aₜ"), base.TEAL, SOLID): (times, total),
        (_("The first step's part"), base.RED, SOLID): (times, first),
    }
    x = Axis(_("Step, t"), (1, RECURSION_STEPS), number=",d")
    y = Axis(
        _("Gradient"), (min(1e-6, base.decades(first[-1], 1)[0]), log_top(1e6, total)), log=True, number=".0e"
    )
    caption = Caption(
        "After {steps} steps, the first one contributes **{first}** to a gradient of {total}. Below "
        "c = 1 it vanishes; above, it explodes.",
        steps=RECURSION_STEPS,
        first=first[-1],
        total=total[-1],
    )
    return Figure.chart(curves_chart(x, y, lines), caption)


def _models(frame: Frame[RecallSpec], models: Runs | None) -> Runs:
    return models or {
        name: frame if name == frame.spec.model else frame.beside(frame.spec.but(model=name))
        for name in MODELS
    }


def _truncated(frame: Frame[RecallSpec], trials: Sequence[Frame]) -> Sequence[Frame[RecallSpec]]:
    return trials or [frame.beside(spec) for spec in frame.spec.truncation_trial()]


def _clipped(frame: Frame[RecallSpec], trials: Sequence[Frame]) -> dict[Style, Frame[RecallSpec]]:
    plain, clipped = trials or map(frame.beside, frame.spec.clipping_trial())
    return {(_("Not clipped"), base.RED, SOLID): plain, (_("Clipped"), base.TEAL, SOLID): clipped}


def _styled(runs: Runs, pinned: Runs) -> dict[Style, Frame]:
    styled: dict[Style, Frame] = {
        (_(MODELS[name].label), MODEL_COLOURS[name], SOLID): run for name, run in runs.items()
    }
    return styled | {pin_style(label): pin for label, pin in pinned.items()}


def _accuracy(frame: Frame) -> float:
    return frame.metrics["heldout_accuracy"]


def _accuracy_chart(runs: Mapping[Style, Frame]) -> Spec:
    x = step_axis(*(run.spec.steps for run in runs.values()))
    lines = {style: run.curve("heldout_accuracy") for style, run in runs.items()}
    chance = {(_("Chance"), GREY, DASHED): level(x, 1 / KEYS)}
    return curves_chart(x, Axis(_("Accuracy"), (0, 1.03), number="%"), {**lines, **chance})
