"""t-SNE against scikit-learn, BPE against Hugging Face, and a large file. This needs WikiText-2."""

import os
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
from sklearn.manifold import TSNE
from tokenizers import Tokenizer, models, pre_tokenizers, trainers

from benchmarks.readers import command
from benchmarks.timing import Rows, spread, timed
from engine.api import read_text, train
from engine.embeddings.dataset import DataConfig, prepare
from engine.embeddings.files import as_word2vec
from engine.embeddings.maps import Packed, draw_map, preserved
from engine.embeddings.space import Space, Words
from engine.embeddings.vectors import space_of
from engine.text import bpe

MERGES = 2000


def hugging_face(text: str) -> None:
    tokeniser = Tokenizer(models.BPE())
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    trainer = trainers.BpeTrainer(vocab_size=len(set(text)) + MERGES, show_progress=False)
    tokeniser.train_from_iterator(text.splitlines(), trainer)


def ours(text: str) -> None:
    bpe.learn(bpe.count_pieces(text), MERGES)


def measure(scratch: Path, text: Path) -> Rows:
    run = train("word-vectors", "wikitext-2", dimensions=100)
    space = space_of(run, -1, prepare(run.source, DataConfig()))
    x = space.unit[space.words.notable[:2000]]
    draw_map("tsne", Packed.of(x[:50]), 2, None)
    began, found = perf_counter(), draw_map("tsne", Packed.of(x), 2, None)
    middle, points = perf_counter(), TSNE(n_jobs=1, random_state=0).fit_transform(x)
    fast, slow = middle - began, perf_counter() - middle
    kept = f"neighbours kept {found.kept:.3f} against {preserved(x, points):.3f}"
    yield (
        "t-SNE of 2,000 words, against scikit-learn",
        f"{fast:.2f} s against {slow:.2f}: {slow / fast:.1f}×; {kept}",
    )

    os.environ["RAYON_NUM_THREADS"] = "1"
    for name, data in {"`wikitext-2`": "wikitext-2", "the large text": str(text)}.items():
        own, theirs = (
            [timed(partial(learn, read_text(data))) for _ in range(3)] for learn in (ours, hugging_face)
        )
        yield (
            f"{MERGES:,} merges on {name}, against `tokenizers`",
            f"{spread(own)} against {spread(theirs)}: {median(own) / median(theirs):.2f} of the time",
        )

    vectors = np.random.default_rng(0).standard_normal((400_000, 50)).round(5).astype(np.float32)
    (file := scratch / "glove.txt").write_bytes(
        as_word2vec(Space(Words([f"w{n}" for n in range(400_000)]), vectors))
    )
    yield (
        f"`read vectors`, 400,000 words of 50 dimensions ({file.stat().st_size / 1e6:.0f} MB)",
        command("read", "vectors", file),
    )
    large = Space(Words([f"w{n}" for n in range(100_000)]), vectors.reshape(100_000, 200))
    yield (
        "Neighbours among 100,000 words of 200 dimensions",
        spread([timed(partial(large.neighbours, f"w{n}")) for n in range(9)]),
    )
