"""Drawings about words and their vectors: a ranking, an analogy, and the Huffman tree."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from engine.embeddings.huffman import Huffman
from engine.embeddings.space import Analogy
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import BLUE, GREEN, GREY, ORANGE
from seqlab.views.charts.svg import Drawing, arrow, label, tag, tip

ROW = 29
PALETTES = {
    "cluster": [base.BLUE, base.GREEN, base.PINK, base.TEAL, base.VIOLET, base.OLIVE, base.BROWN, base.GREY],
    "frequency": ["#6A3FD0", "#4A62D8", "#2F85D0", "#22A3B0", "#3DB88A", "#7CC462", "#B5CC48", "#D8CF4A"],
}


@dataclass(frozen=True)
class PointMap:
    """Words as points. The app draws it on a canvas, which keeps its zoom from frame to frame."""

    data: dict[str, Any]  # as assets/components/projector.js reads it
    drawing: Callable[[], Drawing]


def ranking_bars(
    ranking: Sequence[tuple[str, float]],
    *,
    width: int = 300,
    colour: str = ORANGE,
    full: float = 1,
    number: str = "z.2f",
) -> Drawing:
    """A bar for each word's value. Pressing one picks its place in the ranking."""
    parts = []
    for n, (word, value) in enumerate(ranking):
        y = n * ROW
        row = [
            tip(word),
            tag("rect", y=y + 1, width=width, height=ROW - 3, rx=5, class_="ground"),
            tag(
                "rect",
                y=y + 1,
                width=max(value / full, 0) * width,
                height=ROW - 3,
                rx=5,
                fill=colour,
                fill_opacity=0.35,
            ),
            label(word, 8, y + ROW / 2, "start", room=width - 90, font_size=16),
            label(format(value, number), width - 8, y + ROW / 2, "end"),
        ]
        parts.append(tag("g", *row, data_pick=n))
    return Drawing(width, len(ranking) * ROW, parts, lambda: [("word", "value"), *ranking])


def flat_map(words: list[str], points: list[list[float]], colours: list[str], marked: list[int]) -> Drawing:
    """The map of words, for paper. A label that would cover another is left out."""
    spots = [complex(450 + 400 * p[0], 300 - 280 * p[1]) for p in points]
    dots, labels, taken = list[str](), list[str](), list[complex]()
    rays = [_line(spots[marked[0]], spots[n], stroke=ORANGE) for n in marked[1:]]
    for n in dict.fromkeys([*marked, *range(len(words))]):
        spot = spots[n]
        dots.append(
            tag("circle", cx=spot.real, cy=spot.imag, r=3.5, fill=ORANGE if n in marked else colours[n])
        )
        if all(abs(spot.real - other.real) > 75 or abs(spot.imag - other.imag) > 15 for other in taken):
            taken.append(spot)
            labels.append(
                label(
                    words[n],
                    spot.real + 6,
                    spot.imag,
                    "start",
                    room=100,
                    class_=("bold" if n in marked else ""),
                )
            )
    rows = [["word", *"xyz"[: len(points[0])]], *([word, *p] for word, p in zip(words, points, strict=True))]
    return Drawing(960, 600, rays + dots + labels, lambda: rows)


def analogy_diagram(found: Analogy) -> Drawing:
    """The step from a to b, taken again from c, and the best answer. A plane would misrank the others."""
    low, high = found.plane.min(0), found.plane.max(0)
    a, b, c, aim, answer = (
        complex(90 + 380 * x, 260 - 215 * y) for x, y in (found.plane - low) / (high - low).clip(1e-6)
    )
    word, cosine = found.answers[0]
    parts = [
        _line(one, other, stroke=colour, stroke_width=width, stroke_dasharray="3 4")
        for one, other, colour, width in ((a, c, GREY, 1), (b, aim, GREY, 1), (aim, answer, GREEN, 2.5))
    ]
    parts += [arrow(a, b, BLUE), arrow(c, aim, BLUE)]
    points = [
        (a, f"a: {found.words[0]}", 22),
        (b, f"b: {found.words[1]}", 22),
        (c, f"c: {found.words[2]}", -20),
    ]
    for spot, name, below in [
        *points,
        (aim, "b − a + c", -20),
        (answer, f"{word}, cos {cosine:z.2f}", 22 if answer.imag < a.imag - 30 else -20),
    ]:
        parts.append(
            tag(
                "circle",
                cx=spot.real,
                cy=spot.imag,
                r=3 if spot is aim else 6,
                fill=GREEN if spot is answer else BLUE,
            )
        )
        parts.append(label(name, spot.real, spot.imag + below, room=150, class_="bold halo", font_size=17))
    return Drawing(
        560,
        305,
        parts,
        lambda: [
            ("point", "x", "y"),
            *(
                (name, *spot)
                for name, spot in zip([*found.words, "b − a + c", word], found.plane, strict=True)
            ),
        ],
    )


def huffman_diagram(tree: Huffman, words: list[str], counts: list[int], chosen: int) -> Drawing:
    """The root is on top. Pressing a word picks its number."""
    paths = [tree.path(word) for word in range(len(words))]
    leaves = sorted(range(len(words)), key=lambda word: [-tree.is_left[node] for node in paths[word]])
    step, fall = 900 / len(words), 230 / max(len(path) - 1 for path in paths)
    below: dict[int, list[float]] = {}
    for place, word in enumerate(leaves):
        for node in paths[word]:
            below.setdefault(node, []).append((place + 0.5) * step)
    spots = {
        node: complex(np.mean(below[node]), 14 + depth * fall)
        for path in paths
        for depth, node in enumerate(path)
    }
    parts = []
    for node, spot in spots.items():
        look = (
            {"stroke": ORANGE, "stroke_width": 4}
            if node in paths[chosen]
            else {"stroke": GREY, "stroke_width": 1.5}
        )
        above = spots[int(tree.parents[node])] if node != paths[0][0] else spot
        parts.append(_line(above, spot, **look))
    for node, spot in spots.items():
        if node >= len(words):
            parts.append(
                tag("circle", cx=spot.real, cy=spot.imag, r=8, fill=ORANGE if node in paths[chosen] else GREY)
            )
            continue
        box = min(step - 4, 90)
        leaf = [
            tag(
                "rect",
                x=spot.real - box / 2,
                y=spot.imag,
                width=box,
                height=40,
                rx=6,
                class_="ground",
                stroke=ORANGE if node == chosen else GREY,
            ),
            label(words[node], spot.real, spot.imag + 12, room=box - 6, class_="bold"),
            label(str(counts[node]), spot.real, spot.imag + 29, class_="faint"),
        ]
        parts.append(tag("g", *leaf, data_pick=node))
    return Drawing(
        900,
        290,
        parts,
        lambda: [
            ("word", "count", "depth"),
            *zip(words, counts, [len(path) - 1 for path in paths], strict=True),
        ],
    )


def _line(start: complex, end: complex, **look: object) -> str:
    return tag("path", d=f"M{start.real:.1f} {start.imag:.1f}L{end.real:.1f} {end.imag:.1f}", **look)


def point_map(data: dict[str, Any]) -> PointMap:
    colours = [data["palette"][n] for n in data["colours"]]
    drawing = partial(flat_map, data.get("labels", data["words"]), data["points"], colours, data["marked"])
    return PointMap(data | {"name": _("The map"), "accent": base.ORANGE}, drawing)
