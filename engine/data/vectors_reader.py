"""Word vectors from a word2vec or GloVe text file, or from the Embedding Projector's two files."""

import re
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.data.archives import read_file, read_files
from engine.data.decoding import Decoding, decode
from engine.data.limits import NUMBER_MEGABYTES
from engine.data.projector_files import labels_beside, read_labels, tell_apart
from engine.messages import InputError, Message

MAX_WORDS = 100_000
MAX_NUMBERS = 15_000_000
MAX_DIMENSIONS = 2048
MIN_WORDS = 4
SAMPLE = 20
NUMBER = re.compile(r"[-+−]?(?:\d++(?:[.,]\d*+)?|\.\d++)(?:[eE][-+]?\d++)?")
FRACTIONS = re.compile(r"\d\.\d++[^\w.]{1,9}\d")  # as only a row of numbers has them


@dataclass(frozen=True, eq=False)
class Imported:
    words: list[str]
    vectors: NDArray[np.float32]
    total: int  # words in the file
    notes: list[Message]

    def summary(self) -> dict[str, Any]:
        sizes = {"words": self.total, "dimensions": self.vectors.shape[1], "kept": len(self.words)}
        return sizes | {
            "first": [self.words[0], float(self.vectors[0, 0])],
            "notes": [str(note) for note in self.notes],
        }


