import codecs

import pytest

from engine.data.unsuitable import has_slur, in_slurs, is_suitable

SLUR = codecs.decode("pbbyvrf", "rot13")


@pytest.mark.parametrize(
    "text",
    ["sexual", "colored", "Hitler", "Nazi", "en retard", "Japan", "spice", "niggardly", "shiitake", "savage"],
)
def test_an_ordinary_word_is_no_slur(text):
    assert not has_slur(text)


def test_a_slur_is_found_in_any_case_and_over_several_tokens():
    assert has_slur(f"the {SLUR.upper()}.")
    assert in_slurs([*f"a {SLUR} b"], "") == [False] * 2 + [True] * len(SLUR) + [False] * 2
    assert in_slurs(["the", SLUR, "."], " ") == [False, True, False]


def test_examples_avoid_more_than_slurs():
    assert [is_suitable(text) for text in (SLUR, "Hitler", "a kind word")] == [False, False, True]
