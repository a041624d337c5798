"""A Transformer's heads on a page, with the head and the cell that this visitor has picked in a lab."""

from collections.abc import Collection, Mapping

import streamlit as st

from engine.messages import N_
from engine.nn.heads import HeadName, Layers
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.memory import recall, remember
from seqlab.ui.widgets import switch
from seqlab.views.heads import Heads, title

STYLES = {"matrix": N_("Heatmap"), "lines": N_("Lines")}


class HeadPanels:
    def __init__(self, lab: str, attention: Mapping[str, Layers]) -> None:
        self.lab, self.heads = lab, Heads(attention, recall(f"{lab}.head"), recall(f"{lab}.cell"))

    def every_head(self, off: Collection[HeadName] = ()) -> None:
        def pick(part: str) -> None:
            remember(f"{self.lab}.head", part)
            remember(f"{self.lab}.cell", None)

        show(self.heads.every_head(off), key="glance", on_pick=pick)

    def one_head(self, size: tuple[int, int] = (480, 290)) -> None:
        card = st.card(title(self.heads.name))
        with card.header_extras:
            style = switch(_("One head"), f"{self.lab}.style", STYLES, label_visibility="collapsed")
        with card:
            figure = self.heads.one_head(as_lines=style == "lines", size=size)
            show(
                figure,
                key="head",
                name=_("One head"),
                on_pick=lambda part: remember(f"{self.lab}.cell", part),
            )

    def one_cell(self) -> None:
        st.markdown(self.heads.meeting())
        left, right = st.columns([3, 2])
        with left:
            show(self.heads.products(), key="cell")
            show(self.heads.one_query(), key="row")
        for formula in self.heads.formulas():
            right.latex(formula)
