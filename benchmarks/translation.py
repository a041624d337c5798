"""Translators on Tatoeba against the book's Transformer, then on other pairs. This needs both files."""

import math
import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, pad

from benchmarks.timing import Rows, peak_memory
from engine.api import train
from engine.nn.transformer import positional_encoding
from engine.runs.source import Source
from engine.runs.store import Run
from engine.translation.dataset import BOS, EOS, PAD, DataConfig, Dataset, prepare
from engine.translation.entries import MODELS
from engine.translation.scores import Scorer

BOOK_SECONDS, SCORING_EVERY = 300, 30
WIDTH, STEPS = 32, 10


class Textbook(nn.Module):
    """The book's sizes in torch's own layers, which spares it the defects of the book's decoder."""

    def __init__(self, dataset: Dataset) -> None:
        super().__init__()
        self.source, self.target = (
            nn.Embedding(len(side.vocabulary), WIDTH) for side in (dataset.source, dataset.target)
        )
        self.layers = nn.Transformer(WIDTH, 4, 2, 2, 64, dropout=0.1, batch_first=True)
        self.layers.encoder.use_nested_tensor = False
        self.head = nn.Linear(WIDTH, len(dataset.target.vocabulary))

    def forward(self, source: Tensor, read: Tensor) -> Tensor:
        x, y = (
            e * math.sqrt(WIDTH) + positional_encoding(e.shape[1], WIDTH)
            for e in (self.source(source), self.target(read))
        )
        future, padding = nn.Transformer.generate_square_subsequent_mask(read.shape[1]), source == PAD
        return self.layers(
            x, y, tgt_mask=future, src_key_padding_mask=padding, memory_key_padding_mask=padding
        )


def textbook(dataset: Dataset) -> tuple[float, float]:
    """The best held-out BLEU, and the seconds until then. Batches of 64 × 10, Adam at 0.005, clip 1."""
    torch.manual_seed(0)
    model, seconds, scores = Textbook(dataset), 0.0, list[tuple[float, float]]()
    optimiser = torch.optim.Adam(model.parameters(), 0.005)
    sources, targets, heldout = (
        torch.from_numpy(ids[:, :STEPS]).long()
        for ids in (dataset.source.ids, dataset.target.ids, dataset.heldout_ids[0])
    )
    while True:
        for rows in torch.randperm(len(sources)).split(64):
            began = perf_counter()
            logits = model.head(model(sources[rows], pad(targets[rows, :-1], (1, 0), value=BOS)))
            optimiser.zero_grad()
            cross_entropy(logits.flatten(0, 1), targets[rows].flatten(), ignore_index=PAD).backward()
            nn.utils.clip_grad_norm_(model.parameters(), 1)
            optimiser.step()
            seconds += perf_counter() - began
            if seconds > SCORING_EVERY * (len(scores) + 1):
                with torch.no_grad():
                    read = torch.full((len(heldout), 1), BOS)
                    for _ in range(STEPS):
                        best = EOS + model.head(model.eval()(heldout, read)[:, -1:])[..., EOS:].argmax(-1)
                        read = torch.cat([read, best], 1)
                model.train()
                scores.append(
                    (Scorer.of(dataset)(dataset.target.spell(read[:, 1:].numpy()))["heldout_bleu"], seconds)
                )
                if seconds > BOOK_SECONDS:
                    return max(scores)


def passes(run: Run, bleu: float) -> float:
    return next((point.seconds for point in run.points if point.metrics["heldout_bleu"] >= bleu), math.inf)


def result(run: Run) -> str:
    bleu, chrf = (run.points[-1].metrics[f"heldout_{score}"] for score in ("bleu", "chrf"))
    return f"BLEU {bleu:.1f}, chrF {chrf:.1f} in {run.points[-1].seconds:.1f} s"


def baselines(run: Run) -> str:
    scores = run.spec.baselines(run.source)
    return "; ".join(
        f"`{name}` {scores[name]['heldout_bleu']:.1f}" for name in ("word-by-word", "nearest-sentence")
    )


def measure(scratch: Path, text: Path) -> Rows:
    fit = partial(train, "translation", fresh=True)
    best, slow = textbook(prepare(Source("tatoeba-fr"), DataConfig()))
    yield (
        "`tatoeba-fr`: the book's Transformer, for five minutes",
        f"best BLEU {best:.1f}, after {slow:.0f} s",
    )
    for model in MODELS:
        began, run = perf_counter(), fit("tatoeba-fr", model=model)
        extra, fast = (perf_counter() - began) / run.points[-1].seconds - 1, passes(run, best)
        race = f"; passes the book's in {fast:.1f} s, {slow / fast:.0f}× sooner" if fast < math.inf else ""
        yield f"`tatoeba-fr`: `{model}`", f"{result(run)}{race}; evaluation and storing add {extra:.0%}"
    yield "`tatoeba-fr`: the baselines' BLEU", baselines(run)

    command = [sys.executable, "-m", "engine", "train", "translation", "preset=long", "--data=tatoeba-fr"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process, peak_memory(process.pid) as peaks:
        process.wait()
    yield (
        "`tatoeba-fr`: `luong`, `long`",
        f"{result(train('translation', 'tatoeba-fr', preset='long'))}; peak memory {peaks[0]:.2f} GB",
    )
    run = fit("tatoeba-zh")
    yield "`tatoeba-zh`: `luong`", f"{result(run)}; {baselines(run)}"

    for model in list(MODELS)[1:]:
        runs = [fit("grammar-fr", model=model, seed=seed) for seed in range(3)]
        aligned, moved = (
            min(run.points[-1].metrics[f"{part}_alignment"] for run in runs)
            for part in ("heldout", "reordered")
        )
        yield (
            f"`grammar-fr`: `{model}`, the worst of three seeds",
            f"BLEU 90 in {max(passes(run, 90) for run in runs):.1f} s; "
            f"aligned {aligned:.0%}, reordered words {moved:.0%}",
        )
