"""Word vectors from a word2vec or GloVe text file, or from the Embedding Projector's two files."""

import io
import re
import zipfile
import zlib
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from engine.data.decoding import MEGABYTE, Decoding, decode, read_bytes, too_large
from engine.messages import N_, InputError, Message
from engine.settings import About

MAX_MEGABYTES = 200
MAX_WORDS = 100_000
MAX_NUMBERS = 15_000_000
MAX_DIMENSIONS = 2048
MIN_WORDS = 4
LINE = re.compile(r"[^\n]*\S[^\n]*")
NUMBER = r"[-+]?(?:\d+[.,]?\d*|\.\d+)(?:[eE][-+]?\d+)?"
LABELS = ("word", "words", "label", "token", "name", "text")


class VectorReading(Decoding):
    metadata: Annotated[
        str, About(N_("Labels"), N_("The Projector's file of words. Empty looks for it beside the vectors."))
    ] = ""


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


def read_vectors(path: Path, reading: VectorReading) -> Imported:
    content, labels = read_bytes(path, megabytes=MAX_MEGABYTES), None
    if content.startswith(b"PK\x03\x04"):
        content, labels = _unpack(content)
    if re.match(rb"\d+ \d+\n\S+ [^\n]{0,400}[\x00-\x08]", content):
        raise InputError(
            "This is word2vec's binary format. Save the vectors as text: in gensim, with {option}.",
            option="binary=False",
        )
    text, encoding = decode(content, reading.encoding)
    del content
    lines = (match[0].strip(" ") for match in LINE.finditer(text))
    top = list(islice(lines, 20))
    separator = next((mark for mark in "\t; ," if _numbers_at_end(top[len(top) // 2], mark) >= 2), " ")
    size = median_low(_numbers_at_end(line, separator) for line in top[len(top) // 3 :])
    if not 2 <= size <= MAX_DIMENSIONS:
        raise InputError(
            "A line of vectors is a word and then 2 to {most:,} numbers, unlike {line}.",
            most=MAX_DIMENSIONS,
            line=top[-1][:60],
        )
    promised = re.fullmatch(r"(\d+)\s+(\d+)", top[0])
    if promised and int(promised[2]) in (size, size - 1):
        size, top = int(promised[2]), top[1:]
    else:
        promised = None
        while _numbers_at_end(top[0], separator) < size or top[0].endswith(
            separator.join(map(str, range(size)))
        ):
            top = top[1:]  # a title, or the columns' names

    rest = chain(top, lines)
    rows = list(islice(rest, min(MAX_WORDS, MAX_NUMBERS // size)))
    total = len(rows) + sum(1 for _ in rest)
    if promised and int(promised[1]) > total:
        raise InputError(
            "The first line promises {promised:,} words, but there are {total:,}. Is the file cut short?",
            promised=int(promised[1]),
            total=total,
        )
    if all(row.strip(separator).count(separator) == size - 1 for row in rows[:20]):
        words = _labels(labels or _beside(path, reading), reading, total)[: len(rows)]
    else:
        words, rows = map(list, zip(*(_split(row, separator, size) for row in rows), strict=True))
    return _finish(words, _parse(rows, words, separator, size), total, encoding)


def _numbers_at_end(line: str, separator: str) -> int:
    cells = line[:100_000].rstrip(separator).split(separator)[::-1]
    return next((n for n, cell in enumerate(cells) if not re.fullmatch(NUMBER, cell.strip())), len(cells))


def _split(row: str, separator: str, size: int) -> tuple[str, str]:
    """A word may itself hold the separator, so it is whatever comes before the last `size` cells."""
    row = row.rstrip(separator)
    cut = row.find(separator)
    if row.count(separator) > size:
        longer = row.rsplit(separator, size)[0]
        cut = cut if re.search(r"\d\.\d+$", longer) else len(longer)  # a number too many is no part of a word
    word = row[:cut]
    is_quoted = separator != " " and len(word) > 2 and word[0] == word[-1] == '"'
    return word[1:-1].replace('""', '"') if is_quoted else word, row[cut + 1 :]


def _parse(rows: list[str], words: list[str], separator: str, size: int) -> NDArray[np.float32]:
    def load(some: list[str]) -> NDArray[np.float32] | None:
        lines = (row.rstrip(separator).replace(",", separator if separator == "," else ".") for row in some)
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


def bundle(contents: list[bytes]) -> bytes:
    """Files that belong together, as one zip. Equal files give equal bytes."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for number, content in enumerate(contents):
            archive.writestr(zipfile.ZipInfo(str(number)), content)
    return packed.getvalue()


def _unpack(content: bytes) -> tuple[bytes, bytes | None]:
    """The vectors and, if there are two files, their labels."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            entries = [
                e
                for e in archive.infolist()
                if not e.is_dir() and not re.search(r"(^|/)(\.|__MACOSX)", e.filename)
            ]
            if sum(entry.file_size for entry in entries) > MAX_MEGABYTES * MEGABYTE:
                raise too_large(MAX_MEGABYTES)
            if len(entries) in (1, 2):
                *labels, vectors = sorted(
                    (archive.read(entry) for entry in entries),
                    key=lambda file: sum(map(file[:2000].count, b"0123456789")),
                )
                return vectors, labels[0] if labels else None
    except (zipfile.BadZipFile, RuntimeError, NotImplementedError, zlib.error):
        pass
    raise InputError(
        "A zip must hold one text file of vectors, or the Projector's two files, with no password."
    )


def _beside(path: Path, reading: VectorReading) -> bytes:
    names = [re.sub("vectors?|vecs|tensors?", stem, path.name) for stem in ("metadata", "meta")] + [
        "metadata.tsv"
    ]
    found = [other for name in names if (other := path.with_name(name)) != path and other.is_file()]
    if not (reading.metadata or found):
        raise InputError("These vectors have no words. Give the Projector's metadata file with them.")
    return read_bytes(Path(reading.metadata) if reading.metadata else found[0], megabytes=MAX_MEGABYTES)


def _labels(content: bytes, reading: VectorReading, total: int) -> list[str]:
    """One on each line. With several columns, the first line names them."""
    rows = [line.split("\t") for line in decode(content, reading.encoding)[0].rstrip("\n").split("\n")]
    names = [name.lower() for name in rows.pop(0)] if len(rows) == total + 1 else []
    if len(rows) != total:
        raise InputError(
            "There are {vectors:,} vectors but {labels:,} labels.", vectors=total, labels=len(rows)
        )
    column = next((n for n, name in enumerate(names) if name in LABELS), 0)
    return [row[min(column, len(row) - 1)] for row in rows]


def _finish(words: list[str], vectors: NDArray[np.float32], total: int, encoding: str) -> Imported:
    first = {word: row for row, word in reversed(list(enumerate(words))) if word}
    if len(first) < MIN_WORDS:
        raise InputError(
            "A map needs at least {needed} words. There are {count}.", needed=MIN_WORDS, count=len(first)
        )
    notes, rows = [Message("Encoding: {encoding}.", encoding=encoding)], sorted(first.values())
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
