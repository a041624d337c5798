"""The editor of a table of weights."""

import secrets

import pandas as pd
import streamlit as st

from seqlab.labs.inputs import MAX_PREFIX, MAX_ROWS, MAX_WEIGHT, Weights, as_typed
from seqlab.language import _, language
from seqlab.ui.memory import choices, is_locked, remember


def edit_weights(table: Weights) -> None:
    """The editor keeps its changes as a patch on the table that it started from, so that one holds still.

    A new editor takes its place when the weights change from outside, or the language does.
    """
    state, rows = st.session_state, as_typed(table.value_in(choices()))
    key, start, reported = state.get(f"{table.key}.editor", ("none yet", None, None))
    columns = {
        name: st.column_config.TextColumn(max_chars=MAX_WEIGHT, width=width)
        for name, width in table.columns.items()
    }
    if not table.rows:
        prefix = st.column_config.TextColumn(
            _("Prefix"), max_chars=MAX_PREFIX, width=70, validate="^[ABCabc ]*$"
        )
        columns = {"prefix": prefix} | columns
    if key not in state or reported != rows or not key.endswith(language()):
        key = f"{table.key}.{secrets.token_hex(4)}.{language()}"
        start = pd.DataFrame(rows, list(table.rows) if table.rows else None, list(columns))
    edited = st.data_editor(
        start,
        key=key,
        column_config=columns,
        num_rows="fixed" if table.rows else "dynamic",
        hide_index=not table.rows,
        disabled=is_locked(table.key),
    )
    reported = edited.fillna("").to_numpy().tolist()
    state[f"{table.key}.editor"] = key, start, reported
    if reported != rows:
        if table.allows(reported):
            remember(table.key, reported)
        else:
            st.toast(
                _(
                    "The table takes {rows} rows, and {characters} characters in a cell. That edit "
                    "is undone.",
                    rows=MAX_ROWS,
                    characters=MAX_WEIGHT,
                )
            )
        st.rerun()
