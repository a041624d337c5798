"""Diagrams of boxes and arrows: a Markov chain, and one recurrent unit."""

import math
from collections.abc import Mapping

from engine.markov.chain import Chain
from engine.messages import N_
from engine.nn.cells import Cell
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.heatmaps import grid_rows
from seqlab.views.charts.svg import Drawing, label, tag
from seqlab.views.text import visible

STATE_COLOURS = (base.BLUE, base.ORANGE, base.GREEN, base.PINK, base.TEAL, base.RED, base.VIOLET, base.BROWN)
INK = "#7C8899"
ARROW = (
    '<defs><marker id="tip" viewBox="0 0 10 10" refX="7" refY="5" markerWidth="13" markerHeight="13" '
    f'markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L10 5L0 10z" fill="{INK}"/></marker></defs>'
)
FAINTEST = 0.02
VALUE_NAMES = {
    "hidden": N_("Hidden state"),
    "cell": N_("Cell state"),
    "candidate": N_("Candidate"),
    "input": N_("Input gate"),
    "forget": N_("Forget gate"),
    "output": N_("Output gate"),
    "reset": N_("Reset gate"),
    "update": N_("Update gate"),
}


def chain_graph(chain: Chain) -> Drawing:
    """States on a circle. An arrow's width is its probability; small chains have it written on too."""
    n, radius = len(chain.states), 34 if len(chain.states) <= 4 else 24
    angles = [2 * math.pi * i / n - math.pi / (2 if n > 2 else 1) for i in range(n)]
    outward = [complex(math.cos(angle), math.sin(angle)) for angle in angles]
    places = [complex(230, 205 if n == 3 else 200) + complex(135 * z.real, 108 * z.imag) for z in outward]
    wires, labels = [], []
    for i, a in enumerate(places):
        for j, b in enumerate(places):
            p = chain.p[i, j]
            if p < FAINTEST:
                continue
            if i == j:
                start, end = (a + (radius + 2) * outward[i] * turn for turn in (0.87 - 0.5j, 0.87 + 0.5j))
                one, two = (a + (radius + 58) * outward[i] * turn for turn in (0.87 - 0.5j, 0.87 + 0.5j))
            else:
                along = (b - a) / abs(b - a)
                start, end = a + radius * along * (0.94 + 0.35j), b - (radius + 5) * along * (0.94 - 0.35j)
                one, two = (start + share * (end - start) + 22j * along for share in (1 / 3, 2 / 3))
            path = f"M{_xy(start)} C{_xy(one)} {_xy(two)} {_xy(end)}"
            wires.append(_wire(path, width=1 + 6 * p, opacity=0.35 + 0.65 * p))
            if n <= 4:
                labels.append(_box((start + 3 * one + 3 * two + end) / 8, f"{p:.2f}", "#566173", 44, 22, 15))
    nodes = [
        _box(
            place, visible(state)[:6], colour, 2 * radius, 2 * radius, 18 if len(state) < 4 or n <= 4 else 13
        )
        for place, state, colour in zip(places, chain.states, STATE_COLOURS, strict=False)
    ]
    return Drawing(
        460,
        360 if n == 3 else 400,
        [ARROW, *wires, *labels, *nodes],
        lambda: grid_rows(chain.p, chain.states, chain.states),
    )


def cell_diagram(cell: Cell, values: Mapping[str, float]) -> Drawing:
    """One unit at one step. Gates are orange, the candidate green, and states blue."""
    if cell.has_cell_state:
        boxes = [
            (70, 60, "Cₜ₋₁", "cell before"), (190, 200, "F", "forget"), (310, 200, "I", "input"),
            (430, 200, "C̃", "candidate"), (500, 60, "Cₜ", "cell"), (690, 200, "O", "output"),
            (790, 60, "Hₜ", "hidden"),
        ]  # fmt: skip
        signs = [(190, 60, "×"), (370, 125, "×"), (370, 60, "+"), (610, 60, "tanh"), (690, 60, "×")]
        wires = [
            "M120 60H168",
            "M190 172V82",
            "M208 60H348",
            "M320 172L355 140",
            "M420 172L385 140",
            "M370 107V82",
        ]
        wires += ["M388 60H446", "M550 60H576", "M640 60H668", "M690 172V82", "M708 60H736"]
    elif cell.keep_gate:
        boxes = [(70, 60, "Hₜ₋₁", "hidden before"), (250, 200, "Z", "update"), (770, 200, "R", "reset")]
        boxes += [(560, 200, "H̃", "candidate"), (770, 60, "Hₜ", "hidden")]
        signs = [(250, 60, "×"), (400, 200, "1 − Z"), (480, 125, "×"), (480, 60, "+")]
        wires = ["M120 60H228", "M250 172V82", "M300 200H360", "M415 182L463 138", "M545 172L497 138"]
        wires += ["M720 200H614", "M480 107V82", "M268 60H458", "M498 60H716"]
    else:
        boxes = [(150, 60, "Hₜ₋₁", "hidden before"), (710, 60, "Hₜ", "hidden")]
        signs = [(430, 60, "tanh"), (430, 200, "Xₜ")]
        wires = ["M200 60H396", "M430 182V82", "M460 60H656"]
    parts = [_wire(path, width=2.5) for path in wires]
    for x, y, symbol, name in boxes:
        colour = base.GREEN if name == "candidate" else base.BLUE if y < 100 else "#C77F00"
        caption = _(VALUE_NAMES[name.removesuffix(" before")])
        parts.append(_box(complex(x, y), f"{symbol} {values[name]:z.2f}", colour, 100, 50, 19, corner=10))
        parts.append(label(caption, x, y + (44 if y > 100 else -40), class_="faint", font_size=16))
    parts += [_box(complex(x, y), sign, "#566173", 24 + 10 * len(sign), 34, 19) for x, y, sign in signs]
    return Drawing(860, 260, [ARROW, *parts], lambda: [("name", "value"), *values.items()])


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"


def _wire(path: str, *, width: float, opacity: float = 1) -> str:
    return tag(
        "path", d=path, fill="none", stroke=INK, stroke_width=width, opacity=opacity, marker_end="url(#tip)"
    )


def _box(at: complex, text: str, colour: str, width: int, height: int, size: int, *, corner: int = 0) -> str:
    frame = {"x": at.real - width / 2, "y": at.imag - height / 2, "width": width, "height": height}
    return tag("rect", rx=corner or height / 2, fill=colour, **frame) + label(
        text, at.real, at.imag, class_="white bold", font_size=size
    )
