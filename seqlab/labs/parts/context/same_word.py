"""One word in two sentences, layer by layer, and all its uses in a text on a map."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from engine.contextual import diagnostics
from engine.contextual.dataset import Dataset
from engine.contextual.uses import uses
from seqlab.labs.elements import Card, Columns, Guard, Into, Parts, Row, Shown, Slot, Stack
from seqlab.labs.inputs import Slider, Switch
from seqlab.labs.parts.context.subjects import Examples, Subject
from seqlab.labs.visit import Visit
from seqlab.language import _, plainly
from seqlab.views import readers
from seqlab.views.charts.sight import Sight

MOST_USES = {False: 400, True: 96}  # for a model trained here, and for a published one


def same_word(subjects: Sequence[Subject], examples: Examples) -> Parts[str]:
    """The main picture. It gives back the word."""
    yield (top := Slot())
    fields = {_("A word"): 110, _("A sentence with it"): None, _("Another sentence with it"): None}
    word, first, second = yield from examples.typed("meaning", fields, examples.meanings)

    def compared() -> Parts:
        sights = [
            Sight(one.title, one.entry, one.colour, one.ask(diagnostics.compare_word, word, first, second))
            for one in subjects
        ]
        yield Into(top, readers.cosines(sights))
        yield Columns(
            Card(_("What each model reads"), Shown(readers.what_each_reads(sights), key="sight")),
            Card(_("How alike its two vectors are"), Shown(readers.cosine_by_layer(sights), height=265)),
        )

    yield Guard(compared)
    return word


def every_use(visit: Visit, subjects: Sequence[Subject], dataset: Dataset, word: str) -> Parts:
    titles = {str(n): plainly(one.title) for n, one in reversed(list(enumerate(subjects)))}
    model, beside = Switch(_("Model"), f"context.mapped.{len(titles)}", titles, hides_label=True), Slot()
    yield Row(
        model if subjects[1:] else None, Stack(beside, width=260), gap="medium", vertical_alignment="center"
    )
    if not word.strip():  # the main picture asks for one
        return
    subject = subjects[int(visit[model]) if subjects[1:] else 0]
    found = uses(dataset, word, MOST_USES[subject.is_published])
    parts = visit.run_in_parts(
        _("Reading each sentence…"),
        partial(subject.ask, diagnostics.use_vectors),
        found.sentences,
        8 if subject.is_published else len(found.sentences),
    )
    layers = np.concatenate(parts, axis=1)
    last = len(layers) - 1
    yield Into(beside, layer := Slider(_("Layer"), f"context.layer.{last}", 0, last, last))
    yield Shown(readers.map_of_uses(word, found, layers[visit[layer]]), key="uses")
