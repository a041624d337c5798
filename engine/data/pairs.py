"""Sentence pairs, as a file gives them or as a generator does."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from engine.data.decoding import AUTOMATIC, Decoding, Sheet
from engine.messages import N_, Message
from engine.settings import About


class PairReading(Decoding):
    """The decisions about a file of pairs that a user can take over."""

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


@dataclass(frozen=True)
class Layout:
    """How a file of pairs was understood."""

    columns: tuple[str, ...] = ()  # those that hold text
    chosen: tuple[str, ...] = ()  # the source's and the target's
    notes: tuple[Message, ...] = ()


@dataclass(frozen=True, eq=False)
class Pairs:
    rows: list[tuple[str, str]]  # source and target, as written
    layout: Layout = Layout()

    def summary(self) -> dict[str, Any]:
        return {
            "pairs": len(self.rows),
            "first": self.rows[0],
            "last": self.rows[-1],
            "columns": self.layout.chosen,
            "notes": [str(note) for note in self.layout.notes],
        }


class Word(NamedTuple):
    """A generated token. Tokens of a pair that have the same role translate each other."""

    text: str
    role: str = ""
    content: bool = False  # it carries meaning of its own, as a noun does and an article does not


Sentence = list[Word]
