"""How an upload was read: a preview in which the visitor can decide otherwise."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from html import escape
from typing import Protocol

from engine.data.loading import load_series, text_notes
from engine.data.roles import IGNORED, Preview, TableError, TableReading
from engine.data.series import Reading, Series
from engine.data.texts import TextReading
from engine.messages import InputError, one_line
from engine.runs.source import Source
from seqlab.labs.choices import Choices, Field
from seqlab.labs.elements import (
    Changes,
    Element,
    Fold,
    Into,
    Parts,
    Popover,
    Row,
    Sidebar,
    Slot,
    Stack,
    Text,
    html,
    note,
)
from seqlab.labs.inputs import Button, Pick, Proxy
from seqlab.language import _, say
from seqlab.views.text import blurred

SHOWN_COLUMNS = 8  # besides those that have a role
COLUMN_WIDTH, TABLE_WIDTH = 150, 900  # pixels
ROLE_COLOURS = ("rgba(47,127,216,.16)", "rgba(16,163,127,.2)", "rgba(230,149,0,.2)")
CELL = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis;padding:0 .5rem;font-size:.9rem"


class Previewed(Protocol):
    @property
    def preview(self) -> Preview: ...


@dataclass(frozen=True)
class Role(Element):
    """The columns that have one role, as a link locks them and a hand-in names them."""

    key: str
    label: str
    columns: list[str]


def read_table[Found: Previewed](
    choices: Choices,
    source: Source,
    reading: TableReading,
    read: Callable[[], Found],
    describe: Callable[[Found], str] = lambda found: "",
) -> Parts[Found]:
    """`read()`. For an upload, the top of the page shows what was decided, even if it is refused."""
    if not source.path or choices.visit.is_presenting:
        return read()
    panel = Slot()
    yield Fold(_("How the file is read"), panel, expanded=True, icon=":material/table_view:")
    try:
        found = read()
    except InputError as error:
        preview = error.preview if isinstance(error, TableError) else _unknown(reading)
        yield Into(panel, _preview(choices, reading, preview, "", is_refused=True))
        raise
    yield Into(panel, _preview(choices, reading, found.preview, describe(found)))
    return found


def open_series(choices: Choices, source: Source) -> Parts[Series]:
    reading = Reading.among(choices.values)

    def read() -> Series:
        if source.path:  # it may be large
            return choices.visit.run_job(_("Reading the file…"), load_series, source, reading)
        return load_series(source, reading)

    def describe(series: Series) -> str:
        size = _(
            "{rows:,} rows. The first value is {first:g} and the last {last:g}.",
            rows=series.rows,
            first=series.values[0],
            last=series.values[-1],
        )
        return (
            f"{size} {_('From {start} to {end}.', start=series.start, end=series.end)}"
            if series.start
            else size
        )

    return read_table(choices, source, reading, read, describe)


def describe_text(choices: Choices, source: Source) -> Parts:
    """What was decided about an uploaded text, with the settings that overrule it."""
    reading, top = TextReading.among(choices.values), Slot()
    controls = choices.controls(reading, *TextReading.model_fields)
    yield top
    yield Popover(_("How the file is read"), controls, icon=":material/edit:", size="small", width="stretch")
    notes = choices.visit.run_job(_("Reading the file…"), text_notes, source, reading)
    yield Into(top, note(" ".join(map(say, notes))))


def describe_data(facts: str, share_used: float) -> Sidebar:
    sampled = _("An even {share:.0%} of this long file is used.", share=share_used) if share_used < 1 else ""
    return Sidebar(note(f"{facts} {sampled}"))


def _unknown(reading: TableReading) -> Preview:
    """The file could not be cut into columns, so any of the other settings may be the cause."""
    return Preview(settings=frozenset({"encoding", "sheet", "header"} & type(reading).model_fields.keys()))


def _preview(
    choices: Choices, reading: TableReading, preview: Preview, summary: str, *, is_refused: bool = False
) -> Parts:
    def assign(column: str, role: str) -> Changes:
        changes = reading.assigning(preview.roles, column, role)
        if "group" in dict(reading) and changes.keys() & {"time_column", "series_column"}:
            changes["group"] = ""
        return choices.setting(**{field: value or None for field, value in changes.items()})

    names = list(preview.roles)
    shown = [name for n, name in enumerate(names) if n < SHOWN_COLUMNS or preview.roles[name] != IGNORED]
    longest = max((len(cell) for row in preview.rows for cell in row), default=0)
    width = max(COLUMN_WIDTH, min(8 * longest, TABLE_WIDTH // max(len(shown), 1)))
    columns = (
        Stack(_column(choices, reading, preview, name, partial(assign, name)), width=width, gap="xsmall")
        for name in shown
    )
    yield Row(columns, gap="xsmall", wrap=False)
    for role, declared in reading.roles.items():
        if named := [name for name in names if preview.roles[name] == role]:
            yield Role(f"{choices.key}.{declared.setting}", _(declared.label), named)
    yield Text(" ".join([summary, *map(say, preview.notes)]))
    yield Row(
        _groups(choices, reading, preview),
        _offer_more(choices, reading, [name for name in names if name not in shown], assign),
        _settings(choices, reading, preview, is_refused=is_refused),
        vertical_alignment="bottom",
    )


def _groups(choices: Choices, reading: TableReading, preview: Preview) -> Parts:
    if preview.groups:
        options = {name: one_line(name, 60) for name in preview.groups}
        group = Field(choices, "group", dict(reading)["group"] or preview.groups[0], options)
        yield Stack(group, width=2 * COLUMN_WIDTH)


def _settings(choices: Choices, reading: TableReading, preview: Preview, *, is_refused: bool) -> Parts:
    offered = (preview.settings | {*reading.unused_in(preview), "by_script"}) - {"group"}
    controls = choices.controls(reading, *(field for field, _value in reading if field in offered))
    if is_refused:  # the answer to a question must be in sight
        yield [Stack(control, width=2 * COLUMN_WIDTH) for control in controls]
    else:
        yield Popover(_("More settings"), controls, icon=":material/tune:")
    if changes := choices.forgetting(dict(reading).__contains__):
        yield Button(_("Read it automatically"), changes, icon=":material/undo:", type="tertiary")


def _column(
    choices: Choices, reading: TableReading, preview: Preview, name: str, assign: Callable[[str], Changes]
) -> Parts:
    """Its role, which can be changed, over its name and its first cells."""
    labels = {role: _(declared.label) for role, declared in reading.roles.items()} | {IGNORED: _("Ignored")}
    role, place = preview.roles[name], list(preview.roles).index(name)
    picker = Pick(
        _("Role of column {number}", number=place + 1),
        f"{choices.key}.role.{place}",
        labels,
        role,
        hides_label=True,
        is_disabled=_is_locked(choices, reading),
    )
    yield Proxy(picker, assign)
    look = "opacity:.75" if role == IGNORED else f"background:{ROLE_COLOURS[list(labels).index(role)]}"
    cells = [name, *("".join(row[place : place + 1]) for row in preview.rows)]
    lines = "".join(
        f'<div style="{CELL};font-weight:{400 if n else 700}" title="{escape(one_line(cell, 80))}">'
        f"{blurred(one_line(cell, 80)) or '&nbsp;'}</div>"
        for n, cell in enumerate(cells)
    )
    yield html(f'<div class="column" style="border-radius:.4rem;padding:.25rem 0;{look}">{lines}</div>')


def _offer_more(
    choices: Choices, reading: TableReading, hidden: list[str], assign: Callable[[str, str], Changes]
) -> Parts:
    """A column that is not shown comes into the preview by taking the main role."""
    if hidden:
        role = next(role for role, declared in reading.roles.items() if declared.is_needed)
        picker = Pick(
            _("{count:,} more columns", count=len(hidden)),
            f"{choices.key}.role.more",
            {"": _("Use one as: {role}", role=_(reading.roles[role].label))}
            | {name: name for name in hidden},
            width=2 * COLUMN_WIDTH,
            is_disabled=_is_locked(choices, reading),
        )
        yield Proxy(picker, lambda name: assign(name, role) if name else choices.setting())


def _is_locked(choices: Choices, reading: TableReading) -> bool:
    return any(choices.is_locked(role.setting) for role in reading.roles.values())
