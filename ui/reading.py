"""What the sidebar says of the data: how an uploaded table was read, and how much of it is used."""

from collections.abc import Callable
from typing import TypeVar

import streamlit as st

from engine.data.loading import load_series
from engine.data.series import Reading, Series
from engine.messages import InputError
from engine.runs.source import Source
from engine.settings import Settings
from ui.controls import Choices
from ui.language import _, say
from ui.serving.waiting import computed

T = TypeVar("T")


def read_table(
    choices: Choices,
    source: Source,
    reading: Settings,
    read: Callable[[], T],
    explain: Callable[[T], list[str]],
) -> T:
    """`read()`. For an upload, the visitor sees what was decided, and can decide otherwise.

    `explain` draws the choice of columns, and gives the notes to go under it.
    """
    if not source.path:
        return read()
    panel, fields = st.sidebar.expander(_("How the file is read"), expanded=True), type(reading).model_fields
    try:
        found = read()
    except InputError:
        with panel:
            choices.controls(reading, *fields)
        raise
    with panel:
        st.caption("  \n".join(explain(found)))
        with st.popover(_("Change"), icon=":material/edit:", size="small"):
            choices.controls(reading, *(field for field in fields if not field.endswith(("column", "group"))))
    return found


def open_series(choices: Choices, source: Source) -> Series:
    reading = Reading.among(choices.values)

    def read() -> Series:
        if source.path:  # it may be large
            return computed(_("Reading the file…"), load_series, source, reading)
        return load_series(source, reading)

    def explain(series: Series) -> list[str]:
        if len(series.columns) > 1:
            columns = {name: name for name in (*series.columns, series.column)}
            choices.control("column", series.column, options=columns)
        if series.groups:
            groups = {name: name for name in series.groups}
            choices.control("group", reading.group or series.groups[0], options=groups)
        size = _(
            "{rows:,} rows. The first value is {first:g} and the last {last:g}.",
            rows=series.rows,
            first=series.values[0],
            last=series.values[-1],
        )
        dates = [_("From {start} to {end}.", start=series.start, end=series.end)] if series.start else []
        return [size, *dates, *map(say, series.notes)]

    return read_table(choices, source, reading, read, explain)


def describe_data(facts: str, share_used: float) -> None:
    sampled = _("An even {share:.0%} of this long file is used.", share=share_used) if share_used < 1 else ""
    st.sidebar.caption(f"{facts} {sampled}")
