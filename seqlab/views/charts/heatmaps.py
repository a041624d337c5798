"""Attention, drawn three ways: a matrix, lines between tokens, and all heads at a glance."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.messages import N_
from engine.nn.heads import Grid, Head, Layers
from seqlab.language import _
from seqlab.views.charts.base import BLUE, ORANGE, RED
from seqlab.views.charts.svg import Drawing, Rows, label, shaded, tag, text_width, tip
from seqlab.views.text import visible

KINDS = {"encoder": N_("Encoder"), "decoder": N_("Decoder"), "cross": N_("Cross")}
FAINTEST = 0.02
LABEL_ROOM = 105
TILES = 8  # in a row
GLANCE_WIDTH = 480
STRIP_FEATURES = 16

Cell = tuple[int, int]


def matrix(
    values: NDArray[Any],
    rows: Sequence[str] = (),
    columns: Sequence[str] = (),
    *,
    size: tuple[int, int] = (480, 300),
    titles: tuple[str, str] = ("", ""),
    outlined: Collection[Cell] = (),
    full: float | Sequence[float] = 1.0,
    digits: int | None = None,
    pickable: bool = False,
) -> Drawing:
    """Blue deepens up to `full`, which may differ by row. Negative values are orange.

    `titles` name the rows and the columns, and an empty label leaves one unnamed. With no labels, they are
    numbered. With `digits`, each cell shows its value.
    """
    rows, columns = (
        [visible(token) for token in names] or [str(n + 1) for n in range(count)]
        for names, count in zip((rows, columns), values.shape, strict=True)
    )
    left = min(max(map(text_width, rows)), LABEL_ROOM) + 10 + 22 * bool(titles[0])
    longest, dense = min(max(map(text_width, columns)), LABEL_ROOM), not all(rows + columns)
    wide = max(min((size[0] - left - 8) / len(columns), 56), 0 if dense else 15)
    slanted = longest > wide - 2 and not dense
    top = ((0.7 if wide > 24 else 0.95) * longest + 16 if slanted else 22) + 20 * bool(titles[1])
    wide -= 24 * slanted / len(columns)
    high = max(min((size[1] - top) / len(rows), 40), 0 if dense else 14)
    width, height = wide * len(columns), high * len(rows)

    parts = [tag("rect", x=left, y=top, width=width, height=height, class_="ground")]
    parts += [label(titles[1], left + width / 2, 8, class_="faint")]
    parts += [label(titles[0], -top - height / 2, 8, class_="faint", transform="rotate(-90)")]
    for j, token in enumerate(columns):
        x, y = left + (j + 0.5) * wide, top - 10
        turn = f"rotate({-45 if wide > 22 else -70} {x:.0f} {y:.0f})" if slanted else None
        parts.append(label(token, x, y, "start" if slanted else "middle", room=LABEL_ROOM, transform=turn))
    for i, (row, deepest) in enumerate(
        zip(values.tolist(), np.broadcast_to(full, len(rows)).tolist(), strict=True)
    ):
        y, cells = top + i * high, []
        for j, value in enumerate(row):
            x, depth = left + j * wide, min(abs(value) / deepest, 1)
            if dense and depth < FAINTEST:
                continue
            words = "" if dense else tip(f"{rows[i]} · {columns[j]}: {value:z.2f}")
            look = {"fill": BLUE if value >= 0 else ORANGE, "fill_opacity": depth, "class_": "cell"}
            pick = f"{i} {j}" if pickable else None
            cells.append(tag("rect", words, x=x, y=y, width=wide, height=high, data_pick=pick, **look))
            if digits is not None:
                ink = "white" if depth > 0.7 and value > 0 else "" if value else "faint"
                cells.append(label(f"{value:z.{digits}f}", x + wide / 2, y + high / 2, class_=ink))
        parts.append(
            tag("g", label(rows[i], left - 7, y + high / 2, "end", room=LABEL_ROOM), *cells, class_="row")
        )
    frame = {"width": wide - 2, "height": high - 2, "fill": "none", "stroke": ORANGE, "stroke_width": 2}
    parts += [
        tag("rect", x=left + j * wide + 1, y=top + i * high + 1, class_="outline", **frame)
        for i, j in outlined
    ]
    return Drawing(
        left + width + 24 * slanted + 8,
        top + height + 4 * dense + 2,
        parts,
        partial(grid_rows, values, rows, columns),
        least=0.5 if dense else 0.65,
    )


def lines(head: Head, *, size: tuple[int, int] = (480, 300)) -> Drawing:
    """Queries on the left and keys on the right. Hovering over a query leaves only its lines."""
    height = max(size[1], 16 * max(len(head.rows), len(head.columns)))
    start, end = LABEL_ROOM + 14, size[0] - LABEL_ROOM - 14
    left, right = ((np.arange(len(side)) + 0.5) * height / len(side) for side in (head.rows, head.columns))
    parts = [
        label(visible(token), end + 8, y, "start", room=LABEL_ROOM)
        for token, y in zip(head.columns, right, strict=True)
    ]
    for token, y, weights in zip(head.rows, left, head.weights.tolist(), strict=True):
        curves = [
            tag(
                "path",
                d=f"M{start} {y:.0f}C{start + 90} {y:.0f} {end - 90} {to:.0f} {end} {to:.0f}",
                stroke_opacity=weight,
                stroke_width=1 + 4 * weight,
            )
            for to, weight in zip(right, weights, strict=True)
            if weight >= FAINTEST
        ]
        step = height / len(left)
        target = tag("rect", y=y - step / 2, width=start, height=step, fill="transparent")
        name = label(visible(token), start - 8, y, "end", room=LABEL_ROOM)
        parts.append(tag("g", name, target, tag("g", *curves, fill="none", stroke=BLUE), class_="query row"))
    return Drawing(size[0], height, parts, partial(grid_rows, head.weights, head.rows, head.columns))


def glance(
    attention: Mapping[str, Layers], chosen: tuple[str, int, int], off: Collection[tuple[str, int, int]]
) -> Drawing:
    """A tile for each head, which picks it as "kind layer head". A lone stack gets a row for each layer."""
    parts, y = [], 0
    for kind, layers in attention.items():
        heads = [(layer, n, head) for layer, row in enumerate(layers) for n, head in enumerate(row)]
        is_grid = len(attention) == 1
        across, left = (len(layers[0]), 22) if is_grid else (TILES, 2)
        step = min((GLANCE_WIDTH - left) / across, 115)
        side, fall = (step - 3, step) if is_grid else (step - 6, step + 16)
        if is_grid:
            parts += [
                label(str(n + 1), left + (n + 0.5) * step, y + 9, class_="faint") for n in range(across)
            ]
            parts += [
                label(str(n + 1), 9, y + 22 + (n + 0.5) * fall, class_="faint") for n in range(len(layers))
            ]
        else:
            parts.append(label(_(KINDS[kind]), 2, y + 9, "start", class_="bold"))
        for place, (layer, n, head) in enumerate(heads):
            name, box = (kind, layer, n), {"width": side, "height": side}
            tile = [
                tip(_("Layer {layer}, head {head}", layer=layer + 1, head=n + 1)),
                tag("rect", class_="ground", **box),
                _pixels(head.weights, **box),
                (
                    tag("path", d=f"M0 0l{side} {side}m0 -{side}L0 {side}", stroke=RED, stroke_width=3)
                    if name in off
                    else ""
                ),
                (tag("rect", fill="none", stroke=ORANGE, stroke_width=3, **box) if name == chosen else ""),
                ("" if is_grid else label(f"{layer + 1}·{n + 1}", side / 2, side + 11, class_="faint")),
            ]
            at = f"translate({left + place % across * step:.1f} {y + 22 + place // across * fall:.1f})"
            parts.append(tag("g", *tile, transform=at, data_pick=f"{kind} {layer} {n}"))
        y += 24 + round(-(-len(heads) // across) * fall)

    def numbers() -> Rows:
        yield "kind", "layer", "head", "query place", "query", "key place", "key", "weight"
        for kind, layers in attention.items():
            for layer, heads in enumerate(layers, 1):
                for n, head in enumerate(heads, 1):
                    for (i, j), weight in np.ndenumerate(head.weights):
                        yield kind, layer, n, i + 1, head.rows[i], j + 1, head.columns[j], weight

    return Drawing(GLANCE_WIDTH + 2, y, parts, numbers)


def summed_strips(
    tokens: Sequence[str], terms: Sequence[tuple[str, Sequence[str], Grid]], total: tuple[str, Grid]
) -> Drawing:
    """A column for each token, and a row for each term: its name, what looks it up, and its vectors."""
    left, high, fall = 100, 34, 66
    step = min(max(900 / len(tokens), 40), 76)
    scale = float(np.percentile(np.abs(total[1]), 98)) or 1
    parts = [
        label(visible(token), left + (n + 0.5) * step, 10, room=step - 3, class_="bold")
        for n, token in enumerate(tokens)
    ]
    for row, (name, notes, vectors) in enumerate([*terms, (total[0], [""] * len(tokens), total[1])]):
        y, sign = 42 + row * fall, "=" if row == len(terms) else ("+" if row > 0 else "")
        parts.append(label(f"{sign} {name}", left - 10, y + high / 2, "end", class_="bold"))
        for n, (note, vector) in enumerate(zip(notes, vectors[:, :STRIP_FEATURES], strict=True)):
            box = {"x": left + n * step + 3, "y": y, "width": step - 6, "height": high}
            parts.append(label(note, left + (n + 0.5) * step, y - 10, room=step, class_="faint"))
            parts += [tag("rect", class_="ground", **box), _pixels(vector[:, None] / scale, **box)]

    def numbers() -> Rows:
        yield "term", "token", *range(1, total[1].shape[1] + 1)
        for name, *_notes, vectors in [*terms, total]:
            yield from ((name, token, *vector) for token, vector in zip(tokens, vectors, strict=True))

    return Drawing(left + step * len(tokens), 46 + len(terms) * fall + high, parts, numbers, least=0.75)


def grid_rows(values: NDArray[Any], rows: Sequence[str], columns: Sequence[str]) -> Rows:
    return [["", *columns], *([name, *row] for name, row in zip(rows, values.tolist(), strict=True))]


def _pixels(values: NDArray[Any], **box: float) -> str:
    look = {"preserveAspectRatio": "none", "style": "image-rendering:pixelated"}
    return tag("image", href=shaded(values, BLUE, ORANGE), **box | look)
