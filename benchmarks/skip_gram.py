"""Skip-gram against gensim at equal settings, over several seeds. This needs wikitext2-train.txt."""

from pathlib import Path

import numpy as np

from benchmarks.timing import Rows
from benchmarks.vectors import EQUAL, METHODS, with_gensim, with_seqlab
from engine.api import train
from engine.embeddings.dataset import DataConfig, prepare

SEEDS = (0, 1, 2)


def span(scores: list[float]) -> str:
    return f"{np.mean(scores):.3f} ({min(scores):.3f} to {max(scores):.3f})"


def measure(scratch: Path, text: Path) -> Rows:
    train("word-vectors", "brackets", **EQUAL)  # numba compiles once for each size
    for threads in (1, 2):
        fast, slow, ours, theirs = [], [], [], []
        for seed in SEEDS:
            choices = METHODS["Skip-gram"] | {"threads": threads, "seed": seed}
            seconds, _whole, run = with_seqlab("wikitext-2", choices)
            other_seconds, _whole, scores = with_gensim(
                "wikitext-2", prepare(run.source, DataConfig()), choices
            )
            fast.append(seconds)
            slow.append(other_seconds)
            ours.append(run.points[-1].metrics["wordsim"])
            theirs.append(scores["wordsim"])
        times = f"{np.mean(fast):.1f} s against {np.mean(slow):.1f} s: {sum(slow) / sum(fast):.1f}×"
        yield (
            f"Skip-gram against gensim, threads: {threads}",
            f"{times}; WordSim {span(ours)} against {span(theirs)}",
        )
