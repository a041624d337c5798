"""N-grams: a language model made of counts, and why it needs smoothing."""

from functools import partial

import streamlit as st

from engine.data.catalogue import suited_settings
from engine.language import counting
from engine.language.counting import Counting, OrderScores
from engine.language.dataset import DataConfig, Dataset
from engine.language.ngram import MAX_ORDER, SMOOTHINGS
from engine.messages import N_
from engine.runs.source import Source
from seqlab.language import _, verbatim
from seqlab.ui.components import chart, show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import headlines, notice
from seqlab.ui.parts.writing import open_text, sampling_controls, typed
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import lazy_tabs
from seqlab.views.charts import base
from seqlab.views.charts.base import DOTTED, SOLID
from seqlab.views.charts.curves import Axis, bar_chart, curves_chart
from seqlab.views.language import sample_figure
from seqlab.views.text import rounded, visible

COLOURS = {"none": base.RED, "laplace": base.BROWN, "kneser-ney": base.TEAL}
HEIGHT = 350


def main() -> None:
    choices = Choices("ngrams", Counting)
    with st.sidebar:
        source = pick_data(choices, "text", "state-of-the-union")
        config = Counting.among({**suited_settings(source), **choices.values})
        choices.controls(config, "order", "smoothing")
    choices.settle(config)
    data_config = config.part(DataConfig)
    dataset = open_text(choices, source, data_config)
    with st.sidebar:
        choices.advanced(config, "epsilon", "vocabulary", "first_tokens")
    scores = computed(_("Counting the text…"), counting.score_orders, source, data_config, config.epsilon)

    chosen, best = scores[config.order - 1], min(scores, key=lambda order: order.heldout[config.smoothing])
    headlines(
        [
            (
                _("Held-out perplexity"),
                rounded(chosen.heldout[config.smoothing]),
                _("unigram: {value}", value=rounded(scores[0].heldout["laplace"])),
            ),
            (
                _("Training perplexity"),
                rounded(chosen.train[config.smoothing]),
                _("uniform: {value}", value=len(dataset.vocabulary)),
            ),
            (
                _("Held-out n-grams never seen"),
                f"{chosen.unseen_share:.1%}",
                _("at order {n}: {share:.0%}", n=MAX_ORDER, share=scores[-1].unseen_share),
            ),
            (
                _("Best order"),
                str(best.order),
                _("perplexity {value}", value=rounded(best.heldout[config.smoothing])),
            ),
        ]
    )
    note(
        order=config.order,
        heldout=chosen.heldout[config.smoothing],
        train=chosen.train[config.smoothing],
        unseen=chosen.unseen_share,
        best_order=best.order,
        size=len(dataset.vocabulary),
        laplace=chosen.heldout["laplace"],
        kneser_ney=chosen.heldout["kneser-ney"],
    )
    left, right = st.columns([11, 9])
    with left, st.card(_("Perplexity against order")):
        by_order(dataset, scores, config)
    with right, st.card(_("The next token")):
        context = typed(
            _("Context"), "ngrams.context", source, dataset.opening(), label_visibility="collapsed"
        )
        found = computed(_("Counting the text…"), counting.next_tokens, source, config, context, "")
        chart(
            bar_chart([(visible(token), p) for token, p in found.guesses], _("Probability")),
            height=HEIGHT - 56,
        )
        if found.guesses[0][1] > 0:
            notice(
                _(
                    "The model reads only {context}, and gives {token} **{share:.1%}**.",
                    context=verbatim(visible(dataset.joint.join(found.context)) or "∅"),
                    token=verbatim(visible(found.guesses[0][0])),
                    share=found.guesses[0][1],
                )
            )
        else:
            notice(_("It stops here: the training text never has this context, and there is no smoothing."))
    tabs = {
        ("arithmetic", N_("The arithmetic")): partial(arithmetic, source, dataset, config, context),
        ("unseen-n-grams", N_("Unseen n-grams")): partial(unseen, dataset, scores, config),
        ("write", N_("Write")): partial(write, source, dataset, config, context),
    }
    lazy_tabs("ngrams.tab", tabs)


