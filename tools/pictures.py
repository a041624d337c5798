"""Draw the home page's pictures from the labs' default results: `python -m tools.pictures [PATH …]`."""

import sys
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from engine import api
from engine.attention.pooling import grid
from engine.attention.spec import KernelSpec
from engine.contextual.diagnostics import use_vectors
from engine.contextual.reader import Trained
from engine.contextual.spec import PretrainSpec
from engine.contextual.uses import uses
from engine.embeddings.maps import Map, Packed, draw_map
from engine.embeddings.space import normalised
from engine.embeddings.spec import VectorSpec
from engine.embeddings.vectors import space_of
from engine.forecasting.diagnostics import Forecasts
from engine.gradients.diagnostics import Backward
from engine.language.counting import score_orders
from engine.language.dataset import DataConfig
from engine.markov.hidden import two_coins
from engine.nn.cells import CELLS
from engine.nn.heads import Grid, merged
from engine.runs.source import Source
from engine.text.merging import Merging, learn_text
from engine.text.search import search
from engine.text.tokens import Tokenising
from engine.text.zipf import survey
from engine.translation.bleu import work_out
from engine.translation.diagnostics import Inspector, Translation
from engine.translation.spec import TranslationSpec
from engine.translation.table import BOOK_TABLE, table_decoder
from seqlab.labs.course import LABS
from seqlab.views.charts.base import BLUE, BROWN, GREEN, GREY, ORANGE, PINK, TEAL
from seqlab.views.charts.curves import MODEL_COLOURS
from seqlab.views.charts.errors import HORIZON_COLOURS
from seqlab.views.charts.tree import FATES, rows_of
from seqlab.views.charts.vectors import PALETTES
from seqlab.views.charts.zipf import ORDERS

FOLDER = Path(__file__).parents[1] / "assets" / "pictures"
WIDTH, HEIGHT, MARGIN = 560, 230, 8

CELL_COLOURS = {model: MODEL_COLOURS[model] for model in CELLS}

Line = tuple[ArrayLike, ArrayLike, str, float]  # x, y, colour, width


def forecasting() -> list[Line]:
    series = api.read_series("sine")
    run = api.train("forecast", "sine")
    ahead = Forecasts.of(run, -1, series).ahead(0).values()
    steps = np.arange(480, len(series.values))
    predictions = [
        (trace.steps, trace.values, colour, 1.8) for trace, colour in zip(ahead, HORIZON_COLOURS, strict=True)
    ]
    return [(steps, series.values[steps], GREY, 0.8), *predictions]


def zipf() -> list[Line]:
    curves = survey(Source("state-of-the-union"), Tokenising()).curves
    return [
        (
            np.log([rank for rank, *_ in curve.drawn]),
            np.log([count for _, count, _ in curve.drawn]),
            colour,
            3.5,
        )
        for curve, (_, colour) in zip(curves, ORDERS, strict=True)
    ]


def markov() -> list[Line]:
    found, times = two_coins(0.95, 0.75, 0), np.arange(120)
    beliefs = [
        (found.hidden, GREY, 1.5),
        (found.filtered[:, 1], ORANGE, 2),
        (found.smoothed[:, 1], BLUE, 3.5),
    ]
    return [
        (times, values[found.balanced_stretch(len(times))], colour, width)
        for values, colour, width in beliefs
    ]


def ngrams() -> list[Line]:
    scores = score_orders(Source("state-of-the-union"), DataConfig(), 1.0)
    curves = [
        ([s.heldout["laplace"] for s in scores], BROWN),
        ([s.heldout["kneser-ney"] for s in scores], TEAL),
    ]
    curves.append(([s.train["kneser-ney"] for s in scores], GREY))
    return [([score.order for score in scores], np.log(values), colour, 3.5) for values, colour in curves]


def recurrent() -> list[Line]:
    runs = {
        colour: api.train("language-model", model=model, preset="quick")
        for model, colour in CELL_COLOURS.items()
    }
    return [
        (
            [point.step / run.spec.steps for point in run.points],
            np.log([point.metrics["heldout_perplexity"] for point in run.points]),
            colour,
            3.5,
        )
        for colour, run in runs.items()
    ]


def gradients() -> list[Line]:
    norms = {
        colour: Backward.of(api.train("recall", model=model), 0).norms
        for model, colour in CELL_COLOURS.items()
    }
    return [(np.arange(len(n)), np.log(n), colour, 3.5) for colour, n in norms.items()]


def links(weights: Grid, colour: str) -> list[Line]:
    """A curve from each key, above, to each query that attends to it."""
    t = np.linspace(0, 1, 12)
    (rows, columns), eased = weights.shape, t * t * (3 - 2 * t)
    return [
        (
            j / (columns - 1) * (1 - eased) + i / (rows - 1) * eased,
            1 - t,
            colour,
            round(7 * float(weights[i, j]), 1),
        )
        for i, j in np.argwhere(weights > 0.05)
    ]


