"""Sentence pairs, as a file gives them or as a generator does."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, ClassVar, NamedTuple

from engine.data.decoding import AUTOMATIC
from engine.data.roles import Preview, Role, Sheet, TableReading, holders
from engine.data.texts import ByScript
from engine.messages import N_
from engine.settings import About


class PairReading(TableReading):
    """The decisions about a file of pairs that a user can take over."""

    roles: ClassVar[Mapping[str, Role]] = {
        "source": Role(N_("Source"), "source_column"),
        "target": Role(N_("Target"), "target_column"),
    }

    source_column: Annotated[
        str,
        About(N_("From"), N_("The source's column, by name or number. Empty picks one."), follows_data=True),
    ] = ""
    target_column: Annotated[
        str,
        About(N_("Into"), N_("The target's column, by name or number. Empty picks one."), follows_data=True),
    ] = ""
    header: Annotated[
        str,
        About(
            N_("First row"),
            N_("Whether the first row names the columns or is a pair."),
            choices={"auto": AUTOMATIC, "names": N_("Names"), "pair": N_("A pair")},
            follows_data=True,
        ),
    ] = "auto"
    sheet: Sheet = ""
    by_script: ByScript = True


@dataclass(frozen=True, eq=False)
class Pairs:
    rows: list[tuple[str, str]]  # source and target, as written
    preview: Preview = field(default_factory=Preview)

    def summary(self) -> dict[str, Any]:
        return {
            "pairs": len(self.rows),
            "first": self.rows[0],
            "last": self.rows[-1],
            "columns": [name for role in PairReading.roles for name in holders(self.preview.roles, role)],
            **self.preview.summary(),
        }


class Word(NamedTuple):
    """A generated token. Tokens of a pair that have the same role translate each other."""

    text: str
    role: str = ""
    content: bool = False  # it carries meaning of its own, as a noun does and an article does not


Sentence = list[Word]
