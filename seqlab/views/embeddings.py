"""Views of word vectors. Those that take a space serve imported vectors too."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engine.data.unsuitable import has_slur
from engine.embeddings.dataset import Dataset
from engine.embeddings.examples import analogies, common_words, first_word
from engine.embeddings.maps import Map, Packed, draw_map
from engine.embeddings.scores import Evaluator
from engine.embeddings.space import Analogy, Space
from engine.embeddings.spec import VectorSpec
from engine.embeddings.vectors import space_of
from engine.messages import N_, InputError, one_line
from engine.runs.task import Metrics
from seqlab.language import _, verbatim
from seqlab.views.catalogue import view
from seqlab.views.charts import base
from seqlab.views.charts.base import BLUE, DASHED, GREY, SOLID, pin_style
from seqlab.views.charts.curves import Axis, curves_chart, level, step_axis
from seqlab.views.charts.vectors import PALETTES, analogy_diagram, point_map, ranking_bars
from seqlab.views.figure import Caption, Figure
from seqlab.views.frame import Frame

SCORES = {
    "wordsim": N_("WordSim-353"),
    "analogy": N_("Analogies"),
    "heldout_context": N_("Held-out contexts"),
}

Baselines = Mapping[str, Metrics] | None  # None has them counted here; empty means that they are on their way


def dataset_of(frame: Frame[VectorSpec]) -> Dataset:
    return frame.data or frame.spec.dataset(frame.run.source)


def space_at(frame: Frame[VectorSpec]) -> Space:
    return space_of(frame.run, frame.position, dataset_of(frame))


@view("scores")
def scores(frame: Frame[VectorSpec], *, baselines: Baselines = None) -> Figure:
    coverage = Evaluator.on(dataset_of(frame)).coverage
    return space_scores(space_at(frame), frame.metrics, coverage, _counted(frame, baselines))


@view("learning-curve")
def learning_curve(
    frame: Frame[VectorSpec],
    *,
    score: Literal["heldout_context", "wordsim", "analogy"] = "heldout_context",
    pinned: Mapping[str, Frame] = {},
    baselines: Baselines = None,
) -> Figure:
    if score not in frame.metrics:
        raise InputError("This vocabulary holds too few of the words that {score} asks about.", score=score)
    x, counted = step_axis(frame.spec.steps), _counted(frame, baselines)
    lines = {(_("This run"), BLUE, SOLID): frame.curve(score)}
    lines |= {pin_style(label): pin.curve(score) for label, pin in pinned.items()}
    levels = {(_("By counting"), GREY, DASHED): level(x, counted[score])} if counted else {}
    every = [value for _steps, values in (*lines.values(), *levels.values()) for value in values]
    low, high = (0.4, 1) if score == "heldout_context" else (0, 0.7)
    y = Axis(
        _(SCORES[score]), (min(low, np.floor(5 * min(every)) / 5), max(high, np.ceil(5 * max(every)) / 5))
    )
    caption = Caption(
        "On held-out text, two words that stand close together are more alike than two random ones "
        "**{share:.0%}** of the time; chance is 50%.",
        share=frame.metrics["heldout_context"],
    )
    if "wordsim" in frame.metrics:
        caption = (
            Caption("WordSim is the rank correlation with people's judgements of English pairs.") + caption
        )
    return Figure.chart(curves_chart(x, y, {**lines, **levels}), caption)


@view("map")
def word_map(
    frame: Frame[VectorSpec],
    *,
    words: Annotated[int, Field(ge=3, le=2000)]
    | Annotated[list[str], Field(min_length=3, max_length=2000)] = 500,
    method: Literal["tsne", "pca"] = "tsne",
) -> Figure:
    """Of these `words`, or of so many of the commonest that carry meaning."""
    space = space_at(frame)
    rows = space.words.notable[:words] if isinstance(words, int) else [_row(space, word) for word in words]
    return map_figure(space, rows, draw_map(method, Packed.of(space.unit[rows]), 2, None))


@view("neighbours")
def neighbours(frame: Frame[VectorSpec], *, word: str = "") -> Figure:
    space = space_at(frame)
    return neighbours_figure(space, word or first_word(space.words))


@view("analogy")
def analogy(frame: Frame[VectorSpec], *, words: tuple[str, str, str] | None = None) -> Figure:
    """a is to b as c is to what?"""
    space = space_at(frame)
    examples = analogies(space.words, famous=False) or [common_words(space.words)[:3]]
    return analogy_figure(space.analogy(*(words or examples[0])))


def space_scores(
    space: Space, metrics: Metrics, coverage: Mapping[str, float], counted: Metrics | None
) -> Figure:
    """Each score that the vocabulary allows, beside that of plain counts or, without those, of chance."""
    rows = []
    for name, title in SCORES.items():
        if name in metrics:
            shown = "{:z.2f}".format if name == "wordsim" else "{:.0%}".format
            if counted:
                beside = _("By counting: {score}", score=shown(counted[name]))
            else:
                beside = _("Chance: {score}", score=shown(0 if name in coverage else 0.5))
            if name in coverage:
                beside += " · " + _("covers {share:.0%}", share=coverage[name])
            rows.append((_(title), shown(metrics[name]), beside))
    count, size = space.vectors.shape
    return Figure.headlines([*rows, (_("Vocabulary"), f"{count:,}", _("{size} dimensions", size=size))])


def neighbours_figure(space: Space, word: str) -> Figure:
    ranking = space.neighbours(word)
    nearest = [other for other, _cosine in ranking]
    if parts := space.words.parts(word):
        tokens = " + ".join(verbatim(space.words.tokens[row]) for row in parts)
        caption = Caption("This word is cut into {tokens}. Its vector is the mean of theirs.", tokens=tokens)
    elif space.words.find(word) is None:
        caption = Caption(
            "This word is not in the vocabulary. Its vector is the mean of its n-grams', which "
            "is noise unless known words share them."
        )
    else:
        count, size = space.vectors.shape
        caption = Caption(
            "Its nearest of {count:,} words, by cosine in all {size} dimensions.", count=count, size=size
        )
    named = {"word": word, "neighbours": ", ".join(nearest[:5])}
    named |= {f"nearest_{n}": other for n, other in enumerate(nearest[:2], 1)}
    return Figure(_("The nearest neighbours of {word}", word=word), ranking_bars(ranking), caption, named)


def shared_neighbours(spaces: Mapping[str, Space], word: str) -> list[Figure]:
    """One word's neighbours in several runs, by their names."""
    rankings = {name: space.neighbours(word) for name, space in spaces.items()}
    shared = set.intersection(*({other for other, _cosine in ranking} for ranking in rankings.values()))
    caption = Caption(
        "They share **{count}** of the nearest neighbours of {word}. Trust a neighbour more if it "
        "survives another run.",
        count=len(shared),
        word=verbatim(word),
    )
    return [Figure(name, ranking_bars(ranking), caption) for name, ranking in rankings.items()]


