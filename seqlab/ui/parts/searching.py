"""A search on a page: its tree, with a slider that unfolds it, and its tabs."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

import streamlit as st

from engine.messages import N_
from seqlab.language import _
from seqlab.ui.components import show, show_row
from seqlab.ui.figures import small
from seqlab.ui.memory import recall, remember
from seqlab.ui.widgets import Tabs, bind, switch
from seqlab.views.charts.tree import NUMBERS, is_roomy
from seqlab.views.figure import Caption, Figure
from seqlab.views.search import TREE_WIDTH, Searches


def show_tree(
    searches: Searches,
    *,
    width: int = TREE_WIDTH,
    remark: Caption | None = None,
    rewind: Callable[[Fraction], Searches] | None = None,
) -> None:
    card, depth = st.card(_("The search")), searches.beam.depth
    wanted = recall("beam.until", 0, lambda step: step > 0)
    until, number = min(wanted or depth, depth), recall("beam.number", next(iter(NUMBERS)), NUMBERS.get)

    def tree(found: Searches) -> Figure:
        return found.tree(
            until=min(wanted or found.beam.depth, found.beam.depth),
            number="p" if is_roomy(found.beam, width) else number,
            width=width,
            remark=remark,
        )

    def unfold(step: int) -> None:
        remember("beam.until", step if step < depth else None)  # whole stays whole for the next input

    with card.header_extras:
        if depth > 1:
            st.caption(_("Unfold to step"), width="content")
            st.slider(
                _("Unfold to step"),
                1,
                depth,
                until,
                width=170,
                label_visibility="collapsed",
                **bind("", f"beam.until.{depth}", until, unfold),
            )
        if not is_roomy(searches.beam, width):
            switch(_("Number"), "beam.number", NUMBERS, label_visibility="collapsed")
    figure = replace(tree(searches), rewind=(lambda share: tree(rewind(share))) if rewind else None)
    with card, st.container(gap="xsmall"):
        small(figure.caption)
        show(figure, key="tree", with_caption=False)
        small(searches.legend(width).text)


def search_tabs(searches: Searches) -> Tabs:
    return {
        ("side-by-side", N_("Side by side")): lambda: show(searches.side_by_side()),
        ("final-ranking", N_("The final ranking")): lambda: show(searches.ranking()),
        ("against-width", N_("Against width")): lambda: show_row(searches.against_width(), height=260),
    }
