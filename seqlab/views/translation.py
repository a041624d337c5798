"""Views of a translator: how it learns, what it writes, and where it looks."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from engine.nn.heads import merged
from engine.runs.task import Metrics
from engine.text.search import Searching
from engine.translation.dataset import BOS, PAD, RESERVED, UNK, Dataset
from engine.translation.scores import length_groups, length_metric
from engine.translation.spec import TranslationSpec
from seqlab.language import _, verbatim
from seqlab.views.catalogue import view
from seqlab.views.charts.base import BLUE, ORANGE, SOLID, Style, pin_style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.charts.learning import BASELINES, learning_chart
from seqlab.views.charts.markup import chips, stack, table
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame
from seqlab.views.search import Searches
from seqlab.views.text import rounded, unread
lazy from engine.translation.diagnostics import Inspector, Translation  # the controls need not wait for torch

SAMPLES = 6
Baselines = Mapping[str, Metrics] | None  # None has them scored here; empty means that they are on their way


def dataset_of(frame: Frame[TranslationSpec]) -> Dataset:
    return frame.data or frame.spec.dataset(frame.run.source)


def inspect(frame: Frame[TranslationSpec]) -> Inspector:
    return Inspector.of(frame.run, frame.position, dataset_of(frame))


def remarks(translation: Translation) -> Caption:
    """What the model could not read of the source, if anything."""
    cut = len(translation.source) if translation.was_cut else 0
    return Caption.of(unread(translation.unknown, cut), cut_to=cut)


@view("scores")
def scores(frame: Frame[TranslationSpec], *, baselines: Baselines = None) -> Figure:
    """Each beside the better baseline."""
    known, metrics, rows = _baselines(frame, baselines), frame.metrics, []
    for metric, title in {"heldout_bleu": _("Held-out BLEU"), "heldout_chrf": _("Held-out chrF")}.items():
        rivals = [(known[name][metric], style[0]) for name, style in BASELINES.items() if name in known]
        best = max(rivals, default=None)
        rows.append((title, f"{metrics[metric]:.1f}", f"{_(best[1])}: {best[0]:.1f}" if best else "…"))
    training = _("Training part: {loss}", loss=rounded(metrics["train_loss"]))
    rows.append((_("Held-out loss"), rounded(metrics["heldout_loss"]), training))
    if "heldout_alignment" in metrics:
        diagonal = (
            _("The diagonal: {share:.0%}", share=known["diagonal"]["heldout_alignment"]) if known else "…"
        )
        rows.append((_("Looks at the right word"), f"{metrics['heldout_alignment']:.0%}", diagonal))
    else:
        pairs = dataset_of(frame).pairs
        passes = rounded(frame.step * frame.spec.batch / pairs)
        rows.append((_("Passes over the pairs"), passes, _("{pairs:,} pairs", pairs=pairs)))
    return Figure.headlines(rows)


@view("attention")
def attention(frame: Frame[TranslationSpec], *, text: str | None = None) -> Figure:
    """Where the decoder looks as it translates `text`. With no attention, how sure it is of each token."""
    found = inspect(frame).translate(sentence(frame, text))
    named = {"translation": dataset_of(frame).text(found.words)}
    if not found.attention:
        caption = Caption(
            "Under each token is its probability. This model has no attention to show: all that it knows of "
            "the sentence is one state of {width} units.",
            width=frame.spec.width,
        )
        figure = Figure(_("Translation"), chips(found.target, [f"{p:.0%}" for p in found.p]), caption, named)
    else:
        weights = merged(found.attention["cross"])
        caption = Caption(
            "Each row shows where the model looked as it wrote that token. Its heaviest cell holds "
            "**{focus:.0%}** on average.",
            focus=weights.max(1).mean(),
        )
        if found.links:
            caption += Caption("The true alignment is outlined.")
        drawing = matrix(weights, found.target, found.source, size=(560, 290), outlined=found.links)
        figure = Figure(_("Attention weights"), drawing, caption, named)
    return replace(figure, said=remarks(found)) if remarks(found).text else figure


@view("learning-curve")
def learning_curve(
    frame: Frame[TranslationSpec],
    *,
    score: Literal["bleu", "chrf", "loss"] = "bleu",
    pinned: Mapping[str, Frame] = {},
    baselines: Baselines = None,
) -> Figure:
    known, unknown = _baselines(frame, baselines), dataset_of(frame).unknown_share
    best = max((metrics.get("heldout_bleu", 0) for metrics in known.values()), default=0)
    if not known:
        caption = Caption("Counting the baselines…")
    elif unknown > 0.3:
        caption = Caption(
            "**{share:.0%}** of the held-out tokens are unknown to the model. Give it more pairs "
            "or, for a list of words, set *Tokens* to *Characters*.",
            share=unknown,
        )
    elif ahead := next((point for point in frame.points if point.metrics["heldout_bleu"] > best), None):
        caption = Caption(
            "It was ahead of both baselines by step **{step:,}**, after {seconds:.1f} s of training.",
            step=ahead.step,
            seconds=ahead.seconds,
        )
    else:
        caption = Caption(
            "It has not passed the better baseline, which scores **{bleu:.1f}** BLEU.", bleu=best
        )
    runs = {style_of(frame): frame} | {pin_style(label): pin for label, pin in pinned.items()}
    return Figure.chart(learning_chart(runs, known, score), caption)


@view("sample-translations")
def sample_translations(frame: Frame[TranslationSpec], *, draw: Annotated[int, Field(ge=0)] = 0) -> Figure:
    dataset, rows = dataset_of(frame), []
    written = inspect(frame).translate_examples(SAMPLES, draw)
    for example, tokens in zip(dataset.some_examples(SAMPLES, draw), written, strict=True):
        mark = "✓" if tokens == example.target else ""
        rows.append([*map(dataset.text, (example.source, tokens, example.target)), mark])
    caption = Caption(
        "**{right} of {count}** held-out sentences come out exactly as the reference. Another "
        "wording may be right too.",
        right=sum(bool(row[-1]) for row in rows),
        count=len(rows),
    )
    headings = [_("Source"), _("Translation"), _("Reference"), ""]
    return Figure(_("Sample translations"), table(headings, rows), caption)


def length_control(spec: TranslationSpec) -> str:
    """The model to set beside this one: one without attention, or else Luong's."""
    return "seq2seq" if spec.entry.has_attention else "luong"


