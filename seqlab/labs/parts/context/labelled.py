"""Choosing a labelled data set."""

from functools import partial

from engine.contextual.transfer.examples import Examples, prepare_examples
from engine.data.labelled import LabelReading
from engine.runs.source import Source
from seqlab.labs.choices import Choices
from seqlab.labs.data import pick_data
from seqlab.labs.elements import Parts
from seqlab.labs.reading import read_table
from seqlab.language import _


def open_examples(choices: Choices) -> Parts[tuple[Source, Examples]]:
    source = yield from pick_data(choices, "labelled", "era")
    reading = LabelReading.among(choices.values)
    read = partial(choices.visit.prepare, _("Reading the examples…"), prepare_examples, source, reading)
    return source, (yield from read_table(choices, source, reading, read))
