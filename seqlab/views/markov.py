"""Views of a Markov chain. They need no run."""

import math
from dataclasses import dataclass
from functools import cached_property

from engine.arrays import Reals
from engine.markov.chain import Chain, largest_gap
from engine.markov.hidden import TOSSES, two_coins
from seqlab.language import _
from seqlab.views.charts import base
from seqlab.views.charts.base import DASHED, SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.diagrams import FAINTEST, STATE_COLOURS, chain_graph
from seqlab.views.charts.markup import chips, stack, table
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import visible

STEPS, SHOWN_TOSSES = 12, 120


@dataclass(frozen=True)
class Walk:
    """A chain from one state, worked out exactly and counted from simulated walkers."""

    chain: Chain
    start: int
    walkers: int

    @cached_property
    def exact(self) -> Reals:
        return self.chain.after(self.start, STEPS)

    @cached_property
    def counted(self) -> Reals:
        return self.chain.simulate(self.start, STEPS, self.walkers)

    def scores(self) -> Figure:
        exact, counted = self.exact[:, self.start], self.counted[:, self.start]
        long_run = self.chain.long_run(self.start)[self.start]
        rows = [
            (
                _("Back at the start after {k}", k=k),
                f"{exact[k]:.1%}",
                _("simulated: {share:.1%}", share=counted[k]),
            )
            for k in (1, 2, STEPS)
        ]
        rows.append((_("There in the long run"), f"{long_run:.1%}", _("from π·P = π")))
        miss = largest_gap(self.exact, self.counted)
        return Figure.headlines(rows, after_one=exact[1], after_two=exact[2], long_run=long_run, miss=miss)

    def after_k_steps(self) -> Figure:
        states = zip(self.chain.states, STATE_COLOURS, strict=False)
        styles = [(visible(state), colour, SOLID) for state, colour in states]
        lines, dots = (
            {style: (range(STEPS + 1), p[:, i]) for i, style in enumerate(styles)}
            for p in (self.exact, self.counted)
        )
        axes = Axis(_("Steps, k"), (0, STEPS), number=",d"), Axis(_("Probability"), (0, 1), number="%")
        caption = Caption(
            "Lines are the matrix powers Pᵏ. Dots count {walkers:,} walkers, "
            "and miss by **{gap:.1%}** at most.",
            walkers=self.walkers,
            gap=largest_gap(self.exact, self.counted),
        )
        return Figure.chart(curves_chart(*axes, lines, dots=dots), caption)


def graph(chain: Chain) -> Figure:
    caption = Caption("Each state's arrows add up to 1. Those under {least:g} are left out.", least=FAINTEST)
    return Figure(_("The chain"), chain_graph(chain), caption)


def reversed_graph(chain: Chain) -> Figure:
    return Figure(_("The reversed chain"), chain_graph(chain.reversed()))


def matrix_power(chain: Chain, k: int) -> Figure:
    """The rows of Pᵏ, and under them the stationary distribution."""
    names = [visible(state) for state in chain.states]
    powers = [chain.after(start, k)[k] for start in range(len(names))]
    rows = zip([*names, "π"], [*powers, chain.stationary], strict=True)
    picture = table(["", *names], ([name, *row.tolist()] for name, row in rows))
    if not chain.settles:
        caption = Caption("This chain never forgets its start: it cycles, or it falls into separate parts.")
        return Figure(_("The matrix"), picture, caption)
    gap = max(largest_gap(row, chain.stationary) for row in powers)
    caption = Caption(
        "After {k} steps the rows are up to **{gap}** from the stationary distribution π. With more "
        "steps the gap closes, and the chain forgets its start.",
        k=k,
        gap=gap,
    )
    return Figure(_("The matrix"), picture, caption, {"gap": gap, "k": k})


def both_ways(chain: Chain, draw: int) -> Figure:
    """One path's probability, factorised forwards and backwards."""
    path, rows, products = chain.example_path(6, draw), {}, []
    for label, direction, states in (
        (_("Forwards, from the first state"), chain, path),
        (_("Backwards, from the last state"), chain.reversed(), path[::-1]),
    ):
        factors = direction.factors(states)
        products.append(math.prod(factors))
        notes = [f"× {p:.3f}" if place else f"{p:.3f}" for place, p in enumerate(factors)]
        rows[label] = chips([chain.states[state] for state in states], notes)
    named = {"forwards": products[0], "backwards": products[1]}
    caption = Caption(
        "Each direction has its own factors, and the products agree: **{forwards}** and "
        "**{backwards}**. Either order gives the path's probability.",
        **named,
    )
    return Figure(_("Backwards"), stack(rows), caption, named)


def hidden_states(stay: float, bias: float) -> Figure:
    """Which of two coins is being tossed? The tosser keeps a coin with probability `stay`."""
    found, times = two_coins(stay, bias, 0), range(1, SHOWN_TOSSES + 1)
    shown = found.balanced_stretch(SHOWN_TOSSES)
    lines = {
        (_("Smoothed: all the tosses"), base.BLUE, SOLID): (times, found.smoothed[shown, 1]),
        (_("Filtered: the tosses so far"), base.ORANGE, SOLID): (times, found.filtered[shown, 1]),
        (_("The true coin"), base.GREY, DASHED): (times, found.hidden[shown]),
    }
    dots = {(_("Tosses: heads above"), base.BROWN, SOLID): (times, 1.14 * found.seen[shown] - 0.07)}
    x = Axis(_("Toss"), (1, SHOWN_TOSSES), number=",d")
    y = Axis(_("Belief in the heads coin"), (-0.1, 1.1), number="%")
    named = {
        "single": found.accuracy_from_one_toss,
        "filtered": found.accuracy(found.filtered),
        "smoothed": found.accuracy(found.smoothed),
    }
    caption = Caption(
        "Over {tosses:,} tosses, one toss names the coin {single:.0%} of the time, filtering "
        "{filtered:.0%} and smoothing **{smoothed:.0%}**. Like a bidirectional network, smoothing uses "
        "the future, so it cannot predict it.",
        tosses=TOSSES,
        **named,
    )
    return Figure.chart(curves_chart(x, y, lines, dots=dots), caption, **named)
