"""What each model can read of a word's two sentences, which are lined up on that word."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engine.contextual.entries import PretrainEntry
from engine.contextual.records import Input, WordComparison
from seqlab.views.charts.base import ORANGE
from seqlab.views.charts.svg import Drawing, label, tag, text_width

WIDTH, LEFT, LINE, ARCH = 490, 74, 24, 19
MOST_LEFT = 200  # pixels before the word


class Sight(NamedTuple):
    title: str
    entry: PretrainEntry
    colour: str
    compared: WordComparison


class Word(NamedTuple):
    text: str
    is_known: bool
    middle: float
    side: int  # −1 before the chosen word, 0 for itself, 1 after it


def sight_lines(sights: Sequence[Sight]) -> Drawing:
    """Attention reaches the word in one hop from each token that it may see, and an LSTM token by token."""
    inputs = [one for sight in sights for one in sight.compared.inputs]
    before = max(sum(_width(text) for text, _is_known in _parts(one)[0]) for one in inputs)
    start, block, parts = LEFT + min(before, MOST_LEFT), 2 * (LINE + ARCH) + 4, list[str]()
    for n, sight in enumerate(sights):
        y = (n + 0.5) * block
        parts.append(label(sight.title, 0, y - 11, "start", room=LEFT - 4))
        cosine = f"{sight.compared.cosines[-1]:z.3f}"
        parts.append(label(cosine, 0, y + 9, "start", class_="bold", font_size=18))
        for sentence, up in zip(sight.compared.inputs, (-1, 1), strict=True):
            parts += _line(list(_placed(sentence, start)), sight, y + up * LINE / 2, up)
    table = [(sight.title, sight.compared.cosines[-1]) for sight in sights]
    return Drawing(WIDTH, len(sights) * block, parts, lambda: [("model", "cosine"), *table])


def _line(words: list[Word], sight: Sight, y: float, up: int) -> Iterator[str]:
    own = next(n for n, word in enumerate(words) if not word.side)
    for n, word in enumerate(words):
        is_read, wide = word.side <= 0 or not sight.entry.is_causal, _width(word.text) - 3
        colour = sight.colour if word.is_known else ORANGE
        yield tag(
            "rect", x=word.middle - wide / 2, y=y - LINE / 2 + 1, width=wide, height=LINE - 2, rx=5,
            fill=colour, fill_opacity=0.45 if n == own else 0.13 * is_read,
            stroke=None if word.is_known else colour, stroke_dasharray="3 2",
        )  # fmt: skip
        yield label(
            word.text,
            word.middle,
            y,
            room=wide,
            class_="bold" if n == own else ("faint" if not is_read else ""),
        )
        if word.side and is_read:
            end, edge = (
                words[own if sight.entry.has_attention else n - word.side].middle,
                y + up * (LINE / 2 - 1),
            )
            bow = edge + up * min(2 * ARCH - 4, 10 + abs(end - word.middle) / 8)
            arch = f"M{word.middle:.0f} {edge}Q{(word.middle + end) / 2:.0f} {bow:.0f} {end:.0f} {edge}"
            yield tag("path", d=arch, fill="none", stroke=sight.colour, stroke_width=1.5, stroke_opacity=0.8)


def _placed(sentence: Input, start: float) -> Iterator[Word]:
    """As many tokens as fit on either side of the word."""
    before, own, after = _parts(sentence)
    x, kept = start, list[Word]()
    for text, is_known in reversed(before):
        if (x := x - _width(text)) >= LEFT - 1:
            kept.append(Word(text, is_known, x + _width(text) / 2, -1))
    yield from reversed(kept)
    x = start
    for n, (text, is_known) in enumerate([own, *after]):
        if (x := x + _width(text)) <= WIDTH:
            yield Word(text, is_known, x - _width(text) / 2, min(n, 1))


def _parts(sentence: Input) -> tuple[list[tuple[str, bool]], tuple[str, bool], list[tuple[str, bool]]]:
    """The tokens before the word, the word as one, and those after it."""
    pieces, focus = sentence.pieces, sentence.focus
    before, own, after = (
        [(piece.text.strip(), piece.is_known) for piece in some if not piece.is_mark]
        for some in (pieces[: focus.start], pieces[focus.start : focus.stop], pieces[focus.stop :])
    )
    return before, (" ".join(text for text, _ in own), all(is_known for _, is_known in own)), after


def _width(text: str) -> float:
    return min(1.15 * text_width(text) + 22, 130)
