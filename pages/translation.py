"""Translation: watch an encoder-decoder learn, and its attention find the words."""

from functools import partial

import streamlit as st

from engine.messages import N_
from engine.nn.heads import merged
from engine.runs.task import Metrics
from engine.translation.dataset import BOS, PAD, RESERVED, UNK
from engine.translation.entries import MODELS
from engine.translation.scores import length_groups, length_metric
from seqlab.ui.charts.base import BLUE, ORANGE, SOLID, pin_style
from seqlab.ui.charts.curves import MODEL_COLOURS, Axis, curves_chart
from seqlab.ui.charts.heatmaps import matrix
from seqlab.ui.charts.learning import SCORES, learning_chart
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import chips, figure, headlines, notice, panel, passage, table
from seqlab.ui.language import _
from seqlab.ui.memory import draws, remember
from seqlab.ui.refusing import refusals
from seqlab.ui.running.player import play
from seqlab.ui.running.stage import Frame, Stage
from seqlab.ui.scene import note
from seqlab.ui.views.translating import Bench, open_bench, remarks, scores
from seqlab.ui.widgets import slider, switch

SAMPLES = 6


def main() -> None:
    bench = open_bench("translation", {}, ["model", "preset"])
    play(bench.choices, bench.spec, bench.source, bench.pins, partial(draw, bench))


def draw(bench: Bench, frame: Frame, stage: Stage) -> None:
    baselines = bench.baselines(stage)
    passes = frame.step * bench.spec.batch / bench.dataset.pairs
    progress = (_("Passes over the pairs"), figure(passes), _("{pairs:,} pairs", pairs=bench.dataset.pairs))
    headlines([*scores(frame, baselines), progress][:4])
    left, right = st.columns([3, 2])
    with left, panel(), refusals():
        looking(bench, frame)
    with right:
        learning(bench, frame, stage, baselines)
    tabs = {
        ("sample-translations", N_("Sample translations")): partial(samples, bench, frame),
        ("score-against-length", N_("Score against length")): partial(by_length, bench, frame, stage),
        ("teacher-forcing", N_("Teacher forcing")): partial(forcing, bench, frame),
        ("preparation", N_("Preparation")): partial(preparation, bench),
    }
    stage.tabs("translation.tab", tabs)


def looking(bench: Bench, frame: Frame) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        text = bench.sentence()
    found = bench.inspect(frame).translate(text)
    passage(bench.dataset.text(found.words))
    if not found.attention:
        chips(found.target, [f"{p:.0%}" for p in found.p])
        told = _(
            "Under each token is its probability. This model has no attention to show: all that it knows of "
            "the sentence is one state of {width} units.",
            width=bench.spec.width,
        )
    else:
        weights = merged(found.attention["cross"])
        svg = matrix(weights, found.target, found.source, size=(560, 290), outlined=found.links)
        picture("heatmap", _("Attention weights"), svg)
        told = _(
            "Each row shows where the model looked as it wrote that token. Its heaviest cell holds "
            "**{focus:.0%}** on average.",
            focus=weights.max(1).mean(),
        ) + (" " + _("The true alignment is outlined.") if found.links else "")
    notice(remarks(found) or told)


def learning(bench: Bench, frame: Frame, stage: Stage, baselines: dict[str, Metrics]) -> None:
    card, model = st.card(_("Learning")), bench.spec.model
    with card.header_extras:
        score = switch(_("Learning"), "translation.score", SCORES, label_visibility="collapsed")
    runs = {(_(MODELS[model].label), MODEL_COLOURS[model], SOLID): frame}
    runs |= {pin_style(label): pin for label, pin in stage.pinned.items()}
    with card:
        chart(learning_chart(runs, baselines, score), height=305)
        if not baselines:
            notice(_("Counting the baselines…"))
            return
        best = max(metrics.get("heldout_bleu", 0) for metrics in baselines.values())
        if bench.dataset.unknown_share > 0.3:
            notice(
                _(
                    "**{share:.0%}** of the held-out tokens are unknown to the model. Give it more pairs "
                    "or, for a list of words, set *Tokens* to *Characters*.",
                    share=bench.dataset.unknown_share,
                )
            )
        elif ahead := next((point for point in frame.points if point.metrics["heldout_bleu"] > best), None):
            notice(
                _(
                    "It was ahead of both baselines by step **{step:,}**, after {seconds:.1f} s of training.",
                    step=ahead.step,
                    seconds=ahead.seconds,
                )
            )
        else:
            notice(_("It has not passed the better baseline, which scores **{bleu:.1f}** BLEU.", bleu=best))


def samples(bench: Bench, frame: Frame) -> None:
    dataset, draw_ = bench.dataset, draws("translation.draw")
    examples = dataset.some_examples(SAMPLES, draw_)
    written = bench.inspect(frame).translate_examples(SAMPLES, draw_)
    right = [tokens == example.target for tokens, example in zip(written, examples, strict=True)]
    table(
        [_("Source"), _("Translation"), _("Reference"), ""],
        [
            [
                dataset.text(example.source),
                dataset.text(tokens),
                dataset.text(example.target),
                ("✓" if same else ""),
            ]
            for example, tokens, same in zip(examples, written, right, strict=True)
        ],
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            _("Others"),
            icon=":material/shuffle:",
            size="small",
            on_click=remember,
            args=("translation.draw", draw_ + 1),
        )
        notice(
            _(
                "**{right} of {count}** held-out sentences come out exactly as the reference. Another "
                "wording may be right too.",
                right=sum(right),
                count=len(right),
            )
        )