@view("score-against-length")
def score_against_length(frame: Frame[TranslationSpec], *, control: Frame | None = None) -> Figure:
    spec, dataset = frame.spec, dataset_of(frame)
    if not control:
        choices = dataset.config.model_dump() | spec.model_dump(include={"preset", "seed"})
        control = frame.beside(
            spec.suited_to(dataset, frame.run.source, choices | {"model": length_control(spec)})
        )
    groups = length_groups(dataset)
    own, other = ([run.metrics[length_metric(*group)] for group in groups] for run in (frame, control))
    middles = [(low + high) / 2 for low, high in groups]
    curves = {style_of(frame): (middles, own), style_of(control): (middles, other)}
    attending, plain = (own, other) if spec.entry.has_attention else (other, own)
    short, long = attending[0] - plain[0], attending[-1] - plain[-1]
    caption = Caption(
        "Attention is worth **{short:+z.0f}** BLEU on the shortest sentences and **{long:+z.0f}** on "
        "the longest. Without it, a sentence of any length must fit in one state. The two have trained "
        "for {first:.1f} and {second:.1f} s.",
        short=short,
        long=long,
        first=frame.points[-1].seconds,
        second=control.points[-1].seconds,
    )
    if spec.data != "reverse":
        caption += Caption("The data set *Reversing* shows this most plainly.")
    x = Axis(_("Tokens in the source"), (groups[0][0] - 1, groups[-1][1] + 1), number=",d")
    chart = curves_chart(x, Axis(_("Held-out BLEU"), (0, 102)), curves, dots=curves)
    return Figure.chart(chart, caption, short_gain=short, long_gain=long)


def last_with_slips(frame: Frame[TranslationSpec]) -> Frame[TranslationSpec]:
    """A model that makes no slips shows nothing about teacher forcing, so this goes back until it does."""
    earlier = (replace(frame, position=position) for position in range(frame.position, 0, -1))
    return next((then for then in earlier if inspect(then).forcing.has_gap), frame)


