"""A Transformer's attention at three distances: every head, one head, and one weight."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.nn.heads import Head, HeadName, Layers
from seqlab.language import _, verbatim
from seqlab.views.charts.heatmaps import KINDS, glance, lines, matrix
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import visible


@dataclass(frozen=True)
class Heads:
    """One sentence's attention. A head is picked as "kind layer head", and a cell as "query key"."""

    attention: Mapping[str, Layers]
    picked_head: str = ""
    picked_cell: str = ""

    @cached_property
    def all(self) -> dict[HeadName, Head]:
        return {
            (kind, layer, n): head
            for kind, layers in self.attention.items()
            for layer, heads in enumerate(layers)
            for n, head in enumerate(heads)
        }

    @cached_property
    def name(self) -> HeadName:
        names = {"{} {} {}".format(*name): name for name in self.all}
        return names.get(self.picked_head) or (
            list(self.all)[-1] if "cross" in self.attention else self.sharpest
        )

    @cached_property
    def sharpest(self) -> HeadName:
        """In a lone stack, looking at the first or the last token does not count: idle heads rest there."""
        inner = slice(None) if len(self.attention) > 1 else slice(1, -1)
        return max(self.all, key=lambda name: self.all[name].focus(inner))

    @property
    def head(self) -> Head:
        return self.all[self.name]

    @cached_property
    def cell(self) -> tuple[int, int]:
        cells = {f"{i} {j}": (i, j) for i, j in np.ndindex(self.head.weights.shape)}
        return cells.get(self.picked_cell, self.head.strongest)

    @property
    def is_masked(self) -> bool:
        query, key = self.cell
        return self.name[0] == "decoder" and key > query and not self.head.weights[query, key]

    def every_head(self, off: Collection[HeadName] = ()) -> Figure:
        sharpest = title(self.sharpest)
        caption = Caption("Click a head to open it. The sharpest is **{head}**.", head=sharpest)
        return Figure(
            _("Every head"), glance(self.attention, self.name, off), caption, {"sharpest": sharpest}
        )

    def one_head(self, *, as_lines: bool = False, size: tuple[int, int] = (480, 290)) -> Figure:
        head = self.head
        if as_lines:
            return Figure(title(self.name), lines(head, size=size))
        drawing = matrix(
            head.weights, head.rows, head.columns, size=size, outlined=[self.cell], pickable=True
        )
        return Figure(title(self.name), drawing)

    def meeting(self) -> str:
        query, key = self.cell
        return _(
            "The query at {query} meets the key at {key}. Click another cell of the heatmap to change them.",
            query=verbatim(visible(self.head.rows[query])),
            key=verbatim(visible(self.head.columns[key])),
        )

    def products(self) -> Figure:
        values = self.head.arithmetic(*self.cell)
        drawing = matrix(
            values,
            ["q", "k", "q×k"],
            size=(max(600, 36 * values.shape[1]), 165),
            titles=("", _("Feature")),
            full=float(abs(values).max()) or 1,
            digits=1,
        )
        return Figure(_("One weight"), drawing)

    def formulas(self) -> tuple[str, str]:
        """The score and the weight, in LaTeX."""
        products, score = self.head.arithmetic(*self.cell)[2], self.head.scores[self.cell]
        weight = rf"\alpha = \frac{{e^a}}{{\sum_j e^{{a_j}}}} = {self.head.weights[self.cell]:.3f}"
        return (
            r"a = \frac{q^\top k}{\sqrt{d}} = "
            rf"\frac{{{products.sum():.2f}}}{{\sqrt{{{len(products)}}}}} = {score:.2f}",
            r"\alpha = 0" if self.is_masked else weight,
        )

    def one_query(self) -> Figure:
        head, (query, key) = self.head, self.cell
        drawing = matrix(
            np.stack([head.scores[query], head.weights[query]]),
            ["a", "α"],
            head.columns,
            size=(max(600, 42 * len(head.columns)), 140),
            outlined=[(0, key), (1, key)],
            full=[float(abs(head.scores[query]).max()) or 1, 1],
            digits=2,
        )
        if self.is_masked:
            caption = Caption(
                "This key lies in the query's future. The mask gives it no weight, whatever its score."
            )
        else:
            caption = Caption(
                "The products add up to the dot product. The softmax then sets this score against the "
                "query's other scores, and gives the key **{weight:.0%}** of the weight.",
                weight=head.weights[query, key],
            )
        return Figure(_("One query"), drawing, caption)


def title(name: HeadName) -> str:
    return _(
        "{kind}, layer {layer}, head {head}", kind=_(KINDS[name[0]]), layer=name[1] + 1, head=name[2] + 1
    )
