"""The context lab: pretraining against its targets and the book's recipe, and transfer."""

from pathlib import Path
from statistics import fmean

from benchmarks.timing import Rows, spread
from engine.api import train
from engine.contextual.transfer.entries import METHODS
from engine.contextual.transfer.spec import has_tatoeba
from engine.runs.store import Run


def scores(*runs: Run) -> str:
    masked, following = (
        fmean(run.points[-1].metrics[f"{name}_accuracy"] for run in runs)
        for name in ("masked", "next_sentence")
    )
    seconds = spread([run.points[-1].seconds for run in runs])
    return f"masked {masked:.1%}, next sentence {following:.1%}, in {seconds}"


def measure(scratch: Path, text: Path) -> Rows:
    run = train("pretrain")
    commonest = run.spec.baselines(run.source)["unigram"]["masked_accuracy"]
    twice = next(point.seconds for point in run.points if point.metrics["masked_accuracy"] > 2 * commonest)
    yield "BERT, `default`", f"{scores(run)}; twice the commonest word's {commonest:.1%} after {twice:.1f} s"
    yield (
        "BERT, `long`, mean of three seeds",
        scores(*(train("pretrain", preset="long", seed=s) for s in range(3))),
    )
    yield "BERT, `book`", scores(train("pretrain", preset="book"))
    for model in ("gpt", "elmo"):
        run = train("pretrain", model=model)
        unigram, last = run.spec.baselines(run.source)["unigram"]["heldout_perplexity"], run.points[-1]
        own = last.metrics["heldout_perplexity"]
        yield (
            f"`{model}`, `default`",
            f"perplexity {own:.0f} in {last.seconds:.1f} s; unigram {unigram:.0f}",
        )
    for data in ("era", "same-speech"):
        for count in (128, 2048):
            methods = [name for name in METHODS if name != "cove" or has_tatoeba()]
            runs = {name: train("fine-tune", data, model=name, examples=count) for name in methods}
            found = {name: run.points[-1].metrics for name, run in runs.items()}
            found |= runs["bert"].spec.baselines(runs["bert"].source)
            yield (
                f"`{data}`, {count:,} examples",
                ", ".join(f"`{name}` {metrics['heldout_accuracy']:.0%}" for name, metrics in found.items()),
            )
