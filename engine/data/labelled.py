"""Texts with labels: one text in each row, or a pair."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple

from engine.data.decoding import AUTOMATIC
from engine.data.roles import Preview, Role, Sheet, TableReading, holders
from engine.data.texts import ByScript
from engine.messages import N_
from engine.settings import About


class LabelReading(TableReading):
    """The decisions about a labelled file that a user can take over."""

    roles: ClassVar[Mapping[str, Role]] = {
        "label": Role(N_("Label"), "label_column"),
        "text": Role(N_("Text"), "text_column"),
        "second": Role(N_("Second text"), "second_column", is_needed=False),
    }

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
    by_script: ByScript = True


class Row(NamedTuple):
    label: str
    texts: tuple[str, ...]  # one, or two


@dataclass(frozen=True, eq=False)
class Labelled:
    rows: list[Row]
    preview: Preview = field(default_factory=Preview)
    heldout_from: int | None = None  # the first held-out row, if the data comes already split

    def summary(self) -> dict[str, Any]:
        return {
            "rows": len(self.rows),
            "labels": dict(sorted(Counter(row.label for row in self.rows).items())),
            "first": self.rows[0].texts,
            "last": self.rows[-1].texts,
            "columns": [name for role in LabelReading.roles for name in holders(self.preview.roles, role)],
            **self.preview.summary(),
        }
