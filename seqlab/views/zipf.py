"""Views of how often a text's tokens occur. They need no run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from engine.messages import N_
from engine.text.tokens import Tokenising, tokenise
from engine.text.zipf import Curve, Survey, zipf_share
from seqlab.language import _, verbatim
from seqlab.views.charts import zipf as charts
from seqlab.views.charts.markup import chips, table
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import visible

MAX_FOUND = 8

Ranks = tuple[int, int]  # between which the law is fitted


@dataclass(frozen=True)
class Text:
    name: str
    survey: Survey
    config: Tokenising
    keeps_stop_words: bool = True

    @property
    def curves(self) -> list[Curve]:
        """Of single tokens, pairs and triples."""
        return self.survey.curves if self.keeps_stop_words else self.survey.content_curves


def scores(text: Text, ranks: Ranks) -> Figure:
    curve, law = text.curves[0], partial(_, N_("Zipf's law: {value}"))
    fit, top_ten = curve.fit(*ranks), curve.top_share(10)
    rows = [
        (_("Tokens"), f"{curve.total:,}", _("{count:,} distinct", count=curve.distinct)),
        (_("Exponent α"), f"{-fit.exponent:z.2f}" if fit else "–", law(value="1")),
        (
            _("Share of the ten commonest"),
            f"{top_ten:.0%}",
            law(value=f"{zipf_share(10, curve.distinct):.0%}"),
        ),
        (_("Distinct tokens seen once"), f"{curve.once_share:.0%}", law(value="50%")),
    ]
    alpha = -fit.exponent if fit else 0
    return Figure.headlines(
        rows, tokens=curve.total, distinct=curve.distinct, alpha=alpha, top_ten=top_ten, once=curve.once_share
    )


def count_against_rank(text: Text, ranks: Ranks, *, query: str = "", beside: Sequence[Text] = ()) -> Figure:
    """It marks the tokens of `query`, and shares its axes with the texts `beside` it."""
    fits = [curve.fit(*ranks) for curve in text.curves]
    sought = list(dict.fromkeys(tokenise(query, text.config)))[:MAX_FOUND]
    places = {token: text.survey.locate(token, stop_words=text.keeps_stop_words) for token in sought}
    found = {token: place for token, place in places.items() if place}
    if sought:
        caption = sum((_whereabouts(text, token, place) for token, place in places.items()), Caption())
    elif query.strip():
        caption = Caption("The cleaning leaves nothing of what you typed.")
    elif fit := fits[0]:
        caption = Caption(
            "Over ranks {low:,} to {high:,} (shaded), a token ten times further down is **{ratio:.1f} "
            "times rarer**; R² = {r_squared:.3f}. Hover to see the tokens.",
            low=fit.low,
            high=fit.high,
            ratio=fit(1) / fit(10),
            r_squared=fit.r_squared,
        )
    else:
        caption = Caption("Too few tokens repeat in this text to fit a line.")
    scale = [curve for one in (text, *beside) for curve in one.survey.curves]
    return Figure.chart(charts.rank_chart(text.curves, fits, found, scale, text.config.unit), caption)


def commonest(text: Text) -> Figure:
    caption = Caption("Red marks Zipf's law: rank i occurs 1/i as often as rank 1.")
    if text.survey.skips_blanks:
        caption += Caption("This script has no spaces, so blanks are not counted.")
    return Figure.chart(charts.top_chart(text.curves[0], text.config.unit), caption)


def ids(survey: Survey, tokens: list[str], min_count: int) -> Figure:
    vocabulary = survey.vocabulary.at_least(min_count)
    numbers = vocabulary.encode(tokens)
    picture = chips(
        vocabulary.decode(numbers), numbers, tones=["plain" if one else "alarm" for one in numbers]
    )
    caption = Caption(
        "A token's id is its rank, with stop words always counted. The vocabulary keeps "
        "**{kept:,} of {distinct:,}** distinct tokens, and `<unk>` stands for {share:.1%} of the text.",
        kept=len(vocabulary) - 1,
        distinct=len(survey.vocabulary) - 1,
        share=vocabulary.unknown_share,
    )
    named = {"kept": len(vocabulary) - 1, "unknown": vocabulary.unknown_share}
    return Figure(_("From text to ids"), picture, caption, named)


def top_ngrams(text: Text) -> list[Figure]:
    figures = []
    for curve, (label, _colour) in zip(text.curves, charts.ORDERS, strict=True):
        rows = [
            (rank, charts.spelled(gram, text.config.unit), f"{count:,}") for rank, count, gram in curve.drawn
        ]
        caption = Caption(
            "{distinct:,} distinct; **{share:.0%}** of them occur once.",
            distinct=curve.distinct,
            share=curve.once_share,
        )
        named = {"triples_once": text.curves[2].once_share}
        figures.append(Figure(_(label), table([_("Rank"), _(label), _("Count")], rows[:10]), caption, named))
    return figures


def growth(texts: Sequence[Text]) -> Figure:
    caption, named = Caption(), {}
    for text in texts:
        if law := text.survey.heaps():
            named["growth"] = law(2) / law(1)
            caption += Caption(
                "In {name}, twice the text has **{factor:.2f} times** the vocabulary: Heaps' law, with "
                "β = {beta:.2f}.",
                name=verbatim(text.name),
                factor=named["growth"],
                beta=law.exponent,
            )
    surveys = {
        f"{number}. {text.name}" if texts[1:] else text.name: text.survey
        for number, text in enumerate(texts, 1)
    }
    return Figure.chart(charts.growth_chart(surveys), caption, **named)


def _whereabouts(text: Text, token: str, place: tuple[int, int] | None) -> Caption:
    shown = verbatim(visible(token))
    if place:
        return Caption(
            "{token} has rank {rank:,} and count {count:,}.", token=shown, rank=place[0], count=place[1]
        )
    if text.survey.locate(token, stop_words=True):
        return Caption("{token} is a stop word.", token=shown)
    return Caption("{token} is not on the curve.", token=shown)
