"""A search's trace, as a tree that grows to the right."""

from itertools import accumulate, groupby

from engine.data.unsuitable import in_slurs
from engine.messages import N_
from engine.text.search import Node, Problem, Search, Tokens
from seqlab.language import _
from seqlab.views.charts.base import BLUE, GREEN, GREY, ORANGE
from seqlab.views.charts.svg import Drawing, label, tag, text_width, tip
from seqlab.views.text import visible

FATES = {"kept": (N_("Kept"), BLUE), "finished": (N_("Finished"), GREEN), "pruned": (N_("Pruned"), GREY)}
NUMBERS = {"p": N_("Probability"), "total": N_("Total ln P"), "score": N_("Score")}
ROOT, TOP = 14, 20
ROOMY_BOX, LEAST_GAP = 118, 16


def tree(found: Search, problem: Problem, greedy: Tokens, *, until: int, number: str, width: int) -> Drawing:
    """The steps up to `until`. A node shows the `number` field, or all three if there is room."""
    spelled = {node.tokens: [visible(token) for token in problem.spell(node.tokens)] for node in found.nodes}
    rows, shown = rows_of(found), list(NUMBERS) if is_roomy(found, width) else [number]
    longest = [max(text_width(spelled[node.tokens][-1]) for node in nodes) for nodes in _columns(found)]
    boxes = [ROOMY_BOX if len(shown) > 1 else min(max(size + 6, 42), 84) for size in longest]
    gap = min(max((width - ROOT - sum(boxes)) / found.depth, LEAST_GAP), 60)
    ends = list(accumulate((box + gap for box in boxes), initial=float(ROOT)))
    row, best = 34 if max(rows.values()) > 6 else 46, found.best.tokens if until >= found.depth else ()

    def middle(tokens: Tokens) -> float:
        return TOP + (rows[tokens] + 0.5) * row

    parts = [
        label(str(n), end - box / 2, 8, class_="faint")
        for n, (end, box) in enumerate(zip(ends[1:], boxes, strict=True), 1)
    ]
    parts.append(tag("circle", cx=ROOT - 7, cy=middle(()), r=7, fill=BLUE))
    for node in found.nodes:
        if (length := len(node.tokens)) > until:
            break
        x, y, box, (fate, colour) = ends[length - 1], middle(node.tokens), boxes[length - 1], FATES[node.fate]
        wins, pruned, start = best[:length] == node.tokens, node.fate == "pruned", middle(node.tokens[:-1])
        stroke = {"stroke": colour, "stroke_dasharray": "3 3" if pruned else None}
        curve = f"M{x:.0f} {start}C{x + gap / 2:.0f} {start} {x + gap / 2:.0f} {y} {x + gap:.0f} {y}"
        frame = {"x": x + gap, "y": y - row / 2 + 1.5, "width": box, "height": row - 3, "rx": 6}
        facts = [f"{_(title)}: {getattr(node, name):z.4f}" for name, title in NUMBERS.items()]
        numbers = " · ".join(_brief(getattr(node, name)) for name in shown)
        ink, centre = "white" if wins else "", x + gap + box / 2
        letters = problem.spell(node.tokens)
        blur = "slur" if in_slurs(letters, "")[-1] else ""  # spelled over several tokens
        drawn = [
            tip("\n".join([" ".join(spelled[node.tokens]), *facts, _(fate)])),
            tag("path", d=curve, fill="none", stroke_width=3.5 if wins else 1 if pruned else 1.5, **stroke),
            tag("rect", fill=colour, fill_opacity=1 if wins else 0.03 if pruned else 0.17, **frame | stroke),
            label(spelled[node.tokens][-1], centre, y - 7.5, room=box - 6, class_=f"bold {ink} {blur}"),
            label(numbers, centre, y + 8.5, class_=ink, font_size=13),
        ]
        if greedy[:length] == node.tokens and found.best.tokens[:length] != node.tokens:
            drawn.append(tag("rect", fill="none", stroke=ORANGE, stroke_width=3, **frame))
        parts.append(tag("g", *drawn, class_=node.fate))
    table = [
        [" ".join(spelled[node.tokens]), node.p, node.total, node.score, node.fate] for node in found.nodes
    ]
    headings = ["sequence", "probability", "total", "score", "fate"]
    return Drawing(
        ends[-1] + 2, TOP + (max(rows.values()) + 1) * row, parts, lambda: [headings, *table], least=0.75
    )


def is_roomy(found: Search, width: int) -> bool:
    return ROOT + found.depth * (ROOMY_BOX + LEAST_GAP) <= width


def rows_of(found: Search) -> dict[Tokens, int]:
    """Each node goes as near to its parent's row as it can, in its parent's order. So no edges cross."""
    columns = _columns(found)
    rows, most = {Tokens(): 0}, max(map(len, columns))
    for nodes in columns:
        above = -1
        for n, node in enumerate(sorted(nodes, key=lambda node: rows[node.tokens[:-1]])):
            rows[node.tokens] = above = max(above + 1, min(rows[node.tokens[:-1]], most - len(nodes) + n))
    return rows


def _brief(number: float) -> str:
    return "<.01" if 0 < number < 0.005 else f"{number:z.2f}".replace("-", "−")


def _columns(found: Search) -> list[list[Node]]:
    return [list(nodes) for _length, nodes in groupby(found.nodes, lambda node: len(node.tokens))]
