"""A hypothesis's n-grams, each as a bar under the tokens that it spans."""

from itertools import accumulate
from typing import Any

from engine.messages import N_
from engine.translation.bleu import Working
from seqlab.language import _
from seqlab.views.charts.base import GREEN, GREY, ORANGE
from seqlab.views.charts.svg import Drawing, label, tag, text_width, tip

FATES = {
    "matched": (N_("Matched"), GREEN),
    "clipped": (N_("Clipped"), ORANGE),
    "missed": (N_("Missed"), GREY),
}
LEFT, TOP, LANE, GAP = 150, 36, 20, 9
ROOM = 840  # for the tokens, which spread out to use it


def gram_spans(working: Working) -> Drawing:
    """N-grams overlap, so those of length n take turns among n lanes."""
    tokens = working.hypothesis
    widths = [min(1.2 * text_width(token) + 16, 160) for token in tokens]
    spare = min(max(ROOM - sum(widths), 0) / len(tokens), 60)
    edges = list(accumulate((width + spare for width in widths), initial=float(LEFT)))

    def written(place: int, y: float, **style: Any) -> str:
        return label(tokens[place], (edges[place] + edges[place + 1]) / 2, y, room=widths[place], **style)

    parts, top = [written(place, 14, class_="bold", font_size=17) for place in range(len(tokens))], TOP
    for order in working.orders:
        lanes = min(order.n, order.counts.total())
        parts += _precision(
            f"p{'₁₂₃₄'[order.n - 1]}", order.clipped.total(), order.counts.total(), top, lanes
        )
        parts.append(tag("path", d=f"M0 {top - GAP / 2}H{edges[-1]:.0f}", stroke=GREY, stroke_opacity=0.3))
        for start, (gram, fate) in enumerate(working.matches(order.n)):
            (title, colour), y = FATES[fate], top + start % lanes * LANE
            bar = tag(
                "rect", x=edges[start] + 2, y=y + 1, width=edges[start + order.n] - edges[start] - 4,
                height=LANE - 2, rx=9, fill=colour, fill_opacity=0.04 if fate == "missed" else 0.27,
                stroke=None if fate == "matched" else colour, stroke_dasharray="4 3",
            )  # fmt: skip
            ink = "faint" if fate == "missed" else None
            words = (written(start + n, y + LANE / 2, class_=ink) for n in range(order.n))
            parts.append(tag("g", tip(f"{' '.join(gram)}: {_(title)}"), bar, *words, class_=fate))
        top += lanes * LANE + GAP
    table = [(one.n, " ".join(gram), fate) for one in working.orders for gram, fate in working.matches(one.n)]
    return Drawing(edges[-1], top - GAP, parts, lambda: [("n", "n-gram", "fate"), *table], least=0.8)


def _precision(name: str, matched: int, count: int, top: float, lanes: int) -> list[str]:
    y, gauge = top + lanes * LANE / 2, {"x": 98, "height": 8, "rx": 4}
    return [
        label(f"{name} = {matched} / {count}", 0, y, "start", room=94, class_="bold"),
        tag("rect", y=y - 4, width=40, fill=GREY, fill_opacity=0.25, **gauge),
        tag("rect", y=y - 4, width=40 * matched / count, fill=GREEN, **gauge),
    ]
