import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.contextual.batches import LEFT, MASKED, REPLACED, UNCHANGED, draw_mask_actions, draw_pairs, pack
from engine.contextual.dataset import CLS, FIRST_WORD, MASK, PAD, SEP, DataConfig, prepare, split
from engine.data.speeches import labelled_speeches, sentences, speeches
from engine.runs.source import Source


@pytest.fixture(scope="module")
def dataset():
    return prepare(Source("state-of-the-union"), DataConfig())


@pytest.fixture(scope="module")
def pairs(dataset):
    return draw_pairs(dataset, 6000, 14, np.random.default_rng(0), heldout=False)


def test_masking_has_the_papers_rates(pairs):
    chosen = pairs.mask_actions[pairs.mask_actions != LEFT]
    assert len(chosen) / np.count_nonzero(pairs.answers != PAD) == pytest.approx(0.15, abs=0.01)
    shares = [np.mean(chosen == fate) for fate in (MASKED, REPLACED, UNCHANGED)]
    assert shares == pytest.approx([0.8, 0.1, 0.1], abs=0.006)
    assert (pairs.ids[pairs.mask_actions == MASKED] == MASK).all()
    assert np.mean((pairs.ids != pairs.answers)[pairs.mask_actions == REPLACED]) > 0.99
    assert (pairs.ids == pairs.answers)[np.isin(pairs.mask_actions, [LEFT, UNCHANGED])].all()


def test_marks_padding_and_unknown_words_are_never_chosen_or_put_in(pairs):
    assert (pairs.answers[pairs.mask_actions != LEFT] >= FIRST_WORD).all()
    assert (pairs.ids[pairs.mask_actions == REPLACED] >= FIRST_WORD).all()


@pytest.mark.parametrize(("length", "count"), [(3, 1), (10, 2), (30, 4), (50, 8), (64, 10)])
def test_the_number_of_predictions_is_the_books(length, count):
    mask_actions = draw_mask_actions(np.ones((1, length), bool), np.array([length]), np.random.default_rng(0))
    assert np.count_nonzero(mask_actions) == count


@given(st.lists(st.lists(st.integers(FIRST_WORD, 99), min_size=1, max_size=5), min_size=1, max_size=2))
def test_packing_equals_the_definition(texts):
    ids, segments = pack(*(np.array([text + [PAD] * (5 - len(text))]) for text in texts))
    assert ids[0].tolist() == [CLS, *(id for text in texts for id in [*text, SEP])]
    assert segments[0].tolist() == [0, *(n for n, text in enumerate(texts) for _ in [*text, SEP])]


def test_half_of_the_pairs_are_neighbours_in_one_document(saved):
    text = " ".join(f"w{n % 50} w{n // 50} end." for n in range(2500))
    dataset = prepare(Source.from_file(saved(text)), DataConfig())
    for heldout in (False, True):
        drawn = draw_pairs(dataset, 400, 4, np.random.default_rng(1), heldout=heldout)
        digits = np.array(
            [[int(dataset.vocabulary.tokens[id][1:]) for id in row[[1, 2, 6, 7]]] for row in drawn.answers]
        )
        a, b = digits[:, 0] + 50 * digits[:, 1], digits[:, 2] + 50 * digits[:, 3]
        assert (drawn.is_next == (b == a + 1)).all()
        assert drawn.is_next.mean() == 0.5
        assert (dataset.is_heldout[np.r_[a, b]] == heldout).all()


def test_whole_speeches_are_held_out_and_keep_their_words(dataset):
    every = speeches()
    assert (dataset.is_heldout == np.array([speech.is_heldout for speech in every])[dataset.documents]).all()
    assert dataset.written(len(dataset.documents) - 1) == split(sentences(every[-1].text)[-1])
    assert dataset.vocabulary.counts.sum() == np.diff(dataset.starts)[~dataset.is_heldout].sum()


@pytest.mark.parametrize("name", ["era", "same-speech"])
def test_the_tasks_are_balanced_and_tested_on_speeches_that_pretraining_never_reads(name):
    found = labelled_speeches(name)
    assert len(set(found.summary()["labels"].values())) == 1
    parts = {False: found.rows[: found.heldout_from], True: found.rows[found.heldout_from :]}
    for is_heldout, rows in parts.items():
        allowed = {
            one for speech in speeches() if speech.is_heldout == is_heldout for one in sentences(speech.text)
        }
        assert all(text in allowed for row in rows for text in row.texts)


def test_lines_serve_as_sentences_where_there_are_no_full_stops(saved):
    assert (
        len(prepare(Source.from_file(saved("学习很好\nthe cat sat\n" * 50)), DataConfig()).documents) == 100
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [("One. Two.", "at least 60"), (" ".join(f"w{n}\n\n" for n in range(99)), "occur twice")],
)
def test_too_little_text_is_refused(saved, text, cause):
    with pytest.raises(InputError, match=cause):
        prepare(Source.from_file(saved(text)), DataConfig())
