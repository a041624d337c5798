from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.language import counting
from engine.language.dataset import DataConfig, prepare, stretches
from engine.language.ngram import NgramModel, grams_at, perplexity
from engine.language.sampling import Sampling, copied, copied_words
from engine.runs.source import Source

IDS = st.lists(st.integers(1, 4), min_size=1, max_size=60)


@given(
    IDS,
    st.lists(st.integers(0, 5), max_size=8),
    st.integers(1, 7),
    st.sampled_from(["laplace", "kneser-ney"]),
)
def test_every_smoothed_distribution_sums_to_1(ids, context, order, smoothing):
    p = NgramModel(np.array(ids, np.int32), 6).distribution(context, order, smoothing, 0.3)
    assert p.sum() == pytest.approx(1)
    assert p.min() > 0


@given(IDS, st.integers(1, 4))
def test_unsmoothed_and_laplace_equal_their_formulas(ids, w):
    model, pairs, h = NgramModel(np.array(ids, np.int32), 6), Counter(zip(ids, ids[1:], strict=False)), ids[0]  # noqa: RUF007
    total, unigram = ids[:-1].count(h), (ids.count(w) + 2 / 6) / (len(ids) + 2)
    assert model.distribution([h], 2, "none")[w] == pytest.approx(pairs[h, w] / max(total, 1))
    assert model.distribution([h], 2, "laplace", 2)[w] == pytest.approx(
        (pairs[h, w] + 2 * unigram) / (total + 2)
    )


def test_train_on_abab_and_score_bbc():
    model = NgramModel(np.array([1, 2, 1, 2], np.int32), 3)
    grams = grams_at(np.array([2, 2, 0]), np.arange(3), 2)
    assert perplexity(model.probabilities(grams, "none")) == np.inf
    assert all(np.isfinite(perplexity(model.probabilities(grams, way))) for way in ("laplace", "kneser-ney"))


def test_the_unseen_ngram_is_named(saved):
    bigrams = counting.score_orders(
        Source.from_file(saved("a b " * 54 + "b " * 12)), DataConfig(unit="words"), 1.0
    )[1]
    assert (bigrams.heldout["none"], bigrams.first_unseen, bigrams.unseen_share) == (np.inf, ["b", "b"], 1)


def test_kneser_ney_on_the_time_machine_has_its_known_values(downloaded):
    scores = counting.score_orders(Source(downloaded("time-machine")), DataConfig(), 1.0)
    assert [score.heldout["kneser-ney"] for score in scores[1:]] == pytest.approx(
        [9.61, 6.37, 4.56, 3.89, 3.72, 3.69], abs=0.015
    )


@pytest.mark.parametrize("smoothing", ["none", "laplace", "kneser-ney"])
def test_the_arithmetic_shown_gives_the_probability_shown(smoothing):
    found = counting.next_tokens(Source("brackets"), counting.Counting(smoothing=smoothing), "the c", "")
    last = found.steps[-1]
    assert (found.context, found.explained) == (["e", " ", "c"], "a")
    assert (last.count - last.discount + last.freed * last.lower) / last.total == pytest.approx(
        found.guesses[0][1]
    )


def test_a_sample_marks_what_it_copies_and_stops_when_stuck(saved):
    source = Source.from_file(saved("one two three four five six seven eight nine ten " * 20))
    config = counting.Counting(unit="words", order=3, smoothing="none")
    sample = counting.sample(source, config, "two three", Sampling())
    assert (sample.tokens[:2], sample.copied_share) == (["four", "five"], 1)
    assert counting.sample(source, config, "ten two", Sampling()).stuck
    assert copied(prepare(source, DataConfig(unit="words")), [9, 1, 2, 3, 9], 3) == [
        False,
        True,
        True,
        True,
        False,
    ]


@given(st.integers(0, 50), st.integers(1, 40_000))
def test_scored_places_are_distinct_and_inside_their_part(start, length):
    places = stretches(start, start + length, 18_000)
    scored = places[places >= 0]
    assert len(set(scored)) == len(scored) >= min(length, 18_000)
    assert start <= scored.min() <= scored.max() < start + length


def test_the_vocabulary_comes_from_the_training_part(saved):
    dataset = prepare(Source.from_file(saved("a b " * 45 + "z " * 10)), DataConfig(unit="words"))
    assert (dataset.vocabulary.tokens, dataset.unknown_share) == (["<unk>", "a", "b"], 1)
    with pytest.raises(InputError, match="at least 100"):
        prepare(Source.from_file(saved("too short")), DataConfig())


def test_latin_letters_in_a_chinese_text_are_neither_its_example_nor_easily_copied(saved):
    chinese = "".join(map(chr, range(0x4E00, 0x4E00 + 300)))
    dataset = prepare(
        Source.from_file(saved(f"{'apt install foo ' * 30}{chinese[:40]}{chinese} " * 12)), DataConfig()
    )
    assert not any(map(str.isascii, dataset.opening()))
    assert not any(copied_words(dataset, dataset.encode("install foo")))
    assert all(copied_words(dataset, dataset.encode(chinese[5:12])))


def test_a_typed_mark_ends_a_word_as_it_does_in_training():
    dataset = prepare(Source("state-of-the-union"), DataConfig())
    assert dataset.encode("the end.") == dataset.encode("the end ") != dataset.encode("the end")
    assert dataset.spell(dataset.encode(", so", continues=True)) == [*" so"]
