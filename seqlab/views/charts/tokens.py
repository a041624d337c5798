"""Text with a colour on each token, and a heatmap under a text. Every token is escaped."""

from collections.abc import Container, Sequence
from dataclasses import replace
from html import escape
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import ImageColor

from engine.arrays import Reals
from engine.data.unsuitable import in_slurs
from engine.language.sampling import Sample
from engine.text.vocabulary import UNKNOWN
from seqlab.language import ASSETS, _
from seqlab.views.charts.base import BLUE, ORANGE, RED, TOKEN_COLOURS
from seqlab.views.charts.heatmaps import grid_rows, matrix
from seqlab.views.charts.markup import Markup
from seqlab.views.charts.svg import Drawing, Rows, shaded
from seqlab.views.text import blurred, visible

STYLE = f"<style>{(ASSETS / 'components' / 'tokens.css').read_text('utf-8')}</style>"
MOST_BITS = 10


def sample(sample: Sample, joint: str) -> Markup:
    """The prefix in bold, then what the model wrote, with copied stretches marked."""
    marked = [
        f"<mark>{escape(joint + token)}</mark>" if copied else escape(joint + token)
        for token, copied in zip(sample.tokens, sample.copied, strict=True)
    ]
    written = _joined(marked, in_slurs([*sample.prefix, *sample.tokens], joint)[len(sample.prefix) :], "")
    html = f'{STYLE}<div class="passage"><b>{blurred(joint.join(sample.prefix))}</b>{written}</div>'
    return Markup(html, lambda: [("token", "copied"), *zip(sample.tokens, sample.copied, strict=True)])


def surprise(
    tokens: Sequence[str], surprises: Reals, guessed: Sequence[Sequence[tuple[str, float]]], joint: str
) -> Markup:
    """Redder is less expected. Hovering or tapping lists the model's guesses for a token's place."""
    tips = [
        "\n".join(
            [
                _("{bits:.1f} bits", bits=bits),
                *(f"{share:6.1%}  {visible(token)}" for token, share in guesses),
            ]
        )
        for bits, guesses in zip(surprises, guessed, strict=True)
    ]
    colours = [_rgba(RED, min(bits / MOST_BITS, 1)) for bits in surprises]
    html = _passage(tokens, ["none", *colours], ["", *tips], joint)
    return Markup(html, lambda: [("token", "bits"), *zip(tokens, [None, *surprises.tolist()], strict=True)])


def values(tokens: Sequence[str], values: NDArray[np.float32], joint: str) -> Markup:
    """Orange is positive and blue negative, at full strength for the largest value."""
    scale = float(np.abs(values).max()) or 1
    colours = [_rgba(ORANGE if value > 0 else BLUE, abs(value) / scale) for value in values]
    html = _passage(tokens, colours, [f"{value:z.2f}" for value in values], joint)
    return Markup(html, lambda: [("token", "value"), *zip(tokens, values.tolist(), strict=True)])


def pieces(tokens: Sequence[str], unknown: Container[str]) -> Markup:
    """Neighbouring tokens get different colours, and `unknown` ones are underlined."""
    colours = [
        _rgba(TOKEN_COLOURS[n % len(TOKEN_COLOURS)], 0.42)
        + (";text-decoration:underline wavy" if token in unknown else "")
        for n, token in enumerate(tokens)
    ]
    html = _passage([token.replace(" ", "␣") for token in tokens], colours, [""] * len(tokens), "<wbr>")
    return Markup(html, lambda: [("token", "known"), *((token, token not in unknown) for token in tokens)])


def heatmap(tokens: Sequence[str], grid: NDArray[np.float32], marked: int) -> Markup:
    """A column a token and a row a unit, with colours that saturate at ±1. Unit `marked` is outlined."""
    picture, meaning = shaded(grid.T, ORANGE, BLUE), _("Each unit at each token")
    names, scale = [visible(token) for token in tokens], max(1, grid.shape[1] // 20)
    units = [(str(unit) if unit % scale == 0 else "") for unit in range(grid.shape[1])]

    def numbers() -> Rows:
        return grid_rows(grid.T, list(map(str, range(len(units)))), names)

    def drawn() -> Drawing:
        found = matrix(grid.T, units, names, size=(max(600, 16 * len(names)), 420), titles=(_("Unit"), ""))
        return replace(found, numbers=numbers)

    widths = [len(token.encode("gb18030", "replace")) for token in tokens if token != UNKNOWN]
    longest = min(max(widths, default=1), 6)
    headings = ["?" if token == UNKNOWN and longest < len(UNKNOWN) else visible(token) for token in tokens]
    labels = "".join(f"<span>{blurred(name)}</span>" for name in headings)
    html = (
        f'{STYLE}<div class="heatmap"><div style="min-width:{len(tokens) * (longest + 0.4)}ch">'
        f'<div class="labels">{labels}</div><div class="cells">'
        f'<img alt="{escape(meaning)}" src="{picture}">'
        f'<i style="top:{marked / grid.shape[1]:.2%};height:{1 / grid.shape[1]:.2%}"></i></div></div></div>'
    )
    return Markup(html, numbers, drawn)


def _passage(tokens: Sequence[str], colours: list[str], tips: list[str], joint: str) -> str:
    spans = [
        f'<span tabindex="-1" style="background:{colour}" data-tip="{escape(tip)}">{escape(token)}</span>'
        for token, colour, tip in zip(tokens, colours, tips, strict=True)
    ]
    slurs = in_slurs(tokens, " " if joint == " " else "")
    return f'{STYLE}<div class="passage">{_joined(spans, slurs, joint)}</div>'


def _joined(parts: Sequence[str], slurs: Sequence[bool], joint: str) -> str:
    """Each token's HTML in a row. Those that together spell a slur are blurred as one."""
    runs = groupby(zip(parts, slurs, strict=True), lambda pair: pair[1])
    texts = ((joint.join(part for part, _slur in run), is_slur) for is_slur, run in runs)
    return joint.join(f'<q class="slur">{text}</q>' if is_slur else text for text, is_slur in texts)


def _rgba(colour: str, strength: float) -> str:
    return "rgba({},{},{},{:.2f})".format(*ImageColor.getrgb(colour), 0.8 * strength)
