"""Counting 1-, 2- and 3-grams, against the book's way: a regular expression, lists and a Counter."""

import re
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.timing import Rows, spread, timed
from engine.api import read_text
from engine.runs.source import Source
from engine.text.tokens import Tokenising
from engine.text.zipf import survey


def textbook(path: Path) -> None:
    lines = read_text(path).splitlines()
    words = [word for line in lines for word in re.sub("[^A-Za-z]+", " ", line).lower().split()]
    for n in (1, 2, 3):
        Counter(zip(*(words[offset:] for offset in range(n)), strict=False)).most_common()


def measure(scratch: Path, text: Path) -> Rows:
    source = Source.from_file(text)
    words = survey(source, Tokenising()).curves[0].total
    slow, fast = zip(
        *((timed(lambda: textbook(text)), timed(lambda: survey(source, Tokenising()))) for _ in range(3)),
        strict=True,
    )
    yield f"Counting {words:,} words, the book's way", spread(slow)
    yield f"Counting {words:,} words, SeqLab", f"{spread(fast)}; {median(slow) / median(fast):.1f}×"