def answers_figure(found: Analogy) -> Figure:
    return Figure(_("Answers"), ranking_bars(found.answers, colour=base.GREEN))


def analogy_figure(found: Analogy) -> Figure:
    answer = found.answers[0][0]
    caption = Caption(
        "The word nearest to b − a + c is {answer}. The picture is the plane through a, b and c, so it "
        "leaves out most of that word's distance.",
        answer=verbatim(answer),
    )
    if found.unrestricted != answer:
        caption += Caption(
            "If the question's own words could answer, it would be {word}.", word=verbatim(found.unrestricted)
        )
    return Figure(
        _("Analogy"), analogy_diagram(found), caption, {"answer": answer, "unrestricted": found.unrestricted}
    )


def similarity_figure(space: Space, word: str, others: Sequence[str]) -> Figure:
    cosines = ((other, space.similarity(word, other)) for other in others if space.knows(other))
    ranking, typical = sorted(cosines, key=lambda pair: -pair[1]), space.typical_cosine(word)
    caption = Caption(
        "Cosines with {word}. Its cosine with a typical word is **{typical:z.2f}**, so judge them "
        "against that, not against 0.",
        word=verbatim(word),
        typical=typical,
    )
    if unknown := [verbatim(other) for other in others if not space.knows(other)]:
        caption += Caption(":orange[**Not in the vocabulary:**] {words}", words=" ".join(unknown))
    most_alike, cosine = ranking[0] if ranking else ("", 0)
    named = {"most_alike": most_alike, "cosine": cosine, "typical": typical}
    return Figure(_("Similarity"), ranking_bars(ranking, width=560, colour=BLUE), caption, named)


def map_figure(
    space: Space,
    rows: list[int],
    found: Map,
    *,
    marked: Sequence[str] = (),
    colouring: str = "cluster",
    ends: tuple[str, ...] = (),
) -> Figure:
    """`marked` words are added if they are not on the map. `ends` are the words of its axes, if any."""
    words = [space.words.tokens[row] for row in rows]
    marked = [word if (row := space.words.find(word)) is None else space.words.tokens[row] for word in marked]
    added = [word for word in marked if word not in words]
    points = found.framed(space.unit[rows], [space.direction(word) for word in added], even=not ends)
    colours = found.clusters if colouring == "cluster" else np.argsort(np.argsort(rows)) * 8 // len(rows)
    data = {
        "words": words + added,
        "points": points.astype(float).round(3).tolist(),
        "colours": colours.tolist(),
        "palette": PALETTES[colouring],
        "marked": [(words + added).index(word) for word in marked],
        "blurred": [n for n, word in enumerate(words + added) if has_slur(word) and [word] != marked[:1]],
        "ends": [one_line(end, 30) for end in ends],
    }
    caption = Caption(
        "The map keeps **{share:.0%}** of each word's nearest neighbours among those shown.", share=found.kept
    )
    if found.variance is not None:
        caption += Caption(
            "These directions hold **{variance:.0%}** of the variance.", variance=found.variance
        )
    if colouring == "frequency":
        caption += Caption("Violet is commonest, and yellow rarest.")
    return Figure(_("The map"), point_map(data), caption)


def _row(space: Space, word: str) -> int:
    if (row := space.words.find(word)) is None:
        raise InputError("{word} is not in the vocabulary.", word=word)
    return row


def _counted(frame: Frame[VectorSpec], baselines: Baselines) -> Metrics | None:
    return (frame.spec.baselines(frame.run.source) if baselines is None else baselines).get("counts")
