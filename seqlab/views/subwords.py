"""Views of byte pair encoding after so many merges, and of fastText's n-grams. They need no run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from engine.text.bpe import Pair
from engine.text.merging import Learned
from engine.text.subwords import character_ngrams, fnv1a
from seqlab.language import _
from seqlab.views.charts import tokens
from seqlab.views.charts.base import BLUE, DASHED, GREY, ORANGE, SOLID
from seqlab.views.charts.chips import token_rows
from seqlab.views.charts.curves import Axis, curves_chart, level
from seqlab.views.charts.markup import chips, stack
from seqlab.views.charts.merges import merge_trees
from seqlab.views.charts.vectors import ranking_bars
from seqlab.views.figure import Caption, Figure
from seqlab.views.text import visible
lazy from engine.contextual.entries import PretrainEntry
lazy from engine.contextual.records import Piece

BUCKETS = 2_000_000
TREE_CHARACTERS = 34


def scores(learned: Learned, merges: int) -> Figure:
    per_word = _("Held-out tokens per word") if learned.is_held_out else _("Tokens per word")
    unseen = f"{learned.unseen:.1%}" if learned.is_held_out else "–"
    rows = [
        (_("Merges"), f"{merges:,}", _("Out of {count:,}", count=len(learned.tokeniser.merges))),
        (
            _("Vocabulary"),
            f"{learned.size(merges):,}",
            _("Characters alone: {count:,}", count=learned.size(0)),
        ),
        (
            per_word,
            f"{learned.heldout[merges]:.2f}",
            _("Characters alone: {count:.2f}", count=learned.heldout[0]),
        ),
        (_("Held-out words never seen"), unseen, _("Whole words would lose these")),
    ]
    return Figure.headlines(
        rows,
        merges=merges,
        size=learned.size(merges),
        per_word=learned.heldout[merges],
        characters=learned.heldout[0],
        unseen=learned.unseen,
    )


def trees(learned: Learned, merges: int, text: str) -> Figure:
    drawing = merge_trees(learned.tokeniser.build(text, merges, most=TREE_CHARACTERS), merges)
    caption = Caption("The first words grow from their characters. Each join bears the number of its merge.")
    return Figure(_("How its first words are built"), drawing, caption)


def cut(learned: Learned, merges: int, text: str) -> Figure:
    pieces = learned.tokeniser.encode(text, merges)
    unknown = learned.tokeniser.unknown(pieces)
    caption = Caption(
        "**{tokens}** tokens for {characters} characters. A token includes any space after it, "
        "which the book writes as _.",
        tokens=len(pieces),
        characters=len(text),
    )
    if unknown:
        caption += Caption("The underlined characters were never seen, and are not in the vocabulary.")
    picture = replace(tokens.pieces(pieces, unknown), drawing=partial(token_rows, pieces, unknown))
    named = {"tokens": len(pieces), "pieces": " | ".join(piece.strip() for piece in pieces)}
    return Figure(_("A text to cut"), picture, caption, named)


def merge(learned: Learned, number: int) -> Figure:
    """The pair that merge `number` joins, counted from 1, above its nearest rivals."""

    def spelled(pair: Pair) -> str:
        return " + ".join(map(visible, pair))

    made = learned.tokeniser.merges[number - 1]
    caption = Caption(
        "The commonest pair of neighbours at this point occurs **{count:,}** times, and becomes one token.",
        count=made.count,
    )
    if made.rivals and made.rivals[0][1] == made.count:
        caption += Caption("It is met first, which settles the tie.")
    if learned.is_cut:
        caption += Caption("Counts leave out the last tenth of the text, which is held out.")
    if learned.share_used < 1:
        caption += Caption("They also leave out its rarest words.")
    bars = [(spelled(pair), count) for pair, count in [(made.pair, made.count), *made.rivals]]
    drawing = ranking_bars(bars, width=270, full=made.count, number=",d")
    return Figure(_("Pair counts"), drawing, caption, {"pair": spelled(made.pair), "count": made.count})


def tokens_per_word(learned: Learned, merges: int) -> Figure:
    first, every = learned.size(0), len(learned.heldout) // 300 + 1
    x = Axis(_("Vocabulary size"), (first, first + max(len(learned.tokeniser.merges), 1)), number=",d")
    sizes = range(first, first + len(learned.heldout), every)
    lines = {
        (_("Held out") if learned.is_held_out else _("Training part"), BLUE, SOLID): (
            sizes,
            learned.heldout[::every],
        ),
        (_("Whole words"), GREY, DASHED): level(x, 1),
    }
    dot = {(_("Now"), ORANGE, SOLID): ([first + merges], [learned.heldout[merges]])}
    caption = Caption(
        "Half of the saving comes from the first **{count:,}** merges. A mark of punctuation counts as "
        "a word here, and so does a run of Chinese characters.",
        count=learned.halfway,
    )
    y = Axis(_("Tokens per word"), (0, int(learned.heldout[0]) + 1))
    return Figure.chart(curves_chart(x, y, lines, dots=dot), caption)


def vocabulary(learned: Learned, merges: int) -> Figure:
    made = ["".join(one.pair) for one in learned.tokeniser.merges[:merges]]
    caption = Caption(
        "The newest tokens, each with the number of its merge. **{count:,}** of all {merges:,} end a word.",
        count=sum(token.endswith(" ") for token in made),
        merges=merges,
    )
    return Figure(_("The vocabulary"), chips(made[-80:], range(1, merges + 1)[-80:]), caption)


def shared_ngrams(words: Sequence[str], shortest: int, longest: int) -> Figure:
    """The character n-grams of two words."""
    grams = [character_ngrams(word, shortest, longest) for word in words]
    shared = {*grams[0]} & {*grams[1]}
    rows = {
        f"<{word}>": chips(
            own,
            [f"{fnv1a(gram.encode()) % BUCKETS:,}" for gram in own],
            tones=["good" if gram in shared else "faint" for gram in own],
        )
        for word, own in zip(words, grams, strict=True)
    }
    caption = Caption(
        "They share **{count}** n-grams, and with each a part of their vectors. Under each n-gram is its "
        "row among fastText's usual two million, which a hash picks. A known word has a row of its own "
        "besides.",
        count=len(shared),
    )
    return Figure(
        _("fastText's n-grams"), stack(rows), caption, {"shared": len(shared), "grams": len(grams[0])}
    )


def published(entry: PretrainEntry, pieces: Sequence[Piece], size: int, own: int) -> Figure:
    """A text as a published tokeniser with a vocabulary of `size` cuts it. Ours gives `own` tokens."""
    caption = Caption(
        "The text above takes **{tokens}** tokens from this vocabulary of {size:,}, against {own} from ours.",
        tokens=len(pieces),
        size=size,
        own=own,
    )
    if entry.is_masked:
        caption += Caption(
            "WordPiece takes the longest piece that fits, and ## marks one that goes on a word."
        )
    else:
        caption += Caption(
            "GPT-2 merges bytes, so nothing is unknown to it. A space belongs to the word after it, and a "
            "character that takes several tokens is shown in each."
        )
    tones = ["plain" if piece.is_known else "alarm" for piece in pieces]
    picture = chips([piece.text for piece in pieces], [piece.id for piece in pieces], tones=tones)
    return Figure(_("BERT's and GPT-2's"), picture, caption)
