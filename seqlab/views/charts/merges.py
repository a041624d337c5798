"""How byte pair encoding builds words: a tree over each token's characters."""

from collections.abc import Sequence

from engine.text.bpe import Built
from seqlab.language import _
from seqlab.views.charts.base import GREY, ORANGE, TOKEN_COLOURS
from seqlab.views.charts.svg import Drawing, label, tag, tip
from seqlab.views.text import visible

CELL, HEIGHT, FLOOR = 21, 150, 122


def merge_trees(tokens: Sequence[Built], latest: int) -> Drawing:
    """Each join bears the number of its merge. That of merge `latest` stands out."""
    rise = min(40, (FLOOR - 10) / max(1, *(token.depth for token in tokens)))
    branches, knots, table = list[str](), list[str](), list[tuple[str, int]]()

    def draw(node: Built, left: float) -> tuple[float, float]:
        """It gives the point at which the node's parent takes it up."""
        if not node.parts:
            knots.append(label(visible(node.text), left + CELL / 2, FLOOR + 14, room=CELL, font_size=17))
            return left + CELL / 2, FLOOR
        first, second = node.parts
        (x1, y1), (x2, y2) = draw(first, left), draw(second, left + CELL * first.length)
        x, y, is_new = (x1 + x2) / 2, FLOOR - rise * node.depth, node.merge == latest
        colour, wide = ORANGE if is_new else GREY, 7 * len(str(node.merge)) + 8
        path = f"M{x1} {y1:.0f}V{y + 6:.0f}q0 -6 6 -6H{x2 - 6}q6 0 6 6V{y2:.0f}"
        branches.append(tag("path", d=path, fill="none", stroke=colour, stroke_width=3 if is_new else 1.5))
        told = tip(f"{_('Merge {number:,}', number=node.merge)}: {visible(node.text)}")
        frame = tag(
            "rect", x=x - wide / 2, y=y - 8, width=wide, height=16, rx=8, stroke=colour, class_="ground"
        )
        knots.append(tag("g", told, frame, label(str(node.merge), x, y, font_size=12)))
        table.append((visible(node.text), node.merge))
        return x, y

    left = 0.0
    for n, token in enumerate(tokens):
        place = {"x": left + 1, "y": FLOOR, "width": CELL * token.length - 2, "height": HEIGHT - FLOOR}
        tint = TOKEN_COLOURS[n % len(TOKEN_COLOURS)]
        branches.append(tag("rect", rx=5, fill=tint, fill_opacity=0.3, **place))
        draw(token, left)
        left += CELL * token.length
    return Drawing(left, HEIGHT, branches + knots, lambda: [("token", "merge"), *table], least=0.7)
