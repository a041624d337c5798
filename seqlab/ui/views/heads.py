"""Views of a Transformer's attention at three distances: every head, one head, one cell."""

from collections.abc import Collection, Mapping

import numpy as np
import streamlit as st

from engine.messages import N_
from engine.nn.heads import Head, HeadName, Layers
from seqlab.ui.charts.heatmaps import KINDS, glance, lines, matrix
from seqlab.ui.components import picture
from seqlab.ui.figures import notice, visible
from seqlab.ui.language import _, verbatim
from seqlab.ui.memory import recall, remember
from seqlab.ui.widgets import switch

STYLES = {"matrix": N_("Heatmap"), "lines": N_("Lines")}


class Heads:
    """One sentence's attention, with the head and the cell that this visitor has picked in a lab."""

    def __init__(self, lab: str, attention: Mapping[str, Layers]) -> None:
        self.lab, self.attention = lab, attention
        self.all = {
            (kind, layer, n): head
            for kind, layers in attention.items()
            for layer, heads in enumerate(layers)
            for n, head in enumerate(heads)
        }
        names = {"{} {} {}".format(*name): name for name in self.all}
        self.name = names.get(
            recall(f"{lab}.head"), list(self.all)[-1] if "cross" in attention else self.sharpest
        )

    @property
    def sharpest(self) -> HeadName:
        """In a lone stack, looking at the first or the last token does not count: idle heads rest there."""
        inner = slice(None) if len(self.attention) > 1 else slice(1, -1)
        return max(self.all, key=lambda name: self.all[name].focus(inner))

    @property
    def head(self) -> Head:
        return self.all[self.name]

    @property
    def cell(self) -> tuple[int, int]:
        cells = {
            f"{i} {j}": (i, j) for i in range(len(self.head.rows)) for j in range(len(self.head.columns))
        }
        return cells.get(recall(f"{self.lab}.cell"), self.head.strongest)

    @staticmethod
    def title(name: HeadName) -> str:
        return _(
            "{kind}, layer {layer}, head {head}", kind=_(KINDS[name[0]]), layer=name[1] + 1, head=name[2] + 1
        )

    def every_head(self, off: Collection[HeadName] = ()) -> None:
        def pick(part: str) -> None:
            remember(f"{self.lab}.head", part)
            remember(f"{self.lab}.cell", None)

        picture("glance", _("Every head"), glance(self.attention, self.name, off), pick)
        notice(_("Click a head to open it. The sharpest is **{head}**.", head=self.title(self.sharpest)))

    def one_head(self, size: tuple[int, int] = (480, 290)) -> None:
        card, head = st.card(self.title(self.name)), self.head
        with card.header_extras:
            style = switch(_("One head"), f"{self.lab}.style", STYLES, label_visibility="collapsed")
        svg = (
            lines(head, size=size)
            if style == "lines"
            else matrix(head.weights, head.rows, head.columns, size=size, outlined=[self.cell], pickable=True)
        )
        with card:
            picture(
                "head",
                _("One head"),
                svg,
                lambda part: remember(f"{self.lab}.cell", part),
                title=self.title(self.name),
            )

    def one_cell(self) -> None:
        head, (i, j) = self.head, self.cell
        query, key = verbatim(visible(head.rows[i])), verbatim(visible(head.columns[j]))
        values, masked = head.arithmetic(i, j), self.name[0] == "decoder" and j > i
        products = values[2]
        st.markdown(
            _(
                "The query at {query} meets the key at {key}. Click another cell of the heatmap to change "
                "them.",
                query=query,
                key=key,
            )
        )
        left, right = st.columns([3, 2])
        with left:
            svg = matrix(
                values,
                ["q", "k", "q×k"],
                size=(max(600, 36 * len(products)), 165),
                titles=("", _("Feature")),
                full=float(abs(values).max()) or 1,
                digits=1,
            )
            picture("cell", _("One weight"), svg)
        with right:
            st.latex(
                r"a = \frac{q^\top k}{\sqrt{d}} = "
                rf"\frac{{{products.sum():.2f}}}{{\sqrt{{{len(products)}}}}} = {head.scores[i, j]:.2f}"
            )
            st.latex(
                rf"\alpha = \frac{{e^a}}{{\sum_j e^{{a_j}}}} = {head.weights[i, j]:.3f}"
                if not masked
                else r"\alpha = 0"
            )
        scores = np.stack([head.scores[i], head.weights[i]])
        svg = matrix(
            scores,
            ["a", "α"],
            head.columns,
            size=(max(600, 42 * len(head.columns)), 140),
            outlined=[(0, j), (1, j)],
            full=[float(abs(scores[0]).max()) or 1, 1],
            digits=2,
        )
        with left:
            picture("row", _("One query"), svg)
        if not masked:
            notice(
                _(
                    "The products add up to the dot product. The softmax then sets this score against the "
                    "query's other scores, and gives the key **{weight:.0%}** of the weight.",
                    weight=head.weights[i, j],
                )
            )
        else:
            notice(_("This key lies in the query's future. The mask gives it no weight, whatever its score."))
