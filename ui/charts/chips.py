"""Rows of tokens as a drawing, for the presenter and for paper. On the page they are plain text."""

from collections.abc import Mapping, Sequence

from ui.charts.svg import Drawing, label, tag, text_width

WIDTH, LEFT, HIGH = 760, 90, 30


def chip_rows(rows: Mapping[str, Sequence[tuple[str, str]]], colours: Mapping[str, str]) -> Drawing:
    """Each row has a heading, and tokens that each name their colour. A long row wraps."""
    parts, y, left = [], 0, LEFT * any(rows)
    for heading, tokens in rows.items():
        x = float(left)
        parts.append(label(heading, 0, y + HIGH / 2, "start", class_="bold"))
        for token, kind in tokens:
            wide = min(1.1 * text_width(token) + 12, WIDTH - left)
            x, y = (left, y + HIGH) if x + wide > WIDTH else (x, y)
            parts.append(
                tag(
                    "rect",
                    x=x,
                    y=y + 2,
                    width=wide,
                    height=HIGH - 4,
                    rx=5,
                    fill=colours[kind],
                    fill_opacity=0.3,
                )
            )
            parts.append(label(token, x + wide / 2, y + HIGH / 2, room=wide))
            x += wide + 4
        y += HIGH + 6
    table = [(heading, *token) for heading, tokens in rows.items() for token in tokens]
    return Drawing(WIDTH, max(y, 4 * HIGH), parts, lambda: [("row", "token", "kind"), *table])
