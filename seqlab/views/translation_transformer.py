"""Views of a Transformer that translates: its heads, and what each of its parts is for."""

from typing import Literal

from engine.messages import N_
from engine.nn.heads import HeadName
from engine.translation.dataset import SAMPLE
from engine.translation.spec import TranslationSpec
from seqlab.language import _
from seqlab.views.catalogue import view
from seqlab.views.charts.base import GREY, SOLID
from seqlab.views.charts.learning import learning_chart
from seqlab.views.charts.markup import table
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.heads import Heads
from seqlab.views.translation import dataset_of, inspect, sentence, style_of

COMPARED = 30  # sentences
WITHOUT = {
    "positions": N_(
        "Without positions, the encoder sees a bag of words, and must guess their order. In short, regular "
        "sentences it often can."
    ),
    "scaling": N_("The division by √d matters for wide heads. A narrow one has small scores anyway."),
    "mask": N_(
        "Without the mask, the decoder can read its answer in training. The loss then says nothing about "
        "translating, when there is no answer to read."
    ),
}

Part = Literal["positions", "scaling", "mask"]


def _is_transformer(spec: TranslationSpec) -> bool:
    return spec.entry.has_heads


@view("heads", _is_transformer)
def heads(frame: Frame[TranslationSpec], *, text: str | None = None) -> Figure:
    return Heads(inspect(frame).translate(sentence(frame, text)).attention).every_head()


def scores_without(frame: Frame[TranslationSpec], off: frozenset[HeadName]) -> Figure:
    """Of a Transformer with some heads switched off."""
    spec, whole = frame.spec, inspect(frame)
    silenced = whole.sample_bleu_without(off)
    sample = _("On {count} held-out sentences", count=min(SAMPLE, len(whole.dataset.heldout)))
    rows = [
        (
            _("BLEU with {count} of {heads} heads off", count=len(off), heads=3 * spec.layers * spec.heads),
            f"{silenced:.1f}",
            sample,
        ),
        (_("BLEU with every head on"), f"{whole.sample_bleu:.1f}", sample),
    ]
    return Figure.headlines(rows, intact=whole.sample_bleu, silenced=silenced, off=len(off))


@view("control-curve", _is_transformer)
def control_curve(
    frame: Frame[TranslationSpec],
    *,
    without: Part = "positions",
    score: Literal["bleu", "chrf", "loss"] = "bleu",
    control: Frame | None = None,
) -> Figure:
    """Beside a `control`, which is trained `without` one part."""
    control = control or frame.beside(frame.spec.but(without=without))
    runs = {style_of(frame): frame, (_("Control"), GREY, SOLID): control}
    own, other = frame.metrics, control.metrics
    caption = Caption(
        "The control scores **{control:.1f}** BLEU against **{own:.1f}**, with a held-out loss of "
        "{control_loss} against {own_loss}.",
        control=other["heldout_bleu"],
        own=own["heldout_bleu"],
        control_loss=other["heldout_loss"],
        own_loss=own["heldout_loss"],
    )
    if own["heldout_bleu"] < 30:
        caption += Caption("The Transformer has not yet learned enough for this to mean much.")
    else:
        caption += Caption(WITHOUT[without])
    chart = learning_chart(runs, {}, score)
    return Figure.chart(
        chart, caption, control_bleu=other["heldout_bleu"], control_loss=other["heldout_loss"]
    )


@view("control-translations", _is_transformer)
def control_translations(
    frame: Frame[TranslationSpec], *, without: Part = "positions", control: Frame | None = None
) -> Figure:
    """Three held-out sentences; first those on which the two differ."""
    control, dataset = control or frame.beside(frame.spec.but(without=without)), dataset_of(frame)
    examples = dataset.some_examples(COMPARED, 0)
    written = [inspect(run).translate_examples(COMPARED, 0) for run in (frame, control)]
    every = zip([one.source for one in examples], *written, [one.target for one in examples], strict=True)
    rows = [map(dataset.text, row) for row in sorted(every, key=lambda row: row[1] == row[2])[:3]]
    return Figure(_("Controls"), table([_("Source"), _("Transformer"), _("Control"), _("Reference")], rows))
