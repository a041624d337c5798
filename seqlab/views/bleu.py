"""Views of how BLEU is worked out. They need no run."""

from engine.messages import N_
from engine.translation.bleu import Scoring, Working, score_lines
from seqlab.language import _
from seqlab.views.charts.base import BLUE, GREEN, SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.markup import passage, table
from seqlab.views.charts.spans import gram_spans
from seqlab.views.figure import Caption, Figure

WEIGHTINGS = {"standard": N_("Standard: weights 1/N"), "book": N_("The book's: weights 1/2ⁿ")}


def scores(working: Working) -> Figure:
    lengths = _(
        "{hypothesis} tokens against {reference}",
        hypothesis=len(working.hypothesis),
        reference=working.reference_length,
    )
    rows = [
        (_("Standard BLEU"), f"{working.standard:.1f}", _("Papineni et al.: weights 1/N")),
        (_("The book's BLEU"), f"{working.book:.1f}", _("Weights 1/2, 1/4, …")),
        (_("Brevity penalty"), f"{working.brevity_penalty:.3f}", lengths),
    ]
    return Figure.headlines(
        rows,
        standard_bleu=working.standard,
        book_bleu=working.book,
        standard=working.standard / 100,  # as lessons of format 1 have them
        book=working.book / 100,
        penalty=working.brevity_penalty,
        **{f"p{order.n}": order.precision for order in working.orders},
    )


def matches(working: Working) -> Figure:
    caption = Caption(
        ":green[**Matched**], :orange[**clipped**] because no reference has it that often, "
        "or :gray[**missed**]."
    )
    if missing := working.k - len(working.orders):
        caption += Caption(
            "The hypothesis is too short to have {n}-grams, so {missing} of the {k} orders are left out.",
            n=len(working.orders) + 1,
            missing=missing,
            k=working.k,
        )
    named = {}
    if empty := next((order for order in working.orders if not order.precision), None):
        named["unmatched"] = empty.n
        caption += Caption("No {n}-gram matches, and one zero makes the whole product zero.", n=empty.n)
        if empty.n > 1:
            caption += Caption("Try a lower k.")
    return Figure(
        _("Matched n-grams"), gram_spans(working) if working.orders else passage(""), caption, named
    )


def penalty_formula(working: Working) -> str:
    """In LaTeX, with its numbers."""
    ratio = rf"\tfrac{{{working.reference_length}}}{{{len(working.hypothesis)}}}"
    return rf"\mathrm{{BP}} = \exp\min\!\left(0,\ 1 - {ratio}\right) = {working.brevity_penalty:.3f}"


def score_formulas(working: Working) -> dict[str, str]:
    """For each weighting, by its label."""
    formulas = {}
    for name, title in WEIGHTINGS.items():
        product = "".join(
            rf"\left(\tfrac{{{order.clipped.total()}}}{{{order.counts.total()}}}\right)"
            rf"^{{1/{2**order.n if name == 'book' else len(working.orders)}}}"
            for order in working.orders
        )
        formulas[_(title)] = rf"100 \cdot \mathrm{{BP}} \cdot {product} = {getattr(working, name):.1f}"
    return formulas


def counts(working: Working, scoring: Scoring, n: int) -> Figure:
    order = working.orders[n - 1]
    rows = [
        [" ".join(gram), count, order.allowed[gram], order.clipped[gram]]
        for gram, count in order.counts.items()
    ]
    caption = Caption(
        "The book's weights add up to less than 1, which tends to lift its score. Always say which "
        "BLEU you report."
    )
    caption += Caption("The standard score is what `{call}` gives.", call=scoring.call)
    return Figure(
        _("The working"),
        table([_("N-gram"), _("Count"), _("Most in a reference"), _("Clipped")], rows),
        caption,
    )


def brevity(working: Working) -> Figure:
    lengths = range(2 * working.reference_length + 1)
    x = Axis(_("Tokens in the hypothesis"), (0, max(lengths[-1], len(working.hypothesis))), number=",d")
    line = {
        (_("Brevity penalty"), BLUE, SOLID): (lengths, [working.penalty_at(length) for length in lengths])
    }
    dot = {(_("Yours"), GREEN, SOLID): ([len(working.hypothesis)], [working.brevity_penalty])}
    caption = Caption(
        "Precision alone would reward saying little. Below the {length} tokens of the nearest reference, "
        "the score is scaled down; yours is multiplied by **{penalty:.2f}**.",
        length=working.reference_length,
        penalty=working.brevity_penalty,
    )
    return Figure.chart(curves_chart(x, Axis(_("Factor"), (0, 1.05)), line, dots=dot), caption)


def corpus(hypotheses: str, references: str, k: int) -> Figure:
    found = score_lines(hypotheses, references, k)
    rows = [
        (_("Corpus BLEU"), f"{found.bleu:.1f}", _("Standard weights, k = {k}", k=k)),
        (
            _("Mean of sentence BLEUs"),
            f"{found.mean_of_sentences:.1f}",
            _("{count:,} sentences", count=found.lines),
        ),
        (_("chrF"), f"{found.chrf:.1f}", _("From character n-grams")),
    ]
    caption = Caption(
        "Corpus BLEU adds up the counts of all sentences before it divides, so it is not their mean. "
        "Both come from `{call}`, and chrF from `sacrebleu.CHRF(lowercase=True)`.",
        call=found.scoring.call,
    )
    return Figure.headlines(rows, caption)
