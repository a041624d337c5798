"""One word in two sentences, layer by layer, and all its uses in a text on a map."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import streamlit as st

from engine.contextual import diagnostics
from engine.contextual.dataset import Dataset
from engine.contextual.uses import uses
from seqlab.language import _, plainly
from seqlab.ui.components import show
from seqlab.ui.parts.context.subjects import Examples, Subject
from seqlab.ui.refusing import refusals
from seqlab.ui.serving.waiting import in_parts
from seqlab.ui.widgets import slider, switch
from seqlab.views import readers
from seqlab.views.charts.sight import Sight

MOST_USES = {False: 400, True: 96}  # for a model trained here, and for a published one


def same_word(subjects: Sequence[Subject], examples: Examples) -> str:
    """The main picture. It gives back the word."""
    top = st.container()
    fields = {_("A word"): 110, _("A sentence with it"): None, _("Another sentence with it"): None}
    word, first, second = examples.typed("meaning", fields, examples.meanings)
    with refusals():
        sights = [
            Sight(one.title, one.entry, one.colour, one.ask(diagnostics.compare_word, word, first, second))
            for one in subjects
        ]
        with top:
            show(readers.cosines(sights))
        left, right = st.columns(2)
        with left, st.card(_("What each model reads")):
            show(readers.what_each_reads(sights), key="sight")
        with right, st.card(_("How alike its two vectors are")):
            show(readers.cosine_by_layer(sights), height=265)
    return word


def every_use(subjects: Sequence[Subject], dataset: Dataset, word: str) -> None:
    with st.container(horizontal=True, gap="medium", vertical_alignment="center"):
        titles = {str(n): plainly(one.title) for n, one in reversed(list(enumerate(subjects)))}
        chosen = (
            switch(_("Model"), f"context.mapped.{len(titles)}", titles, label_visibility="collapsed")
            if subjects[1:]
            else "0"
        )
        subject, controls = subjects[int(chosen)], st.container(width=260)
    if not word.strip():  # the main picture asks for one
        return
    found = uses(dataset, word, MOST_USES[subject.is_published])
    parts = in_parts(
        _("Reading each sentence…"),
        partial(subject.ask, diagnostics.use_vectors),
        found.sentences,
        8 if subject.is_published else len(found.sentences),
    )
    layers = np.concatenate(parts, axis=1)
    last = len(layers) - 1
    with controls:
        layer = slider(_("Layer"), f"context.layer.{last}", 0, last, last)
    show(readers.map_of_uses(word, found, layers[layer]), key="uses")
