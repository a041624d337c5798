"""What each column of a table is for. A reader proposes the roles, and its settings overrule them."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Annotated, ClassVar, NamedTuple, Self

from engine.data.decoding import Decoding, Doubt
from engine.messages import N_, InputError, Message, one_line
from engine.settings import About

IGNORED = "ignored"
NO_COLUMN = "-"
PREVIEW_ROWS = 5
ID_NAME = re.compile(r"(?i)(?:.*[ _])?(?:id|idx|no\.?|nr\.?|uid|code)|index|key|row|unnamed: \d+|#|序号|编号")

Sheet = Annotated[
    str, About(N_("Sheet"), N_("A workbook's sheet, by name. Empty is the largest."), follows_data=True)
]


class Role(NamedTuple):
    label: str
    setting: str  # the one that names its columns
    takes_several: bool = False
    is_needed: bool = True


class TableReading(Decoding):
    """The decisions about any table that a user can take over."""

    roles: ClassVar[Mapping[str, Role]]

    ignored_columns: Annotated[
        str,
        About(
            N_("Ignored columns"),
            N_("Columns that get no role, by name or number, with commas between."),
            follows_data=True,
        ),
    ] = ""

    def chosen_roles(self, names: Sequence[str]) -> dict[str, str]:
        """Column → role, for those that the settings name."""
        chosen: dict[str, str] = {}
        for role, declared in {**self.roles, IGNORED: Role("", "ignored_columns", True, False)}.items():
            wanted = getattr(self, declared.setting)
            if not wanted or (wanted == NO_COLUMN and not declared.is_needed):
                continue
            is_list = declared.takes_several and wanted not in names
            for one in next(csv.reader([one_line(wanted)], skipinitialspace=True)) if is_list else [wanted]:
                if chosen.setdefault(column := find_column(one, names), role) != role:
                    raise InputError("The column {name} is given two roles. Keep one of them.", name=column)
        return chosen

    def unused_in(self, preview: Preview) -> list[str]:
        """The settings that have been changed, and have no effect on the data."""
        of_roles = {"ignored_columns", *(role.setting for role in self.roles.values())}
        used = {"by_script", *preview.settings, *(of_roles if preview.roles else ())}
        fields = type(self).model_fields
        return [name for name, value in self if value != fields[name].default and name not in used]

    def assigning(self, roles: Mapping[str, str], column: str, role: str) -> dict[str, str]:
        """The settings that give a column another role. If one column held it, the two trade places."""
        after = {**roles, column: role}
        if role != IGNORED and not self.roles[role].takes_several:
            trades = roles[column] != IGNORED and self.roles[roles[column]].is_needed
            for holder in holders(roles, role):
                after[holder] = roles[column] if trades else IGNORED
        changes = {}
        for name, declared in self.roles.items():
            columns = holders(after, name)
            if columns and (declared.is_needed or columns != holders(roles, name)):
                changes[declared.setting] = _listed(columns) if declared.takes_several else columns[0]
            elif columns != holders(roles, name):
                changes[declared.setting] = "" if declared.is_needed else NO_COLUMN
        listed = next(csv.reader([one_line(self.ignored_columns)], skipinitialspace=True), [])
        ignored = [name for name in holders(after, IGNORED) if name in (column, *listed)]
        return changes | {"ignored_columns": _listed(ignored)}


@dataclass(frozen=True)
class Preview:
    """How a file was understood. A data set of the catalogue may have no table, and then this is empty."""

    roles: dict[str, str] = field(default_factory=dict)  # every column, in the file's order
    rows: tuple[tuple[str, ...], ...] = ()  # the first few
    notes: tuple[Message, ...] = ()
    settings: frozenset[str] = frozenset()  # those, besides the roles', that have an effect on this file
    groups: tuple[str, ...] = ()  # the series that the rows hold, if there are several

    @classmethod
    def of(cls, names: Sequence[str], rows: Iterable[Sequence[str]], settings: Iterable[str]) -> Self:
        """Before any role is known."""
        shortened = tuple(tuple(one_line(cell, 80) for cell in row[: len(names)]) for row in rows)
        return cls(dict.fromkeys(names, IGNORED), shortened, settings=frozenset(settings))

    def with_roles(self, roles: Mapping[str, str]) -> Self:
        return replace(self, roles={**self.roles, **roles})

    def summary(self) -> dict[str, object]:
        return {"roles": self.roles, "notes": [str(note) for note in self.notes]}


class TableError(InputError):
    """A refusal that a setting may put right. It brings the preview, in which to change that."""

    preview: Preview

    @classmethod
    def of(cls, error: InputError, preview: Preview) -> Self:
        found = cls(error.message.template, **error.message.params)
        if doubt := next((note for note in preview.notes if isinstance(note, Doubt)), None):
            found = cls("{first} {second}", first=error.message, second=doubt)
        found.preview = replace(preview, notes=tuple(note for note in preview.notes if note is not doubt))
        return found


@contextmanager
def showing(preview: Preview) -> Iterator[None]:
    """For work on a table that has been read, whose refusal another role may put right."""
    try:
        yield
    except InputError as error:
        raise TableError.of(error, preview) from None


def holders(roles: Mapping[str, str], role: str) -> list[str]:
    return [name for name, own in roles.items() if own == role]


def find_column(wanted: str, names: Sequence[str]) -> str:
    """By name, in any case, or else by number."""
    by_name = [name for name in names if name == wanted] or [n for n in names if n.lower() == wanted.lower()]
    by_number = [name for number, name in enumerate(names, 1) if str(number) == wanted]
    if not by_name + by_number:
        raise InputError(
            "There is no column {name}. The columns are {names}.", name=wanted, names=", ".join(names)
        )
    return (by_name + by_number)[0]


def _listed(names: list[str]) -> str:
    csv.writer(text := io.StringIO(), lineterminator="").writerow(names)
    return text.getvalue()
