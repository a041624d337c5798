"""A pair of position features, as points on a circle."""

import cmath

from engine.nn.heads import Grid
from seqlab.views.charts.base import BLUE, GREY, ORANGE
from seqlab.views.charts.svg import Drawing, label, tag
lazy from engine.attention.parts import Rotation

CENTRE, RADIUS = complex(160, 150), 112


def rotation_diagram(turn: Rotation) -> Drawing:
    """From a few positions, an arc of the rotation's angle. Each ends on the position δ places on."""

    def spot(pair: Grid, radius: float = RADIUS) -> complex:
        return CENTRE + radius * complex(pair[0], -pair[1])

    count = min(len(turn.points), int(turn.period) + 1)
    parts = [tag("circle", cx=CENTRE.real, cy=CENTRE.imag, r=RADIUS, fill="none", stroke=GREY)]
    parts += [tag("circle", cx=spot(p).real, cy=spot(p).imag, r=3, fill=GREY) for p in turn.points[:count]]
    for start, colour in ((0, BLUE), (min(count // 2, len(turn.points) - turn.shift - 1), ORANGE)):
        a = spot(turn.points[start])
        b = spot(turn.turned[start])
        flag = int(turn.angle % cmath.tau > cmath.pi)
        arc = f"A{RADIUS} {RADIUS} 0 {flag} 1 {b.real:.1f} {b.imag:.1f}"
        path = f"M{CENTRE.real} {CENTRE.imag}L{a.real:.1f} {a.imag:.1f}{arc}z"
        parts.append(tag("path", d=path, fill=colour, fill_opacity=0.3, stroke=colour, stroke_width=2))
        for position in (start, start + turn.shift):
            at = spot(turn.points[position], RADIUS + 20)
            parts.append(label(str(position), at.real, at.imag, class_="bold"))
    return Drawing(
        320, 300, parts, lambda: [("position", "sin", "cos"), *((n, *p) for n, p in enumerate(turn.points))]
    )
