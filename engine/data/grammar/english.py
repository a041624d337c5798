"""A meaning, in English."""

from engine.data.grammar.lexicon import OFTEN, Adjective, Pronoun, words
from engine.data.grammar.meaning import Meaning, Thing
from engine.data.pairs import Sentence, Word


def say(meaning: Meaning) -> Sentence:
    predicate, tense, third = meaning.predicate, meaning.tense, meaning.person == 2
    if isinstance(predicate, Adjective):
        helper, main = [Word("is" if third else "are", "be")], Word(predicate.english, "verb", True)
    else:
        plain, third_person, past = predicate.english.split()
        if tense == "future" or meaning.mood != "statement":
            auxiliary = {"past": "did", "present": "does" if third else "do", "future": "will"}[tense]
            helper, main = [Word(auxiliary, "tense")], Word(plain, "verb", True)
        else:
            helper = []
            main = Word(past if tense == "past" else third_person if third else plain, "verb", True)

    subject, asks = _noun_phrase(meaning.subject, "subject"), meaning.mood == "question"
    time = words(meaning.time.english, "time") if meaning.time else []
    return [
        *(helper + subject if asks else subject + helper),
        *([Word("not", "not")] if meaning.mood == "denial" else []),
        *(time if meaning.time == OFTEN else []),
        main,
        *_noun_phrase(meaning.object, "object"),
        *(words(meaning.place.english, "place") if meaning.place else []),
        *(time if meaning.time != OFTEN else []),
        Word("?" if asks else ".", "end"),
    ]


def _noun_phrase(thing: Thing | Pronoun | None, role: str) -> Sentence:
    if thing is None:
        return []
    if isinstance(thing, Pronoun):
        return [Word(thing.english.split()[role == "object"], role, True)]
    rest = [Word(thing.adjective.english, f"{role}.adjective", True)] if thing.adjective else []
    rest.append(Word(thing.noun.english.split()[thing.plural], role, True))
    variants = {"this": "these" if thing.plural else "", "a": "an" if rest[0].text[0] in "aeiou" else ""}
    return [Word(variants.get(thing.determiner) or thing.determiner, f"{role}.determiner"), *rest]
