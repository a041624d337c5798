"""Language models on The Time Machine against the book's GRU recipe, then on other texts.

This needs timemachine.txt and tinyshakespeare.txt. SEQLAB_CHINESE_TEXT may name a Chinese text to add.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import torch
from torch import nn
from torch.nn.functional import cross_entropy, one_hot

from benchmarks.timing import Rows, peak_memory, spread, timed
from engine.api import read_text, train
from engine.doctor.criteria import overfitted_since
from engine.language import counting
from engine.language.dataset import DataConfig, Dataset, prepare
from engine.language.diagnostics import Inspector
from engine.language.sampling import Sampling
from engine.runs.source import Source
from engine.runs.store import Run

BOOKS_BEST = 4.56
BOOK_EPOCHS = 42  # its held-out perplexity rises from about epoch 36
TIME_MACHINE = Source("time-machine")


def textbook(dataset: Dataset) -> tuple[float, float]:
    """The best held-out perplexity of the book's GRU, and the training seconds until then.

    One-hot input, 256 units, 32 rows of 35 steps from a random offset, state carried, SGD at 1, clipped at 1.
    """
    torch.manual_seed(0)
    size, ids = len(dataset.vocabulary), torch.from_numpy(dataset.ids).long()
    gru, head = nn.GRU(size, 256), nn.Linear(256, size)
    weights = [*gru.parameters(), *head.parameters()]
    optimiser, seconds, scores = torch.optim.SGD(weights, 1), 0.0, []
    for epoch in range(BOOK_EPOCHS):
        began, state = perf_counter(), torch.zeros(1, 32, 256)
        text = ids[int(torch.randint(35, ())) : dataset.split]
        columns = text[: len(text) // 32 * 32].reshape(32, -1).T
        for start in range(0, len(columns) - 35, 35):
            outputs, state = gru(one_hot(columns[start : start + 35], size).float(), state.detach())
            optimiser.zero_grad()
            cross_entropy(head(outputs).flatten(0, 1), columns[start + 1 : start + 36].flatten()).backward()
            nn.utils.clip_grad_norm_(weights, 1)
            optimiser.step()
        seconds += perf_counter() - began
        if epoch >= 24:
            with torch.no_grad():
                logits = head(gru(one_hot(ids[dataset.split - 1 : -1], size).float())[0])
                scores.append((cross_entropy(logits, ids[dataset.split :]).exp().item(), seconds))
    return min(scores)


def score(run: Run, part: str = "heldout") -> float:
    return run.points[-1].metrics[f"{part}_perplexity"]


def result(run: Run) -> str:
    baselines = {
        name: metrics["heldout_perplexity"] for name, metrics in run.spec.baselines(run.source).items()
    }
    counted = f"bigram {baselines['bigram']:.2f}, 5-gram {baselines['kneser-ney']:.2f}"
    return f"{score(run):.2f} in {run.points[-1].seconds:.1f} s; {counted}"


def measure(scratch: Path, text: Path) -> Rows:
    fit, dataset = partial(train, "language-model", fresh=True), prepare(TIME_MACHINE, DataConfig())
    best, slow = textbook(dataset)
    yield "The book's GRU recipe", f"best perplexity {best:.2f}, after {slow:.0f} s"
    goal, quick = min(best, BOOKS_BEST), [fit("time-machine", preset="quick", seed=seed) for seed in range(3)]
    fast = [
        next((p.seconds for p in run.points if p.metrics["heldout_perplexity"] < goal), float("inf"))
        for run in quick
    ]
    yield f"`quick` passes {goal:.2f}, three seeds", f"{spread(fast)}; {slow / median(fast):.0f}× sooner"

    began, run = perf_counter(), fit("time-machine")
    extra = (perf_counter() - began) / run.points[-1].seconds - 1
    yield "`default` on `time-machine`", f"{result(run)}; evaluation and storing add {extra:.0%}"
    yield from diagnostics(run, dataset)

    short = scratch / "short.txt"
    short.write_text(read_text("shakespeare")[:20_000], "utf-8")
    others = {
        "`shakespeare`": "shakespeare",
        "`state-of-the-union`": "state-of-the-union",
        "a 20 KB text": str(short),
    }
    for name, data in (others | {"the Chinese text": os.environ.get("SEQLAB_CHINESE_TEXT", "")}).items():
        if data:
            run = fit(data)
            yield (
                f"`default` on {name}",
                result(run)
                + ("; the lab reports overfitting" if overfitted_since("language-model", run.points) else ""),
            )

    for unit in ("characters", "words"):
        command = [
            sys.executable,
            "-m",
            "engine",
            "train",
            "language-model",
            "preset=quick",
            f"unit={unit}",
            f"--data={text}",
        ]
        with (
            subprocess.Popen(command, stdout=subprocess.DEVNULL) as process,
            peak_memory(process.pid) as peaks,
        ):
            process.wait()
        yield f"Peak memory of training on the large text, by {unit}", f"{peaks[0]:.2f} GB"


def diagnostics(run: Run, dataset: Dataset) -> Rows:
    """Each at five checkpoints, loading included, so that nothing comes from a cache."""
    text, config = "".join(dataset.spell(dataset.ids[-200:])), counting.Counting(order=7)
    views = {
        "Reading 200 tokens: surprise, guesses and gates": lambda at: Inspector.of(run, at, dataset).trace(
            text
        ),
        "Writing 200 tokens after 200": lambda at: Inspector.of(run, at + 5, dataset).generate(
            text, Sampling()
        ),
        "Searching for a unit": lambda at: Inspector.of(run, at + 10, dataset).find_unit("word"),
        "7-gram: next token and its arithmetic": lambda at: counting.next_tokens(
            TIME_MACHINE, config, text, ""
        ),
        "7-gram: writing 200 tokens": lambda at: counting.sample(
            TIME_MACHINE, config, text, Sampling(draw=at)
        ),
    }
    counting.score_orders(TIME_MACHINE, DataConfig(), 1.0)
    for name, view in views.items():
        yield name, spread([timed(partial(view, at)) for at in range(5)])
