"""The tabs that look into a language model as it reads: surprise, attention, gates, a cell and a unit."""

from typing import Any

from engine.language.features import FEATURES
from engine.language.spec import LanguageSpec
from seqlab.labs.elements import Columns, Part, Parts, Row, Shown, small
from seqlab.labs.inputs import Number, Slider, Switch, TextBox
from seqlab.labs.parts.heads import HeadPanels
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import language as views
from seqlab.views import language_recurrent
from seqlab.views.charts.diagrams import VALUE_NAMES
from seqlab.views.frame import Frame
from seqlab.views.text import unread


def surprise(visit: Visit, frame: Frame[LanguageSpec]) -> Parts:
    text = yield from _sentence(visit, frame)
    yield views.surprise(frame, text=text)


def attention(visit: Visit, frame: Frame[LanguageSpec]) -> Parts:
    inspector = views.inspect(frame)
    example = inspector.dataset.example(min(20, inspector.window))
    yield (box := TextBox(_("A sentence to read"), f"recurrent.window.{frame.run.source.id}", example))
    yield _if_cut(frame, visit[box], inspector.window)
    heads = HeadPanels(visit, "recurrent", {"decoder": inspector.attention(visit[box])})
    yield Columns(heads.every_head(), heads.one_head())
    yield heads.one_cell()


def gates(visit: Visit, frame: Frame[LanguageSpec]) -> Parts:
    text = yield from _sentence(visit, frame)
    offered = {name: VALUE_NAMES[name] for name in reversed(views.trace_of(frame, text).layers[0])}
    value = Switch(_("What to show"), f"recurrent.value.{frame.spec.model}", offered)
    layer, unit, controls = _unit(visit, frame.spec)
    yield Row(value, controls, vertical_alignment="bottom")
    yield language_recurrent.gates(frame, text=text, value=visit[value], layer=layer, unit=unit)


def one_cell(visit: Visit, frame: Frame[LanguageSpec]) -> Parts:
    text = yield from _sentence(visit, frame)
    count = len(views.trace_of(frame, text).tokens)
    token = Slider(_("Token"), f"recurrent.time.{count}", 1, count, min(count, 8))
    layer, unit, controls = _unit(visit, frame.spec)
    yield Row(controls, token, gap="medium")
    yield Shown(
        language_recurrent.one_cell(frame, text=text, time=visit[token] - 1, layer=layer, unit=unit),
        key="unit",
    )


def find_unit(visit: Visit, frame: Frame[LanguageSpec]) -> Parts:
    offered = {
        name: label for name, label in FEATURES.items() if name != "word" or frame.spec.unit == "characters"
    }
    yield (switch := Switch(_("Feature"), "recurrent.feature", offered))
    feature: Any = visit[switch]
    yield language_recurrent.find_unit(frame, feature=feature)


def _sentence(visit: Visit, frame: Frame[LanguageSpec]) -> Parts[str]:
    key = f"recurrent.sentence.{frame.run.source.id}"
    yield (box := TextBox(_("A sentence to read"), key, views.sentence(frame.data)))
    yield _if_cut(frame, visit[box], len(views.trace_of(frame, visit[box]).tokens))
    return visit[box]


def _if_cut(frame: Frame[LanguageSpec], text: str, most: int) -> Part:
    return small(unread((), most)) if len(frame.data.encode(text)) > most else None


def _unit(visit: Visit, spec: LanguageSpec) -> tuple[int, int, Part]:
    """The chosen layer and unit, counted from 0, and their controls."""
    unit = Number(_("Unit"), f"recurrent.unit.{spec.hidden}", 0, spec.hidden - 1, 0, width=150)
    if spec.layers == 1:
        return 0, visit[unit], unit
    layer = Number(_("Layer"), f"recurrent.layer.{spec.layers}", 1, spec.layers, spec.layers, width=130)
    return visit[layer] - 1, visit[unit], [layer, unit]
