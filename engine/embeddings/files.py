"""Word vectors into and out of SeqLab."""

import io
from zipfile import ZipFile

import numpy as np

from engine.data.decoding import Decoding
from engine.data.vectors_reader import Imported, read_vectors
from engine.embeddings.scores import Evaluator
from engine.embeddings.space import Space, Words
from engine.runs.source import Source
from engine.runs.task import Metrics

NO_BREAK = "\N{NO-BREAK SPACE}"  # a plain space would end the word


def open_vectors(source: Source, reading: Decoding) -> tuple[Space, Imported, Metrics, Metrics]:
    """The space, how its file was read, its scores, and their coverage."""
    assert source.path
    found = read_vectors(source.path, reading)
    space = Space(Words(found.words), found.vectors)
    exam = Evaluator(space.words)
    return space, found, exam(space.vectors), exam.coverage


def as_word2vec(space: Space) -> bytes:
    """The text format: a line with the two sizes, then a word and its numbers on each line."""
    lines = (
        f"{NO_BREAK.join(word.split())} {numbers}"
        for word, numbers in zip(space.words, _numbers(space, " "), strict=True)
    )
    return "\n".join(["{} {}".format(*space.vectors.shape), *lines, ""]).encode()


def as_projector(space: Space) -> bytes:
    """A zip of the two files that the Embedding Projector loads."""
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("vectors.tsv", "\n".join([*_numbers(space, "\t"), ""]))
        archive.writestr("metadata.tsv", "\n".join([*(" ".join(word.split()) for word in space.words), ""]))
    return packed.getvalue()


def _numbers(space: Space, separator: str) -> list[str]:
    np.savetxt(text := io.StringIO(), space.vectors, "%.7g", separator)
    return text.getvalue().splitlines()
