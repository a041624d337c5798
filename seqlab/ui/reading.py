"""How an upload was read: a preview in which the visitor can decide otherwise."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Protocol

import streamlit as st

from engine.data.loading import load_series, text_notes
from engine.data.roles import IGNORED, Preview, TableError, TableReading
from engine.data.series import Reading, Series
from engine.data.texts import TextReading
from engine.messages import InputError, one_line
from engine.runs.source import Source
from seqlab.language import _, say
from seqlab.ui.controls import Choices
from seqlab.ui.memory import is_locked
from seqlab.ui.scene import is_presenting, scene
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import bind, select
from seqlab.views.text import blurred

SHOWN_COLUMNS = 8  # besides those that have a role
COLUMN_WIDTH, TABLE_WIDTH = 150, 900  # pixels
ROLE_COLOURS = ("rgba(47,127,216,.16)", "rgba(16,163,127,.2)", "rgba(230,149,0,.2)")
CELL = "white-space:nowrap;overflow:hidden;text-overflow:ellipsis;padding:0 .5rem;font-size:.9rem"


class Previewed(Protocol):
    @property
    def preview(self) -> Preview: ...


def read_table[Found: Previewed](
    choices: Choices,
    source: Source,
    reading: TableReading,
    read: Callable[[], Found],
    describe: Callable[[Found], str] = lambda found: "",
) -> Found:
    """`read()`. For an upload, the top of the page shows what was decided, even if it is refused."""
    if not source.path or is_presenting():
        return read()
    panel = st.expander(_("How the file is read"), expanded=True, icon=":material/table_view:")
    try:
        found = read()
    except InputError as error:
        with panel:
            preview = error.preview if isinstance(error, TableError) else _unknown(reading)
            _show(choices, reading, preview, "", is_refused=True)
        raise
    with panel:
        _show(choices, reading, found.preview, describe(found))
    return found


def open_series(choices: Choices, source: Source) -> Series:
    reading = Reading.among(choices.values)

    def read() -> Series:
        if source.path:  # it may be large
            return computed(_("Reading the file…"), load_series, source, reading)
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


def describe_text(choices: Choices, source: Source) -> None:
    """What was decided about an uploaded text, with the settings that overrule it."""
    reading, notes = TextReading.among(choices.values), st.empty()
    with st.popover(_("How the file is read"), icon=":material/edit:", size="small", width="stretch"):
        choices.controls(reading, *TextReading.model_fields)
    notes.caption(" ".join(map(say, computed(_("Reading the file…"), text_notes, source, reading))))


def describe_data(facts: str, share_used: float) -> None:
    sampled = _("An even {share:.0%} of this long file is used.", share=share_used) if share_used < 1 else ""
    st.sidebar.caption(f"{facts} {sampled}")


def _unknown(reading: TableReading) -> Preview:
    """The file could not be cut into columns, so any of the other settings may be the cause."""
    return Preview(settings=frozenset({"encoding", "sheet", "header"} & type(reading).model_fields.keys()))


def _show(
    choices: Choices, reading: TableReading, preview: Preview, summary: str, *, is_refused: bool = False
) -> None:
    def assign(column: str, role: str) -> None:
        changes = reading.assigning(preview.roles, column, role)
        if "group" in dict(reading) and changes.keys() & {"time_column", "series_column"}:
            changes["group"] = ""
        for field, value in changes.items():
            choices.set(field, value or None)

    names = list(preview.roles)
    shown = [name for n, name in enumerate(names) if n < SHOWN_COLUMNS or preview.roles[name] != IGNORED]
    longest = max((len(cell) for row in preview.rows for cell in row), default=0)
    width = max(COLUMN_WIDTH, min(8 * longest, TABLE_WIDTH // max(len(shown), 1)))
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        for name in shown:
            with st.container(width=width, gap="xsmall"):
                _column(choices, reading, preview, name, partial(assign, name))
    for role, declared in reading.roles.items():  # for links and hand-ins
        if columns := [name for name in names if preview.roles[name] == role]:
            scene().controls[f"{choices.name}.{declared.setting}"] = _(declared.label), ", ".join(columns)
    st.markdown(" ".join([summary, *map(say, preview.notes)]))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if preview.groups:
            with st.container(width=2 * COLUMN_WIDTH):
                options = {name: one_line(name, 60) for name in preview.groups}
                choices.control("group", dict(reading)["group"] or preview.groups[0], options=options)
        if hidden := [name for name in names if name not in shown]:
            _offer_more(choices, reading, hidden, assign)
        offered = (preview.settings | {*reading.unused_in(preview), "by_script"}) - {"group"}
        fields = [field for field, _value in reading if field in offered]
        if is_refused:  # the answer to a question must be in sight
            for field in fields:
                with st.container(width=2 * COLUMN_WIDTH):
                    choices.controls(reading, field)
        else:
            with st.popover(_("More settings"), icon=":material/tune:"):
                choices.controls(reading, *fields)
        if changed := [field for field in choices.values if field in dict(reading)]:
            st.button(
                _("Read it automatically"),
                icon=":material/undo:",
                type="tertiary",
                on_click=choices.keep,
                args=(lambda field: field not in changed,),
            )


def _column(
    choices: Choices, reading: TableReading, preview: Preview, name: str, assign: Callable[[str], None]
) -> None:
    """Its role, which can be changed, over its name and its first cells."""
    labels = {role: _(declared.label) for role, declared in reading.roles.items()} | {IGNORED: _("Ignored")}
    role, place = preview.roles[name], list(preview.roles).index(name)
    select(
        _("Role of column {number}", number=place + 1),
        labels,
        role,
        label_visibility="collapsed",
        disabled=_is_locked(choices, reading),
        **bind("", f"{choices.name}.role.{place}", role, assign),
    )
    look = "opacity:.75" if role == IGNORED else f"background:{ROLE_COLOURS[list(labels).index(role)]}"
    cells = [name, *("".join(row[place : place + 1]) for row in preview.rows)]
    lines = "".join(
        f'<div style="{CELL};font-weight:{400 if n else 700}" title="{escape(one_line(cell, 80))}">'
        f"{blurred(one_line(cell, 80)) or '&nbsp;'}</div>"
        for n, cell in enumerate(cells)
    )
    st.html(f'<div class="column" style="border-radius:.4rem;padding:.25rem 0;{look}">{lines}</div>')


def _offer_more(
    choices: Choices, reading: TableReading, hidden: list[str], assign: Callable[[str, str], None]
) -> None:
    """A column that is not shown comes into the preview by taking the main role."""
    role = next(role for role, declared in reading.roles.items() if declared.is_needed)
    select(
        _("{count:,} more columns", count=len(hidden)),
        {"": _("Use one as: {role}", role=_(reading.roles[role].label))} | {name: name for name in hidden},
        "",
        width=2 * COLUMN_WIDTH,
        disabled=_is_locked(choices, reading),
        **bind("", f"{choices.name}.role.more", "", lambda name: assign(name, role) if name else None),
    )


def _is_locked(choices: Choices, reading: TableReading) -> bool:
    return any(is_locked(f"{choices.name}.{role.setting}") for role in reading.roles.values())
