"""Transfer: accuracy against the number of labelled examples, for each way to use a pretrained model."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import streamlit as st

from engine.contextual.entries import MODELS
from engine.contextual.transfer.baselines import baselines
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.examples import Example, Examples, noise
from engine.contextual.transfer.spec import FineTuneSpec, foundation, has_tatoeba
from engine.data.labelled import LabelReading
from engine.messages import N_
from engine.runs.source import Source
from engine.runs.task import Metrics
from seqlab.language import _, plainly
from seqlab.ui.components import chart, show
from seqlab.ui.controls import Choices
from seqlab.ui.figures import notice
from seqlab.ui.parts.context.labelled import show_examples
from seqlab.ui.running.stage import Stage
from seqlab.ui.scene import note
from seqlab.ui.widgets import pills
from seqlab.views import transfer as views
from seqlab.views.charts.base import DASHED, Spec, Style
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.frame import Frame
from seqlab.views.transfer import BASELINES

Scores = dict[int, float]  # by the number of examples


@dataclass(frozen=True)
class Contest:
    """Several methods, each trained at every size. One of those runs is the lab's own."""

    source: Source
    examples: Examples
    choices: Choices
    spec: FineTuneSpec
    methods: list[str]

    @staticmethod
    def rivals(own: str) -> list[str]:
        """Widgets for the methods to set beside the chosen one."""
        offered = {
            name: _(one.label) for name, one in METHODS.items() if not one.reads_translator or has_tatoeba()
        }
        chosen = pills(_("Compare"), "context.rivals", offered, ["bert", "scratch", "elmo"])
        if not has_tatoeba():
            st.caption(_("CoVe needs Tatoeba's French pairs. Choose them once in the translation lab."))
        return [name for name in METHODS if name in chosen or name == own]

    def but(self, **changes: Any) -> FineTuneSpec:
        return FineTuneSpec.suited_to(self.examples, self.source, self.choices.values | changes)

    def draw(self, frame: Frame, stage: Stage) -> None:
        sizes, known, curves = self.examples.sizes, dict[int, dict[str, Metrics]](), dict[Style, Scores]()
        reading, plain = self.spec.part(LabelReading), replace(self.source, base=None)
        for size in sorted({*sizes, self.spec.examples}):
            known[size] = stage.meanwhile(baselines, plain, reading, size, self.spec.seed) or {}
        late = []
        for method in self.methods:
            start = (
                stage.meanwhile(foundation, self.but(model=method), self.source)
                if METHODS[method].is_pretrained
                else ()
            )
            if start is None or (start and not stage.finished(*start)):
                late.append(_(METHODS[method].label))
            else:
                runs = {
                    size: stage.follow(self.but(model=method, examples=size), holds=False) for size in sizes
                }
                scores = curves[_(METHODS[method].label), *views.look(method)] = {
                    size: run.metrics["heldout_accuracy"]
                    for size, run in runs.items()
                    if run and (run.position == frame.position or run.run.failure)
                }
                note(**{f"{method}_{size}": score for size, score in scores.items()})
        note(**{f"bag_{size}": one["bag-of-words"]["heldout_accuracy"] for size, one in known.items() if one})
        frame = replace(frame, data=self.examples)
        show(views.scores(frame, baselines=known[self.spec.examples]))
        with st.container(border=True, gap="xsmall"):
            chart(size_chart(sizes, curves, known), height=290)
            if late:
                notice(_("Pretraining for {methods}…", methods=", ".join(late)))
            elif all(len(scores) == len(sizes) for scores in curves.values()) and all(known.values()):
                notice(verdict(self.examples.heldout, sizes, curves, known))
            else:
                notice(_("Training the runs to compare…"))
        tabs = {
            ("learning", N_("Learning")): lambda: show(
                views.learning_curve(frame, baselines=known[self.spec.examples]), height=290
            ),
            ("examples", N_("The examples")): lambda: show_examples(self.examples, self.source),
        }
        mix = (
            {("mix-of-layers", N_("The mix of layers")): lambda: show(views.mix_of_layers(frame), height=200)}
            if self.spec.entry.mixes_layers
            else {}
        )
        stage.tabs("context.transfer.tab", mix | tabs)


def size_chart(
    sizes: list[int], curves: Mapping[Style, Scores], known: Mapping[int, Mapping[str, Metrics]]
) -> Spec:
    dots: dict[Style, Any] = {
        style: (list(scores), list(scores.values())) for style, scores in curves.items()
    }
    lines, ready = dict(dots), [size for size in sizes if known.get(size)]
    for name, (label, colour) in BASELINES.items():
        lines[_(label), colour, DASHED] = ready, [known[size][name]["heldout_accuracy"] for size in ready]
    values = [value for _x, scores in lines.values() for value in scores] or [0.5]
    y = Axis(
        _("Held-out accuracy"),
        (np.floor(10 * min(values) - 0.1) / 10, np.ceil(10 * max(values) + 0.1) / 10),
        number=".0%",
    )
    return curves_chart(
        Axis(_("Labelled examples"), (sizes[0] / 1.3, sizes[-1] * 1.3), log=True, ticks=tuple(sizes)),
        y,
        lines,
        dots=dots,
    )


def verdict(
    heldout: list[Example],
    sizes: list[int],
    curves: Mapping[Style, Scores],
    known: Mapping[int, Mapping[str, Metrics]],
) -> str:
    """With the difference that chance alone could make."""
    few, size = sizes[(len(sizes) - 1) // 2], sizes[-1]
    best = max(curves, key=lambda style: curves[style][size])
    bag = known[size]["bag-of-words"]["heldout_accuracy"]
    told = _(
        "With {size:,} examples, the bag of words scores **{bag:.1%}**, against **{accuracy:.1%}** at best "
        "({method}).",
        size=size,
        method=plainly(best[0]),
        accuracy=curves[best][size],
        bag=bag,
    )
    by_label = {style[0]: scores for style, scores in curves.items()}
    for with_it, without in (("bert", "scratch"), ("elmo", "plain")):
        one, other = (by_label.get(_(METHODS[name].label)) for name in (with_it, without))
        if one and other:
            told += " " + _(
                "Pretraining changes {model}'s accuracy by **{change:+.1f}** points.",
                model=_(MODELS[with_it].label),
                change=100 * (one[size] - other[size]),
            )
            if few < size:
                change = 100 * (one[few] - other[few])
                told += " " + _("With only {size:,}, it is **{change:+.1f}**.", size=few, change=change)
    return (
        told
        + " "
        + _("Any difference under {noise:.0f} points may be chance.", noise=100 * noise(len(heldout)))
    )
