import pytest
import sacrebleu
from hypothesis import given
from hypothesis import strategies as st
from sacrebleu import BLEU

from engine.messages import InputError
from engine.translation.bleu import score_lines, score_sentence, work_out

sentences = st.lists(st.sampled_from("abc"), min_size=1, max_size=9)


def worked(hypothesis, reference, k):
    return score_sentence(hypothesis, [reference], k)[0]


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
    assert [working.book / 100, working.standard / 100] == pytest.approx([book, standard], abs=1e-6)


def test_the_working_of_the_books_example():
    working = worked("A B B C D", "A B C D E F", 3)
    assert [order.precision for order in working.orders] == pytest.approx([4 / 5, 3 / 4, 1 / 3])
    assert working.book == pytest.approx(59.4034, abs=1e-4)
    assert [fate for _, fate in working.matches(1)] == ["matched", "matched", "clipped", "matched", "matched"]
    assert [fate for _, fate in working.matches(2)] == ["matched", "missed", "matched", "matched"]


@given(sentences, st.lists(sentences, min_size=1, max_size=3), st.integers(1, 4))
def test_the_standard_weighting_equals_sacrebleu(hypothesis, references, k):
    bleu = BLEU(tokenize="none", smooth_method="none", max_ngram_order=k, effective_order=True)
    expected = bleu.sentence_score(" ".join(hypothesis), [" ".join(words) for words in references]).score
    assert work_out(hypothesis, references, k).standard == pytest.approx(expected, abs=1e-6)


def test_a_number_is_one_token():
    """By hand, (7/8 · 5/7 · 4/6 · 3/5)^¼ = 0.707."""
    sentence = "the price rose by 3.5 percent {} year"
    assert worked(sentence.format("last"), sentence.format("this"), 4).standard == pytest.approx(
        70.71, abs=0.01
    )


def test_thai_goes_by_character():
    assert worked("วันนี้ฉันอ่านหนังสือที่บ้าน", "วันนี้เขาอ่านหนังสือที่บ้าน", 4).standard > 75


typed = st.lists(
    st.sampled_from(["The", "the", "3.5", "it's", "a-b", ",", "end.", "学习", "です"]), min_size=1
)


@given(typed.map(" ".join), typed.map(" ".join), st.integers(1, 4))
def test_one_pair_has_one_score_and_the_call_on_screen_gives_it(hypothesis, reference, k):
    working, scoring = score_sentence(hypothesis, [reference], k)
    theirs = eval(scoring.call, {"sacrebleu": sacrebleu}).sentence_score(hypothesis, [reference]).score
    assert [working.standard, score_lines(hypothesis, reference, k).bleu] == pytest.approx(
        [theirs] * 2, abs=1e-6
    )


def test_a_corpus_of_short_exact_matches_gets_full_marks():
    scores = score_lines("Good night\n今天天气很好\n", "good night\n今天天气很好", 4)
    assert (scores.bleu, scores.chrf, scores.lines) == (pytest.approx(100), pytest.approx(100), 2)


def test_missing_references_are_refused():
    with pytest.raises(InputError, match="at least one reference"):
        worked("go", " ", 2)
    with pytest.raises(InputError, match="2 hypotheses and 1 references"):
        score_lines("a\nb", "a", 4)
