"""Views of pretraining."""

from collections.abc import Mapping

from engine.contextual.evaluation import baselines
from engine.contextual.spec import PretrainSpec
from engine.runs.task import Metrics
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts.base import DASHED, GREY, SOLID, TEAL, pin_style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart, level, step_axis
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.text import rounded


@view("scores")
def scores(frame: Frame[PretrainSpec]) -> Figure:
    entry, metrics, unigram = frame.spec.entry, frame.metrics, _unigram(frame)
    rows = [
        (
            _("Masked words guessed") if entry.is_masked else _("Next words guessed"),
            f"{metrics[entry.accuracy]:.1%}",
            _("The commonest word: {share:.1%}", share=unigram[entry.accuracy]),
        ),
        (
            _("Held-out perplexity"),
            rounded(metrics["heldout_perplexity"]),
            _("Unigram: {perplexity}", perplexity=rounded(unigram["heldout_perplexity"])),
        ),
    ]
    if entry.is_masked:
        rows.append((_("Next sentence"), f"{metrics['next_sentence_accuracy']:.1%}", _("A coin: 50%")))
    return Figure.headlines(rows)


@view("learning-curve")
def learning_curve(frame: Frame[PretrainSpec], *, pinned: Mapping[str, Frame] = {}) -> Figure:
    spec, name = frame.spec, frame.spec.entry.accuracy
    x, commonest = step_axis(*(one.spec.steps for one in (frame, *pinned.values()))), _unigram(frame)[name]
    lines = {(_(spec.entry.label), MODEL_COLOURS[spec.model], SOLID): frame.curve(name)}
    lines |= {pin_style(label): pin.curve(name) for label, pin in pinned.items()}
    levels = {(_("Commonest word"), GREY, DASHED): level(x, commonest)}
    if spec.entry.is_masked:
        lines[_("Next sentence"), TEAL, SOLID] = frame.curve("next_sentence_accuracy")
        levels[_("A coin"), TEAL, DASHED] = level(x, 0.5)
    highest = max(max(values) for _steps, values in (*lines.values(), *levels.values()))
    y = Axis(
        _("Held-out accuracy"), (0, next(top for top in (0.3, 0.7, 1.01) if highest < top)), number=".0%"
    )
    caption = Caption(
        "With no labels but the text itself, it is right **{times:.1f} times** as often as the baseline.",
        times=frame.metrics[name] / commonest if commonest else 0,
    )
    if frame.metrics.get("next_sentence_accuracy", 1) < 0.55 and spec.preset != "long":
        caption += Caption("The next sentence gives one bit a pair to learn from, and needs the long recipe.")
    return Figure.chart(curves_chart(x, y, {**lines, **levels}), caption)


def _unigram(frame: Frame[PretrainSpec]) -> Metrics:
    spec = frame.spec
    return baselines(frame.data or spec.dataset(frame.run.source), spec.entry, spec.max_tokens)["unigram"]
