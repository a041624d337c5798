"""Translation: watch an encoder-decoder learn, and its attention find the words."""

from functools import partial
from typing import Any

from engine.messages import N_
from seqlab.labs.elements import Card, Columns, Guard, Panel, Parts, Row, Shown, html, info, small
from seqlab.labs.inputs import Button, Slider, Switch, draws
from seqlab.labs.parts.translating import Bench, open_bench
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import translation as views
from seqlab.views.charts import markup
from seqlab.views.charts.learning import SCORES
from seqlab.views.frame import Frame


def page(visit: Visit) -> Parts:
    bench = yield from open_bench(visit, "translation", {}, ["model", "preset"])
    yield bench.play(partial(draw, bench), bench.pins)


def draw(bench: Bench, frame: Frame, stage: Stage) -> Parts:
    visit, baselines = stage.visit, bench.baselines(stage)
    scores = Switch(_("Learning"), "translation.score", SCORES, hides_label=True)
    score: Any = visit[scores]
    curve = views.learning_curve(frame, score=score, pinned=stage.pinned, baselines=baselines)
    yield views.scores(frame, baselines=baselines)
    yield Columns(
        Panel(Guard(attention(visit, bench, frame))),
        Card(_("Learning"), curve, beside_title=scores),
        widths=[3, 2],
    )
    tabs = {
        ("sample-translations", N_("Sample translations")): samples(visit, frame),
        ("score-against-length", N_("Score against length")): by_length(bench, frame, stage),
        ("teacher-forcing", N_("Teacher forcing")): forcing(frame),
        ("preparation", N_("Preparation")): preparation(visit, bench),
    }
    yield stage.tabs("translation.tab", tabs)


def attention(visit: Visit, bench: Bench, frame: Frame) -> Parts:
    yield Row(bench.sentence, bench.another(), gap="xsmall")
    figure = views.attention(frame, text=visit[bench.sentence])
    yield html(markup.passage(figure.named["translation"]).html), Shown(figure, key="heatmap")


def samples(visit: Visit, frame: Frame) -> Parts:
    draw = draws("translation.draw")
    figure = views.sample_translations(frame, draw=visit[draw])
    others = Button(_("Others"), {draw.key: visit[draw] + 1}, icon=":material/shuffle:", is_small=True)
    yield draw, Shown(figure, with_caption=False)
    yield Row(others, small(figure.caption), vertical_alignment="center")


def by_length(bench: Bench, frame: Frame, stage: Stage) -> Parts:
    if controls := (yield from stage.alongside(bench.but(model=views.length_control(bench.spec)))):
        yield Shown(views.score_against_length(frame, control=controls[0]), height=300)


def forcing(frame: Frame) -> Parts:
    yield Columns(
        Shown(views.teacher_forcing(frame), height=290),
        views.slip(frame) or info(_("No sentence suffers from running free yet.")),
    )


def preparation(visit: Visit, bench: Bench) -> Parts:
    count = len(bench.dataset.written)
    yield (
        pair := Slider(_("A pair, from short to long"), f"translation.pair.{count}", 1, count, count // 3 + 1)
    )
    yield Columns(
        *(Card(figure.title, figure) for figure in views.preparation(bench.dataset, visit[pair] - 1))
    )