@view("teacher-forcing")
def teacher_forcing(frame: Frame[TranslationSpec]) -> Figure:
    frame = last_with_slips(frame)
    found = inspect(frame).forcing
    (forced, free), places = found.overall, range(1, len(found.forced) + 1)
    curves = {
        (_("Teacher forcing"), BLUE, SOLID): (places, found.forced),
        (_("Free running"), ORANGE, SOLID): (places, found.free),
    }
    caption = Caption(
        "At step {step:,}, given the true tokens so far, as in training, it gets **{forced:.0%}** "
        "right. Given its own, **{free:.0%}** land in the right place.",
        step=frame.step,
        forced=forced,
        free=free,
    )
    if found.has_gap:
        caption += Caption("One slip shifts or misleads the rest.")
    x = Axis(_("Place in the target"), (1, max(2, len(places))), number=",d")
    chart = curves_chart(x, Axis(_("Tokens right"), (0, 1.02), number=".0%"), curves)
    return Figure.chart(chart, caption, forced=forced, free=free, forcing_step=frame.step)


def slip(frame: Frame[TranslationSpec]) -> Figure | None:
    """A sentence that goes wrong when the model runs free, if there is one."""
    if not (case := inspect(last_with_slips(frame)).forcing.case):
        return None
    (example, forced, free), rows = case, {}
    for title, tokens in {
        _("Reference"): example.target,
        _("Teacher forcing"): forced,
        _("Free running"): free,
    }.items():
        is_right = [[token] == example.target[n : n + 1] for n, token in enumerate(tokens)]
        rows[title] = chips(tokens, tones=["plain" if right else "alarm" for right in is_right])
    return Figure(_("Free running"), stack(rows, heading=dataset_of(frame).text(example.source)))


def preparation(dataset: Dataset, index: int) -> list[Figure]:
    """One pair on its way from text to ids: the source, then the target."""
    figures, sides = [], {_("Source"): dataset.source, _("Target"): dataset.target}
    for (title, side), text in zip(sides.items(), dataset.written[index], strict=True):
        tokens, ids = dataset.prepared(text, side)
        tones = [{UNK: "alarm", PAD: "faint"}.get(number, "plain") for number in ids]
        padded = _(
            "With <eos>, cut or padded. The valid length is {length}.", length=len(ids) - ids.count(PAD)
        )
        rows = {
            _("Cleaned and split"): chips(tokens),
            padded: chips(side.vocabulary.decode(ids), ids, tones=tones),
        }
        if side is dataset.target:
            shifted = _("What the decoder reads in training: the same, one place later")
            rows[shifted] = chips([RESERVED[BOS], *side.vocabulary.decode(ids[:-1])])
        caption = Caption(
            "The vocabulary has **{size:,}** tokens, and {unknown:.1%} of the training tokens are "
            "<unk>. {cut:,} sentences were cut. At this width, **{padding:.0%}** of all places are padding.",
            size=len(side.vocabulary),
            unknown=side.vocabulary.unknown_share,
            cut=side.cut,
            padding=1 - side.lengths.mean() / len(ids),
        )
        figures.append(Figure(title, stack(rows, heading=text), caption))
    return figures


@view("beam-tree")
def beam_tree(
    frame: Frame[TranslationSpec],
    *,
    text: str | None = None,
    prefix: str = "",
    search: Searching | None = None,
) -> Figure:
    text = sentence(frame, text)
    return searches(frame, text, prefix, search).tree(remark=search_remark(frame, text))


def searches(frame: Frame[TranslationSpec], text: str, prefix: str, search: Searching | None) -> Searches:
    return Searches.of(inspect(frame).decoder(text, prefix), search or Searching(), dataset_of(frame).text)


def search_remark(frame: Frame[TranslationSpec], text: str) -> Caption:
    dataset, unusual = dataset_of(frame), remarks(inspect(frame).translate(text))
    if unusual.text or not (example := dataset.examples.get(text)):
        return unusual
    return Caption("The reference is {text}", text=verbatim(dataset.text(example.target)))


def sentence(frame: Frame[TranslationSpec], text: str | None) -> str:
    return next(iter(dataset_of(frame).examples), "") if text is None else text


def style_of(frame: Frame[TranslationSpec]) -> Style:
    return _(frame.spec.entry.label), MODEL_COLOURS[frame.spec.model], SOLID


def _baselines(frame: Frame[TranslationSpec], baselines: Baselines) -> Mapping[str, Metrics]:
    return frame.spec.baselines(frame.run.source) if baselines is None else baselines
