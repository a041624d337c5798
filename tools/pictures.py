"""Draw the home page's pictures from the labs' default results: `python -m tools.pictures`."""

from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from engine import api
from engine.forecasting.diagnostics import Forecasts
from engine.gradients.diagnostics import Backward
from engine.language.counting import score_orders
from engine.language.dataset import Preparing
from engine.markov.hidden import two_coins
from engine.runs.source import Source
from engine.text.tokens import Tokenising
from engine.text.zipf import survey
from ui.charts.base import BLUE, BROWN, GREY, ORANGE, TEAL
from ui.charts.curves import MODEL_COLOURS
from ui.charts.errors import HORIZON_COLOURS
from ui.charts.zipf import ORDERS

FOLDER = Path(__file__).parents[1] / "assets" / "pictures"
WIDTH, HEIGHT, MARGIN = 560, 230, 8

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
    scores = score_orders(Source("state-of-the-union"), Preparing(), 1.0)
    curves = [
        ([s.heldout["laplace"] for s in scores], BROWN),
        ([s.heldout["kneser-ney"] for s in scores], TEAL),
    ]
    curves.append(([s.train["kneser-ney"] for s in scores], GREY))
    return [([score.order for score in scores], np.log(values), colour, 3.5) for values, colour in curves]


def recurrent() -> list[Line]:
    runs = {
        colour: api.train("language-model", model=model, preset="quick")
        for model, colour in MODEL_COLOURS.items()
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
        for model, colour in MODEL_COLOURS.items()
    }
    return [(np.arange(len(n)), np.log(n), colour, 3.5) for colour, n in norms.items()]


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
    for draw in (forecasting, markov, zipf, ngrams, recurrent, gradients):
        (FOLDER / f"{draw.__name__.replace('_', '-')}.svg").write_text(svg(draw()))
