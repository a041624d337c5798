import re

import pytest

from engine.data.generated_pairs import GENERATORS, generate
from engine.data.grammar import chinese, english, french
from engine.data.grammar.lexicon import OFTEN, PLACES, PRONOUNS, TIMES, Adjective, Noun, Verb, table
from engine.data.grammar.meaning import Meaning, Thing
from engine.text.sentences import for_reading, split_sentence

I, YOU, HE, SHE, WE, THEY = PRONOUNS  # noqa: E741


def entry(name, kind, word, column):
    return kind(*next(row for row in table(name) if row[column].split()[0] == word))


def thing(determiner, adjective, noun, plural=False):
    return Thing(
        determiner,
        entry("nouns", Noun, noun, 1),
        plural,
        adjective and entry("adjectives", Adjective, adjective, 1),
    )


def verb(word):
    return entry("verbs", Verb, word, 2)


def text(sentence):
    return for_reading([word.text for word in sentence], "words")


@pytest.mark.parametrize(
    ("meaning", "said"),
    [
        (
            Meaning(
                SHE,
                verb("buy"),
                "statement",
                "past",
                thing("two", "white", "shirt", True),
                PLACES[4],
                TIMES["past"][0],
            ),
            "she bought two white shirts at the market yesterday. | elle a acheté deux chemises blanches au "
            "marché hier. | "
            "她昨天在市场买了两件白色的衬衫。",
        ),
        (
            Meaning(I, verb("help"), "denial", "past", SHE),
            "i did not help her. | je ne l'ai pas aidée. | 我没帮助她。",
        ),
        (
            Meaning(thing("this", None, "child"), verb("thank"), "denial", "future", THEY),
            "this child will not thank them. | cet enfant ne va pas les remercier. | 这个孩子不会感谢他们。",
        ),
        (
            Meaning(HE, verb("use"), "question", "present", thing("a", "old", "computer"), time=OFTEN),
            "does he often use an old computer ? | est-ce qu'il utilise souvent un vieil ordinateur ? | "
            "他经常用一台旧电脑吗？",
        ),
        (
            Meaning(thing("my", None, "scarf"), entry("adjectives", Adjective, "green", 1), "denial"),
            "my scarf is not green. | mon écharpe n'est pas verte. | 我的围巾不是绿色的。",
        ),
    ],
)
def test_known_sentences(meaning, said):
    assert " | ".join(text(language.say(meaning)) for language in (english, french, chinese)) == said


@pytest.mark.parametrize("name", GENERATORS)
def test_every_content_word_has_a_counterpart_and_no_source_repeats(name):
    pairs = generate(name)
    assert len({text(source) for source, _ in pairs}) == len(pairs)
    for source, target in pairs:
        assert {word.role for word in target if word.content} == {
            word.role for word in source if word.content
        }
        assert name == "dates" or 3 <= min(len(source), len(target)) <= max(len(source), len(target)) <= 14


def test_french_elides_and_both_sides_split_as_typed_text_does():
    for pair in generate("grammar-fr")[:3000]:
        assert not re.search(
            r"\b(le|la|je|me|te|ne|que|ma|ta|ce) [aeiouéèœh]", text(pair[1]).replace("-ce", "")
        )
        assert [split_sentence(text(side), "words") for side in pair] == [
            [word.text for word in side] for side in pair
        ]
