"""A search on a page: its tree, with a slider that unfolds it, and its tabs."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction

from engine.messages import N_
from seqlab.labs.elements import Card, Changes, Part, Shown, Stack, Text, side_by_side, small
from seqlab.labs.inputs import Kept, Proxy, Slider, Switch, Tab
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.charts.tree import NUMBERS, is_roomy
from seqlab.views.figure import Caption, Figure
from seqlab.views.search import TREE_WIDTH, Searches


def search_tree(
    visit: Visit,
    searches: Searches,
    *,
    width: int = TREE_WIDTH,
    remark: Caption | None = None,
    rewind: Callable[[Fraction], Searches] | None = None,
) -> Card:
    until = Kept("beam.until", 0, lambda step: step > 0)
    numbers = Switch(_("Number"), "beam.number", NUMBERS, hides_label=True)
    wanted, number, depth = visit[until], visit[numbers], searches.beam.depth

    def tree(found: Searches) -> Figure:
        return found.tree(
            until=min(wanted or found.beam.depth, found.beam.depth),
            number="p" if is_roomy(found.beam, width) else number,
            width=width,
            remark=remark,
        )

    def unfold(step: int) -> Changes:
        return {until.key: step if step < depth else None}  # whole stays whole for the next input

    controls: list[Part] = [until]
    if depth > 1:
        label, shown = _("Unfold to step"), min(wanted or depth, depth)
        slider = Slider(label, f"beam.until.{depth}", 1, depth, shown, width=170, hides_label=True)
        controls += [Text(label, "caption", width="content"), Proxy(slider, unfold)]
    controls.append(
        Kept(numbers.key, numbers.default, numbers.allows) if is_roomy(searches.beam, width) else numbers
    )
    figure = replace(tree(searches), rewind=(lambda share: tree(rewind(share))) if rewind else None)
    picture = Stack(
        small(figure.caption),
        Shown(figure, key="tree", with_caption=False),
        small(searches.legend(width).text),
        gap="xsmall",
    )
    return Card(_("The search"), picture, beside_title=controls)


def search_tabs(searches: Searches) -> dict[Tab, Part]:
    return {
        ("side-by-side", N_("Side by side")): searches.side_by_side,
        ("final-ranking", N_("The final ranking")): searches.ranking,
        ("against-width", N_("Against width")): lambda: side_by_side(searches.against_width(), height=260),
    }
