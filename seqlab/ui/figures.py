"""Scores, captions and text on a page."""

from collections.abc import Iterable, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

lazy from seqlab.views.charts import markup


def show_headlines(figures: Sequence[tuple[str, str, str]]) -> None:
    with st.grid(4, min_column_width=175):
        for label, value, baseline in figures:
            st.metric(label, value, baseline, delta_color="off", delta_arrow="off")


def panel() -> DeltaGenerator:
    """A card with no heading, as tall as its neighbour."""
    return st.container(border=True, gap="xsmall", height="stretch")


def small(sentence: str) -> None:
    st.markdown(f":small[{sentence}]")


def chips(tokens: Iterable[str]) -> None:
    st.html(markup.chips(tokens).html)


def passage(text: str, *, unlike: str | None = None, size: float = 1.2) -> None:
    st.html(markup.passage(text, unlike=unlike, size=size).html)
