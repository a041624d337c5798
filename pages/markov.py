"""Markov chains: one table of next-step probabilities, and all that follows from it."""

from functools import partial

import pandas as pd
import streamlit as st

from engine.data.catalogue import suited_settings
from engine.markov.chain import MAX_STATES, Chain, estimate
from engine.messages import N_
from engine.text.tokens import Tokenising
from engine.text.weights import read_weight
from seqlab.language import _, language
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import small
from seqlab.ui.memory import draws, edition, recall, remember
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import (
    Tabs,
    are_weights,
    as_typed,
    lazy_tabs,
    lockable,
    pick,
    slider,
    stops,
    switch,
    weight_column,
)
from seqlab.views import markov as views
from seqlab.views.text import visible

WEATHER = [N_("Sun"), N_("Fog"), N_("Rain"), N_("Snow"), N_("Wind"), N_("Hail")]
FIRST_WEIGHTS = [[0.8, 0.15, 0.05], [0.3, 0.4, 0.3], [0.2, 0.2, 0.6]]
ORIGINS = {"table": N_("Your table"), "text": N_("A text")}
HEIGHT = 320


def main() -> None:
    with st.sidebar:
        origin = switch(_("The chain comes from"), "markov.origin", ORIGINS, width="stretch")
    chain = from_text() if origin == "text" else from_table()
    names = [visible(state) for state in chain.states]
    with st.sidebar:
        start = int(
            pick(
                _("Start in"),
                f"markov.start.{len(names)}",
                {str(n): name for n, name in enumerate(names)},
                "0",
            )
        )
        walkers = stops(_("Simulated walkers"), "markov.walkers", [10, 30, 100, 300, 1000, 10_000], 1000)
    walk = views.Walk(chain, start, walkers)
    show(walk.scores())
    left, right = st.columns([9, 11])
    with left, st.card(_("The chain")):
        show(views.graph(chain), key="chain")
    with right, st.card(_("Where it is after k steps")):
        show(walk.after_k_steps(), height=HEIGHT)
    tabs: Tabs = {
        ("matrix", N_("The matrix")): partial(matrix, chain),
        ("backwards", N_("Backwards")): partial(backwards, chain),
        ("hidden-states", N_("Hidden states")): hidden_states,
    }
    lazy_tabs("markov.tab", tabs)


def from_table() -> Chain:
    with st.sidebar:
        count = slider(_("States"), "markov.states", 2, len(WEATHER), 3)
        names = [_(state) for state in WEATHER[:count]]
        first = [
            [(row[j] if j < 3 else 0.1) for j in range(count)]
            for row in (FIRST_WEIGHTS + [[0.2] * 3] * 3)[:count]
        ]
        # The editor keeps its changes as a patch on this table, so the table holds still while it lives.
        key = f"markov.editor.{count}.{language()}.{edition()}"
        stored = recall(
            f"markov.weights.{count}", first, lambda rows: len(rows) == count and are_weights(rows, count)
        )
        if key not in st.session_state:
            st.session_state["markov.table"] = pd.DataFrame(as_typed(stored), names, names)
    with st.sidebar if count <= 3 else st.container():  # a wider table needs the page
        st.caption(_("From a row's state to a column's. Each row is scaled to add up to 1."))
        edited = st.data_editor(
            st.session_state["markov.table"],
            key=key,
            column_config={name: weight_column(56) for name in names},
            **lockable(_("Your table"), f"markov.weights.{count}"),
        )
    typed = edited.fillna("").to_numpy().tolist()
    if typed != as_typed(stored):
        remember(f"markov.weights.{count}", typed)
    return Chain.from_weights(names, [[read_weight(cell) for cell in row] for row in typed])


def from_text() -> Chain:
    choices = Choices("markov", Tokenising)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        config = Tokenising.among({"unit": "characters", **suited_settings(source), **choices.values})
        choices.controls(config, "unit", "cleaning")
        choices.settle(config)
        meaning = _("The commonest tokens, and one state for all the others.")
        count = slider(_("States"), "markov.tokens", 2, MAX_STATES, 4, help=meaning)
    return computed(_("Counting the text…"), estimate, source, config, count)


def matrix(chain: Chain) -> None:
    figure = views.matrix_power(chain, slider(_("Steps, k"), "markov.power", 1, 32, 2, width=400))
    rows = figure.table.set_index("").rename_axis(None)
    bar = st.column_config.ProgressColumn(min_value=0, max_value=1, format="%.3f", color="blue", width=100)
    st.dataframe(rows, column_config=dict.fromkeys(rows.columns, bar))
    note(**figure.named)
    small(figure.caption)


def backwards(chain: Chain) -> None:
    draw, (left, right) = draws("markov.draw"), st.columns([9, 11])
    figure = views.reversed_graph(chain)
    with left, st.card(figure.title):
        show(figure, key="reversed")
    with right:
        show(views.both_ways(chain, draw))
        st.button(
            _("Another path"), icon=":material/refresh:", on_click=remember, args=("markov.draw", draw + 1)
        )


def hidden_states() -> None:
    st.markdown(
        _(
            "Someone tosses one of two biased coins, and now and then swaps them. You see only the tosses. "
            "Which coin is it?"
        )
    )
    with st.container(horizontal=True, gap="large"):
        stay = slider(_("Chance of keeping the coin"), "markov.stay", 0.5, 0.99, 0.95)
        bias = slider(_("Each coin's bias"), "markov.bias", 0.5, 0.99, 0.75)
    show(views.hidden_states(stay, bias), height=HEIGHT)


main()
