from collections import Counter

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from engine import InputError, read_text
from engine.contextual.dataset import split
from engine.text.corpus import describe, encode_text
from engine.text.ngrams import count_ngrams
from engine.text.sentences import for_reading, split_sentence
from engine.text.tokens import Tokenising, clean, tokenise

WAYS = [Tokenising(cleaning=c, unit=u) for c in ("letters", "lower", "none") for u in ("words", "characters")]
PIECES = [
    *"ab A\n\t,.1'",
    " ",
    "  ",
    "é",
    "e\u0301",
    "ß",
    "学习",
    "时间",
    "🙂",
    "\u00a0",
    "ﬁ",
    "Σ",
    "<unk>",
    "हिन्दी",
    "\u00ad",
]


@pytest.mark.parametrize("config", WAYS, ids=str)
@given(pieces=st.lists(st.sampled_from(PIECES), max_size=30))
def test_the_fast_path_equals_tokenising_the_whole_text(config, pieces):
    text = "".join(pieces)
    tokens = tokenise(text, config)
    assume(tokens)
    corpus = encode_text(text, config)
    assert corpus.vocabulary.decode(corpus.ids) == tokens
    assert corpus.vocabulary.encode(tokens) == corpus.ids.tolist()
    assert dict(zip(corpus.vocabulary.tokens[1:], corpus.vocabulary.counts[1:], strict=True)) == Counter(
        tokens
    )


@given(st.lists(st.integers(0, 4), min_size=1, max_size=40))
def test_ngram_counts_equal_a_counters(ids):
    for grams in count_ngrams(np.array(ids, np.int32), 5):
        expected = Counter(tuple(ids[start : start + grams.n]) for start in range(len(ids) - grams.n + 1))
        found = [
            (tuple(ids[at : at + grams.n]), count)
            for at, count in zip(grams.first, grams.counts, strict=True)
        ]
        assert found == sorted(expected.items())
        assert sorted(grams.first) == [
            min(at for at in range(len(ids)) if tuple(ids[at : at + grams.n]) == gram) for gram in expected
        ]


@pytest.mark.parametrize("config", WAYS[2:], ids=str)
def test_chinese_and_emoji_come_back_whole(config):
    corpus = encode_text("学习🙂", config)
    assert "".join(corpus.vocabulary.decode(corpus.ids)) == "学习🙂"


@pytest.mark.parametrize("word", ["größe", "привет", "हिन्दी", "مرحبا", "안녕", "می\u200cخواهم", "学习"])
def test_any_script_survives_cleaning(word):
    assert tokenise(f"“{word}”, 42!", Tokenising()) == [word]


@pytest.mark.parametrize(
    ("text", "tokens"),
    [("ฝนตกที่นี่", "ฝ น ต ก ที่ นี่"), ("東京でコーヒー", "東 京 で コ ー ヒ ー"), ("ສະບາຍ", "ສ ະ ບ າ ຍ")],
)
def test_scripts_with_no_spaces_and_no_dictionary_go_by_character(text, tokens):
    assert tokenise(text, Tokenising()) == split_sentence(text, "words") == split(text) == tokens.split()
    assert for_reading(tokens.split(), "words") == text


def test_kanji_between_marks_of_punctuation_are_still_japanese():
    assert tokenise("東京大学、日本です。", Tokenising()) == list("東京大学日本です")


def test_a_half_space_stays_inside_a_word_and_nowhere_else():
    word = "کتاب\u200cها"
    assert split_sentence(f"{word}.", "words") == split(f"{word}.") == [word, "."]
    assert tokenise(f"\u200c{word}\u200c {word}", Tokenising()) == [word, word]


def test_words_that_spaces_already_part_can_be_kept():
    assert tokenise("ฝน ตก", Tokenising(by_script=False)) == ["ฝน", "ตก"]


def test_look_alikes_count_as_one():
    assert tokenise("输\u2f0a 输入 ﬁne fi\u00adne", Tokenising()) == ["输入", "输入", "fine", "fine"]


def test_null_is_a_word(inputs):
    assert describe(read_text(inputs / "null-is-a-word.txt"))["top_words"][0] == ("null", 3)


def test_rare_tokens_become_unknown():
    vocabulary = encode_text("b a c a b a", Tokenising()).vocabulary.at_least(2)
    assert vocabulary.tokens == ["<unk>", "a", "b"]
    assert vocabulary.encode(["c", "a", "new"]) == [0, 1, 0]
    assert vocabulary.unknown_share == 1 / 6


def test_an_empty_vocabulary_says_what_to_change():
    with pytest.raises(InputError, match=r"No token is left.*minimum count to 1"):
        encode_text("red green blue", Tokenising()).vocabulary.at_least(2)
    with pytest.raises(InputError, match="cleaning"):
        encode_text("1 2 3", Tokenising())


def test_the_time_machine_has_the_books_counts_and_ids(downloaded):
    text = read_text(downloaded("time-machine"))
    lines = [clean(line, "letters") for line in text.splitlines()]
    assert (len(lines), sum(map(len, lines))) == (3221, 170_580)
    assert describe(text).items() >= {"characters": 173_427, "words": 32_775, "distinct_words": 4579}.items()

    words = encode_text(text, Tokenising()).vocabulary
    assert words.encode(lines[0].split()) == [1, 19, 50, 40, 2183, 2184, 400]
    assert words.encode(lines[10].split()) == [2186, 3, 25, 1044, 362, 113, 7, 1421, 3, 1045, 1]
    characters = encode_text("".join(lines), Tokenising(unit="characters")).vocabulary
    assert len(characters) == 28
    assert characters.tokens[1:6] == [*" etai"]
    assert characters.counts[1:6].tolist() == [29_927, 17_838, 13_515, 11_704, 10_138]


@pytest.mark.parametrize("heldout", ["a a a", "b b b", "c c c"])
def test_held_out_text_settles_no_tie_in_a_vocabulary(heldout):
    corpus = encode_text(f"b a c c a b {heldout}", Tokenising())
    assert corpus.vocabulary.narrowed(corpus.ids[:6], 3)[0].tokens == ["<unk>", "b", "a"]
