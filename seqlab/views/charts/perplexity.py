"""A language model's perplexity through training, beside its rivals and its baselines."""

from collections.abc import Mapping
from typing import Any

from engine.language.entries import MODELS
from engine.messages import N_
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, DOTTED, GREY, SOLID, Spec, Style, pin_style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart, level, step_axis
from seqlab.views.frame import Frame

BASELINES = {
    "kneser-ney": (N_("Kneser-Ney"), base.TEAL, DASHED),
    "unigram": (N_("Unigram"), GREY, DASHED),
    "uniform": (N_("Uniform"), GREY, DOTTED),
}


def perplexity_chart(
    runs: Mapping[str, Frame],
    pinned: Mapping[str, Frame],
    baselines: Mapping[str, float],
    size: int,
    clock: str,
) -> Spec:
    """`runs` maps a model to its run; the first also shows its training part. `clock` is a point's field."""

    def curve(frame: Frame, part: str) -> tuple[list[float], list[float]]:
        return frame.curve(f"{part}_perplexity", clock)

    lines: dict[Style, Any] = {
        (_(MODELS[model].label), MODEL_COLOURS[model], SOLID): curve(frame, "heldout")
        for model, frame in runs.items()
    }
    model, own = next(iter(runs.items()))
    lines[_("Training part"), MODEL_COLOURS[model], DOTTED] = curve(own, "train")
    lines |= {pin_style(label): curve(frame, "heldout") for label, frame in pinned.items()}
    frames = [*runs.values(), *pinned.values()]
    if clock == "step":
        x = step_axis(*(frame.run.spec.steps for frame in frames))
    else:
        x = Axis(
            _("Seconds of training"), (0, 5 * (1 + max(frame.points[-1].seconds for frame in frames) // 5))
        )
    scores = [score for _x, scores in lines.values() for score in scores]
    lines |= {
        (_(label), colour, dashes): level(x, baselines[name])
        for name, (label, colour, dashes) in BASELINES.items()
        if name in baselines
    }
    floor = max(
        step
        for step in (1, 2, 10, 20, 50)
        if step == 1 or step < min(size / 10, *scores, *baselines.values())
    )
    return curves_chart(x, Axis(_("Perplexity"), (floor, 1.15 * size), log=True), lines)