def by_order(dataset: Dataset, scores: list[OrderScores], config: Counting) -> None:
    orders = [score.order for score in scores]
    heldout = {
        (_(label), COLOURS[name], SOLID): (orders, [score.heldout[name] for score in scores])
        for name, label in reversed(SMOOTHINGS.items())
    }
    train = {
        (_("Training part"), COLOURS[config.smoothing], DOTTED): (
            orders,
            [score.train[config.smoothing] for score in scores],
        )
    }
    axes = (
        Axis(_("Order n"), (1, MAX_ORDER), number=",d"),
        Axis(_("Perplexity"), (1, 1.2 * len(dataset.vocabulary)), log=True),
    )
    chart(curves_chart(*axes, heldout | train, dots=heldout), height=HEIGHT)
    fails = next((score for score in scores if score.unseen_share), None)
    sentence = _(
        "Solid lines are held out. At order {n}, Kneser-Ney scores **{good}** and Laplace {plain}.",
        n=MAX_ORDER,
        good=rounded(scores[-1].heldout["kneser-ney"]),
        plain=rounded(scores[-1].heldout["laplace"]),
    )
    infinite = (
        _("With no smoothing the perplexity is infinite from order {n}.", n=fails.order) if fails else ""
    )
    notice(f"{sentence} {infinite}")


def arithmetic(source: Source, dataset: Dataset, config: Counting, context: str) -> None:
    token = typed(
        _("Token to explain"), "ngrams.token", source, "", placeholder=_("The likeliest"), width=240
    )
    found = computed(_("Counting the text…"), counting.next_tokens, source, config, context, token)
    st.latex(
        {
            "none": r"P(w \mid h) = \frac{n(h, w)}{n(h)}",
            "laplace": r"P(w \mid h) = \frac{n(h, w) + \varepsilon\,P(w)}{n(h) + \varepsilon}",
            "kneser-ney": r"P(w \mid h) = \frac{n(h, w) - D + \gamma(h)\,P(w \mid h')}{n(h)}",
        }[config.smoothing]
    )
    for step in found.steps:
        given = f" | {visible(dataset.joint.join(step.context))}" if step.context else ""
        numerator = (
            f"{step.count:,.0f}"
            + (f" − {step.discount:.2f}" if step.discount else "")
            + (f" + {rounded(step.freed)} × {rounded(step.lower)}" if step.freed else "")
        )
        working = f"({numerator}) / {step.total:,.10g}" if step.total else _("context never seen")
        name = verbatim(f"P({visible(found.explained)}{given})")
        st.markdown(f"{name} = {working} = **{rounded(step.probability)}**")
    if config.smoothing == "kneser-ney" and len(found.steps) > 1:
        notice(
            _(
                "Each line leans on the one above it. Only the last counts occurrences; the others count "
                "how many different tokens came before."
            )
        )


def unseen(dataset: Dataset, scores: list[OrderScores], config: Counting) -> None:
    bars = [(f"n = {score.order}", score.unseen_share) for score in scores]
    chart(bar_chart(bars, _("Held-out n-grams never seen")), height=280)
    if gram := scores[config.order - 1].first_unseen:
        notice(
            _(
                "The first at order {n} is {gram}. Unsmoothed, it has probability 0, and that alone makes "
                "the perplexity infinite.",
                n=config.order,
                gram=verbatim(visible(dataset.joint.join(gram))),
            )
        )
    else:
        notice(_("Every held-out n-gram of order {n} is also in the training part.", n=config.order))


def write(source: Source, dataset: Dataset, config: Counting, context: str) -> None:
    with st.container(horizontal=True):
        sampling = sampling_controls("ngrams")
    sample = computed(_("Writing…"), counting.sample, source, config, context, sampling)
    show(sample_figure(sample, dataset.joint))


main()
