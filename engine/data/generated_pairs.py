"""Translation tasks whose true alignment is known, so that attention can be checked against it."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from random import Random

from engine.data.grammar import chinese, english, french
from engine.data.grammar.meaning import Meaning, random_meaning
from engine.data.pairs import Sentence, Word

COUNT = 12_000
LONGEST = 14
MONTHS = "january february march april may june july august september october november december"
WEEKDAYS = "mon tue wed thu fri sat sun"
DATE_STYLES = ("D M Y", "M D, Y", "D m Y", "W, D m Y", "W m D Y", "D/N/Y", "D.N.Y")

Pair = tuple[Sentence, Sentence]


def generate(name: str) -> list[Pair]:
    """Always the same pairs, and no source twice."""
    rng, pairs = Random(0), dict[tuple[str, ...], Pair]()
    while len(pairs) < COUNT:
        source, target = GENERATORS[name](rng)
        pairs.setdefault(tuple(word.text for word in source), (source, target))
    return list(pairs.values())


def _sentences(say: Callable[[Meaning], Sentence], rng: Random) -> Pair:
    while True:
        meaning = random_meaning(rng)
        source, target = english.say(meaning), say(meaning)
        if max(len(source), len(target)) <= LONGEST:
            return source, target


def _date(rng: Random) -> Pair:
    """Each digit of the year and the day has its own role. The month's digits come from its whole name."""

    def digits(text: str, role: str) -> Sentence:
        return [Word(digit, f"{role} {len(text) - place}", True) for place, digit in enumerate(text)]

    def letters(text: str, role: str = "") -> Sentence:
        return [Word(letter, role, bool(role)) for letter in text]

    day = date(1900, 1, 1) + timedelta(rng.randrange(200 * 365))
    month = MONTHS.split()[day.month - 1]
    parts = {
        "Y": digits(str(day.year), "year"),
        "M": letters(month, "month"),
        "m": letters(month[:3], "month"),
        "N": letters(str(day.month), "month"),
        "D": digits(str(day.day), "day"),
        "W": letters(WEEKDAYS.split()[day.weekday()]),
    }
    source = [word for part in rng.choice(DATE_STYLES) for word in parts.get(part, [Word(part)])]
    middle = [
        Word("-"),
        *letters(f"{day.month:02}", "month"),
        Word("-"),
        *([Word("0")] if day.day < 10 else []),
    ]
    return source, parts["Y"] + middle + parts["D"]


def _reversal(rng: Random) -> Pair:
    text = rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(3, LONGEST))
    source = [Word(letter, str(place), True) for place, letter in enumerate(text)]
    return source, source[::-1]


GENERATORS: dict[str, Callable[[Random], Pair]] = {
    "grammar-fr": partial(_sentences, french.say),
    "grammar-zh": partial(_sentences, chinese.say),
    "dates": _date,
    "reverse": _reversal,
}
