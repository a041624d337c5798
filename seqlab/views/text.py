"""Numbers and tokens, as they are written."""

import math
from collections.abc import Iterable
from html import escape

from engine.data.unsuitable import SLUR
from seqlab.language import _, verbatim


def rounded(value: float) -> str:
    """Three significant digits.

    >>> [rounded(value) for value in (0.20449, 12345.6, 2.5e-7, math.inf)]
    ['0.204', '12,346', '2.5e-07', '∞']
    """
    if not math.isfinite(value):
        return "∞" if math.isinf(value) else "–"
    return f"{value:,.0f}" if 100 <= abs(value) < 1e7 else f"{value:#.3g}".replace("0e", "e")


def against(value: float, baseline: float) -> str | None:
    """How an error compares with a baseline's: a signed percentage. Only no error at all is -100%.

    >>> against(3, 4), against(0.003, 1), against(1e-9, 1), against(0, 1)
    ('-25%', '-99.7%', '< -99.9%', '-100%')
    """
    if not baseline > 0 or math.isnan(value):
        return None
    if 0 < value <= 0.005 * baseline:
        return f"{value / baseline - 1:+.1%}" if value >= 0.001 * baseline else "< -99.9%"
    return f"{value / baseline - 1:+.0%}" if value < 11 * baseline else "> +1000%"


def visible(token: str) -> str:
    return token.replace(" ", "␣").replace("\n", "↵").replace("\t", "⇥")


def blurred(text: str) -> str:
    """Text as HTML, in which a slur is blurred until it is clicked."""
    return SLUR.sub(lambda slur: f'<span class="slur">{slur[0]}</span>', escape(text))


def unread(unknown: Iterable[str], cut_to: int) -> str:
    """What a model could not read of a typed text, if anything."""
    words = " ".join(verbatim(visible(token)) for token in [*dict.fromkeys(unknown)][:8])
    told = []
    if words:
        told.append(_(":orange[**Unknown, and read as <unk>:**] {words}", words=words))
    if cut_to:
        told.append(_(":orange[**The text is cut to {count} tokens.**]", count=cut_to))
    return " ".join(told)
