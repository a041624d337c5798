"""Views of a classifier that starts from a pretrained model."""

from collections.abc import Mapping
from typing import Any

from engine.contextual.transfer.examples import Examples, noise
from engine.contextual.transfer.spec import FineTuneSpec, open_examples
from engine.messages import N_
from engine.runs.task import Metrics
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, DOTTED, GREY, SOLID, Style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, bar_chart, curves_chart, level, step_axis
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame

LOOKS = {
    "bert": (MODEL_COLOURS["bert"], SOLID),
    "gpt": (MODEL_COLOURS["gpt"], SOLID),
    "scratch": (MODEL_COLOURS["bert"], DOTTED),
    "elmo": (MODEL_COLOURS["elmo"], SOLID),
    "taglm": (base.OLIVE, SOLID),
    "cove": (base.VIOLET, SOLID),
    "plain": (MODEL_COLOURS["elmo"], DOTTED),
}
BASELINES = {"bag-of-words": (N_("Bag of words"), base.TEAL), "majority": (N_("Commonest label"), GREY)}

Baselines = Mapping[str, Metrics] | None  # None has them scored here; empty means that they are on their way


def look(method: str) -> tuple[str, tuple[int, int]]:
    return LOOKS.get(method, (base.VIOLET, DOTTED))


@view("scores")
def scores(frame: Frame[FineTuneSpec], *, baselines: Baselines = None) -> Figure:
    spec, metrics, known = frame.spec, frame.metrics, _accuracies(frame, baselines)
    commonest = _("Commonest training label: {share:.0%}", share=known["majority"]) if known else "…"
    heldout = _("Held out: {count:,}", count=len(_examples(frame).heldout))
    return Figure.headlines(
        [
            (_(spec.entry.label), f"{metrics['heldout_accuracy']:.1%}", commonest),
            (_("Bag of words"), f"{known['bag-of-words']:.1%}" if known else "…", _("On the same examples")),
            (_("On its training examples"), f"{metrics['train_accuracy']:.1%}", _("Not a fair test")),
            (_("Labelled examples"), f"{spec.examples:,}", heldout),
        ]
    )


@view("learning-curve")
def learning_curve(frame: Frame[FineTuneSpec], *, baselines: Baselines = None) -> Figure:
    x, (colour, _dashes) = step_axis(frame.spec.steps), look(frame.spec.model)
    lines: dict[Style, Any] = {
        (_("Held out"), colour, SOLID): frame.curve("heldout_accuracy"),
        (_("Training part"), colour, DOTTED): frame.curve("train_accuracy"),
    }
    for name, accuracy in _accuracies(frame, baselines).items():
        lines[_(BASELINES[name][0]), BASELINES[name][1], DASHED] = level(x, accuracy)
    gap = frame.metrics["train_accuracy"] - frame.metrics["heldout_accuracy"]
    caption = Caption("The two curves are **{gap:.0f} points** apart.", gap=abs(100 * gap))
    if frame.step and gap > noise(min(frame.spec.examples, len(_examples(frame).heldout))):
        caption += Caption("That much was learned by heart.")
    else:
        caption += Caption("That is no sign of learning by heart.")
    return Figure.chart(curves_chart(x, Axis(_("Accuracy"), (0, 1.02), number=".0%"), lines), caption)


@view("mix-of-layers", lambda spec: spec.entry.mixes_layers)
def mix_of_layers(frame: Frame[FineTuneSpec]) -> Figure:
    shares = [share for name, share in frame.metrics.items() if name.startswith("mix_")]
    if max(shares) - min(shares) < 0.01:
        caption = Caption("The task chooses how much of each frozen layer to read, and so far favours none.")
    else:
        caption = Caption(
            "The task chooses how much of each frozen layer to read, and here favours layer **{layer}**. "
            "Layer 0 is the static embedding. TagLM reads only the top one.",
            layer=shares.index(max(shares)),
        )
    bars = [(_("Layer {layer}", layer=layer), share) for layer, share in enumerate(shares)]
    return Figure.chart(bar_chart(bars, _("Weight in the mix")), caption)


def _examples(frame: Frame[FineTuneSpec]) -> Examples:
    return frame.data or open_examples(frame.run.source, frame.spec)


def _accuracies(frame: Frame[FineTuneSpec], baselines: Baselines) -> dict[str, float]:
    known = frame.spec.baselines(frame.run.source) if baselines is None else baselines
    return {name: metrics["heldout_accuracy"] for name, metrics in known.items()}
