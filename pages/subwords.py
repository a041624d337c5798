"""Subwords: byte pair encoding, merge by merge, and the n-grams of fastText."""

from functools import partial

import streamlit as st

from engine.messages import N_
from engine.text.bpe import Pair
from engine.text.merging import Learned, Merging, learn_text
from engine.text.subwords import character_ngrams, fnv1a
from engine.text.tokens import clean
from seqlab.language import _
from seqlab.ui.components import chart, offer, picture
from seqlab.ui.controls import Choices
from seqlab.ui.data_picker import pick_data
from seqlab.ui.figures import chips, headlines, notice, passage
from seqlab.ui.memory import recall, remember
from seqlab.ui.scene import note
from seqlab.ui.serving.waiting import computed
from seqlab.ui.widgets import Tabs, lazy_tabs, slider, stops, text_box, toggle
from seqlab.views.charts.base import BLUE, DASHED, GREY, ORANGE, SOLID
from seqlab.views.charts.chips import token_rows
from seqlab.views.charts.curves import Axis, curves_chart, level
from seqlab.views.charts.merges import merge_trees
from seqlab.views.charts.tokens import pieces
from seqlab.views.charts.vectors import ranking_bars
from seqlab.views.text import visible
lazy from engine.contextual.published.jobs import tokenised  # the other tabs do without these
lazy from seqlab.ui.parts.shelf import answered, is_ready, pick_model

BUCKETS = 2_000_000
TREE_CHARACTERS = 34


def main() -> None:
    choices, source = Choices("subwords", Merging), None
    config = Merging(**choices.values)
    choices.settle(config)
    with st.sidebar:
        if not toggle(_("The book's four words"), "subwords.book", False, help="fast, faster, tall, taller"):
            source = pick_data(choices, "text", "state-of-the-union")
            choices.controls(config, "merges")
    learned = computed(_("Learning the merges…"), learn_text, source, config)
    name, most = source.id if source else "book", len(learned.tokeniser.merges)
    if most < config.merges:
        st.sidebar.caption(
            _("It stopped after {count:,} merges: every word is one token, so no pair is left.", count=most)
        )
    if learned.share_used < 1:
        st.sidebar.caption(
            _("The commonest {share:.0%} of this text's different words are used.", share=learned.share_used)
        )
    merges = choose_merges(name, most)
    figures(learned, merges)
    note(
        merges=merges,
        size=learned.size(merges),
        per_word=learned.heldout[merges],
        characters=learned.heldout[0],
        unseen=learned.unseen,
    )
    left, right = st.columns([7, 3])
    with left, st.card(_("A text to cut")):
        text = spans(learned, merges, name)
    with right:
        last_merge(learned, merges)
    tabs: Tabs = {
        ("tokens-per-word", N_("Tokens per word")): partial(compression, learned, merges),
        ("vocabulary", N_("The vocabulary")): partial(vocabulary, learned, merges),
        ("fasttext-n-grams", N_("fastText's n-grams")): ngrams,
        ("bert-and-gpt-2", N_("BERT's and GPT-2's")): partial(published, learned, merges, text),
    }
    lazy_tabs("subwords.tab", tabs)


def choose_merges(name: str, most: int) -> int:
    """The slider has every one of the first merges, which matter most, and the buttons reach the rest."""
    store = f"subwords.at.{name}"
    merges = recall(
        store, min(most, 300) if name != "book" else min(most, 10), lambda count: 0 <= count <= most
    )
    marks = sorted(
        {
            *range(min(most, 40)),
            *(int(float(f"{1.1**n:.2g}")) for n in range(100) if 1.1**n < 0.95 * most),
            most,
            merges,
        }
    )
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button(
            _("Back"),
            icon=":material/skip_previous:",
            disabled=merges == 0,
            on_click=remember,
            args=(store, merges - 1),
        )
        st.button(
            _("Merge"),
            icon=":material/skip_next:",
            type="primary",
            disabled=merges == most,
            on_click=remember,
            args=(store, merges + 1),
        )
        st.space("small")
        if most:
            stops(_("Merges"), store, marks, merges, label_visibility="collapsed")
    return merges


def figures(learned: Learned, merges: int) -> None:
    headlines(
        [
            (_("Merges"), f"{merges:,}", _("Out of {count:,}", count=len(learned.tokeniser.merges))),
            (
                _("Vocabulary"),
                f"{learned.size(merges):,}",
                _("Characters alone: {count:,}", count=learned.size(0)),
            ),
            (
                _("Held-out tokens per word") if learned.is_held_out else _("Tokens per word"),
                f"{learned.heldout[merges]:.2f}",
                _("Characters alone: {count:.2f}", count=learned.heldout[0]),
            ),
            (
                _("Held-out words never seen"),
                f"{learned.unseen:.1%}" if learned.is_held_out else "–",
                _("Whole words would lose these"),
            ),
        ]
    )


def spans(learned: Learned, merges: int, name: str) -> str:
    text = text_box(
        _("A text to cut"), f"subwords.text.{name}", learned.example, label_visibility="collapsed"
    )
    tokens = learned.tokeniser.encode(text, merges)
    trees = merge_trees(learned.tokeniser.build(text, merges, most=TREE_CHARACTERS), merges)
    picture("trees", _("How its first words are built"), trees)
    notice(_("The first words grow from their characters. Each join bears the number of its merge."))
    note(tokens=len(tokens), pieces=" | ".join(token.strip() for token in tokens))
    unknown = learned.tokeniser.unknown(tokens)
    st.html(pieces(tokens, unknown).html)
    offer(_("A text to cut"), partial(token_rows, tokens, unknown))
    told = _(
        "**{tokens}** tokens for {characters} characters. A token includes any space after it, "
        "which the book writes as _.",
        tokens=len(tokens),
        characters=len(text),
    )
    notice(
        told
        + (
            " " + _("The underlined characters were never seen, and are not in the vocabulary.")
            if unknown
            else ""
        )
    )
    return text


