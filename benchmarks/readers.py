"""The command line from start to finish, on small and large files."""

import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import Rows, spread, timed


def command(*arguments: str | Path) -> str:
    run = partial(
        subprocess.run, [sys.executable, "-m", "engine", *arguments], check=True, capture_output=True
    )
    return spread([timed(run) for _ in range(3)])


def measure(scratch: Path, text: Path) -> Rows:
    steps = np.arange(1_000_000)
    values = 50 + 9 * np.sin(2 * np.pi * steps / 24) + np.random.default_rng(0).standard_normal(len(steps))
    table = pd.DataFrame(
        {"time": pd.date_range("1905", periods=len(steps), freq="h"), "load": values.round(2)}
    )
    plain, german = scratch / "plain.csv", scratch / "german.csv"
    table.to_csv(plain, index=False)
    table.to_csv(german, index=False, sep=";", decimal=",", date_format="%d.%m.%Y %H:%M")
    yield "`read series co2`", command("read", "series", "co2")
    yield "`read series`, a million rows", command("read", "series", plain)
    yield "The same with day-first dates and decimal commas", command("read", "series", german)
    yield "`read text`, the large text", command("read", "text", text)
    yield "`train forecast`", command("train", "forecast", "--fresh")
    yield "`train forecast`, a million rows", command("train", "forecast", "--fresh", "--data", plain)
