"""Word vectors against gensim and plain PyTorch, at equal settings. This needs wikitext2-train.txt."""

import re
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
import torch
from gensim.models import FastText, Word2Vec

from benchmarks.timing import Rows, peak_memory
from engine.api import read_text, train
from engine.embeddings import tables
from engine.embeddings.dataset import BLOCK, DataConfig, Dataset, prepare
from engine.embeddings.scores import Evaluator
from engine.embeddings.weighting import glove_weight
from engine.runs.keeping import forget_prepared
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.task import Metrics

EQUAL: dict[str, Any] = {"dimensions": 100, "window": 5, "negatives": 5, "subsample": 1e-4, "epochs": 5}
BUCKETS = 100_000
METHODS: dict[str, dict[str, Any]] = {
    "Skip-gram": {"learning_rate": 0.05},
    "CBOW": {"model": "cbow", "learning_rate": 0.05},
    "Hierarchical softmax": {"objective": "hierarchical", "learning_rate": 0.025},
    "fastText": {"model": "fasttext", "learning_rate": 0.05, "buckets": BUCKETS},
}


def with_gensim(data: str, ours: Dataset, choices: dict[str, Any]) -> tuple[float, float, Metrics]:
    """Seconds of training, seconds from the raw text on, and the scores."""
    began, words = perf_counter(), re.findall(r"[^\W\d_]+", read_text(data).lower())
    sentences = [words[at : at + BLOCK] for at in range(0, len(words), BLOCK)]
    hierarchical, subwords = "objective" in choices, choices.get("model") == "fasttext"
    model = (FastText if subwords else Word2Vec)(
        vector_size=100, window=5, sample=1e-4, min_count=5,
        alpha=choices["learning_rate"], workers=choices["threads"], seed=choices.get("seed", 0),
        sg=int(choices.get("model") != "cbow"), hs=int(hierarchical), negative=0 if hierarchical else 5,
        **({"bucket": BUCKETS} if subwords else {}),
    )  # fmt: skip
    model.build_vocab(sentences)
    prepared = perf_counter()
    model.train(sentences, total_examples=len(sentences), epochs=5)
    done, missing = perf_counter(), np.zeros(100, np.float32)
    vectors = np.array([model.wv[word] if word in model.wv else missing for word in ours.words])
    return done - prepared, done - began, Evaluator.on(ours)(vectors)


def with_seqlab(data: str, choices: dict[str, Any]) -> tuple[float, float, Run]:
    """From the raw text, the time also holds all the evaluations and checkpoints."""
    forget_prepared()
    began, run = perf_counter(), train("word-vectors", data, fresh=True, **EQUAL | choices)
    return run.points[-1].seconds, perf_counter() - began, run


def plain_glove(data: Dataset, epochs: int) -> tuple[float, Metrics]:
    """Minibatches of 4,096 pairs, with sparse gradients and AdaGrad."""
    pairs = tables.shuffled_pairs(data, 5)
    i, j = (torch.from_numpy(pairs[name].astype(np.int64)) for name in ("centre", "context"))
    log_x, h = torch.from_numpy(np.log(pairs["x"])), torch.from_numpy(glove_weight(pairs["x"], 48))
    v, u, b, c = layers = [
        torch.nn.Embedding(len(data.words), size, sparse=True) for size in (100, 100, 1, 1)
    ]
    for layer in layers:
        torch.nn.init.uniform_(layer.weight, -0.01, 0.01)
    optimiser, began = torch.optim.Adagrad([layer.weight for layer in layers], 0.05), perf_counter()
    for _ in range(epochs):
        for rows in torch.randperm(len(i)).split(4096):
            guess = (v(i[rows]) * u(j[rows])).sum(1) + (b(i[rows]) + c(j[rows]))[:, 0]
            optimiser.zero_grad()
            (h[rows] * (guess - log_x[rows]) ** 2).sum().backward()
            optimiser.step()
    return perf_counter() - began, Evaluator.on(data)((v.weight + u.weight).detach().numpy())


def quality(ours: Metrics, theirs: Metrics) -> str:
    return (
        f"WordSim {ours['wordsim']:.3f} against {theirs['wordsim']:.3f}; "
        f"analogies {ours['analogy']:.0%} against {theirs['analogy']:.0%}"
    )


def race(name: str, data: str, choices: dict[str, Any]) -> tuple[str, str]:
    fast, whole, run = with_seqlab(data, choices)
    slow, slow_whole, scores = with_gensim(data, prepare(run.source, DataConfig()), choices)
    times = f"{fast:.1f} s against {slow:.1f}: {slow / fast:.1f}×; from raw text {slow_whole / whole:.1f}×"
    return name, f"{times}; {quality(run.points[-1].metrics, scores)}"


def measure(scratch: Path, text: Path) -> Rows:
    for model in ("fasttext", "glove"):  # numba compiles once for each size, and keeps the result on disk
        train("word-vectors", "brackets", model=model, **EQUAL)
    for corpus, data in {"`wikitext-2`": "wikitext-2", "The large text": str(text)}.items():
        for method, choices in METHODS.items():
            yield race(f"{corpus}: {method}", data, choices | {"threads": 1})

    fast, _, run = with_seqlab("wikitext-2", {"model": "glove"})
    slow, scores = plain_glove(prepare(Source("wikitext-2"), DataConfig()), EQUAL["epochs"])
    yield (
        "`wikitext-2`: GloVe",
        f"{fast:.1f} s against {slow:.1f}: {slow / fast:.0f}×; " + quality(run.points[-1].metrics, scores),
    )

    began, run = perf_counter(), train("word-vectors", fresh=True)
    yield (
        "The default run",
        f"{run.points[-1].seconds:.1f} s of training; {perf_counter() - began:.1f} s in all",
    )
    for model in ("fasttext", "glove"):
        command = [
            sys.executable,
            "-m",
            "engine",
            "train",
            "word-vectors",
            f"model={model}",
            "dimensions=100",
        ]
        with (
            subprocess.Popen([*command, f"--data={text}"], stdout=subprocess.DEVNULL) as process,
            peak_memory(process.pid) as peaks,
        ):
            process.wait()
        yield f"Peak memory of `{model}` on the large text", f"{peaks[0]:.2f} GB"
