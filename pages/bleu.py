"""BLEU: type a translation and its references, and see the score worked out."""

from functools import partial
from typing import Any

import streamlit as st

from engine.messages import N_
from engine.translation.bleu import Scoring, Working, score_lines, score_sentence
from seqlab.language import _
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import headlines, notice, table
from seqlab.ui.memory import remember
from seqlab.ui.refusing import refusals
from seqlab.ui.scene import note
from seqlab.ui.widgets import MAX_TYPED, Tabs, lazy_tabs, slider, switch, text_box
from seqlab.views.charts.base import BLUE, GREEN, SOLID
from seqlab.views.charts.curves import Axis, curves_chart
from seqlab.views.charts.spans import gram_spans

EXAMPLES: dict[str, tuple[Any, ...]] = {
    N_("A fair attempt"): (
        "the cat is sitting on the red mat .",
        "the cat sits on the red mat .\na cat is sitting on the mat .",
    ),
    N_("The book's example"): ("A B B C D", "A B C D E F", 2),
    N_("One word, repeated"): ("the the the the the the", "the cat is on the mat", 1),
    N_("Too short"): ("the cat", "the cat is on the mat"),
    N_("Right, in other words"): ("we must leave at once .", "we have to go right now ."),
    N_("Wrong, in the same words"): (
        "the dog did not bite the boy in the park .",
        "the dog did bite the boy in the park .",
    ),
    N_("Chinese"): ("今天的天气很好。", "今天天气非常好。", 2),
}
CORPUS = (
    "the train leaves at nine .\nshe has bought two tickets for us .\nhello !\nit rains the whole day .",
    "the train leaves at nine .\nshe bought two tickets for us .\ngood morning !\nit has been raining all "
    "day .",
)
WEIGHTINGS = {"standard": N_("Standard: weights 1/N"), "book": N_("The book's: weights 1/2ⁿ")}


def main() -> None:
    with st.sidebar:
        k = slider(
            _("Longest n-gram k"), "bleu.k", 1, 4, 4, help=_("The book uses 2. Published scores use 4.")
        )
        st.caption(_("Examples"))
        with st.container(gap="xsmall"):
            for title, texts in EXAMPLES.items():
                st.button(_(title), width="stretch", size="small", on_click=load_example, args=texts)
    first, top = next(iter(EXAMPLES.values())), st.container()
    left, right = st.columns(2)
    with left:
        hypothesis = text_box(_("Hypothesis"), "bleu.hypothesis", first[0], height=68)
    with right:
        references = text_box(
            _("References, one on each line"), "bleu.references", first[1], height=68, max_chars=4 * MAX_TYPED
        )
    tabs: Tabs = {("whole-corpus", N_("A whole corpus")): partial(corpus, k)}
    with st.container(), refusals():
        working, scoring = score_sentence(hypothesis, references.splitlines(), k)
        with top:
            figures(working)
        matches(working)
        tabs = {
            ("working", N_("The working")): lambda: formulas(working, scoring),
            ("brevity-penalty", N_("Brevity penalty")): lambda: brevity(working),
        } | tabs
    with refusals():
        lazy_tabs("bleu.tab", tabs)


def load_example(hypothesis: str, references: str, k: int = 4) -> None:
    remember("bleu.k", k)
    remember("bleu.hypothesis", hypothesis)
    remember("bleu.references", references)


def figures(working: Working) -> None:
    note(
        standard_bleu=working.standard,
        book_bleu=working.book,
        standard=working.standard / 100,  # as lessons of format 1 have them
        book=working.book / 100,
        penalty=working.brevity_penalty,
        **{f"p{order.n}": order.precision for order in working.orders},
    )
    lengths = _(
        "{hypothesis} tokens against {reference}",
        hypothesis=len(working.hypothesis),
        reference=working.reference_length,
    )
    headlines(
        [
            (_("Standard BLEU"), f"{working.standard:.1f}", _("Papineni et al.: weights 1/N")),
            (_("The book's BLEU"), f"{working.book:.1f}", _("Weights 1/2, 1/4, …")),
            (_("Brevity penalty"), f"{working.brevity_penalty:.3f}", lengths),
        ]
    )