def translated(**choices: Any) -> Translation:
    run = api.train("translation", **choices)
    assert isinstance(run.spec, TranslationSpec)
    dataset = run.spec.dataset(run.source)
    return Inspector.of(run, -1, dataset).translate(next(iter(dataset.examples)))


def translation() -> list[Line]:
    return links(merged(translated().attention["cross"]), BLUE)


def transformer() -> list[Line]:
    heads = translated(model="transformer", layers=2).attention["cross"][0]
    return [
        line
        for head, colour in zip(heads, (PINK, TEAL, ORANGE, BLUE), strict=True)
        for line in links(head.weights, colour)
    ]


def beam_search() -> list[Line]:
    found = search(table_decoder(BOOK_TABLE, 4), 3)
    row, t = rows_of(found), np.linspace(0, 1, 12)
    return [
        (
            len(node.tokens) + t,
            -row[node.tokens[:-1]] - (row[node.tokens] - row[node.tokens[:-1]]) * t * t * (3 - 2 * t),
            FATES[node.fate][1],
            7 if found.best.tokens[: len(node.tokens)] == node.tokens else 2,
        )
        for node in found.nodes
    ]


def bleu() -> list[Line]:
    """A dash for each n-gram of the book's example."""
    working = work_out(list("ABBCD"), [list("ABCDEF")], 4)
    return [
        ((start + 0.1, start + 0.9), (-n, -n), GREEN if fate == "matched" else GREY, 14)
        for n in range(1, 5)
        for start, (_gram, fate) in enumerate(working.matches(n))
    ]


def attention() -> list[Line]:
    run = api.train("kernel-regression")
    assert isinstance(run.spec, KernelSpec)
    points, x, width = run.spec.sample(), grid(100), run.points[-1].metrics["width"]
    dots: list[Line] = [((a, a), (b, b), GREEN, 8) for a, b in zip(points.x, points.y, strict=True)]
    return [*dots, (x, points.predict(x, "gaussian", width), BLUE, 3.5)]


def word_vectors() -> list[Line]:
    run = api.train("word-vectors")
    assert isinstance(run.spec, VectorSpec)
    space = space_of(run, -1, run.spec.dataset(run.source))
    return _dots(draw_map("tsne", Packed.of(space.unit[space.words.notable[:300]]), 2, None))


def subwords() -> list[Line]:
    """A dash for each token of one phrase, after more and more merges."""
    tokeniser, lines = learn_text(Source("state-of-the-union"), Merging()).tokeniser, list[Line]()
    for row, merges in enumerate((0, 30, 150, 600, 2000)):
        ends = np.cumsum([0, *map(len, tokeniser.encode("the international agreement", merges))])
        lines += [
            ((a + 0.4, b - 0.4), (-row, -row), (BLUE, ORANGE, GREEN, PINK)[n % 4], 12)
            for n, (a, b) in enumerate(pairwise(ends))
        ]
    return lines


def context() -> list[Line]:
    """The uses of one word, as BERT's top layer places them."""
    run = api.train("pretrain")
    assert isinstance(run.spec, PretrainSpec)
    dataset = run.spec.dataset(run.source)
    vectors = use_vectors(Trained.of(run, -1, dataset), uses(dataset, "right", 300).sentences)[-1]
    return _dots(draw_map("pca", Packed.of(normalised(vectors)), 2, None))


def _dots(found: Map) -> list[Line]:
    return [
        ((x, x), (y, y), PALETTES["cluster"][n], 8)
        for (x, y), n in zip(found.points, found.clusters, strict=True)
    ]


def svg(lines: list[Line]) -> str:
    xs, ys = (np.concatenate([np.asarray(line[axis]) for line in lines]) for axis in (0, 1))
    shapes = []
    for x, y, colour, width in lines:
        across = np.interp(np.asarray(x), (xs.min(), xs.max()), (MARGIN, WIDTH - MARGIN))
        down = np.interp(np.asarray(y), (ys.min(), ys.max()), (HEIGHT - MARGIN, MARGIN))
        points = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across, down, strict=True))
        shapes.append(f'<polyline points="{points}" stroke="{colour}" stroke-width="{width}"/>')
    style = f'viewBox="0 0 {WIDTH} {HEIGHT}" fill="none" stroke-linejoin="round" stroke-linecap="round"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {style}>{"".join(shapes)}</svg>\n'


if __name__ == "__main__":
    for path in sys.argv[1:] or [lab.path for lab in LABS]:
        (FOLDER / f"{path}.svg").write_text(svg(globals()[path.replace("-", "_")]()))
