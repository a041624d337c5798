from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from engine.runs.source import Source
from engine.text import bpe
from engine.text.merging import Merging, learn_text

BOOK = learn_text(None, Merging()).tokeniser


def by_recounting(pieces, most):
    words, merges = [list(piece) for piece in pieces], []
    while len(merges) < most:
        counts = Counter()
        for word, weight in zip(words, pieces.values(), strict=True):
            for pair in pairwise(word):
                counts[pair] += weight
        if not counts:
            break
        merges.append(counts.most_common(1)[0])
        words = [bpe.merge(word, *merges[-1][0]) for word in words]
    return merges


def test_the_books_example():
    merges = " ".join(
        "{}+{}:{}".format(*merge.pair, merge.count).replace(" ", "_") for merge in BOOK.merges[:10]
    )
    assert merges == "t+a:9 ta+l:9 tal+l:9 f+a:7 fa+s:7 fas+t:7 e+r:7 er+_:7 tall+_:5 fast+_:4"
    tokens = "|".join(BOOK.encode("fast faster tall taller tallest fatter", 10))
    assert tokens == "fast |fast|er |tall |tall|er |tall|e|s|t| |fa|t|t|er "
    assert BOOK.merges[0].rivals[:2] == [(("a", "l"), 9), (("l", "l"), 9)]


def test_merges_are_replayed_in_order():
    assert bpe.learn({"bc": 3, "ab": 2}, 2).encode("abc", 2) == ["a", "bc", " "]


@given(st.dictionaries(st.text("abc", min_size=1, max_size=9), st.integers(1, 4), min_size=1, max_size=12))
def test_the_heap_gives_the_merges_of_a_full_recount(pieces):
    assert [(merge.pair, merge.count) for merge in bpe.learn(pieces, 25).merges] == by_recounting(pieces, 25)


@given(st.text(), st.text(), st.integers(0, 30))
@example("学习🙂 学习", "学习🙂👩‍🔬  a\n\tb_ é", 30)
def test_any_text_comes_back_whole(corpus, text, merges):
    tokeniser = bpe.learn(bpe.count_pieces(corpus + text[::2]), 30)
    assert bpe.decode(tokeniser.encode(text, min(merges, len(tokeniser.merges)))) == text


@given(st.text("ab ", max_size=20), st.text("ab ", max_size=12), st.integers(0, 12))
def test_a_tokens_history_leads_to_it_by_its_merges(corpus, text, merges):
    tokeniser = bpe.learn(bpe.count_pieces(corpus), merges)
    built = tokeniser.build(text, len(tokeniser.merges), most=99)
    assert [token.text for token in built] == tokeniser.encode(text, len(tokeniser.merges))
    while built:
        if (token := built.pop()).parts:
            assert tuple(part.text for part in token.parts) == tokeniser.merges[token.merge - 1].pair
            built += token.parts
        assert token.length == len(token.text)


def test_an_emoji_is_one_token_and_unknown_characters_are_named():
    tokens = BOOK.encode("学习👩‍🔬", 10)
    assert (tokens, BOOK.unknown(tokens)) == (["学", "习", "👩‍🔬", " "], {"学", "习", "👩‍🔬"})


def test_it_stops_when_no_pair_is_left(saved):
    learned = learn_text(Source.from_file(saved("abab")), Merging(merges=50))
    assert learned.heldout.tolist() == [5, 3, 2, 1]


def test_the_curve_counts_the_tokens_of_the_held_out_text(saved):
    learned = learn_text(Source.from_file(saved("the cat sat there " * 9 + "that theatre cats ")), Merging())
    for merges, value in enumerate(learned.heldout):
        assert value == pytest.approx(len(learned.tokeniser.encode("that theatre cats", merges)) / 3)
    assert learned.unseen == 1


def test_a_word_is_seen_whatever_follows_it(saved):
    assert (
        learn_text(
            Source.from_file(saved("cats and dogs , " * 18 + "cats, dogs, and cats, dogs")), Merging()
        ).unseen
        == 0
    )
