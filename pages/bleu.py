"""BLEU: type a translation and its references, and see the score worked out."""

from typing import Any

from engine.messages import N_
from engine.translation.bleu import Scoring, Working, score_sentence
from seqlab.labs.elements import (
    Card,
    Changes,
    Columns,
    Guard,
    Into,
    Part,
    Parts,
    Shown,
    Sidebar,
    Slot,
    Stack,
    info,
    latex,
    note,
    small,
)
from seqlab.labs.inputs import MAX_TYPED, Button, Slider, Switch, Tab, Tabs, TextBox
from seqlab.labs.visit import Visit
from seqlab.language import _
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


def page(visit: Visit) -> Parts:
    k = Slider(_("Longest n-gram k"), "bleu.k", 1, 4, 4, help=_("The book uses 2. Published scores use 4."))
    buttons = (
        Button(_(title), example(*texts), width="stretch", is_small=True) for title, texts in EXAMPLES.items()
    )
    yield Sidebar(k, note(_("Examples")), Stack(buttons, gap="xsmall"))
    first, top = next(iter(EXAMPLES.values())), Slot()
    hypothesis = TextBox(_("Hypothesis"), "bleu.hypothesis", first[0], height=68)
    references = TextBox(
        _("References, one on each line"), "bleu.references", first[1], height=68, max_chars=4 * MAX_TYPED
    )
    yield top, Columns(hypothesis, references)
    tabs: dict[Tab, Part] = {}  # those of one sentence, unless it is refused

    def sentence() -> Parts:
        working, scoring = score_sentence(visit[hypothesis], visit[references].splitlines(), visit[k])
        yield Into(top, views.scores(working))
        yield Card(_("Matched n-grams"), Shown(views.matches(working), key="grams"))
        tabs["working", N_("The working")] = formulas(visit, working, scoring)
        tabs["brevity-penalty", N_("Brevity penalty")] = lambda: Shown(views.brevity(working), height=260)

    yield Stack(Guard(sentence))
    yield Tabs("bleu.tab", tabs | {("whole-corpus", N_("A whole corpus")): corpus(visit, visit[k])})


def example(hypothesis: str, references: str, k: int = 4) -> Changes:
    return {"bleu.k": k, "bleu.hypothesis": hypothesis, "bleu.references": references}


def formulas(visit: Visit, working: Working, scoring: Scoring) -> Parts:
    if not working.orders:
        yield info(_("An empty hypothesis scores 0."))
        return
    orders = {str(order.n): str(order.n) for order in working.orders}
    n = Switch("n", f"bleu.n.{len(orders)}", orders)
    figure = views.counts(working, scoring, int(visit[n]))
    scores = [(note(title), latex(formula)) for title, formula in views.score_formulas(working).items()]
    yield Columns(
        [latex(views.penalty_formula(working)), scores, small(figure.caption)],
        [n, Shown(figure, with_caption=False)],
        widths=[3, 2],
    )


def corpus(visit: Visit, k: int) -> Parts:
    hypotheses, references = (
        TextBox(title, f"bleu.corpus.{n}", CORPUS[n], height=130, max_chars=30_000)
        for n, title in enumerate([_("Hypotheses, one on each line"), _("Their references")])
    )
    yield Columns(hypotheses, references)
    yield views.corpus(visit[hypotheses], visit[references], k)
