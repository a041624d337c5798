"""Numbers and tokens, as they are shown."""

import math
from collections.abc import Iterable, Sequence
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from engine.data.unsuitable import SLUR
from seqlab.ui.language import _, verbatim
from seqlab.ui.scene import is_presenting, scene

CHIP = "padding:.1rem .45rem;border-radius:.4rem;text-align:center;overflow-wrap:anywhere;background:{};"
CELL = "padding:.3rem .6rem;min-width:4.5em;text-align:left;border-bottom:1px solid rgba(139,149,165,.3)"
SENTENCE = "text-align:left;font-weight:600;overflow-wrap:anywhere"
TONES = {
    "plain": "rgba(61,139,224,.16)",
    "good": "rgba(16,163,127,.28)",
    "alarm": "rgba(230,120,30,.3);text-decoration:underline wavy",
    "faint": "rgba(139,149,165,.12);opacity:.7",
}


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


def blurred(text: str) -> str:
    """Text as HTML, in which a slur is blurred until it is clicked."""
    return SLUR.sub(lambda slur: f'<span class="slur">{slur[0]}</span>', escape(text))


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


def unread(unknown: Iterable[str], cut_to: int) -> str:
    """What a model could not read of a typed text, if anything."""
    words = " ".join(verbatim(visible(token)) for token in [*dict.fromkeys(unknown)][:8])
    return " ".join(
        ([_(":orange[**Unknown, and read as <unk>:**] {words}", words=words)] if words else [])
        + ([_(":orange[**The text is cut to {count} tokens.**]", count=cut_to)] if cut_to else [])
    )


def notice(sentence: str) -> None:
    """The sentence under a chart that says what to look at."""
    if scene().figures and not scene().figures[-1].caption:
        scene().figures[-1].caption = sentence
    st.markdown(f":small[{sentence}]")


def chips(
    tokens: Iterable[str], notes: Iterable[object] | None = None, *, tones: Iterable[str] | None = None
) -> None:
    """Tokens in a row, each as typed, with a note under it and one of the `TONES`."""
    tokens = list(tokens)
    cells = []
    for token, note, tone in zip(
        tokens, notes or [None] * len(tokens), tones or ["plain"] * len(tokens), strict=True
    ):
        under = "" if note is None else f"<br><b>{escape(str(note))}</b>"
        cells.append(
            f'<span class="{tone}" style="{CHIP.format(TONES[tone])}">{blurred(visible(token))}{under}</span>'
        )
    st.html(f'<div style="display:flex;flex-wrap:wrap;gap:.3rem">{"".join(cells) or _("Nothing")}</div>')


def passage(text: str, *, unlike: str | None = None, size: float = 1.2) -> None:
    """A sentence, large and as typed. It is marked if it is no longer the text that it is `unlike`."""
    mark = CHIP.format(TONES["alarm"]) if unlike not in (None, text) else ""
    st.html(
        f'<div class="sentence" style="{mark}{SENTENCE};font-size:{size}rem">{blurred(text) or "…"}</div>'
    )


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """Each cell as typed. Streamlit's own table would read them as Markdown."""

    def line(kind: str, cells: Iterable[object]) -> str:
        return (
            "<tr>"
            + "".join(f'<{kind} style="{CELL}">{blurred(str(cell))}</{kind}>' for cell in cells)
            + "</tr>"
        )

    lines = line("th", headings) + "".join(line("td", row) for row in rows)
    st.html(
        '<div style="overflow-x:auto">'
        f'<table style="width:100%;border-collapse:collapse">{lines}</table></div>'
    )
