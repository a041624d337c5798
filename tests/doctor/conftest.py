from random import Random

import pytest

import engine
from engine.data.catalogue import CATALOGUE


def topics():
    rng = Random(0)
    rows = [(n % 2, [f"w{rng.randrange(30) + 20 * (n % 2)}" for _ in range(6)]) for n in range(800)]
    return "".join(f"{' '.join(words)}.\t{label}\n" for label, words in rows)


MADE = {
    "short-speech": lambda: engine.read_text("state-of-the-union")[:4000],
    "short-brackets": lambda: engine.read_text("brackets")[:3000],
    "topics": topics,
}


@pytest.fixture
def data_set(saved, downloaded):
    """A catalogue name, or the path of one of the small files above."""

    def data_set(name):
        if name in MADE:
            return saved(MADE[name](), f"{name}.txt")
        return downloaded(name) if name and CATALOGUE[name].download else name

    return data_set
