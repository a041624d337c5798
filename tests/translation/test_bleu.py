import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from engine.messages import InputError
from engine.text.sentences import scored_tokens
from engine.translation.bleu import work_out
from engine.translation.scores import score_lines

sentences = st.lists(st.sampled_from("abc"), min_size=1, max_size=9)


def worked(hypothesis, reference, k):
    return work_out(scored_tokens(hypothesis), [scored_tokens(reference)], k)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "k", "book", "standard"),
    [
        ("A B B C D", "A B C D E F", 2, 0.681477, 0.634186),
        ("A B B C D", "A B C D E F", 4, 0, 0),
        ("A B", "A B C D E F", 2, 0.135335, 0.135335),
        ("il est riche .", "il est calme .", 2, 0.658037, 0.5),
        ("je suis en retard ?", "je suis chez moi .", 2, 0.447214, 0.316228),
        ("je perdu .", "j'ai perdu .", 2, 0.686589, 0.577350),
        ("il court .", "il est calme .", 2, 0, 0),
        ("a b c d d e", "a b c d e", 2, 0.863340, 0.816497),
        ("a b c d d e", "a b c d e", 4, 0.739151, 0.577350),
        ("good night", "Good night", 4, 1, 1),
        ("今天天气很好", "今天天气很好", 4, 1, 1),
        ("go", "go home now", 4, 0.135335, 0.135335),
        ("", "go home now", 4, 0, 0),
    ],
)
def test_known_values(hypothesis, reference, k, book, standard):
    working = worked(hypothesis, reference, k)
    assert [working.book, working.standard] == pytest.approx([book, standard], abs=1e-6)


def test_the_working_of_the_books_example():
    working = worked("A B B C D", "A B C D E F", 3)
    assert [order.precision for order in working.orders] == pytest.approx([4 / 5, 3 / 4, 1 / 3])
    assert working.book == pytest.approx(0.594034, abs=1e-6)
    assert [fate for _, fate in working.matches(1)] == ["matched", "matched", "clipped", "matched", "matched"]
    assert [fate for _, fate in working.matches(2)] == ["matched", "missed", "matched", "matched"]


@given(sentences, st.lists(sentences, min_size=1, max_size=3), st.integers(1, 4))
def test_the_standard_weighting_equals_sacrebleu(hypothesis, references, k):
    bleu = BLEU(tokenize="none", smooth_method="none", max_ngram_order=k, effective_order=True)
    expected = bleu.sentence_score(" ".join(hypothesis), [" ".join(words) for words in references]).score
    assert 100 * work_out(hypothesis, references, k).standard == pytest.approx(expected, abs=1e-6)


def test_a_corpus_of_short_exact_matches_gets_full_marks():
    scores = score_lines("Good night\n今天天气很好\n", "good night\n今天天气很好")
    assert (scores.bleu, scores.chrf, scores.lines) == (pytest.approx(100), pytest.approx(100), 2)


def test_missing_references_are_refused():
    with pytest.raises(InputError, match="at least one reference"):
        worked("go", " ", 2)
    with pytest.raises(InputError, match="2 hypotheses and 1 references"):
        score_lines("a\nb", "a")
