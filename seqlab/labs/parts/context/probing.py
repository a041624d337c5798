"""Transfer from a published model, which stays frozen."""

from functools import partial
from itertools import pairwise

import numpy as np

from engine.contextual import diagnostics
from engine.contextual.transfer.baselines import probed
from engine.contextual.transfer.examples import Example, Examples
from engine.data.labelled import LabelReading
from engine.embeddings.maps import Packed
from engine.embeddings.space import Vectors
from engine.runs.source import Source
from seqlab.labs.elements import Draft, Empty, Into, Parts, Shown, Stack
from seqlab.labs.parts.context.subjects import Subject
from seqlab.labs.visit import Visit
from seqlab.language import _
from seqlab.views import contest

PROBED_HELDOUT, PROBED_SIZES = 300, 3  # a large model reads some twenty sentences a second


def probe(visit: Visit, subject: Subject, source: Source, examples: Examples, reading: LabelReading) -> Parts:
    """A published model, frozen, under logistic regression. Fine-tuning one would take a laptop an hour."""
    sizes, heldout = examples.sizes[:PROBED_SIZES], examples.heldout[:PROBED_HELDOUT]
    picture, train = Empty(), examples.sample(sizes[-1], 0)
    yield picture
    exam, known = _vectors(visit, subject, heldout), list[Vectors]()
    for count, (start, end) in enumerate(pairwise([0, *sizes]), 1):  # each size is shown as it is reached
        known.append(_vectors(visit, subject, train[start:end]))
        vectors = Packed.of(np.concatenate([*known, exam]))
        found = visit.run_job(
            _("Fitting the classifiers…"), probed, source, reading, tuple(sizes[:count]), vectors
        )
        scores, by_size = contest.probe(subject.title, subject.entry, sizes, len(heldout), *found)
        parts = scores, Stack(Shown(by_size, height=310), border=True, gap="xsmall")
        yield Into(picture, parts if count == len(sizes) else Draft(parts))
    yield contest.some_examples(examples, is_own=bool(source.path))


def _vectors(visit: Visit, subject: Subject, examples: list[Example]) -> Vectors:
    """Texts of like length are read together, so that little is padding."""
    order = np.argsort([sum(map(len, example.tokens)) for example in examples], kind="stable")
    texts = tuple(examples[n].texts for n in order)
    parts = visit.run_in_parts(
        _("Reading each example…"), partial(subject.ask, diagnostics.text_vectors), texts, 8
    )
    return np.concatenate(parts)[np.argsort(order)]
