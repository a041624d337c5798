"""BLEU: type a translation and its references, and see the score worked out."""

from functools import partial
from typing import Any

import streamlit as st

from engine.messages import N_
from engine.translation.bleu import Scoring, Working, score_sentence
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.figures import small
from seqlab.ui.memory import remember
from seqlab.ui.refusing import refusals
from seqlab.ui.widgets import MAX_TYPED, Tabs, lazy_tabs, slider, switch, text_box
from seqlab.views import bleu as views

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
            show(views.scores(working))
        with st.card(_("Matched n-grams")):
            show(views.matches(working), key="grams")
        tabs = {
            ("working", N_("The working")): lambda: formulas(working, scoring),
            ("brevity-penalty", N_("Brevity penalty")): lambda: show(views.brevity(working), height=260),
        } | tabs
    with refusals():
        lazy_tabs("bleu.tab", tabs)


def load_example(hypothesis: str, references: str, k: int = 4) -> None:
    remember("bleu.k", k)
    remember("bleu.hypothesis", hypothesis)
    remember("bleu.references", references)


def formulas(working: Working, scoring: Scoring) -> None:
    if not working.orders:
        st.info(_("An empty hypothesis scores 0."))
        return
    left, right = st.columns([3, 2])
    with right:
        orders = {str(order.n): str(order.n) for order in working.orders}
        figure = views.counts(working, scoring, int(switch("n", f"bleu.n.{len(orders)}", orders)))
        show(figure, with_caption=False)
    with left:
        st.latex(views.penalty_formula(working))
        for title, formula in views.score_formulas(working).items():
            st.caption(title)
            st.latex(formula)
        small(figure.caption)


def corpus(k: int) -> None:
    texts, titles = [], (_("Hypotheses, one on each line"), _("Their references"))
    for n, (column, title) in enumerate(zip(st.columns(2), titles, strict=True)):
        with column:
            texts.append(text_box(title, f"bleu.corpus.{n}", CORPUS[n], height=130, max_chars=30_000))
    show(views.corpus(texts[0], texts[1], k))


main()
