"""One word in two sentences, layer by layer, and all its uses in a text on a map."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from engine.contextual import diagnostics
from engine.contextual.dataset import Dataset
from engine.contextual.records import WordComparison
from engine.contextual.uses import uses
from engine.embeddings.maps import Packed, draw_map
from engine.embeddings.space import normalised
from seqlab.language import _, plainly, verbatim
from seqlab.ui.components import chart, picture
from seqlab.ui.figures import headlines, notice
from seqlab.ui.parts.context.subjects import Examples, Subject, remarks
from seqlab.ui.parts.projector import use_map
from seqlab.ui.refusing import refusals
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import in_parts
from seqlab.ui.widgets import slider, switch
from seqlab.views.charts.base import DASHED, DOTTED, GREY, SOLID, Style
from seqlab.views.charts.curves import Axis, curves_chart, level
from seqlab.views.charts.sight import Sight, sight_lines

MOST_USES = {False: 400, True: 96}  # for a model trained here, and for a published one


def same_word(subjects: Sequence[Subject], examples: Examples) -> str:
    """The main picture. It gives back the word."""
    top = st.container()
    fields = {_("A word"): 110, _("A sentence with it"): None, _("Another sentence with it"): None}
    word, first, second = examples.typed("meaning", fields, examples.meanings)
    with refusals():
        found: list[WordComparison] = [
            one.ask(diagnostics.compare_word, word, first, second) for one in subjects
        ]
        with top:
            headlines(
                [(_("Static vectors"), f"{found[0].static:z.3f}", _("One vector a word"))]
                + [
                    (
                        plainly(one.title),
                        f"{its.cosines[-1]:z.3f}",
                        _("Other words: {cosine:z.2f}", cosine=its.unrelated[-1]),
                    )
                    for one, its in zip(subjects, found, strict=True)
                ]
            )
        note(
            static=found[0].static,
            **{one.entry.name: its.cosines[-1] for one, its in zip(subjects, found, strict=True)},
        )
        left, right = st.columns(2)
        with left, st.card(_("What each model reads")):
            sights = [
                Sight(one.title, one.entry, one.colour, its) for one, its in zip(subjects, found, strict=True)
            ]
            picture("sight", _("What each model reads"), sight_lines(sights))
            notice(_explained(subjects, found))
        with right, st.card(_("How alike its two vectors are")):
            chart(_layer_chart(subjects, found), height=265)
            notice(_gap(found))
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
    use_map(draw_map("pca", Packed.of(normalised(layers[layer])), 2, None), found)
    unit = normalised(layers[layer])
    notice(
        _(
            "Each point is one of the {count:,} uses of {word} in the text; {shown:,} are shown, by PCA. "
            "Their mean cosine in this layer is **{cosine:z.2f}**, where a static vector would give 1 and a "
            "single point. Hover over a point for its sentence.",
            count=found.count,
            word=verbatim(word),
            shown=len(unit),
            cosine=float((unit @ unit.T)[np.triu_indices(len(unit), 1)].mean()),
        )
    )


def _layer_chart(subjects: Sequence[Subject], found: list[WordComparison]) -> Any:
    x = Axis(_("Layer (0 is the input)"), (0, max(len(one.cosines) for one in found) - 1), number=",d")
    curves: dict[Style, Any] = {
        (one.title, one.colour, SOLID): (range(len(its.cosines)), its.cosines)
        for one, its in zip(subjects, found, strict=True)
    }
    lines = {(_("Static vectors"), GREY, DASHED): level(x, found[0].static)} | curves
    if len(subjects) == 1:
        lines[_("Other words"), subjects[0].colour, DOTTED] = range(len(found[0].cosines)), found[0].unrelated
    lowest = np.nanmin([value for _x, values in lines.values() for value in values])
    y = Axis(_("Cosine"), (min(0.8, np.floor(5 * lowest) / 5), 1.02))
    return curves_chart(x, y, lines, dots=curves)


def _gap(found: list[WordComparison]) -> str:
    lowest, layer = min((cosine, n) for one in found for n, cosine in enumerate(one.cosines))
    told = _("They are furthest apart in layer {layer}, at **{cosine:z.3f}**.", layer=layer, cosine=lowest)
    if any(one.cosines[0] < one.static - 0.001 for one in found):
        told += " " + _("Layer 0 differs already where a model adds the word's position.")
    return told


def _explained(subjects: Sequence[Subject], found: list[WordComparison]) -> str:
    subject, one = max(zip(subjects, found, strict=True), key=lambda pair: pair[0].entry.is_causal)
    name, cosine = plainly(subject.title), one.cosines[-1]
    if not subject.entry.is_causal:
        line = _("{model} reads both sides, and gives **{cosine:z.3f}**.", model=name, cosine=cosine)
    elif one.has_same_left:
        line = _(
            "{model} reads only the left, which is the same in both. It cannot tell them apart: "
            "**{cosine:z.3f}**.",
            model=name,
            cosine=cosine,
        )
    else:
        line = _("{model} reads only the left, and gives **{cosine:z.3f}**.", model=name, cosine=cosine)
    return f"{line} {remarks(*(sentence for one in found for sentence in one.inputs))}".strip()
