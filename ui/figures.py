"""Numbers and tokens, as they are shown."""

import math
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st

from ui.language import _

CHIP = "padding:.1rem .45rem;border-radius:.4rem;text-align:center;white-space:pre;background:{};"


def figure(value: float) -> str:
    """Three significant digits.

    >>> [figure(value) for value in (0.20449, 12345.6, 2.5e-7, math.inf)]
    ['0.204', '12,346', '2.5e-07', '∞']
    """
    if not math.isfinite(value):
        return "∞" if math.isinf(value) else "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:#.3g}".replace("0e", "e")


def against(value: float, baseline: float) -> str | None:
    """How an error compares with a baseline's: a signed percentage."""
    if not baseline > 0 or math.isnan(value):
        return None
    return f"{value / baseline - 1:+.0%}" if value < 11 * baseline else "> +1000%"


def visible(token: str) -> str:
    return token.replace(" ", "␣").replace("\n", "↵").replace("\t", "⇥")


def headlines(figures: Sequence[tuple[str, str, str]]) -> None:
    """A row of (label, value, baseline)."""
    with st.grid(4, min_column_width=175):
        for label, value, baseline in figures:
            st.metric(label, value, baseline, delta_color="off", delta_arrow="off")


def notice(sentence: str) -> None:
    """The sentence under a chart that says what to look at."""
    st.markdown(f":small[{sentence}]")


def chips(tokens: Iterable[str], notes: Iterable[object] | None = None, *, alarm: str | None = None) -> None:
    """Tokens in a row, each as typed, with a note under it. The `alarm` token stands out."""
    tokens = list(tokens)
    cells = []
    for token, note in zip(tokens, notes or [None] * len(tokens), strict=True):
        style = CHIP.format("rgba(230,120,30,.3)" if token == alarm else "rgba(61,139,224,.16)")
        under = "" if note is None else f"<br><b>{escape(str(note))}</b>"
        cells.append(f'<span style="{style}">{escape(visible(token))}{under}</span>')
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:.3rem">{"".join(cells) or _("Nothing")}</div>')
