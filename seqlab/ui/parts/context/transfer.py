"""Transfer: accuracy against the number of labelled examples, for each way to use a pretrained model."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from engine.contextual.transfer.baselines import baselines
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.examples import Examples
from engine.contextual.transfer.spec import FineTuneSpec, foundation, has_tatoeba
from engine.data.labelled import LabelReading
from engine.messages import N_
from engine.runs.source import Source
from engine.runs.task import Metrics
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.parts.context.labelled import show_examples
from seqlab.ui.running.stage import Stage
from seqlab.ui.widgets import pills
from seqlab.views import contest
from seqlab.views import transfer as views
from seqlab.views.frame import Frame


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
        sizes, known, scores = self.examples.sizes, dict[int, dict[str, Metrics]](), {}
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
                late.append(method)
            else:
                runs = {
                    size: stage.follow(self.but(model=method, examples=size), holds=False) for size in sizes
                }
                scores[method] = {
                    size: run.metrics["heldout_accuracy"]
                    for size, run in runs.items()
                    if run and (run.position == frame.position or run.run.failure)
                }
        frame = replace(frame, data=self.examples)
        show(views.scores(frame, baselines=known[self.spec.examples]))
        with st.container(border=True, gap="xsmall"):
            show(contest.accuracy_by_size(self.examples, scores, known, late), height=290)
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
