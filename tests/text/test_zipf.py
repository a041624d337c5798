import codecs
import pickle

import numpy as np
import pytest

from engine.data.unsuitable import is_suitable
from engine.runs.source import Source
from engine.text.tokens import Tokenising
from engine.text.zipf import fit_power_law, survey, zipf_share

TOP_TEN = [
    "the 2261, i 1267, and 1245, of 1155, a 816, to 695, was 552, in 541, that 443, my 440",
    "of the 309, in the 169, i had 130, i was 112, and the 109, the time 102, it was 99, to the 85, as i "
    "78, of a 73",
    "the time traveller 59, the time machine 30, the medical man 24, it seemed to 16, it was a 15, here and "
    "there 15, seemed to me 14, i did not 14, i saw the 13, i began to 13",
]


def test_the_time_machine_has_the_books_ngrams(downloaded):
    curves = survey(Source(downloaded("time-machine")), Tokenising()).curves
    assert [
        ", ".join(f"{gram} {count}" for _, count, gram in curve.drawn[:10]) for curve in curves
    ] == TOP_TEN
    assert [(curve.distinct, curve.once) for curve in curves] == [
        (4579, 2397),
        (20_234, 16_625),
        (29_882, 28_251),
    ]
    assert [-curve.fit().exponent for curve in curves] == pytest.approx([1.044, 0.689, 0.466], abs=5e-4)


def test_an_exact_law_is_recovered():
    x = np.arange(3, 50)
    law = fit_power_law(x, 7 * x**-1.3)
    assert (law.exponent, law.scale, law.r_squared, law.low, law.high) == pytest.approx((-1.3, 7, 1, 3, 49))
    assert zipf_share(1, 3) == pytest.approx(6 / 11)


def test_stop_words_take_their_ngrams_with_them(saved):
    counted = survey(Source.from_file(saved("the cat saw the black cat")), Tokenising())
    assert [[gram for *_, gram in curve.drawn] for curve in counted.content_curves] == [
        ["cat", "saw", "black"],
        ["cat saw", "black cat"],
        [],
    ]
    assert [counted.locate("cat", stop_words=kept) for kept in (True, False)] == [(2, 2), (1, 2)]
    assert counted.locate("the", stop_words=False) is counted.locate("dog", stop_words=True) is None
    assert counted.growth == [(1, 1), (2, 2), (3, 3), (4, 3), (5, 4), (6, 4)]


def test_one_word_has_no_law(saved):
    counted = survey(Source.from_file(saved("word")), Tokenising())
    assert [curve.fit() for curve in counted.curves] == [None] * 3
    assert counted.heaps() is None


def test_the_excerpt_is_a_line_of_words(saved):
    text = f"{'-' * 80}\n标题\n{'学而时习之' * 6}\n{'a long line ' * 6}"
    assert survey(Source.from_file(saved(text)), Tokenising()).excerpt == "学而时习之" * 6


def test_a_slur_keeps_its_rank_and_only_the_excerpt_avoids_it(monkeypatch):
    slur = codecs.decode("pbbyvrf", "rot13")
    monkeypatch.setattr("engine.text.zipf.load_text", lambda *_: f"{slur} {slur} {slur}\nkind words")
    counted = survey(Source("state-of-the-union"), Tokenising())
    assert counted.excerpt == "kind words"
    assert counted.curves[0].drawn == [(1, 3, slur), (2, 1, "kind"), (3, 1, "words")]
    assert is_suitable("Japan's grapes, in the classic assembly")


@pytest.mark.parametrize("cleaning", ["letters", "none"])
def test_chinese_by_character_counts_no_blanks_and_english_does(saved, cleaning):
    config = Tokenising(unit="characters", cleaning=cleaning)
    chinese = survey(Source.from_file(saved("\u3000\u3000我的书，你的笔。他的猫！\n" * 9, "a.txt")), config)
    assert chinese.curves[0].drawn[0] == (1, 27, "的")
    assert not any(token.isspace() for token in chinese.vocabulary.tokens)
    assert survey(Source.from_file(saved("a b c d", "b.txt")), config).curves[0].drawn[0] == (1, 3, " ")


@pytest.mark.parametrize("letter", ["x", "я"])
def test_a_line_with_no_spaces_is_not_sent_whole(saved, letter):
    counted = survey(Source.from_file(saved(letter * 2_000_000)), Tokenising())
    assert counted.curves[0].total == 1
    assert len(pickle.dumps(counted)) < 10_000
