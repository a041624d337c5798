"""Transfer from a published model, which stays frozen."""

from collections.abc import Mapping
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
from engine.runs.task import Metrics
from seqlab.language import _, plainly
from seqlab.ui.components import chart
from seqlab.ui.figures import headlines, notice
from seqlab.ui.parts.context.labelled import show_examples
from seqlab.ui.parts.context.subjects import Subject
from seqlab.ui.parts.context.transfer import Scores, size_chart, verdict
from seqlab.ui.serving.waiting import computed, in_parts
from seqlab.views.charts.base import SOLID, Style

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
        with picture.container():
            _show_probe(subject, sizes, heldout, *found)
    show_examples(examples, source)


def _vectors(subject: Subject, examples: list[Example]) -> Vectors:
    """Texts of like length are read together, so that little is padding."""
    order = np.argsort([sum(map(len, example.tokens)) for example in examples], kind="stable")
    texts = tuple(examples[n].texts for n in order)
    parts = in_parts(_("Reading each example…"), partial(subject.ask, diagnostics.text_vectors), texts, 8)
    return np.concatenate(parts)[np.argsort(order)]


def _show_probe(
    subject: Subject,
    sizes: list[int],
    heldout: list[Example],
    scores: Scores,
    known: Mapping[int, Mapping[str, Metrics]],
) -> None:
    size = max(scores)
    last = {name: metrics["heldout_accuracy"] for name, metrics in known[size].items()}
    name = _("{model}, frozen", model=subject.title)
    headlines(
        [
            (plainly(name), f"{scores[size]:.1%}", _("Commonest label: {share:.0%}", share=last["majority"])),
            (_("Bag of words"), f"{last['bag-of-words']:.1%}", _("On the same examples")),
            (_("Labelled examples"), f"{size:,}", _("Held out: {count:,}", count=len(heldout))),
        ]
    )
    curves: dict[Style, Scores] = {(name, subject.colour, SOLID): scores}
    with st.container(border=True, gap="xsmall"):
        chart(size_chart(sizes, curves, known), height=310)
        config = _(
            "Logistic regression reads the mean of the model's top layer. No weight of the model changes."
        )
        notice(f"{verdict(heldout, sorted(scores), curves, known)} {config}")
