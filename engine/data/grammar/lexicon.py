"""The grammar's words, in all three languages. Nouns, adjectives and verbs are in tables."""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from engine.data.pairs import Sentence, Word


class Noun(NamedTuple):
    kind: str
    english: str  # singular and plural
    french: str  # singular and plural
    gender: str  # in French
    chinese: str
    measure: str  # its measure word


class Adjective(NamedTuple):
    kinds: str  # of noun that it suits
    english: str
    french: str  # masculine, feminine, their plurals and, if it goes first, the masculine before a vowel
    place: str  # "before" or "after" a French noun
    chinese: str


class Verb(NamedTuple):
    kinds: str  # of object that it takes
    aspect: str  # "action" or "state"
    english: str  # plain, third person and past
    french: str  # the present with je, tu, il, nous and ils; the infinitive; the participle
    chinese: str


class Pronoun(NamedTuple):
    """In English and French: as a subject, then as an object."""

    english: str
    french: str
    chinese: str
    person: int  # an index into a French verb's present forms
    ending: str  # that it gives a French participle after it


class Phrase(NamedTuple):
    """Words that go together. A star marks the one that carries the meaning."""

    english: str
    french: str
    chinese: str


PRONOUNS = [
    Pronoun("i me", "je me", "我", 0, ""),
    Pronoun("you you", "tu te", "你", 1, ""),
    Pronoun("he him", "il le", "他", 2, ""),
    Pronoun("she her", "elle la", "她", 2, "e"),
    Pronoun("we us", "nous nous", "我们", 3, "s"),
    Pronoun("they them", "ils les", "他们", 4, "s"),
]
PLACES = [
    Phrase("in the *garden", "dans le *jardin", "在 *花园 里"),
    Phrase("in the *kitchen", "dans la *cuisine", "在 *厨房 里"),
    Phrase("in the *park", "dans le *parc", "在 *公园 里"),
    Phrase("in the *village", "dans le *village", "在 *村子 里"),
    Phrase("at the *market", "au *marché", "在 *市场"),
    Phrase("at the *station", "à la *gare", "在 *车站"),
    Phrase("at *school", "à la *école", "在 *学校"),
    Phrase("at *home", "à la *maison", "在 *家"),
    Phrase("in *paris", "à *paris", "在 *巴黎"),
    Phrase("in *beijing", "à *pékin", "在 *北京"),
]
OFTEN = Phrase("*often", "*souvent", "*经常")
EVERY_DAY = Phrase("every *day", "chaque *jour", "*每天")
DAYS = [
    Phrase("on *monday", "*lundi", "*星期一"),
    Phrase("on *friday", "*vendredi", "*星期五"),
    Phrase("on *sunday", "*dimanche", "*星期天"),
    Phrase("*today", "*aujourd'hui", "*今天"),
]
TIMES = {
    "past": [
        Phrase("*yesterday", "*hier", "*昨天"),
        Phrase("this *morning", "ce *matin", "今天 *早上"),
        *DAYS,
    ],
    "present": [OFTEN, EVERY_DAY],
    "future": [Phrase("*tomorrow", "*demain", "*明天"), Phrase("*soon", "*bientôt", "*很快"), *DAYS],
}


@cache
def table(name: str) -> list[list[str]]:
    text = (Path(__file__).parents[1] / "tables" / f"{name}.csv").read_text("utf-8")
    return list(csv.reader(text.splitlines()[1:]))


def words(text: str, role: str) -> Sentence:
    """A starred word has the role itself. The others share a lesser one.

    >>> [word.role for word in words("in the *garden", "place")]
    ['place.rest', 'place.rest', 'place']
    """
    return [
        Word(word[1:], role, content=True) if word[0] == "*" else Word(word, f"{role}.rest")
        for word in text.split()
    ]
