"""A meaning, in French: with agreement, ne … pas, elision, and pronouns before their verb."""

from itertools import pairwise

from engine.data.grammar.lexicon import OFTEN, Adjective, Pronoun, words
from engine.data.grammar.meaning import Meaning, Thing
from engine.data.pairs import Sentence, Word

VOWELS = "aeiouéèêœh"  # every h of the lexicon is mute
ELIDED = {"le", "la", "je", "me", "te", "ne", "que"}
AUXILIARIES = {"past": "ai as a avons ont", "future": "vais vas va allons vont"}
DETERMINERS = {  # masculine, feminine, plural, and the same two singulars before a vowel
    "the": "le la les le la",
    "this": "ce cette ces cet cette",
    "my": "mon ma mes mon mon",
    "your": "ton ta tes ton ton",
    "our": "notre notre nos notre notre",
    "a": "un une des un une",
    "two": "- - deux",
    "three": "- - trois",
}


def say(meaning: Meaning) -> Sentence:
    denies, asks = meaning.mood == "denial", meaning.mood == "question"
    finite, rest = _verb_group(meaning)
    time = words(meaning.time.french, "time") if meaning.time else []
    sentence = [
        *[Word(word, "end") for word in ("est", "-ce", "que")] * asks,
        *_noun_phrase(meaning.subject, "subject"),
        *([Word("ne", "not")] if denies else []),
        *finite,
        *([Word("pas", "not")] if denies else []),
        *(time if meaning.time == OFTEN else []),
        *rest,
        *(_noun_phrase(meaning.object, "object") if isinstance(meaning.object, Thing) else []),
        *(words(meaning.place.french, "place") if meaning.place else []),
        *(time if meaning.time != OFTEN else []),
        Word("?" if asks else ".", "end"),
    ]
    return [
        word._replace(text=word.text[:-1] + "'") if word.text in ELIDED and after.text[0] in VOWELS else word
        for word, after in pairwise(sentence)
    ] + sentence[-1:]


def _verb_group(meaning: Meaning) -> tuple[Sentence, Sentence]:
    """What stands between ne and pas, and what follows pas."""
    predicate, subject, pronoun = meaning.predicate, meaning.subject, meaning.object
    if isinstance(predicate, Adjective):
        assert isinstance(subject, Thing)
        return [Word("sont" if subject.plural else "est", "be")], [
            Word(_agreeing(predicate, subject), "verb", True)
        ]
    *present, infinitive, participle = predicate.french.split()
    clitic = _noun_phrase(pronoun, "object") if isinstance(pronoun, Pronoun) else []
    if meaning.tense == "present":
        return [*clitic, Word(present[meaning.person], "verb", True)], []
    auxiliary = AUXILIARIES[meaning.tense].split()[meaning.person]
    if meaning.tense == "future":
        return [Word(auxiliary, "tense")], [*clitic, Word(infinitive, "verb", True)]
    ending = pronoun.ending if isinstance(pronoun, Pronoun) else ""
    role = "verb" if meaning.mood == "statement" else "tense"  # only then is the past in English's own verb
    return [*clitic, Word(auxiliary, role)], [Word(participle + ending, "verb", True)]


def _noun_phrase(thing: Thing | Pronoun, role: str) -> Sentence:
    if isinstance(thing, Pronoun):
        return [Word(thing.french.split()[role == "object"], role, True)]
    noun, feminine = thing.noun.french.split()[thing.plural], thing.noun.gender == "f"
    rest = [Word(noun, role, True)]
    if adjective := thing.adjective:
        form, first = _agreeing(adjective, thing), adjective.place == "before"
        if first and noun[0] in VOWELS and not (feminine or thing.plural):
            form = adjective.french.split()[4]
        rest.insert(0 if first else 1, Word(form, f"{role}.adjective", True))
    index = 2 if thing.plural else feminine + 3 * (rest[0].text[0] in VOWELS)
    return [Word(DETERMINERS[thing.determiner].split()[index], f"{role}.determiner"), *rest]


def _agreeing(adjective: Adjective, thing: Thing) -> str:
    return adjective.french.split()[(thing.noun.gender == "f") + 2 * thing.plural]
