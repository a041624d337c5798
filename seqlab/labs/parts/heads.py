"""A Transformer's heads on a page, with the head and the cell that this visitor has picked in a lab."""

from collections.abc import Collection, Mapping

from engine.messages import N_
from engine.nn.heads import HeadName, Layers
from seqlab.labs.elements import Card, Columns, Part, Parts, Shown, Text, latex
from seqlab.labs.inputs import Kept, Switch
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views.heads import Heads, title

STYLES = {"matrix": N_("Heatmap"), "lines": N_("Lines")}


class HeadPanels:
    def __init__(self, visit: Visit, lab: str, attention: Mapping[str, Layers]) -> None:
        self.visit, self.head, self.cell = visit, Kept(f"{lab}.head", ""), Kept(f"{lab}.cell", "")
        self.style = Switch(_("One head"), f"{lab}.style", STYLES, hides_label=True)
        self.heads = Heads(attention, visit[self.head], visit[self.cell])

    def every_head(self, off: Collection[HeadName] = (), *, beside_title: Part = None) -> Card:
        shown = Shown(
            self.heads.every_head(off),
            key="glance",
            on_pick=lambda part: {self.head.key: part, self.cell.key: None},
        )
        return Card(_("Every head"), self.head, shown, beside_title=beside_title)

    def one_head(self, size: tuple[int, int] = (480, 290)) -> Card:
        figure = self.heads.one_head(as_lines=self.visit[self.style] == "lines", size=size)
        shown = Shown(figure, key="head", name=_("One head"), on_pick=lambda part: {self.cell.key: part})
        return Card(title(self.heads.name), self.cell, shown, beside_title=self.style)

    def one_cell(self) -> Parts:
        yield Text(self.heads.meeting())
        yield Columns(
            [Shown(self.heads.products(), key="cell"), Shown(self.heads.one_query(), key="row")],
            map(latex, self.heads.formulas()),
            widths=[3, 2],
        )
