"""Tokens as a drawing, for the presenter and for paper. On the page they are plain text."""

from collections.abc import Container, Sequence

from seqlab.views.charts.base import BLUE, ORANGE
from seqlab.views.charts.svg import Drawing, label, tag, text_width
from seqlab.views.text import visible

WIDTH, HIGH = 760, 30


def token_rows(tokens: Sequence[str], unknown: Container[str]) -> Drawing:
    parts, x, y = list[str](), 0.0, 0
    for token in tokens:
        wide = min(1.1 * text_width(token) + 12, WIDTH)
        x, y = (0, y + HIGH) if x + wide > WIDTH else (x, y)
        colour = ORANGE if token in unknown else BLUE
        parts.append(
            tag("rect", x=x, y=y + 2, width=wide, height=HIGH - 4, rx=5, fill=colour, fill_opacity=0.3)
        )
        parts.append(label(visible(token), x + wide / 2, y + HIGH / 2, room=wide))
        x += wide + 4
    table = [(visible(token), "unknown" if token in unknown else "known") for token in tokens]
    return Drawing(WIDTH, max(y + HIGH, 4 * HIGH), parts, lambda: [("token", "kind"), *table])
