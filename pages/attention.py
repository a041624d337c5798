"""Attention from first principles: queries, keys and values, in a regression and in three experiments."""

from functools import partial
from typing import cast

from engine.attention.pooling import END, KERNELS
from engine.attention.spec import KernelSpec
from engine.messages import N_
from engine.runs.source import Source
from seqlab.labs.choices import REAL_STOPS, Choices
from seqlab.labs.elements import Card, Columns, Parts, Row, Shown, Sidebar, info, latex, note, on_cards, small
from seqlab.labs.inputs import Radio, Slider, Stops, Switch, TextBox
from seqlab.labs.playing import Play
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import attention as views
from seqlab.views import scoring
from seqlab.views.frame import Frame
lazy from engine.attention.scoring import DIMENSIONS, learn_to_match

POOLINGS = {
    "learned": N_("A learned width"),
    "fixed": N_("A kernel that you choose"),
    "average": N_("The plain average"),
}
MASKS = {"example": N_("For each example"), "query": N_("For each query")}
LENGTHS = {"example": "2, 4", "query": "1 2 3; 6 4 0"}


def page(visit: Visit) -> Parts:
    choices, source = Choices(visit, "attention", KernelSpec), Source("curve")
    spec = KernelSpec.resolve(source, choices.values)
    yield Sidebar(pooling := Radio(_("Pooling"), "attention.pooling", POOLINGS))
    kernel, width = "gaussian", cast(views.Width, visit[pooling])
    if visit[pooling] == "fixed":
        kernels = Radio(
            _("Kernel"), "attention.kernel", {name: label for name, (label, _k) in KERNELS.items()}
        )
        marks = [stop for stop in REAL_STOPS if 0.02 <= stop <= 5]
        h = Stops(_("Width h"), "attention.width", marks, 1.0, "{:g}")
        yield Sidebar(kernels, h)
        kernel, width = visit[kernels], visit[h]
    query = Slider(_("Query x"), "attention.query", 0.0, END, 1.5, step=0.1)
    about = note(_("The points are generated: 2 sin x + x^0.8, plus noise."))
    yield Sidebar(query, choices.controls(spec, "points", "noise"), about)
    yield choices.foot(spec, "preset", "steps", "learning_rate", "decay_rate", "optimiser", "seed")
    yield Play(choices, spec, source, partial(draw, kernel, width, visit[query]))


def draw(kernel: str, width: views.Width, query: float, frame: Frame, stage: Stage) -> Parts:
    yield views.scores(frame, kernel=kernel, width=width, query=query)
    yield Columns(
        Card(_("Keys, values and the fit"), views.fit(frame, kernel=kernel, width=width, query=query)),
        Card(
            _("Attention weights"), Shown(views.attention(frame, kernel=kernel, width=width), key="weights")
        ),
        widths=[3, 2],
    )
    tabs = {
        ("choosing-width", N_("Choosing the width")): widths(kernel, frame),
        ("masked-softmax", N_("Masked softmax")): masks(stage.visit),
        ("additive-and-dot-product", N_("Additive and dot product")): two_scores(stage),
        ("why-divide-by-root-d", N_("Why divide by √d")): scaling(stage.visit),
    }
    yield stage.tabs("attention.tab", tabs)


def widths(kernel: str, frame: Frame) -> Parts:
    yield Columns(
        Shown(views.learning_curve(frame, kernel=kernel), height=280),
        Shown(views.error_by_width(frame, kernel=kernel), height=280),
    )


def masks(visit: Visit) -> Parts:
    kind = Switch(_("Valid lengths"), "attention.mask", MASKS)
    lengths = TextBox(
        _("Lengths"), f"attention.lengths.{visit[kind]}", LENGTHS[visit[kind]], max_chars=40, width=200
    )
    yield Row(kind, lengths, vertical_alignment="bottom")
    yield on_cards(scoring.masked_softmax(visit[lengths]), key="mask", name=_("Masked softmax"))


def two_scores(stage: Stage) -> Parts:
    additive, dot = (stage.meanwhile(learn_to_match, kind) for kind in (True, False))
    if not (additive and dot):
        yield info(_("Training both scores…"))
        return
    figures = scoring.two_scores(additive, dot)
    cards = (
        Card(figure.title, latex(formula), Shown(figure, key=f"score-{n}", with_caption=False))
        for n, (figure, formula) in enumerate(zip(figures, scoring.FORMULAS, strict=True))
    )
    yield Columns(*cards), small(figures[0].caption)


def scaling(visit: Visit) -> Parts:
    yield (d := Stops(_("Features d"), "attention.d", DIMENSIONS[1:], 64, width=420))
    gradient, *examples = scoring.scaling(visit[d])
    yield Columns(
        Shown(gradient, height=330, with_caption=False),
        [Shown(example, key=f"scaling-{n}", with_caption=False) for n, example in enumerate(examples)],
    )
    yield small(gradient.caption)
