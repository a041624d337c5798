"""Markov chains: one table of next-step probabilities, and all that follows from it."""

import math
from functools import partial

import pandas as pd
import streamlit as st

from engine.data.catalogue import suited_settings
from engine.markov.chain import MAX_STATES, Chain, estimate, largest_gap
from engine.markov.hidden import TOSSES, two_coins
from engine.messages import N_
from engine.text.tokens import Tokenising
from engine.text.weights import read_weight
from seqlab.language import _, language
from seqlab.ui.components import chart, picture
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import chips, headlines, notice
from seqlab.ui.memory import draws, edition, recall, remember
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import (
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
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.diagrams import STATE_COLOURS, chain_graph
from seqlab.views.text import rounded, visible

WEATHER = [N_("Sun"), N_("Fog"), N_("Rain"), N_("Snow"), N_("Wind"), N_("Hail")]
FIRST_WEIGHTS = [[0.8, 0.15, 0.05], [0.3, 0.4, 0.3], [0.2, 0.2, 0.6]]
ORIGINS = {"table": N_("Your table"), "text": N_("A text")}
STEPS, SHOWN_TOSSES, HEIGHT = 12, 120, 320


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
    exact, counted = chain.after(start, STEPS), chain.simulate(start, STEPS, walkers)

    def back(k: int) -> tuple[str, str, str]:
        label = _("Back at the start after {k}", k=k)
        return label, f"{exact[k, start]:.1%}", _("simulated: {share:.1%}", share=counted[k, start])

    share = chain.long_run(start)[start]
    long_run = (_("There in the long run"), f"{share:.1%}", _("from π·P = π"))
    note(
        after_one=exact[1, start],
        after_two=exact[2, start],
        long_run=share,
        miss=largest_gap(exact, counted),
    )
    headlines([back(1), back(2), back(STEPS), long_run])
    left, right = st.columns([9, 11])
    with left, st.card(_("The chain")):
        picture("chain", _("The chain"), chain_graph(chain))
        notice(_("Each state's arrows add up to 1. Those under 0.02 are left out."))
    with right, st.card(_("Where it is after k steps")):
        styles = [(name, colour, SOLID) for name, colour in zip(names, STATE_COLOURS, strict=False)]
        lines, dots = (
            {style: (range(STEPS + 1), p[:, i]) for i, style in enumerate(styles)} for p in (exact, counted)
        )
        axes = Axis(_("Steps, k"), (0, STEPS), number=",d"), Axis(_("Probability"), (0, 1), number="%")
        chart(curves_chart(*axes, lines, dots=dots), height=HEIGHT)
        notice(
            _(
                "Lines are the matrix powers Pᵏ. Dots count {walkers:,} walkers, and miss by **{gap:.1%}** "
                "at most.",
                walkers=walkers,
                gap=largest_gap(exact, counted),
            )
        )
    tabs = {
        ("matrix", N_("The matrix")): partial(matrix, chain, names),
        ("backwards", N_("Backwards")): partial(backwards, chain, names),
        ("hidden-states", N_("Hidden states")): partial(hidden_states),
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


def matrix(chain: Chain, names: list[str]) -> None:
    k = slider(_("Steps, k"), "markov.power", 1, 32, 2, width=400)
    rows = [chain.after(start, k)[k] for start in range(len(names))]
    table = pd.DataFrame([*rows, chain.stationary], [*names, "π"], names)
    bars = {
        name: st.column_config.ProgressColumn(
            min_value=0, max_value=1, format="%.3f", color="blue", width=100
        )
        for name in names
    }
    st.dataframe(table, column_config=bars)
    if chain.settles:
        gap = max(largest_gap(row, chain.stationary) for row in rows)
        note(gap=gap, k=k)
        notice(
            _(
                "After {k} steps the rows are up to **{gap}** from the stationary distribution π. With more "
                "steps the gap closes, and the chain forgets its start.",
                k=k,
                gap=rounded(gap),
            )
        )
    else:
        notice(_("This chain never forgets its start: it cycles, or it falls into separate parts."))


def backwards(chain: Chain, names: list[str]) -> None:
    reverse, draw = chain.reversed(), draws("markov.draw")
    path = chain.example_path(6, draw)
    left, right = st.columns([9, 11])
    with left:
        picture("reversed", _("The reversed chain"), chain_graph(reverse))
    with right:
        products = []
        for label, direction, states in (
            (_("Forwards, from the first state"), chain, path),
            (_("Backwards, from the last state"), reverse, path[::-1]),
        ):
            factors = direction.factors(states)
            products.append(math.prod(factors))
            st.markdown(f"**{label}**")
            chips(
                [chain.states[state] for state in states],
                [f"{('× ' if i else '')}{p:.3f}" for i, p in enumerate(factors)],
            )
        note(forwards=products[0], backwards=products[1])
        notice(
            _(
                "Each direction has its own factors, and the products agree: **{forwards}** and "
                "**{backwards}**. Either order gives the path's probability.",
                forwards=rounded(products[0]),
                backwards=rounded(products[1]),
            )
        )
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
    found, times = two_coins(stay, bias, 0), range(1, SHOWN_TOSSES + 1)
    note(
        single=found.accuracy_from_one_toss,
        filtered=found.accuracy(found.filtered),
        smoothed=found.accuracy(found.smoothed),
    )
    shown = found.balanced_stretch(SHOWN_TOSSES)
    lines = {
        (_("Smoothed: all the tosses"), base.BLUE, SOLID): (times, found.smoothed[shown, 1]),
        (_("Filtered: the tosses so far"), base.ORANGE, SOLID): (times, found.filtered[shown, 1]),
        (_("The true coin"), base.GREY, DASHED): (times, found.hidden[shown]),
    }
    dots = {(_("Tosses: heads above"), base.BROWN, SOLID): (times, 1.14 * found.seen[shown] - 0.07)}
    axes = (
        Axis(_("Toss"), (1, SHOWN_TOSSES), number=",d"),
        Axis(_("Belief in the heads coin"), (-0.1, 1.1), number="%"),
    )
    chart(curves_chart(*axes, lines, dots=dots), height=HEIGHT)
    notice(
        _(
            "Over {tosses:,} tosses, one toss names the coin {single:.0%} of the time, filtering "
            "{filtered:.0%} and smoothing **{smoothed:.0%}**. Like a bidirectional network, smoothing uses "
            "the future, so it cannot predict it.",
            tosses=TOSSES,
            single=found.accuracy_from_one_toss,
            filtered=found.accuracy(found.filtered),
            smoothed=found.accuracy(found.smoothed),
        )
    )


main()