def by_length(bench: Bench, frame: Frame, stage: Stage) -> None:
    """This model beside one without attention, or, if it is that one, beside Luong's."""
    own = bench.spec.model
    other = "luong" if own == "seq2seq" else "seq2seq"
    if not (frames := stage.alongside(bench.but(model=other))):
        return
    groups = length_groups(bench.dataset)
    bleu = {
        model: [run.metrics[length_metric(*group)] for group in groups]
        for model, run in {own: frame, other: frames[0]}.items()
    }
    middles = [(low + high) / 2 for low, high in groups]
    curves = {
        (_(MODELS[model].label), MODEL_COLOURS[model], SOLID): (middles, values)
        for model, values in bleu.items()
    }
    x = Axis(_("Tokens in the source"), (groups[0][0] - 1, groups[-1][1] + 1), number=",d")
    chart(curves_chart(x, Axis(_("Held-out BLEU"), (0, 102)), curves, dots=curves), height=300)
    plain, attending = bleu.pop("seq2seq"), next(iter(bleu.values()))
    note(short_gain=attending[0] - plain[0], long_gain=attending[-1] - plain[-1])
    notice(
        _(
            "Attention is worth **{short:+z.0f}** BLEU on the shortest sentences and **{long:+z.0f}** on "
            "the longest. Without it, a sentence of any length must fit in one state. The two have trained "
            "for {first:.1f} and {second:.1f} s.",
            short=attending[0] - plain[0],
            long=attending[-1] - plain[-1],
            first=frame.points[-1].seconds,
            second=frames[0].points[-1].seconds,
        )
        + (
            " " + _("The data set *Reversing* shows this most plainly.")
            if bench.source.id != "reverse"
            else ""
        )
    )


def forcing(bench: Bench, frame: Frame) -> None:
    """A model that makes no slips has nothing to show here, so this goes back to when it still did."""
    earlier = (Frame(frame.run, position) for position in range(frame.position, 0, -1))
    frame = next((then for then in earlier if bench.inspect(then).forcing.has_gap), frame)
    found, (left, right) = bench.inspect(frame).forcing, st.columns(2)
    note(forced=found.overall[0], free=found.overall[1], forcing_step=frame.step)
    places = range(1, len(found.forced) + 1)
    curves = {
        (_("Teacher forcing"), BLUE, SOLID): (places, found.forced),
        (_("Free running"), ORANGE, SOLID): (places, found.free),
    }
    with left:
        x = Axis(_("Place in the target"), (1, max(2, len(places))), number=",d")
        chart(curves_chart(x, Axis(_("Tokens right"), (0, 1.02), number=".0%"), curves), height=290)
        notice(
            _(
                "At step {step:,}, given the true tokens so far, as in training, it gets **{forced:.0%}** "
                "right. Given its own, **{free:.0%}** land in the right place.",
                step=frame.step,
                forced=found.overall[0],
                free=found.overall[1],
            )
            + (" " + _("One slip shifts or misleads the rest.") if found.has_gap else "")
        )
    with right:
        if not found.case:
            st.info(_("No sentence suffers from running free yet."))
            return
        example, forced, free = found.case
        passage(bench.dataset.text(example.source))
        for title, tokens in {
            _("Reference"): example.target,
            _("Teacher forcing"): forced,
            _("Free running"): free,
        }.items():
            st.caption(title)
            chips(
                tokens,
                tones=[
                    "plain" if [token] == example.target[n : n + 1] else "alarm"
                    for n, token in enumerate(tokens)
                ],
            )


def preparation(bench: Bench) -> None:
    dataset = bench.dataset
    rows = dataset.written
    index = slider(
        _("A pair, from short to long"), f"translation.pair.{len(rows)}", 1, len(rows), len(rows) // 3 + 1
    )
    titles = (_("Source"), _("Target"))
    for column, title, side, text in zip(
        st.columns(2), titles, (dataset.source, dataset.target), rows[index - 1], strict=True
    ):
        tokens, ids = dataset.prepared(text, side)
        with column, st.card(title):
            passage(text)
            st.caption(_("Cleaned and split"))
            chips(tokens)
            st.caption(
                _(
                    "With <eos>, cut or padded. The valid length is {length}.",
                    length=len(ids) - ids.count(PAD),
                )
            )
            chips(
                side.vocabulary.decode(ids),
                ids,
                tones=[{UNK: "alarm", PAD: "faint"}.get(number, "plain") for number in ids],
            )
            if side is dataset.target:
                st.caption(_("What the decoder reads in training: the same, one place later"))
                chips([RESERVED[BOS], *side.vocabulary.decode(ids[:-1])])
            notice(
                _(
                    "The vocabulary has **{size:,}** tokens, and {unknown:.1%} of the training tokens are "
                    "<unk>. {cut:,} sentences were cut. At this width, **{padding:.0%}** of all places are "
                    "padding.",
                    size=len(side.vocabulary),
                    unknown=side.vocabulary.unknown_share,
                    cut=side.cut,
                    padding=1 - side.lengths.mean() / len(ids),
                )
            )


main()
