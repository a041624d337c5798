"""N-grams: a language model made of counts, and why it needs smoothing."""

from functools import partial

import streamlit as st

from engine.data.catalogue import suited_settings
from engine.language import counting
from engine.language.counting import Counting
from engine.language.dataset import DataConfig, Dataset
from engine.messages import N_
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import small
from seqlab.ui.parts.writing import open_text, sampling_controls, typed
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import Tabs, lazy_tabs
from seqlab.views.language import sample_figure
from seqlab.views.ngrams import FORMULAS, Counted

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
    counted = Counted(dataset, config, scores)
    show(counted.scores())
    left, right = st.columns([11, 9])
    with left, st.card(_("Perplexity against order")):
        show(counted.perplexity_by_order(), height=HEIGHT)
    with right, st.card(_("The next token")):
        context = typed(
            _("Context"), "ngrams.context", source, dataset.opening(), label_visibility="collapsed"
        )
        found = computed(_("Counting the text…"), counting.next_tokens, source, config, context, "")
        show(counted.next_token(found), height=HEIGHT - 56)
    tabs: Tabs = {
        ("arithmetic", N_("The arithmetic")): partial(arithmetic, source, counted, context),
        ("unseen-n-grams", N_("Unseen n-grams")): lambda: show(counted.unseen(), height=280),
        ("write", N_("Write")): partial(write, source, dataset, config, context),
    }
    lazy_tabs("ngrams.tab", tabs)


def arithmetic(source: Source, counted: Counted, context: str) -> None:
    config = counted.config
    token = typed(
        _("Token to explain"), "ngrams.token", source, "", placeholder=_("The likeliest"), width=240
    )
    found = computed(_("Counting the text…"), counting.next_tokens, source, config, context, token)
    st.latex(FORMULAS[config.smoothing])
    for line in counted.arithmetic(found):
        st.markdown(line)
    if config.smoothing == "kneser-ney" and len(found.steps) > 1:
        small(
            _(
                "Each line leans on the one above it. Only the last counts occurrences; the others count "
                "how many different tokens came before."
            )
        )


def write(source: Source, dataset: Dataset, config: Counting, context: str) -> None:
    with st.container(horizontal=True):
        sampling = sampling_controls("ngrams")
    sample = computed(_("Writing…"), counting.sample, source, config, context, sampling)
    show(sample_figure(sample, dataset.joint))


main()