def matches(working: Working) -> None:
    with st.card(_("Matched n-grams")):
        if working.orders:
            picture("grams", _("Matched n-grams"), gram_spans(working))
        told = [
            _(
                ":green[**Matched**], :orange[**clipped**] because no reference has it that often, or "
                ":gray[**missed**]."
            )
        ]
        if missing := working.k - len(working.orders):
            told.append(
                _(
                    "The hypothesis is too short to have {n}-grams, so {missing} of the {k} orders are left "
                    "out.",
                    n=len(working.orders) + 1,
                    missing=missing,
                    k=working.k,
                )
            )
        if empty := next((order for order in working.orders if not order.precision), None):
            told.append(_("No {n}-gram matches, and one zero makes the whole product zero.", n=empty.n))
            told += [_("Try a lower k.")] if empty.n > 1 else []
        notice(" ".join(told))


def formulas(working: Working, scoring: Scoring) -> None:
    if not working.orders:
        st.info(_("An empty hypothesis scores 0."))
        return
    left, right = st.columns([3, 2])
    with left:
        ratio = rf"\tfrac{{{working.reference_length}}}{{{len(working.hypothesis)}}}"
        penalty = rf"\exp\min\!\left(0,\ 1 - {ratio}\right)"
        st.latex(rf"\mathrm{{BP}} = {penalty} = {working.brevity_penalty:.3f}")
        for name, title in WEIGHTINGS.items():
            product = "".join(
                rf"\left(\tfrac{{{order.clipped.total()}}}{{{order.counts.total()}}}\right)"
                rf"^{{1/{2**order.n if name == 'book' else len(working.orders)}}}"
                for order in working.orders
            )
            st.caption(_(title))
            st.latex(rf"100 \cdot \mathrm{{BP}} \cdot {product} = {getattr(working, name):.1f}")
        notice(
            _(
                "The book's weights add up to less than 1, which tends to lift its score. Always say which "
                "BLEU you report."
            )
        )
        notice(_("The standard score is what `{call}` gives.", call=scoring.call))
    with right:
        n = int(
            switch(
                "n", f"bleu.n.{len(working.orders)}", {str(order.n): str(order.n) for order in working.orders}
            )
        )
        order = working.orders[n - 1]
        rows = [
            [" ".join(gram), count, order.allowed[gram], order.clipped[gram]]
            for gram, count in order.counts.items()
        ]
        table([_("N-gram"), _("Count"), _("Most in a reference"), _("Clipped")], rows)


def brevity(working: Working) -> None:
    lengths = range(2 * working.reference_length + 1)
    x = Axis(_("Tokens in the hypothesis"), (0, max(lengths[-1], len(working.hypothesis))), number=",d")
    line = {
        (_("Brevity penalty"), BLUE, SOLID): (lengths, [working.penalty_at(length) for length in lengths])
    }
    dot = {(_("Yours"), GREEN, SOLID): ([len(working.hypothesis)], [working.brevity_penalty])}
    chart(curves_chart(x, Axis(_("Factor"), (0, 1.05)), line, dots=dot), height=260)
    notice(
        _(
            "Precision alone would reward saying little. Below the {length} tokens of the nearest reference, "
            "the score is scaled down; yours is multiplied by **{penalty:.2f}**.",
            length=working.reference_length,
            penalty=working.brevity_penalty,
        )
    )


def corpus(k: int) -> None:
    texts, titles = [], (_("Hypotheses, one on each line"), _("Their references"))
    for n, (column, title) in enumerate(zip(st.columns(2), titles, strict=True)):
        with column:
            texts.append(text_box(title, f"bleu.corpus.{n}", CORPUS[n], height=130, max_chars=30_000))
    scores = score_lines(texts[0], texts[1], k)
    headlines(
        [
            (_("Corpus BLEU"), f"{scores.bleu:.1f}", _("Standard weights, k = {k}", k=k)),
            (
                _("Mean of sentence BLEUs"),
                f"{scores.mean_of_sentences:.1f}",
                _("{count:,} sentences", count=scores.lines),
            ),
            (_("chrF"), f"{scores.chrf:.1f}", _("From character n-grams")),
        ]
    )
    notice(
        _(
            "Corpus BLEU adds up the counts of all sentences before it divides, so it is not their mean. "
            "Both come from `{call}`, and chrF from `sacrebleu.CHRF(lowercase=True)`.",
            call=scores.scoring.call,
        )
    )


main()