def read_vectors(path: Path, reading: Decoding, metadata: Path | None = None) -> Imported:
    """`metadata` is the Projector's file of words. A path is no setting, so that no link can name one."""
    content, labels = tell_apart(list(read_files(path, megabytes=NUMBER_MEGABYTES).values()))
    if re.match(rb"\d+ \d+\n\S+ [^\n]{0,400}[\x00-\x08]", content):
        raise InputError(
            "This is word2vec's binary format. Save the vectors as text: in gensim, with {option}.",
            option="binary=False",
        )
    text, note = decode(content, reading.encoding)
    del content
    lines = (
        _tidy(line)
        for match in re.finditer("[^\n]+", text)
        if (line := match[0]).strip() and line[:3] != "```"
    )
    top = list(islice(lines, SAMPLE))
    separator, size = _layout(top)
    promised, headings = _headings(top, separator, size)
    size, notes = promised[1] if promised else size, [note]
    notes += [
        Message("Left out as a heading: {line}", line=line[:60])
        for line in top[: 0 if promised else headings]
    ]

    rest = chain(top[headings:], lines)
    rows = [row.rstrip(separator) for row in islice(rest, min(MAX_WORDS, MAX_NUMBERS // size))]
    total = len(rows) + sum(1 for _ in rest)
    if promised and promised[0] > total:
        raise InputError(
            "The first line promises {promised:,} words, but there are {total:,}. Is the file cut short?",
            promised=promised[0],
            total=total,
        )
    if total < MIN_WORDS:
        raise _too_few(total)
    if all(row.lstrip(separator).count(separator) == size - 1 for row in rows[:SAMPLE]):  # numbers alone
        labels = labels or read_file(metadata or labels_beside(path), megabytes=NUMBER_MEGABYTES)
        words = read_labels(decode(labels, reading.encoding)[0], total)[: len(rows)]
        rows = [row.lstrip(separator) for row in rows]
    elif labels or metadata:
        raise InputError("These vectors have words of their own, so choose that one file alone.")
    else:
        words, rows = _split(rows, separator, size)
    return _finish(words, _parse(rows, words, separator, size), total, notes)


def _tidy(line: str) -> str:
    """Without the spaces that line columns up. A lone tab after the word becomes the numbers' separator."""
    if line.count("\t") == 1:
        line = line.replace("\t", "," if re.search(r"\t.*\.\d+,", line[:200]) else " ")
    return re.sub(" +", " ", line).rstrip(" ") if "  " in line else line.rstrip(" ")


def _layout(top: list[str]) -> tuple[str, int]:
    """The separator, and how many numbers a line has."""
    middle = "".join(top[len(top) // 2 :][:1])
    separator = next((mark for mark in "\t; ," if _numbers_at_end(middle, mark) >= 2), " ")
    size = median_low([_numbers_at_end(line, separator) for line in top[len(top) // 3 :]] or [0])
    if size < 2:
        raise InputError(
            "A line of vectors is a word and then 2 or more numbers, unlike {line}.", line=middle[:60]
        )
    if size > MAX_DIMENSIONS:
        raise InputError(
            "These vectors have {size:,} dimensions, and the limit is {limit:,}. Reduce them first, with PCA "
            "for example.",
            size=size,
            limit=MAX_DIMENSIONS,
        )
    return separator, size


def _headings(top: list[str], separator: str, size: int) -> tuple[tuple[int, int] | None, int]:
    """word2vec's counts of words and dimensions, if given, and how many lines come before the data."""
    if (counts := re.fullmatch(r"(\d{1,9})\s(\d{1,9})", top[0])) and int(counts[2]) in (size, size - 1):
        return (int(counts[1]), int(counts[2])), 1
    numbered = tuple(separator.join(map(str, range(first, first + size))) for first in (0, 1))
    for n, line in enumerate(top):
        if FRACTIONS.search(line) or not (
            2 * _numbers_at_end(line, separator) < size or line.endswith(numbered)
        ):
            return None, n
    return None, len(top)


def _numbers_at_end(line: str, separator: str) -> int:
    cells = line[-1_000_000:].rstrip(separator).split(separator)[::-1]
    return next((n for n, cell in enumerate(cells) if not NUMBER.fullmatch(cell.strip(' "'))), len(cells))


def _split(rows: list[str], separator: str, size: int) -> tuple[list[str], list[str]]:
    """A word may itself hold the separator, so it is whatever comes before the last `size` cells."""
    words, numbers = [], []
    for row in rows:
        word, _, rest = row.partition(separator)
        if rest.count(separator) >= size and not re.search(
            r"\d\.\d+$", (longer := row.rsplit(separator, size)[0])[-40:]
        ):
            word, rest = longer, row[len(longer) + 1 :]  # unless that is just a number too many
        words.append(word.strip(" "))
        numbers.append(rest)
    if all(re.match(rf'"?\d+"?{separator}', word) for word in words):  # a column of row numbers
        words = [word.partition(separator)[2] for word in words]
    if separator != " " or all(word[:1] == '"' for word in words):
        words = [
            word[1:-1].replace('""', '"') if len(word) > 2 and word[0] == word[-1] == '"' else word
            for word in words
        ]
    return words, numbers


def _parse(rows: list[str], words: list[str], separator: str, size: int) -> NDArray[np.float32]:
    def load(some: list[str]) -> NDArray[np.float32] | None:
        plain = str.maketrans({",": "," if separator == "," else ".", "−": "-", '"': ""})
        lines = (row.translate(plain) for row in some)
        try:
            with np.errstate(over="ignore"):
                vectors = np.loadtxt(lines, np.float32, comments=None, delimiter=separator, ndmin=2)
        except ValueError:
            return None
        return vectors if vectors.shape == (len(some), size) and np.abs(vectors).max() < 1e15 else None

    if (vectors := load(rows)) is not None:
        return vectors
    bad = next(n for n, row in enumerate(rows) if not row or load([row]) is None)
    raise InputError(
        "Word {number:,}, {word}, does not have {size:,} finite numbers.",
        number=bad + 1,
        word=words[bad][:60],
        size=size,
    )


def _too_few(count: int) -> InputError:
    return InputError(
        "A map needs at least {needed} words. There are {count}.", needed=MIN_WORDS, count=count
    )


def _finish(words: list[str], vectors: NDArray[np.float32], total: int, notes: list[Message]) -> Imported:
    rows = sorted({word: row for row, word in reversed(list(enumerate(words))) if word.strip()}.values())
    if len(rows) < MIN_WORDS:
        raise _too_few(len(rows))
    if len(words) < total:
        notes.append(
            Message(
                "Of {total:,} words, the first {kept:,} are kept. Such files list the commonest first.",
                total=total,
                kept=len(words),
            )
        )
    if len(rows) < len(words):
        notes.append(Message("Repeated or empty words left out: {count:,}.", count=len(words) - len(rows)))
    return Imported([words[row] for row in rows], vectors[rows], total, notes)
