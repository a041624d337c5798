"""Accuracy against the number of labelled examples, for several ways to use a pretrained model."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from engine.contextual.entries import MODELS, PretrainEntry
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.examples import Examples, noise
from engine.data.unsuitable import is_gentle
from engine.messages import one_line
from engine.runs.task import Metrics
from seqlab.language import _, plainly
from seqlab.views.charts.base import DASHED, SOLID, Spec, Style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart
from seqlab.views.charts.markup import table
from seqlab.views.figure import Caption, Figure
from seqlab.views.transfer import BASELINES, look

CONTROLS = {"bert": "scratch", "elmo": "plain"}  # a method → the same without its pretraining

Scores = dict[int, float]  # by the number of examples
Known = Mapping[int, Mapping[str, Metrics]]  # the baselines, likewise; empty while they are on their way


def accuracy_by_size(
    examples: Examples, methods: Mapping[str, Scores], known: Known, late: Sequence[str]
) -> Figure:
    """`late` are the methods that are still being pretrained."""
    sizes = examples.sizes
    curves = {(_(METHODS[name].label), *look(name)): scores for name, scores in methods.items()}
    if late:
        caption = Caption(
            "Pretraining for {methods}…", methods=", ".join(_(METHODS[name].label) for name in late)
        )
    elif all(len(scores) == len(sizes) for scores in methods.values()) and all(known.values()):
        caption = _best(sizes[-1], curves, known) + _gains(sizes, methods) + _chance(len(examples.heldout))
    else:
        caption = Caption("Training the runs to compare…")
    named = {f"{name}_{size}": score for name, scores in methods.items() for size, score in scores.items()}
    named |= {f"bag_{size}": one["bag-of-words"]["heldout_accuracy"] for size, one in known.items() if one}
    return Figure.chart(_chart(sizes, curves, known), caption, **named)


def probe(
    title: str, entry: PretrainEntry, sizes: list[int], heldout: int, scores: Scores, known: Known
) -> list[Figure]:
    """The headlines and the chart of a published model, frozen, as far as it has been tried."""
    size, name = max(scores), _("{model}, frozen", model=title)
    last = {baseline: metrics["heldout_accuracy"] for baseline, metrics in known[size].items()}
    rows = [
        (plainly(name), f"{scores[size]:.1%}", _("Commonest label: {share:.0%}", share=last["majority"])),
        (_("Bag of words"), f"{last['bag-of-words']:.1%}", _("On the same examples")),
        (_("Labelled examples"), f"{size:,}", _("Held out: {count:,}", count=heldout)),
    ]
    curves = {(name, MODEL_COLOURS[entry.name], SOLID): scores}
    caption = _best(size, curves, known) + _chance(heldout)
    caption += Caption(
        "Logistic regression reads the mean of the model's top layer. No weight of the model changes."
    )
    return [Figure.headlines(rows), Figure.chart(_chart(sizes, curves, known), caption)]


def some_examples(examples: Examples, *, is_own: bool) -> Figure:
    """Of a public data set, only ones that suit a classroom's wall."""
    shown = [one for one in examples.heldout[:40] if is_own or is_gentle(" ".join(one.texts))][:6]
    headings = [_("Label"), _("Text"), _("Second text")] if examples.are_pairs else [_("Label"), _("Text")]
    rows = [[examples.labels[one.label], *(one_line(text, 400) for text in one.texts)] for one in shown]
    caption = Caption("Some held-out examples. There are **{count}** labels.", count=len(examples.labels))
    return Figure(_("The examples"), table(headings, rows), caption)


def _chart(sizes: list[int], curves: Mapping[Style, Scores], known: Known) -> Spec:
    dots: dict[Style, Any] = {
        style: (list(scores), list(scores.values())) for style, scores in curves.items()
    }
    lines, ready = dict(dots), [size for size in sizes if known.get(size)]
    for name, (label, colour) in BASELINES.items():
        lines[_(label), colour, DASHED] = ready, [known[size][name]["heldout_accuracy"] for size in ready]
    values = [value for _x, scores in lines.values() for value in scores] or [0.5]
    domain = np.floor(10 * min(values) - 0.1) / 10, np.ceil(10 * max(values) + 0.1) / 10
    x = Axis(_("Labelled examples"), (sizes[0] / 1.3, sizes[-1] * 1.3), log=True, ticks=tuple(sizes))
    return curves_chart(x, Axis(_("Held-out accuracy"), domain, number=".0%"), lines, dots=dots)


def _best(size: int, curves: Mapping[Style, Scores], known: Known) -> Caption:
    best = max(curves, key=lambda style: curves[style][size])
    return Caption(
        "With {size:,} examples, the bag of words scores **{bag:.1%}**, against **{accuracy:.1%}** at best "
        "({method}).",
        size=size,
        method=plainly(best[0]),
        accuracy=curves[best][size],
        bag=known[size]["bag-of-words"]["heldout_accuracy"],
    )


def _gains(sizes: list[int], methods: Mapping[str, Scores]) -> Caption:
    caption, few, most = Caption(), sizes[(len(sizes) - 1) // 2], sizes[-1]
    for name, control in CONTROLS.items():
        if name in methods and control in methods:
            gain = {size: 100 * (methods[name][size] - methods[control][size]) for size in (few, most)}
            caption += Caption(
                "Pretraining changes {model}'s accuracy by **{change:+.1f}** points.",
                model=_(MODELS[name].label),
                change=gain[most],
            )
            if few < most:
                caption += Caption("With only {size:,}, it is **{change:+.1f}**.", size=few, change=gain[few])
    return caption


def _chance(heldout: int) -> Caption:
    return Caption("Any difference under {noise:.0f} points may be chance.", noise=100 * noise(heldout))
