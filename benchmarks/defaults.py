"""Every task's default run from the command line: on an empty store, and again from the store."""

from pathlib import Path

import engine
from benchmarks.own_data import command, judged
from benchmarks.timing import Rows
from engine.runs.topics import TASKS


def measure(scratch: Path, text: Path) -> Rows:
    for task in TASKS:
        cold, stored, run = command("train", task, "--fresh"), command("train", task), engine.train(task)
        times = f"{cold:.1f} s, of which {run.points[-1].seconds:.1f} train; stored {stored:.1f} s"
        yield f"`train {task}`", f"{times}. {judged(run)}"
