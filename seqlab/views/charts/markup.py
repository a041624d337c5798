"""Pictures that are text: tokens in a row, a sentence, a table. A user's text is escaped."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from html import escape

from seqlab.language import _
from seqlab.views.charts.svg import Drawing, Rows
from seqlab.views.text import blurred, visible

CHIP = "padding:.1rem .45rem;border-radius:.4rem;text-align:center;overflow-wrap:anywhere;background:{};"
CELL = "padding:.3rem .6rem;min-width:4.5em;text-align:left;border-bottom:1px solid rgba(139,149,165,.3)"
LABEL = "margin-bottom:.35rem;font-size:.9rem;opacity:.8;overflow-wrap:anywhere"
SENTENCE = "text-align:left;font-weight:600;overflow-wrap:anywhere"
TONES = {
    "plain": "rgba(61,139,224,.16)",
    "good": "rgba(16,163,127,.28)",
    "alarm": "rgba(230,120,30,.3);text-decoration:underline wavy",
    "faint": "rgba(139,149,165,.12);opacity:.7",
}


@dataclass(frozen=True)
class Markup:
    html: str
    numbers: Callable[[], Rows]  # what it shows, for a spreadsheet
    drawing: Callable[[], Drawing] | None = None  # the same, for paper


def chips(
    tokens: Iterable[str], notes: Iterable[object] | None = None, *, tones: Iterable[str] | None = None
) -> Markup:
    """Tokens in a row, each as typed, with a note under it and one of the `TONES`."""
    tokens = list(tokens)
    rows = list(zip(tokens, notes or [None] * len(tokens), tones or ["plain"] * len(tokens), strict=True))
    cells = []
    for token, note, tone in rows:
        under = "" if note is None else f"<br><b>{escape(str(note))}</b>"
        cells.append(
            f'<span class="{tone}" style="{CHIP.format(TONES[tone])}">{blurred(visible(token))}{under}</span>'
        )
    html = f'<div style="display:flex;flex-wrap:wrap;gap:.3rem">{"".join(cells) or _("Nothing")}</div>'
    return Markup(html, lambda: [("token", "note"), *(row[:2] for row in rows)])


def stack(rows: Mapping[str, Markup], *, heading: str = "") -> Markup:
    """Rows of chips, each under its label."""
    parts = [passage(heading).html] if heading else []
    parts += [
        f'<div><div style="{LABEL}">{blurred(label)}</div>{row.html}</div>' for label, row in rows.items()
    ]

    def numbers() -> Rows:
        yield "row", "token", "note"
        for label, row in rows.items():
            yield from ((label, *cells) for cells in [*row.numbers()][1:])

    return Markup(f'<div style="display:grid;gap:.8rem">{"".join(parts)}</div>', numbers)


def passage(text: str, *, unlike: str | None = None, size: float = 1.2) -> Markup:
    """A sentence, large and as typed. It is marked if it is no longer the text that it is `unlike`."""
    mark = "" if unlike in (None, text) else CHIP.format(TONES["alarm"])
    html = f'<div class="sentence" style="{mark}{SENTENCE};font-size:{size}rem">{blurred(text) or "…"}</div>'
    return Markup(html, lambda: [("text",), (text,)])


def table(headings: Iterable[str], rows: Iterable[Iterable[object]]) -> Markup:
    """Each cell as typed. Streamlit's own table would read them as Markdown."""
    every = [list(row) for row in (headings, *rows)]

    def line(kind: str, cells: Iterable[object]) -> str:
        return "".join(f'<{kind} style="{CELL}">{blurred(str(cell))}</{kind}>' for cell in cells)

    lines = "".join(f"<tr>{line('td' if n else 'th', row)}</tr>" for n, row in enumerate(every))
    html = f'<table style="width:100%;border-collapse:collapse">{lines}</table>'
    return Markup(f'<div style="overflow-x:auto">{html}</div>', lambda: every)
