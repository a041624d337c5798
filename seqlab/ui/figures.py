"""Scores, captions and text on a page."""

from collections.abc import Iterable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from seqlab.ui.scene import is_presenting, scene
lazy from seqlab.views.charts import markup


def headlines(figures: Sequence[tuple[str, str, str]]) -> None:
    """A row of (label, value, baseline)."""
    scene().headlines += figures
    if not is_presenting():
        show_headlines(figures)


def show_headlines(figures: Sequence[tuple[str, str, str]]) -> None:
    with st.grid(4, min_column_width=175):
        for label, value, baseline in figures:
            st.metric(label, value, baseline, delta_color="off", delta_arrow="off")


def panel() -> DeltaGenerator:
    """A card with no heading, as tall as its neighbour."""
    return st.container(border=True, gap="xsmall", height="stretch")


def small(sentence: str) -> None:
    st.markdown(f":small[{sentence}]")


def chips(
    tokens: Iterable[str], notes: Iterable[object] | None = None, *, tones: Iterable[str] | None = None
) -> None:
    st.html(markup.chips(tokens, notes, tones=tones).html)


def passage(text: str, *, unlike: str | None = None, size: float = 1.2) -> None:
    st.html(markup.passage(text, unlike=unlike, size=size).html)


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    st.html(markup.table(headings, rows).html)
