"""A meaning, in Chinese: with time and place before the verb, measure words, 的 and 了."""

from engine.data.grammar.lexicon import OFTEN, Adjective, Pronoun, words
from engine.data.grammar.meaning import PEOPLE, Meaning, Thing
from engine.data.pairs import Sentence, Word

COUNTED = {"this": "这", "a": "一", "two": "两", "three": "三"}
OWNERS = {"my": "我", "our": "我们", "your": "你"}


def say(meaning: Meaning) -> Sentence:
    predicate = meaning.predicate
    rest = _description(predicate, meaning.mood) if isinstance(predicate, Adjective) else _event(meaning)
    end = "吗 ?" if meaning.mood == "question" else "。"
    return [*_noun_phrase(meaning.subject, "subject"), *rest, *(Word(text, "end") for text in end.split())]


def _description(adjective: Adjective, mood: str) -> Sentence:
    """A colour is said with 是 … 的. Any other adjective takes 很, in a plain statement."""
    denial, main = ([Word("不", "not")] if mood == "denial" else []), Word(adjective.chinese, "verb", True)
    if adjective.chinese.endswith("色"):
        return [*denial, Word("是", "be"), main, Word("的", "verb")]
    return [*denial, *([Word("很", "be")] if mood == "statement" else []), main]


def _event(meaning: Meaning) -> Sentence:
    denies, past = meaning.mood == "denial", meaning.tense == "past"
    time = words(meaning.time.chinese, "time") if meaning.time else []
    return [
        *(time if meaning.time != OFTEN else []),
        *([Word("没" if past else "不", "not")] if denies else []),
        *(time if meaning.time == OFTEN else []),
        *([Word("会", "tense")] if meaning.tense == "future" else []),
        *(words(meaning.place.chinese, "place") if meaning.place else []),
        Word(meaning.predicate.chinese, "verb", True),
        *([Word("了", "verb" if meaning.mood == "statement" else "tense")] if past and not denies else []),
        *_noun_phrase(meaning.object, "object"),
    ]


def _noun_phrase(thing: Thing | Pronoun | None, role: str) -> Sentence:
    if thing is None:
        return []
    if isinstance(thing, Pronoun):
        return [Word(thing.chinese, role, True)]
    determiner = []  # there is no word for "the"
    if thing.determiner in OWNERS:
        determiner = [OWNERS[thing.determiner], "的"]
    elif thing.determiner == "this" and thing.plural:
        determiner = ["这些"]
    elif thing.determiner in COUNTED:
        determiner = [COUNTED[thing.determiner], thing.noun.measure]
    phrase = [Word(text, f"{role}.determiner") for text in determiner]
    if thing.adjective:
        phrase.append(Word(thing.adjective.chinese, f"{role}.adjective", True))
        phrase += [Word("的", f"{role}.adjective")] if len(thing.adjective.chinese) > 1 else []
    several_people = thing.determiner == "the" and thing.plural and thing.noun.kind in PEOPLE
    return [*phrase, Word(thing.noun.chinese, role, True), *([Word("们", role)] if several_people else [])]
