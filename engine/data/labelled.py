"""Texts with labels: one text in each row, or a pair."""

from collections import Counter
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.data.decoding import AUTOMATIC, Decoding, Sheet
from engine.data.pairs import Layout
from engine.messages import N_
from engine.settings import About


class LabelReading(Decoding):
    """The decisions about a labelled file that a user can take over."""

    label_column: Annotated[
        str,
        About(N_("Label"), N_("The labels' column, by name or number. Empty picks one."), follows_data=True),
    ] = ""
    text_column: Annotated[
        str,
        About(N_("Text"), N_("The texts' column, by name or number. Empty picks one."), follows_data=True),
    ] = ""
    second_column: Annotated[
        str,
        About(
            N_("Second text"),
            N_("For pairs: a column's name or number, or a dash for none. Empty decides by itself."),
            follows_data=True,
        ),
    ] = ""
    header: Annotated[
        str,
        About(
            N_("First row"),
            N_("Whether the first row names the columns or is an example."),
            choices={"auto": AUTOMATIC, "names": N_("Names"), "example": N_("An example")},
            follows_data=True,
        ),
    ] = "auto"
    sheet: Sheet = ""


class Row(NamedTuple):
    label: str
    texts: tuple[str, ...]  # one, or two


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: list[Row]
    layout: Layout  # its chosen columns are the label's and the texts'
    heldout_from: int | None = None  # the first held-out row, if the data comes already split

    def summary(self) -> dict[str, Any]:
        return {
            "rows": len(self.rows),
            "labels": dict(sorted(Counter(row.label for row in self.rows).items())),
            "first": self.rows[0].texts,
            "last": self.rows[-1].texts,
            "columns": self.layout.chosen,
            "notes": [str(note) for note in self.layout.notes],
        }
