"""Views of what a pretrained model makes of some sentences, whether it was trained here or published."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from engine.contextual.batches import CHANCES, LEFT, MASKED, MASKING, REPLACED, UNCHANGED
from engine.contextual.entries import PretrainEntry
from engine.contextual.records import (
    Continuation,
    Input,
    InputEmbeddings,
    MaskedInput,
    MaskPredictions,
    Uses,
)
from engine.data.unsuitable import has_slur
from engine.embeddings.maps import Packed, draw_map
from engine.embeddings.space import Vectors, normalised
from engine.messages import N_
from seqlab.language import _, plainly, verbatim
from seqlab.views.charts.base import DASHED, DOTTED, GREY, SOLID, Style
from seqlab.views.charts.curves import MODEL_COLOURS, Axis, curves_chart, level
from seqlab.views.charts.heatmaps import STRIP_FEATURES, summed_strips
from seqlab.views.charts.markup import chips, passage, table
from seqlab.views.charts.sight import Sight, sight_lines
from seqlab.views.charts.vectors import PALETTES, point_map, ranking_bars
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import unread, visible

SIDES = {"both": N_("From both sides"), "left": N_("From the left"), "right": N_("From the right")}
READING: dict[tuple[str, ...], str] = {
    ("both",): N_("It reads both sides of the blank at once."),
    ("left",): N_("It reads only what comes before the blank."),
    ("left", "right"): N_(
        "One LSTM guesses from the left, and one from the right. Neither sees the other's side."
    ),
}
ACTIONS = {MASKED: N_("Masked"), REPLACED: N_("Replaced at random"), UNCHANGED: N_("Left as it is")}
TERMS = {"token": N_("Token"), "segment": N_("Segment"), "position": N_("Position")}


def remarks(*inputs: Input) -> Caption:
    """What the model could not read of them, if anything."""
    cut = max((sum(not piece.is_mark for piece in one.pieces) for one in inputs if one.was_cut), default=0)
    return Caption.of(unread((token for one in inputs for token in one.unknown), cut), cut_to=cut)


def guesses(entry: PretrainEntry, found: MaskPredictions) -> list[Figure]:
    """For a blank, from each side that the model reads."""
    caption, figures = Caption(READING[entry.sides]) + remarks(found.input), []
    named = {"guess": next(iter(found.guesses.values()))[0][0]}
    for side, ranking in found.guesses.items():
        bars = [(visible(token.strip() or token), p) for token, p in ranking]
        drawing = ranking_bars(
            bars, width=440 // len(found.guesses), number=".1%", colour=MODEL_COLOURS[entry.name]
        )
        figures.append(Figure(_(SIDES[side]), drawing, caption, named))
    return figures


def input_embeddings(found: InputEmbeddings) -> Figure:
    notes = {
        "token": [str(piece.id) for piece in found.input.pieces],
        "segment": ["AB"[segment] for segment in found.input.segments],
        "position": [str(place) for place in range(len(found.input.pieces))],
    }
    rows = [(_(TERMS[name]), notes[name], term) for name, term in found.terms.items()]
    total = np.sum(list(found.terms.values()), axis=0)
    caption = Caption(
        "Each column is a token's input: the sum of {count} learned vectors of {width} numbers, looked up by "
        "what stands above each. The first {shown} are drawn, blue if positive and orange if negative.",
        shown=min(STRIP_FEATURES, total.shape[1]),
        count=len(rows),
        width=total.shape[1],
    )
    drawing = summed_strips(found.input.tokens, rows, (_("Sum"), total))
    return Figure(_("The input"), drawing, caption + remarks(found.input))


def masked_input(found: MaskedInput) -> Figure:
    tones = [{LEFT: "faint", MASKED: "good"}.get(action, "alarm") for action in found.mask_actions]
    return Figure(_("The model reads"), chips(found.shown, tones=tones))


def masking(found: MaskedInput) -> Figure:
    rows = []
    for place, (guess, p) in found.guesses.items():
        action = found.mask_actions[place]
        done = f"{_(ACTIONS[action])} ({CHANCES[action]:.0%})"
        rows.append([found.input.tokens[place], done, found.shown[place], guess, f"{p:.1%}"])
    caption = Caption(
        "{share:.0%} of {length} tokens rounds to **{count}**, and only these count in the loss. A few are "
        "not masked, since a fine-tuned model never meets the mask: it must attend to real words too.",
        share=MASKING,
        length=len(found.mask_actions),
        count=len(rows),
    )
    headings = [
        _("Chosen token"),
        _("What is done"),
        _("The model reads"),
        _("It guesses"),
        _("P(the true token)"),
    ]
    named = {"length": len(found.mask_actions), "chosen": len(rows)}
    return Figure(_("Masking"), table(headings, rows), caption + remarks(found.input), named)


def next_sentence(entry: PretrainEntry, read: Input, is_next: float) -> Figure:
    bars = [(_("B follows A"), is_next), (_("B is a random sentence"), 1 - is_next)]
    caption = Caption(
        "The verdict is read from the top vector of the first token alone. A coin would say 50%."
    )
    drawing = ranking_bars(bars, width=560, number=".1%", colour=MODEL_COLOURS[entry.name])
    return Figure(_("Next sentence"), drawing, caption + remarks(read))


def continuation(found: Continuation) -> Figure:
    caption = Caption("What it writes next, one drawn token at a time.") + remarks(found.input)
    return Figure(_("Continue a text"), passage(found.text.strip()), caption)


def cosines(sights: Sequence[Sight]) -> Figure:
    """Of one word's vectors in two sentences, in each model's top layer."""
    static = sights[0].compared.static
    rows = [(_("Static vectors"), f"{static:z.3f}", _("One vector a word"))]
    for sight in sights:
        unrelated = _("Other words: {cosine:z.2f}", cosine=sight.compared.unrelated[-1])
        rows.append((plainly(sight.title), f"{sight.compared.cosines[-1]:z.3f}", unrelated))
    return Figure.headlines(
        rows, static=static, **{one.entry.name: one.compared.cosines[-1] for one in sights}
    )


def what_each_reads(sights: Sequence[Sight]) -> Figure:
    sight = max(sights, key=lambda one: one.entry.is_causal)
    said = {"model": plainly(sight.title), "cosine": sight.compared.cosines[-1]}
    if not sight.entry.is_causal:
        caption = Caption("{model} reads both sides, and gives **{cosine:z.3f}**.", **said)
    elif sight.compared.has_same_left:
        caption = Caption(
            "{model} reads only the left, which is the same in both. "
            "It cannot tell them apart: **{cosine:z.3f}**.",
            **said,
        )
    else:
        caption = Caption("{model} reads only the left, and gives **{cosine:z.3f}**.", **said)
    caption += remarks(*(sentence for one in sights for sentence in one.compared.inputs))
    return Figure(_("What each model reads"), sight_lines(sights), caption, {"model": sight.title})


def cosine_by_layer(sights: Sequence[Sight]) -> Figure:
    found = [sight.compared for sight in sights]
    x = Axis(_("Layer (0 is the input)"), (0, max(len(one.cosines) for one in found) - 1), number=",d")
    curves: dict[Style, Any] = {
        (one.title, one.colour, SOLID): (range(len(one.compared.cosines)), one.compared.cosines)
        for one in sights
    }
    lines = {(_("Static vectors"), GREY, DASHED): level(x, found[0].static)} | curves
    if len(sights) == 1:
        lines[_("Other words"), sights[0].colour, DOTTED] = range(len(found[0].cosines)), found[0].unrelated
    floor = np.nanmin([value for _x, values in lines.values() for value in values])
    lowest, layer = min((cosine, n) for one in found for n, cosine in enumerate(one.cosines))
    caption = Caption(
        "They are furthest apart in layer {layer}, at **{cosine:z.3f}**.", layer=layer, cosine=lowest
    )
    if any(one.cosines[0] < one.static - 0.001 for one in found):
        caption += Caption("Layer 0 differs already where a model adds the word's position.")
    y = Axis(_("Cosine"), (min(0.8, np.floor(5 * floor) / 5), 1.02))
    return Figure.chart(curves_chart(x, y, lines, dots=curves), caption)


def map_of_uses(word: str, uses: Uses, vectors: Vectors) -> Figure:
    """Each point is labelled with the word's neighbours, and tells its sentence on hover."""
    unit = normalised(vectors)
    found = draw_map("pca", Packed.of(unit), 2, None)
    data = {
        "words": [f"{n} {label}" for n, label in enumerate(uses.labels)],
        "labels": uses.labels,
        "tips": ["".join(sentence) for sentence in uses.sentences],
        "points": found.framed(found.points, [], even=True).astype(float).round(3).tolist(),
        "colours": found.clusters.tolist(),
        "palette": PALETTES["cluster"],
        "marked": [],
        "blurred": [n for n, label in enumerate(uses.labels) if has_slur(label)],
        "ends": [],
    }
    caption = Caption(
        "Each point is one of the {count:,} uses of {word} in the text; {shown:,} are shown, by PCA. "
        "Their mean cosine in this layer is **{cosine:z.2f}**, where a static vector would give 1 and a "
        "single point. Hover over a point for its sentence.",
        count=uses.count,
        word=verbatim(word),
        shown=len(unit),
        cosine=(unit @ unit.T)[np.triu_indices(len(unit), 1)].mean(),
    )
    return Figure(_("The map"), point_map(data), caption)
