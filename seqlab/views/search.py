"""Greedy, beam and exhaustive search on one input, whatever the model."""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from engine.text.search import Decoder, Node, Problem, Search, Searching, exhaustive, search
from engine.translation.widths import WIDTHS, Trial
from seqlab.language import _, verbatim
from seqlab.views.charts.base import BLUE, SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.markup import table
from seqlab.views.charts.tree import is_roomy, tree
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import rounded

RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
TREE_WIDTH = 970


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

    def scores(self) -> Figure:
        digits = math.log10(self.problem.sequences)
        too_many = _("About 10{power} sequences", power=str(round(digits)).translate(RAISED))
        rows = [
            (
                _("{search}: score", search=name),
                f"{found.best.score:z.3f}" if found else "–",
                _("{cost:,} extensions scored", cost=found.cost) if found else too_many,
            )
            for name, found in self.named.items()
        ]
        return Figure.headlines(
            rows,
            greedy=self.text(self.greedy.best),
            beam=self.text(self.beam.best),
            greedy_p=self.greedy.best.probability,
            beam_p=self.beam.best.probability,
            greedy_cost=self.greedy.cost,
            beam_cost=self.beam.cost,
            length=len(self.beam.best.tokens),
            digits=digits,
        )

    def tree(
        self, *, until: int = 0, number: str = "p", width: int = TREE_WIDTH, remark: Caption | None = None
    ) -> Figure:
        """Unfolded `until` a step, or whole. With room for only one, each token shows that `number`."""
        greedy, best = self.greedy.best, self.beam.best
        if best.tokens == greedy.tokens:
            caption = Caption("Greedy finds the same: {text}", text=verbatim(self.text(best)))
        else:
            caption = Caption(
                "The beam finds {beam} with probability **{p}**. Greedy takes {greedy} with **{q}**.",
                beam=verbatim(self.text(best)),
                p=best.probability,
                greedy=verbatim(self.text(greedy)),
                q=greedy.probability,
            )
            if best.probability < greedy.probability and best.score > greedy.score:
                caption += Caption("The beam's wins on the score, which allows for length.")
        until = min(until or self.beam.depth, self.beam.depth)
        drawing = tree(self.beam, self.problem, greedy.tokens, until=until, number=number, width=width)
        return Figure(
            _("The search"),
            drawing,
            caption + (remark or Caption()),
            {"barred": max(self.beam.barred.values())},
        )

    def legend(self, width: int) -> Caption:
        caption = Caption(
            ":blue[**Kept**], :green[**finished**] or :gray[**pruned**]. The winner is filled, and "
            ":orange[**greedy**] is outlined where it differs. A sequence finishes with its end token or at "
            "step T, and then keeps its place in the beam."
        )
        if is_roomy(self.beam, width):
            caption += Caption("Under each token: probability · total ln P · score.")
        if self.problem.prompt:
            caption += Caption("The prefix is given, so it counts in neither the probability nor the length.")
        prefix, barred = max(self.beam.barred.items(), key=lambda item: item[1])
        if barred >= 0.005:
            caption += Caption(
                "The search never writes `<unk>`, so the branches of a node add up to less than 1. At step "
                "{step}, the model gives it as much as **{share:.0%}**.",
                step=len(prefix) + 1,
                share=barred,
            )
        return caption

    def side_by_side(self) -> Figure:
        rows = [
            [name, *self._row(found.best), f"{found.cost:,}", rounded(1000 * found.seconds)]
            for name, found in self.named.items()
            if found
        ]
        caption = Caption(
            "With V = {size:,} tokens and T = {steps} steps, greedy scores at most V·T extensions and "
            "the beam k·V·T. An exhaustive search has about Vᵀ sequences to try, and runs here only if "
            "that is small.",
            size=self.problem.size,
            steps=self.problem.steps,
        )
        headings = ["", *self._headings(), _("Extensions"), _("Milliseconds")]
        return Figure(_("Side by side"), table(headings, rows), caption)

    def ranking(self) -> Figure:
        ranking = self.beam.ranking
        likeliest = max(ranking, key=lambda node: node.total)
        caption = Caption("The score is ln P, divided by L to the power {alpha:g}.", alpha=self.config.alpha)
        if likeliest is self.beam.best:
            caption += Caption("Here the likeliest sequence wins it too.")
        else:
            caption += Caption(
                "With α = 0, the shorter {text} would win.", text=verbatim(self.text(likeliest))
            )
        if len(ranking) > 1 and math.isclose(ranking[0].score, ranking[1].score):
            caption += Caption("The first two tie.")
        return Figure(_("The final ranking"), table(self._headings(), map(self._row, ranking)), caption)

    def against_width(self) -> list[Figure]:
        found = [self.find(width) for width in WIDTHS]
        scores = [one.best.score for one in found]
        measures: dict[str, Sequence[float]] = {
            _("Score"): scores,
            _("Extensions"): [one.cost for one in found],
            _("Milliseconds, measured"): [1000 * one.seconds for one in found],
        }
        caption = Caption(
            "On this input, width **{width}** is enough for the best score that these widths find.",
            width=WIDTHS[scores.index(max(scores))],
        )
        return _by_width(WIDTHS, measures, caption)

    def _headings(self) -> list[str]:
        length = _("Length L after the prefix") if self.problem.prompt else _("Length L")
        return [_("Sequence"), length, _("Probability"), _("Total ln P"), _("Score")]

    def _row(self, node: Node) -> list[str]:
        numbers = rounded(node.probability), f"{node.total:z.3f}", f"{node.score:z.3f}"
        return [self.text(node), str(len(node.tokens)), *numbers]


def held_out_widths(trials: Sequence[Trial]) -> list[Figure]:
    greedy, widest = trials[0], trials[-1]
    measures = {
        _("Held-out BLEU"): [trial.bleu for trial in trials],
        _("Score"): [trial.score for trial in trials],
        _("Milliseconds, measured"): [1000 * trial.seconds for trial in trials],
    }
    caption = Caption(
        "On {count} held-out sentences, width {width} changes BLEU by **{change:+.1f}** and takes "
        "**{times:.1f} times** as long as greedy. A search raises the model's own score, which is not "
        "always a better translation.",
        count=widest.sentences,
        width=widest.width,
        change=widest.bleu - greedy.bleu,
        times=widest.seconds / greedy.seconds,
    )
    return _by_width([trial.width for trial in trials], measures, caption)


def _by_width(
    widths: Sequence[int], measures: Mapping[str, Sequence[float]], caption: Caption
) -> list[Figure]:
    """A small chart for each measure. Its axis includes zero, so that a small change looks small."""
    x, figures = Axis(_("Beam width k"), (0, max(widths) + 1), number=",d"), []
    for title, values in measures.items():
        reach = float(f"{1.3 * max(map(abs, values)) or 1:.1g}") * 1.2
        curve = {(title, BLUE, SOLID): (widths, values)}
        y = Axis(title, (-reach, 0) if min(values) < 0 else (0, reach))
        figures.append(Figure.chart(curves_chart(x, y, curve, dots=curve), caption))
    return figures
