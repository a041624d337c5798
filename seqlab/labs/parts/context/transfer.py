"""Transfer: accuracy against the number of labelled examples, for each way to use a pretrained model."""

from dataclasses import dataclass, replace
from typing import Any

from engine.contextual.transfer.baselines import baselines
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.examples import Examples
from engine.contextual.transfer.spec import FineTuneSpec, foundation, has_tatoeba
from engine.data.labelled import LabelReading
from engine.messages import N_
from engine.runs.source import Source
from engine.runs.task import Metrics
from seqlab.labs.choices import Choices
from seqlab.labs.elements import Part, Parts, Shown, Sidebar, Stack, note
from seqlab.labs.inputs import Pills, Tab
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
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
    def rivals(visit: Visit, own: str) -> Parts[list[str]]:
        """The methods to set beside the chosen one."""
        offered = {
            name: _(one.label) for name, one in METHODS.items() if not one.reads_translator or has_tatoeba()
        }
        yield Sidebar(pills := Pills(_("Compare"), "context.rivals", offered, ["bert", "scratch", "elmo"]))
        if not has_tatoeba():
            yield Sidebar(
                note(_("CoVe needs Tatoeba's French pairs. Choose them once in the translation lab."))
            )
        return [name for name in METHODS if name in visit[pills] or name == own]

    def but(self, **changes: Any) -> FineTuneSpec:
        return FineTuneSpec.suited_to(self.examples, self.source, self.choices.values | changes)

    def draw(self, frame: Frame, stage: Stage) -> Parts:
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
        frame, beside = replace(frame, data=self.examples), known[self.spec.examples]
        yield views.scores(frame, baselines=beside)
        by_size = contest.accuracy_by_size(self.examples, scores, known, late)
        yield Stack(Shown(by_size, height=290), border=True, gap="xsmall")
        tabs: dict[Tab, Part] = {}
        if self.spec.entry.mixes_layers:
            tabs["mix-of-layers", N_("The mix of layers")] = lambda: Shown(
                views.mix_of_layers(frame), height=200
            )
        tabs |= {
            ("learning", N_("Learning")): lambda: Shown(
                views.learning_curve(frame, baselines=beside), height=290
            ),
            ("examples", N_("The examples")): lambda: contest.some_examples(
                self.examples, is_own=bool(self.source.path)
            ),
        }
        yield stage.tabs("context.transfer.tab", tabs)
