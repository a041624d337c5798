"""Views of a language model that is made of counts. They need no run."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.language.counting import Counting, NextTokens, OrderScores
from engine.language.dataset import Dataset
from engine.language.ngram import MAX_ORDER, SMOOTHINGS
from seqlab.language import _, verbatim
from seqlab.views.charts import base
from seqlab.views.charts.base import DOTTED, SOLID
from seqlab.views.charts.curves import Axis, bar_chart, curves_chart
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import rounded, visible

COLOURS = {"none": base.RED, "laplace": base.BROWN, "kneser-ney": base.TEAL}
FORMULAS = {
    "none": r"P(w \mid h) = \frac{n(h, w)}{n(h)}",
    "laplace": r"P(w \mid h) = \frac{n(h, w) + \varepsilon\,P(w)}{n(h) + \varepsilon}",
    "kneser-ney": r"P(w \mid h) = \frac{n(h, w) - D + \gamma(h)\,P(w \mid h')}{n(h)}",
}


@dataclass(frozen=True)
class Counted:
    """A text with its scores at every order."""

    dataset: Dataset
    config: Counting
    orders: list[OrderScores]

    @property
    def chosen(self) -> OrderScores:
        return self.orders[self.config.order - 1]

    def scores(self) -> Figure:
        chosen, smoothing, size = self.chosen, self.config.smoothing, len(self.dataset.vocabulary)
        best = min(self.orders, key=lambda order: order.heldout[smoothing])
        unigram = _("unigram: {value}", value=rounded(self.orders[0].heldout["laplace"]))
        highest = _("at order {n}: {share:.0%}", n=MAX_ORDER, share=self.orders[-1].unseen_share)
        rows = [
            (_("Held-out perplexity"), rounded(chosen.heldout[smoothing]), unigram),
            (_("Training perplexity"), rounded(chosen.train[smoothing]), _("uniform: {value}", value=size)),
            (_("Held-out n-grams never seen"), f"{chosen.unseen_share:.1%}", highest),
            (
                _("Best order"),
                str(best.order),
                _("perplexity {value}", value=rounded(best.heldout[smoothing])),
            ),
        ]
        return Figure.headlines(
            rows,
            order=chosen.order,
            heldout=chosen.heldout[smoothing],
            train=chosen.train[smoothing],
            unseen=chosen.unseen_share,
            best_order=best.order,
            size=size,
            laplace=chosen.heldout["laplace"],
            kneser_ney=chosen.heldout["kneser-ney"],
        )

    def perplexity_by_order(self) -> Figure:
        orders, smoothing = [score.order for score in self.orders], self.config.smoothing
        heldout = {
            (_(label), COLOURS[name], SOLID): (orders, [score.heldout[name] for score in self.orders])
            for name, label in reversed(SMOOTHINGS.items())
        }
        training = [score.train[smoothing] for score in self.orders]
        lines = heldout | {(_("Training part"), COLOURS[smoothing], DOTTED): (orders, training)}
        caption = Caption(
            "Solid lines are held out. At order {n}, Kneser-Ney scores **{good}** and Laplace {plain}.",
            n=MAX_ORDER,
            good=self.orders[-1].heldout["kneser-ney"],
            plain=self.orders[-1].heldout["laplace"],
        )
        named = {}
        if fails := next((score for score in self.orders if score.unseen_share), None):
            named["infinite_from"] = fails.order
            caption += Caption("With no smoothing the perplexity is infinite from order {n}.", n=fails.order)
        x = Axis(_("Order n"), (1, MAX_ORDER), number=",d")
        y = Axis(_("Perplexity"), (1, 1.2 * len(self.dataset.vocabulary)), log=True)
        return Figure.chart(curves_chart(x, y, lines, dots=heldout), caption, **named)

    def next_token(self, found: NextTokens) -> Figure:
        token, share = found.guesses[0]
        if share > 0:
            caption = Caption(
                "The model reads only {context}, and gives {token} **{share:.1%}**.",
                context=verbatim(self._spelled(found.context) or "∅"),
                token=verbatim(visible(token)),
                share=share,
            )
        else:
            caption = Caption(
                "It stops here: the training text never has this context, and there is no smoothing."
            )
        return Figure.chart(
            bar_chart([(visible(token), p) for token, p in found.guesses], _("Probability")), caption
        )

    def arithmetic(self, found: NextTokens) -> list[str]:
        """One line of Markdown for each order that the probability is made from."""
        lines = []
        for step in found.steps:
            numerator = f"{step.count:,.0f}"
            if step.discount:
                numerator += f" − {step.discount:.2f}"
            if step.freed:
                numerator += f" + {rounded(step.freed)} × {rounded(step.lower)}"
            working = f"({numerator}) / {step.total:,.10g}" if step.total else _("context never seen")
            given = f" | {self._spelled(step.context)}" if step.context else ""
            name = verbatim(f"P({visible(found.explained)}{given})")
            lines.append(f"{name} = {working} = **{rounded(step.probability)}**")
        return lines

    def unseen(self) -> Figure:
        if gram := self.chosen.first_unseen:
            caption = Caption(
                "The first at order {n} is {gram}. Unsmoothed, it has probability 0, and that alone makes "
                "the perplexity infinite.",
                n=self.config.order,
                gram=verbatim(self._spelled(gram)),
            )
        else:
            caption = Caption(
                "Every held-out n-gram of order {n} is also in the training part.", n=self.config.order
            )
        bars = [(f"n = {score.order}", score.unseen_share) for score in self.orders]
        return Figure.chart(bar_chart(bars, _("Held-out n-grams never seen")), caption)

    def _spelled(self, tokens: Iterable[str]) -> str:
        return visible(self.dataset.joint.join(tokens))
