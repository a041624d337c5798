"""The Transformer: every head of a trained one, what each part is for, and what it costs."""

from functools import partial
from itertools import product
from typing import Any

from engine.messages import N_
from engine.nn.heads import HeadName
from engine.translation.spec import CONTROLS
from seqlab.labs.elements import (
    Changes,
    Columns,
    Guard,
    Into,
    Part,
    Parts,
    Row,
    Shown,
    Slot,
    Stack,
    html,
    info,
    on_cards,
    side_by_side,
    small,
)
from seqlab.labs.inputs import Button, Kept, Proxy, Slider, Switch, Tab, Toggle
from seqlab.labs.parts.heads import HeadPanels
from seqlab.labs.parts.translating import Bench, open_bench
from seqlab.labs.stage import Stage
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import transformer_parts, translation_transformer
from seqlab.views import translation as views
from seqlab.views.charts import markup
from seqlab.views.charts.heatmaps import KINDS
from seqlab.views.frame import Frame
from seqlab.views.translation import remarks
lazy from engine.attention import parts  # the controls need not wait for torch


def page(visit: Visit) -> Parts:
    defaults = {"model": "transformer", "layers": 2}
    bench = yield from open_bench(visit, "transformer", defaults, ["layers", "heads", "preset"])
    yield bench.play(partial(draw, bench))


def draw(bench: Bench, frame: Frame, stage: Stage) -> Parts:
    visit, layers, count = stage.visit, bench.spec.layers, bench.spec.heads
    names = [list(name) for name in product(KINDS, range(layers), range(count))]
    silenced = Kept[list[Any]](
        f"transformer.off.{layers}.{count}", [], lambda off: all(name in names for name in off)
    )
    off = frozenset((kind, int(layer), int(head)) for kind, layer, head in visit[silenced])
    yield silenced
    yield (
        translation_transformer.scores_without(frame, off)
        if off
        else views.scores(frame, baselines=bench.baselines(stage))
    )
    yield Columns(
        Row(bench.sentence, bench.another(), gap="xsmall"), answer := Slot(), vertical_alignment="center"
    )
    tabs: dict[Tab, Part] = {}  # the first needs a sentence that is not refused

    def translation() -> Parts:
        whole, text = views.inspect(frame), visit[bench.sentence]
        found = whole.translate_without(off, text)
        intact = bench.dataset.text(whole.translate(text).words)
        yield Into(answer, html(markup.passage(bench.dataset.text(found.words), unlike=intact).html))
        if unusual := remarks(found).text:
            yield small(unusual)
        heads = HeadPanels(visit, "transformer", found.attention)
        switches = switch_off(silenced.key, off, heads.heads.name)
        yield Columns(heads.every_head(off, beside_title=switches), heads.one_head())
        tabs["one-cell", N_("One weight")] = heads.one_cell()

    yield Stack(Guard(translation), gap="xsmall")
    tabs |= {
        ("controls", N_("Controls")): controls(frame, stage),
        ("positions", N_("Positions")): positions(visit),
        ("layer-and-batch-norm", N_("Layer and batch norm")): norms(visit),
        ("costs", N_("Costs")): costs(stage),
    }
    yield stage.tabs("transformer.tab", tabs)


def switch_off(key: str, off: frozenset[HeadName], name: HeadName) -> Parts:
    def changes(is_off: bool) -> Changes:
        return {key: sorted(map(list, off | {name} if is_off else off - {name}))}

    if off:
        yield Button(_("All on"), {key: []})
    yield Proxy(Toggle(_("Switch this head off"), f"transformer.off.{name}", name in off), changes)


def controls(frame: Frame, stage: Stage) -> Parts:
    yield (without := Switch(_("Train another, without"), "transformer.control", CONTROLS))
    part: Any = stage.visit[without]
    if frames := (yield from stage.alongside(frame.spec.but(without=part))):
        curve = partial(translation_transformer.control_curve, frame, without=part, control=frames[0])
        yield side_by_side([curve(score="bleu"), curve(score="loss")], height=260)
        yield translation_transformer.control_translations(frame, without=part, control=frames[0])


def positions(visit: Visit) -> Parts:
    pair = Slider(_("Pair of features j"), "transformer.pair", 0, 9, 3)
    shift = Slider(_("Shift δ"), "transformer.shift", 1, 20, 4)
    yield Row(pair, shift, gap="large")
    yield Columns(
        Shown(transformer_parts.encoding(), key="encoding"),
        Shown(transformer_parts.waves(visit[pair]), height=300),
        Shown(transformer_parts.rotation(visit[pair], visit[shift]), key="rotation"),
    )


def norms(visit: Visit) -> Parts:
    offset = Slider(_("Add to every feature of the last token"), "transformer.offset", 0, 20, 8, width=420)
    yield offset
    yield on_cards(transformer_parts.norms(visit[offset]), key="norm")


def costs(stage: Stage) -> Parts:
    if found := stage.meanwhile(parts.costs):
        yield side_by_side(transformer_parts.costs(found), height=310)
    else:
        yield info(_("Timing the three layers…"))
