"""Views of greedy, beam and exhaustive search on one input, whatever the model."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache

import streamlit as st

from engine.messages import N_
from engine.text.search import Decoder, Node, Problem, Search, Searching, exhaustive, search
from engine.translation.widths import WIDTHS
from seqlab.ui.charts.base import BLUE, SOLID
from seqlab.ui.charts.curves import Axis, curves_chart
from seqlab.ui.charts.tree import NUMBERS, is_roomy, tree
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import figure, headlines, notice, table
from seqlab.ui.language import _, verbatim
from seqlab.ui.memory import recall, remember
from seqlab.ui.scene import note
from seqlab.ui.widgets import Tabs, bind, switch

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Searches:
    def __init__(
        self,
        problem: Problem,
        config: Searching,
        join: Callable[[list[str]], str],
        find: Callable[[int], Search],
        greedy: Search | None = None,
    ) -> None:
        """`find` searches with a beam of the given width."""
        self.problem, self.config, self.join, self.find = problem, config, join, find
        self.greedy, self.beam = greedy or find(1), find(config.width)
        self.named: dict[str, Search | None] = {
            _("Greedy"): self.greedy,
            _("Beam of {width}", width=config.width): self.beam,
            _("Exhaustive"): exhaustive(problem, config.alpha) if isinstance(problem, Decoder) else None,
        }

    @classmethod
    def of(cls, decoder: Decoder, config: Searching, join: Callable[[list[str]], str]) -> Searches:
        return cls(decoder, config, join, cache(lambda width: search(decoder, width, config.alpha)))

    def text(self, node: Node) -> str:
        return self.join(self.problem.spell(self.problem.prompt + node.tokens))

    def headlines(self) -> None:
        note(
            greedy=self.text(self.greedy.best),
            beam=self.text(self.beam.best),
            greedy_p=self.greedy.best.probability,
            beam_p=self.beam.best.probability,
            greedy_cost=self.greedy.cost,
            beam_cost=self.beam.cost,
            length=len(self.beam.best.tokens),
            digits=math.log10(self.problem.sequences),
        )
        too_many = _(
            "About 10{power} sequences",
            power=str(round(math.log10(self.problem.sequences))).translate(RAISED),
        )
        headlines(
            [
                (
                    _("{search}: score", search=name),
                    f"{found.best.score:z.3f}" if found else "–",
                    _("{cost:,} extensions scored", cost=found.cost) if found else too_many,
                )
                for name, found in self.named.items()
            ]
        )

    def tree(self, *, width: int, remark: str = "") -> None:
        card, depth = st.card(_("The search")), self.beam.depth
        until = min(recall("beam.until", 0, lambda step: step > 0) or depth, depth)

        def unfold(step: int) -> None:
            remember("beam.until", step if step < depth else None)  # whole stays whole for the next input

        with card.header_extras:
            if depth > 1:
                st.caption(_("Unfold to step"), width="content")
                st.slider(
                    _("Unfold to step"),
                    1,
                    depth,
                    until,
                    width=170,
                    label_visibility="collapsed",
                    **bind("", f"beam.until.{depth}", until, unfold),
                )
            roomy = is_roomy(self.beam, width)
            number = (
                "p" if roomy else switch(_("Number"), "beam.number", NUMBERS, label_visibility="collapsed")
            )
        greedy, best = self.greedy.best, self.beam.best
        if best.tokens == greedy.tokens:
            verdict = _("Greedy finds the same: {text}", text=verbatim(self.text(best)))
        else:
            verdict = _(
                "The beam finds {beam} with probability **{p}**. Greedy takes {greedy} with **{q}**.",
                beam=verbatim(self.text(best)),
                p=figure(best.probability),
                greedy=verbatim(self.text(greedy)),
                q=figure(greedy.probability),
            )
            if best.probability < greedy.probability and best.score > greedy.score:
                verdict += " " + _("The beam's wins on the score, which allows for length.")
        legend = _(
            ":blue[**Kept**], :green[**finished**] or :gray[**pruned**]. The winner is filled, and "
            ":orange[**greedy**] is outlined where it differs. A sequence finishes with its end token or at "
            "step T, and then keeps its place in the beam."
        )
        order = _("Under each token: probability · total ln P · score.") if roomy else ""
        if self.problem.prompt:
            order += " " + _("The prefix is given, so it counts in neither the probability nor the length.")
        prefix, barred = max(self.beam.barred.items(), key=lambda item: item[1])
        note(barred=barred)
        if barred >= 0.005:
            order += " " + _(
                "The search never writes `<unk>`, so the branches of a node add up to less than 1. At step "
                "{step}, the model gives it as much as **{share:.0%}**.",
                step=len(prefix) + 1,
                share=barred,
            )
        with card, st.container(gap="xsmall"):
            notice(f"{verdict} {remark}")
            picture(
                "tree",
                _("The search"),
                tree(self.beam, self.problem, greedy.tokens, until=until, number=number, width=width),
            )
            notice(f"{legend} {order}")

    def tabs(self) -> Tabs:
        return {
            ("side-by-side", N_("Side by side")): self._side_by_side,
            ("final-ranking", N_("The final ranking")): self._ranking,
            ("against-width", N_("Against width")): self._widths,
        }

    def _side_by_side(self) -> None:
        table(
            ["", *self._headings(), _("Extensions"), _("Milliseconds")],
            [
                [name, *self._row(found.best), f"{found.cost:,}", figure(1000 * found.seconds)]
                for name, found in self.named.items()
                if found
            ],
        )
        notice(
            _(
                "With V = {size:,} tokens and T = {steps} steps, greedy scores at most V·T extensions and "
                "the beam k·V·T. An exhaustive search has about Vᵀ sequences to try, and runs here only if "
                "that is small.",
                size=self.problem.size,
                steps=self.problem.steps,
            )
        )

    def _ranking(self) -> None:
        ranking = self.beam.ranking
        table(self._headings(), [self._row(node) for node in ranking])
        likeliest = max(ranking, key=lambda node: node.total)
        told = [
            _("The score is ln P, divided by L to the power {alpha:g}.", alpha=self.config.alpha),
            _("Here the likeliest sequence wins it too.")
            if likeliest is self.beam.best
            else _("With α = 0, the shorter {text} would win.", text=verbatim(self.text(likeliest))),
        ]
        if len(ranking) > 1 and math.isclose(ranking[0].score, ranking[1].score):
            told.append(_("The first two tie."))
        notice(" ".join(told))

    def _widths(self) -> None:
        found = [self.find(width) for width in WIDTHS]
        scores = [one.best.score for one in found]
        by_width(
            WIDTHS,
            {
                _("Score"): scores,
                _("Extensions"): [one.cost for one in found],
                _("Milliseconds, measured"): [1000 * one.seconds for one in found],
            },
        )
        notice(
            _(
                "On this input, width **{width}** is enough for the best score that these widths find.",
                width=WIDTHS[scores.index(max(scores))],
            )
        )

    def _headings(self) -> list[str]:
        length = _("Length L after the prefix") if self.problem.prompt else _("Length L")
        return [_("Sequence"), length, _("Probability"), _("Total ln P"), _("Score")]

    def _row(self, node: Node) -> list[str]:
        return [
            self.text(node),
            str(len(node.tokens)),
            figure(node.probability),
            f"{node.total:z.3f}",
            f"{node.score:z.3f}",
        ]


def by_width(widths: Sequence[int], measures: Mapping[str, Sequence[float]]) -> None:
    """A small chart for each measure. Its axis includes zero, so that a small change looks small."""
    x = Axis(_("Beam width k"), (0, max(widths) + 1), number=",d")
    for column, (title, values) in zip(st.columns(len(measures)), measures.items(), strict=True):
        reach = float(f"{1.3 * max(map(abs, values)) or 1:.1g}") * 1.2
        curve = {(title, BLUE, SOLID): (widths, values)}
        y = Axis(title, (-reach, 0) if min(values) < 0 else (0, reach))
        with column:
            chart(curves_chart(x, y, curve, dots=curve), height=260)
