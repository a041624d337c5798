"""What a generated sentence says, in no language yet."""

from dataclasses import dataclass
from functools import cache
from random import Random

from engine.data.grammar.lexicon import (
    EVERY_DAY,
    OFTEN,
    PLACES,
    PRONOUNS,
    TIMES,
    Adjective,
    Noun,
    Phrase,
    Pronoun,
    Verb,
    table,
)

PEOPLE = "person relation"
ANYTHING = f"{PEOPLE} animal food print text clothing dish device lidded"


@dataclass(frozen=True)
class Thing:
    determiner: str  # "the", "this", "my", "our", "your", "a", "two" or "three"
    noun: Noun
    plural: bool
    adjective: Adjective | None


@dataclass(frozen=True)
class Meaning:
    subject: Thing | Pronoun
    predicate: Verb | Adjective
    mood: str  # "statement", "denial" or "question"
    tense: str = "present"
    object: Thing | Pronoun | None = None
    place: Phrase | None = None
    time: Phrase | None = None

    @property
    def person(self) -> int:
        """The subject's, as in `Pronoun`."""
        return self.subject.person if isinstance(self.subject, Pronoun) else 4 if self.subject.plural else 2


def random_meaning(rng: Random) -> Meaning:
    mood = rng.choices(["statement", "denial", "question"], [6, 3, 1])[0]
    if rng.random() < 0.1:
        thing = _thing(rng, ANYTHING, definite=True, described=False)
        return Meaning(thing, rng.choice(_adjectives(thing.noun)), mood)

    verb = Verb(*rng.choice(table("verbs")))
    subject: Thing | Pronoun = (
        rng.choice(PRONOUNS) if rng.random() < 0.4 else _thing(rng, PEOPLE, definite=True)
    )
    object_: Thing | Pronoun | None = None
    if "person" in verb.kinds and rng.random() < 0.5:
        # "I help us" is no sentence, and "you help you" would need a reflexive.
        speaker = (
            {0: (0, 3), 3: (0, 3), 1: (1,)}.get(subject.person, ()) if isinstance(subject, Pronoun) else ()
        )
        object_ = rng.choice([pronoun for pronoun in PRONOUNS if pronoun.person not in speaker])
    elif verb.kinds:
        object_ = _thing(rng, verb.kinds, definite=mood == "denial")
    if verb.aspect == "state":
        return Meaning(subject, verb, mood, object=object_)

    tense = rng.choice(list(TIMES))
    # With no time, Chinese 会 would mean "can" as readily as "will".
    time = rng.choice(TIMES[tense]) if tense == "future" or rng.random() < 0.4 else None
    if (
        mood == "denial" and time and tense != "past"
    ):  # "not every day" and "not soon" are other constructions
        time = OFTEN if time == EVERY_DAY else TIMES[tense][0] if "soon" in time.english else time
    return Meaning(
        subject, verb, mood, tense, object_, rng.choice(PLACES) if rng.random() < 0.4 else None, time
    )


def _thing(rng: Random, kinds: str, *, definite: bool, described: bool = True) -> Thing:
    noun = rng.choice(_nouns(kinds))
    owners = [] if noun.kind == "person" else ["my", "our", "your"]
    determiner = rng.choice(
        ["the", "the", "this", "this", *owners, *(["a", "a", "two", "three"] if not definite else [])]
    )
    plural = determiner in {"two", "three"} or (determiner != "a" and rng.random() < 0.3)
    has_adjective = described and determiner not in owners and rng.random() < 0.65
    return Thing(determiner, noun, plural, rng.choice(_adjectives(noun)) if has_adjective else None)


@cache
def _nouns(kinds: str) -> list[Noun]:
    return [Noun(*row) for row in table("nouns") if row[0] in kinds.split()]


@cache
def _adjectives(noun: Noun) -> list[Adjective]:
    """Chinese avoids an adjective with which the noun already starts, as in 老老鼠."""
    suited = (Adjective(*row) for row in table("adjectives") if noun.kind in row[0].split())
    return [adjective for adjective in suited if not noun.chinese.startswith(adjective.chinese)]
