"""What is on a page, read off its elements, for links, exports, lessons and the presenter."""

from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from seqlab.labs.choices import Field, Settled, spelled
from seqlab.labs.course import Lab
from seqlab.labs.data import InUse
from seqlab.labs.elements import Element, Facts, Further, Refusal, Shown
from seqlab.labs.inputs import Control, Input, Stored, Tabs
from seqlab.labs.playing import Checkpoint
from seqlab.labs.reading import Role
from seqlab.labs.verdicts import Finding
from seqlab.views.figure import Fact, Figure, Headline
from seqlab.views.frame import Frame


@dataclass(frozen=True)
class Scene:
    lab: Lab
    stored: Stored
    elements: tuple[Element, ...]  # in the page's order, each box before its parts
    is_moving: bool = False  # a run is playing, or something is still on its way

    @property
    def values(self) -> dict[str, Any]:
        """Every choice on the page, by key, with the defaults."""
        return {one.key: one.value_in(self.stored) for one in self._inputs()}

    @property
    def specs(self) -> dict[str, dict[str, Any]]:
        """The complete settings that came of them."""
        return {one.choices.key: one.complete for one in self._all(Settled)}

    @property
    def files(self) -> dict[str, str]:
        """The hash of each upload in use → its name."""
        return {one.source.id: one.source.name[:200] for one in self._all(InUse) if one.source.path}

    @property
    def rejected(self) -> set[str]:
        """The keys whose values were not allowed."""
        unsettled = self.stored.get(f"opened.{self.lab.path}", {}).get("rejected", [])
        return {*unsettled, *(key for one in self._inputs() for key in one.refused_in(self.stored))}

    def rejected_among(self, keys: Container[str]) -> list[str]:
        """A setting counts under the key of its choices too."""
        return sorted(key for key in self.rejected if key in keys or key.rpartition(".")[0] in keys)

    @property
    def controls(self) -> dict[str, tuple[str, str]]:
        """Each control's label and reading, by key."""
        found = {}
        for one in self.elements:
            match one:
                case Control():
                    found[one.key] = one.label, one.reading(one.value_in(self.stored))
                case Field():
                    found[one.key] = one.label, spelled(one.choices.settings, one.name, one.value)
                case Role():
                    found[one.key] = one.label, ", ".join(one.columns)
        return found

    @property
    def tabs(self) -> dict[str, str]:
        """The key of each row of tabs → the open one's label."""
        return {one.key: one.labels[one.value_in(self.stored)] for one in self._all(Tabs)}

    @property
    def figures(self) -> list[Figure]:
        return [one.figure for one in self._all(Shown)]

    @property
    def main(self) -> list[Shown]:
        """Those above a run's tabs."""
        above = takewhile(lambda one: not isinstance(one, Further), self.elements)
        return [one for one in above if isinstance(one, Shown)]

    @property
    def pictures(self) -> list[Shown]:
        """Those that can be exported, or put on a slide."""
        return [one for one in self._all(Shown) if one.figure.has_still]

    @property
    def headlines(self) -> list[Headline]:
        return [row for figure in self.figures if isinstance(figure.picture, list) for row in figure.picture]

    @property
    def facts(self) -> dict[str, Fact]:
        """A fact that was named for lessons goes before one that only fills in a caption."""
        said: dict[str, Fact] = {}
        named: dict[str, Any] = {}
        for one in self.elements:
            if isinstance(one, Shown):
                said = one.figure.said.facts | said
                named |= one.figure.named
            elif isinstance(one, Facts):
                named |= one.named
        return said | {name: fact if isinstance(fact, str) else float(fact) for name, fact in named.items()}

    @property
    def checkpoint(self) -> Checkpoint | None:
        return next(self._all(Checkpoint), None)

    @property
    def frame(self) -> Frame | None:
        return self.checkpoint.frame if self.checkpoint else None

    @property
    def verdict(self) -> str:
        """The doctor's, as Markdown."""
        return next((one.words for one in self._all(Finding)), "")

    @property
    def refusal(self) -> str:
        return next((one.sentence for one in self._all(Refusal)), "")

    def _inputs(self) -> Iterator[Input[Any]]:
        return (one for element in self.elements for one in element.inputs)

    def _all[T](self, kind: type[T]) -> Iterator[T]:
        return (one for one in self.elements if isinstance(one, kind))
