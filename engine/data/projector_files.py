"""The Embedding Projector keeps its vectors in one file and their words in another."""

import re
from pathlib import Path

from engine.messages import InputError

LABELS = ("word", "words", "label", "token", "name", "text", "term")


def tell_apart(files: list[bytes]) -> tuple[bytes, bytes | None]:
    """The vectors and, if there are two files, their labels."""
    *labels, vectors = sorted(files, key=lambda file: sum(map(file[:2000].count, b"0123456789")))
    return vectors, labels[0] if labels else None


def labels_beside(path: Path) -> Path:
    names = [re.sub("vectors?|vecs|tensors?", stem, path.name) for stem in ("metadata", "meta")]
    for other in map(path.with_name, [*names, "metadata.tsv"]):
        if other != path and other.is_file():
            return other
    raise InputError("These vectors have no words. Give the Projector's metadata file with them.")


def read_labels(text: str, count: int) -> list[str]:
    """One on each line. A first line of names is there if there are several columns, or if it says `word`."""
    rows = [line.split("\t") for line in text.split("\n")]
    has_names = rows[0][0].lower() in LABELS or len(rows[0]) > 1
    filled = len(text.rstrip("\n").split("\n"))
    names = [name.lower() for name in rows.pop(0)] if has_names and filled > count else []
    if not filled - bool(names) <= count <= len(rows):  # the last labels may be blank
        raise InputError(
            "There are {vectors:,} vectors but {labels:,} labels.", vectors=count, labels=filled - bool(names)
        )
    columns = [["".join(row[n : n + 1]) for row in rows[:count]] for n in range(len(rows[0]))]
    named = (column for name, column in zip(names, columns, strict=False) if name in LABELS)
    wordy = (column for column in columns if not all(map(str.isdigit, column)))
    return next(named, None) or next(wordy, columns[0])
