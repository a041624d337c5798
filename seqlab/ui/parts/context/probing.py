"""Transfer from a published model, which stays frozen."""

from functools import partial
from itertools import pairwise

import numpy as np
import streamlit as st

from engine.contextual import diagnostics
from engine.contextual.transfer.baselines import probed
from engine.contextual.transfer.examples import Example, Examples
from engine.data.labelled import LabelReading
from engine.embeddings.maps import Packed
from engine.embeddings.space import Vectors
from engine.runs.source import Source
from seqlab.language import _
from seqlab.ui.components import show
from seqlab.ui.parts.context.labelled import show_examples
from seqlab.ui.parts.context.subjects import Subject
from seqlab.ui.scene import scene
from seqlab.ui.serving.waiting import computed, in_parts
from seqlab.views import contest

PROBED_HELDOUT, PROBED_SIZES = 300, 3  # a large model reads some twenty sentences a second


def probe(subject: Subject, source: Source, examples: Examples, reading: LabelReading) -> None:
    """A published model, frozen, under logistic regression. Fine-tuning one would take a laptop an hour."""
    sizes, heldout = examples.sizes[:PROBED_SIZES], examples.heldout[:PROBED_HELDOUT]
    picture, train = st.empty(), examples.sample(sizes[-1], 0)
    exam, known = _vectors(subject, heldout), list[Vectors]()
    for count, (start, end) in enumerate(pairwise([0, *sizes]), 1):  # each size is shown as it is reached
        known.append(_vectors(subject, train[start:end]))
        vectors = Packed.of(np.concatenate([*known, exam]))
        found = computed(
            _("Fitting the classifiers…"), probed, source, reading, tuple(sizes[:count]), vectors
        )
        scores, by_size = contest.probe(subject.title, subject.entry, sizes, len(heldout), *found)
        with picture.container():
            show(scores)
            with st.container(border=True, gap="xsmall"):
                show(by_size, height=310)
    del scene().exhibits[:-2]  # those of the earlier sizes
    show_examples(examples, source)


def _vectors(subject: Subject, examples: list[Example]) -> Vectors:
    """Texts of like length are read together, so that little is padding."""
    order = np.argsort([sum(map(len, example.tokens)) for example in examples], kind="stable")
    texts = tuple(examples[n].texts for n in order)
    parts = in_parts(_("Reading each example…"), partial(subject.ask, diagnostics.text_vectors), texts, 8)
    return np.concatenate(parts)[np.argsort(order)]
