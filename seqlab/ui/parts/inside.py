"""The tabs that look into a language model as it reads: surprise, attention, gates, a cell and a unit."""

from typing import Any

import streamlit as st

from engine.language.features import FEATURES
from engine.language.spec import LanguageSpec
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.parts.heads import HeadPanels
from seqlab.ui.parts.writing import typed
from seqlab.ui.widgets import number, slider, switch
from seqlab.views import language as views
from seqlab.views.charts.diagrams import VALUE_NAMES
from seqlab.views.frame import Frame
from seqlab.views.text import unread


def surprise(frame: Frame[LanguageSpec]) -> None:
    show(views.surprise(frame, text=_sentence(frame)))


def attention(frame: Frame[LanguageSpec]) -> None:
    inspector = views.inspect(frame)
    example = inspector.dataset.example(min(20, inspector.window))
    text = typed(_("A sentence to read"), "recurrent.window", frame.run.source, example)
    _say_if_cut(frame, text, inspector.window)
    heads, (left, right) = HeadPanels("recurrent", {"decoder": inspector.attention(text)}), st.columns(2)
    with left, st.card(_("Every head")):
        heads.every_head()
    with right:
        heads.one_head()
    heads.one_cell()


def gates(frame: Frame[LanguageSpec]) -> None:
    text = _sentence(frame)
    offered = {name: VALUE_NAMES[name] for name in reversed(views.trace_of(frame, text).layers[0])}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        value = switch(_("What to show"), f"recurrent.value.{frame.spec.model}", offered)
        layer, unit = _pick_unit(frame.spec)
    show(views.gates(frame, text=text, value=value, layer=layer, unit=unit))


def one_cell(frame: Frame[LanguageSpec]) -> None:
    text = _sentence(frame)
    count = len(views.trace_of(frame, text).tokens)
    with st.container(horizontal=True, gap="medium"):
        layer, unit = _pick_unit(frame.spec)
        time = slider(_("Token"), f"recurrent.time.{count}", 1, count, min(count, 8)) - 1
    show(views.one_cell(frame, text=text, time=time, layer=layer, unit=unit), key="unit")


def find_unit(frame: Frame[LanguageSpec]) -> None:
    offered = {
        name: label for name, label in FEATURES.items() if name != "word" or frame.spec.unit == "characters"
    }
    feature: Any = switch(_("Feature"), "recurrent.feature", offered)
    show(views.find_unit(frame, feature=feature))


def _sentence(frame: Frame[LanguageSpec]) -> str:
    text = typed(_("A sentence to read"), "recurrent.sentence", frame.run.source, views.sentence(frame.data))
    _say_if_cut(frame, text, len(views.trace_of(frame, text).tokens))
    return text


def _say_if_cut(frame: Frame[LanguageSpec], text: str, most: int) -> None:
    if len(frame.data.encode(text)) > most:
        st.markdown(f":small[{unread((), most)}]")


def _pick_unit(spec: LanguageSpec) -> tuple[int, int]:
    layers, units = spec.layers, spec.hidden
    layer = number(_("Layer"), f"recurrent.layer.{layers}", 1, layers, layers, width=130) if layers > 1 else 1
    return layer - 1, number(_("Unit"), f"recurrent.unit.{units}", 0, units - 1, 0, width=150)