def last_merge(learned: Learned, merges: int) -> None:
    def spelled(pair: Pair) -> str:
        return " + ".join(map(visible, pair))

    if not learned.tokeniser.merges:
        return
    number = max(merges, 1)
    merge = learned.tokeniser.merges[number - 1]
    note(pair=spelled(merge.pair), count=merge.count)
    with st.card(_("Merge {number:,}", number=number) if merges else _("The first merge will be")):
        bars = [(spelled(pair), count) for pair, count in [(merge.pair, merge.count), *merge.rivals]]
        picture("pairs", _("Pair counts"), ranking_bars(bars, width=270, full=merge.count, number=",d"))
        tie = (
            _("It is met first, which settles the tie.")
            if bool(merge.rivals) and merge.rivals[0][1] == merge.count
            else ""
        )
        notice(
            _(
                "The commonest pair of neighbours at this point occurs **{count:,}** times, and becomes one "
                "token.",
                count=merge.count,
            )
            + f" {tie} {counted_part(learned)}"
        )


def counted_part(learned: Learned) -> str:
    """Empty if the counts are those of the whole text."""
    told = [_("Counts leave out the last tenth of the text, which is held out.")] if learned.is_cut else []
    if learned.share_used < 1:
        told.append(_("They also leave out its rarest words."))
    return " ".join(told)


def compression(learned: Learned, merges: int) -> None:
    first, last = learned.size(0), learned.size(0) + max(len(learned.tokeniser.merges), 1)
    x, every = Axis(_("Vocabulary size"), (first, last), number=",d"), len(learned.heldout) // 300 + 1
    lines = {
        (_("Held out") if learned.is_held_out else _("Training part"), BLUE, SOLID): (
            range(first, first + len(learned.heldout), every),
            learned.heldout[::every],
        ),
        (_("Whole words"), GREY, DASHED): level(x, 1),
    }
    dot = {(_("Now"), ORANGE, SOLID): ([first + merges], [learned.heldout[merges]])}
    chart(
        curves_chart(x, Axis(_("Tokens per word"), (0, int(learned.heldout[0]) + 1)), lines, dots=dot),
        height=300,
    )
    notice(
        _(
            "Half of the saving comes from the first **{count:,}** merges. A mark of punctuation counts as "
            "a word here, and so does a run of Chinese characters.",
            count=learned.halfway,
        )
    )


def vocabulary(learned: Learned, merges: int) -> None:
    made = [(n, "".join(merge.pair)) for n, merge in enumerate(learned.tokeniser.merges[:merges], 1)]
    chips([token for _n, token in made[-80:]], [n for n, _token in made[-80:]])
    notice(
        _(
            "The newest tokens, each with the number of its merge. **{count:,}** of all {merges:,} end a "
            "word.",
            count=sum(token.endswith(" ") for _n, token in made),
            merges=merges,
        )
    )


def ngrams() -> None:
    with st.container(horizontal=True, gap="medium"):
        words = [
            clean(text_box(title, f"subwords.word.{example}", example, max_chars=30), "lower").strip()
            for title, example in ((_("A word"), "where"), (_("Another word"), "somewhere"))
        ]
        lengths = slider(_("Lengths n"), "subwords.lengths", 1, 6, (3, 6))
    grams = [character_ngrams(word, *lengths) for word in words]
    shared = {*grams[0]} & {*grams[1]}
    note(shared=len(shared), grams=len(grams[0]))
    for column, word, own in zip(st.columns(2), words, grams, strict=True):
        with column, st.container(border=True):
            passage(f"<{word}>")
            chips(
                own,
                [f"{fnv1a(gram.encode()) % BUCKETS:,}" for gram in own],
                tones=["good" if gram in shared else "faint" for gram in own],
            )
    notice(
        _(
            "They share **{count}** n-grams, and with each a part of their vectors. Under each n-gram is its "
            "row among fastText's usual two million, which a hash picks. A known word has a row of its own "
            "besides.",
            count=len(shared),
        )
    )


def published(learned: Learned, merges: int, text: str) -> None:
    with st.container(width=300, gap="xsmall"):
        model = pick_model(_("Tokeniser"), "subwords.published")
    if not is_ready(model, weights=False):
        return
    pieces, size = answered(model, tokenised, text)
    tones = ["plain" if piece.is_known else "alarm" for piece in pieces]
    chips([piece.text for piece in pieces], [piece.id for piece in pieces], tones=tones)
    told = _(
        "The text above takes **{tokens}** tokens from this vocabulary of {size:,}, against {own} from ours.",
        tokens=len(pieces),
        size=size,
        own=len(learned.tokeniser.encode(text, merges)),
    )
    habit = (
        _("WordPiece takes the longest piece that fits, and ## marks one that goes on a word.")
        if model.entry.is_masked
        else _(
            "GPT-2 merges bytes, so nothing is unknown to it. A space belongs to the word after it, and a "
            "character that takes several tokens is shown in each."
        )
    )
    notice(f"{told} {habit}")


main()
