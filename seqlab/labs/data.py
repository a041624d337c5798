"""Choosing a data set: from the catalogue, or the visitor's own, uploaded once for every lab."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from engine.data.catalogue import CATALOGUE, names
from engine.messages import InputError, one_line
from engine.runs.source import Source
from seqlab.labs.choices import Choices
from seqlab.labs.elements import Element, Parts, Sidebar, Text, note
from seqlab.labs.inputs import Input, Kept, Pick, Stored
from seqlab.labs.reading import describe_text
from seqlab.labs.visit import Visit
from seqlab.language import _, verbatim


class NothingYet(Exception):
    """There is no data of the wanted kind until the visitor adds some."""


@dataclass(frozen=True)
class InUse(Element):
    source: Source


@dataclass(frozen=True)
class AddFile(Element):
    choices: Choices
    kind: str
    is_awaited: bool = False  # by a link, which has chosen it already


@dataclass(kw_only=True)
class DataPicker(Pick):
    """The list of data sets, with the ways to add one's own and to delete it."""

    choices: Choices
    kind: str
    source: Source
    usual: str  # the lab's own data set, if it has one
    is_replaced: bool  # the chosen file has been removed, or has expired
    is_base: bool

    @property
    def inputs(self) -> Sequence[Input[Any]]:
        return (self,) if self.is_base else (self, self.choices)

    def refused_in(self, stored: Stored) -> set[str]:
        return {self.key} if self.is_replaced else super().refused_in(stored)


def title(source: Source) -> str:
    """Plain text. For an upload it is the visitor's own, and so not safe in Markdown."""
    return one_line(source.name, 60) if source.path else _(CATALOGUE[source.id].title)


def pick_data(
    choices: Choices, kind: str, default: str, *, label: str = "", is_base: bool = False
) -> Parts[Source]:
    """The lab's data set, with its credit, in the sidebar.

    A text that `is_base` of a fine-tuning is read by the settings of that run, not by these `choices`.
    """
    visit, asked = choices.visit, Kept(f"{choices.key}.source", default)
    sources, chosen = _sources(visit, kind), visit[asked]
    if chosen not in sources and (needed := visit.opened.get("files", {}).get(chosen)) is not None:
        yield Sidebar(asked, AddFile(choices, kind, is_awaited=True))
        raise InputError(
            "This view needs the file {name}, exactly as it was then. Add it in the sidebar.", name=needed
        )
    if not sources:  # the catalogue has none of this kind
        yield Sidebar(asked, AddFile(choices, kind))
        raise NothingYet
    first = default or next(iter(sources))
    source = sources.get(chosen, sources[first])
    picker = DataPicker(
        label or _("Data"),
        asked.key,
        _labels(sources),
        first,
        choices=choices,
        kind=kind,
        source=source,
        usual=default,
        is_replaced=chosen not in sources,
        is_base=is_base,
    )
    yield Sidebar(picker, InUse(source))
    if not source.path:
        entry = CATALOGUE[source.id]
        yield Sidebar(note(f"{_(entry.about)} {_(entry.credit)}"))
    elif kind == "text" and not is_base:
        yield Sidebar(describe_text(choices, source))
    return source


def pick_second(visit: Visit, key: str, kind: str, first: Source) -> Parts[Source | None]:
    """Another data set, to show beside the first."""
    sources = {identity: source for identity, source in _sources(visit, kind).items() if source != first}
    second, asked = Pick(_("Compare with"), key, {"": _("Nothing")} | _labels(sources)), visit[Kept(key, "")]
    if asked not in second.options and (needed := visit.opened.get("files", {}).get(asked)) is not None:
        yield Sidebar(
            Text(_("To compare, this view needs the file {name}.", name=verbatim(needed)), "warning")
        )
    yield Sidebar(second)
    if not (chosen := visit[second]):
        return None
    yield InUse(sources[chosen])
    if chosen in CATALOGUE:
        yield Sidebar(note(_(CATALOGUE[chosen].credit)))
    return sources[chosen]


def _sources(visit: Visit, kind: str) -> dict[str, Source]:
    return {source.id: source for source in [*visit.uploads(kind), *map(Source, names(kind))]}


def _labels(sources: dict[str, Source]) -> dict[str, str]:
    """The browser reports a choice by its label, so no two may be the same."""
    labels: dict[str, str] = {}
    for identity, source in reversed(sources.items()):
        label, copy = title(source), 1
        while label in labels.values():
            copy += 1
            label = f"{title(source)} ({copy})"
        labels[identity] = label
    return dict(reversed(labels.items()))
