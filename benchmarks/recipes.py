"""The two slow presets on The Time Machine: `long`, and the book's own."""

from pathlib import Path

from benchmarks.language import TIME_MACHINE, score
from benchmarks.timing import Rows
from engine.api import train
from engine.language.dataset import DataConfig, prepare
from engine.language.diagnostics import Inspector
from engine.language.sampling import Sampling


def measure(scratch: Path, text: Path) -> Rows:
    yield "`long` on `time-machine`", f"{score(train('language-model', 'time-machine', preset='long')):.2f}"
    run = train("language-model", "time-machine", preset="book", model="gru")
    inspector = Inspector.of(run, -1, prepare(TIME_MACHINE, DataConfig(first_tokens=10_000)))
    copied = inspector.generate("time traveller", Sampling(temperature=0)).copied_share
    yield (
        "`book` GRU on `time-machine`",
        f"training {score(run, 'train'):.2f}, held out {score(run):.1f}; {copied:.0%} of a sample is copied",
    )
