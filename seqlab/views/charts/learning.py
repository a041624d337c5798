"""A translator's scores through training, beside other runs and the baselines."""

from collections.abc import Mapping
from typing import Any

from engine.data.catalogue import CATALOGUE, GENERATED
from engine.messages import N_
from engine.runs.task import Metrics
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, DOTTED, GREY, Spec, Style
from seqlab.views.charts.curves import Axis, curves_chart, level, step_axis
from seqlab.views.frame import Frame

SCORES = {"bleu": N_("BLEU"), "chrf": N_("chrF"), "loss": N_("Loss")}
BASELINES = {
    "nearest-sentence": (N_("Nearest sentence"), base.TEAL, DASHED),
    "word-by-word": (N_("Word by word"), GREY, DASHED),
}


def learning_chart(runs: Mapping[Style, Frame], baselines: Mapping[str, Metrics], score: str) -> Spec:
    """The first of the runs also shows its loss on training pairs."""
    metric, ((_label, colour, _dashes), own) = f"heldout_{score}", next(iter(runs.items()))
    x = step_axis(*(frame.run.spec.steps for frame in runs.values()))
    lines: dict[Style, Any] = {style: frame.curve(metric) for style, frame in runs.items()}
    if score == "loss":
        lines[_("Training part"), colour, DOTTED] = own.curve("train_loss")
        return curves_chart(x, Axis(_("Nats per token"), (0, 1 + int(own.points[0].metrics[metric]))), lines)
    for name, (label, shade, dashes) in BASELINES.items():
        if name in baselines:
            lines[_(label), shade, dashes] = level(x, baselines[name][metric])
    is_generated = own.spec.data in CATALOGUE and CATALOGUE[own.spec.data].credit == GENERATED
    top = 102 if is_generated or max(max(values) for _x, values in lines.values()) >= 45 else 50
    return curves_chart(x, Axis(_("Held-out {score}", score=_(SCORES[score])), (0, top)), lines)
