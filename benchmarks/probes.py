"""Whether a second thread or bfloat16 would speed up the default runs' steps. SeqLab uses neither."""

from functools import partial
from pathlib import Path

import torch

from benchmarks.timing import Rows, timed
from engine.api import TASKS
from engine.data.catalogue import find
from engine.runs.task import Task

STEPS, REPEATS = 15, 3
WAYS = {"": (1, False), "two threads": (2, False), "bfloat16": (1, True)}


def steps(task: Task, threads: int, is_half: bool) -> None:
    torch.set_num_threads(threads)
    for index in range(STEPS):
        with torch.autocast("cpu", torch.bfloat16, enabled=is_half):
            task.step(index)


def measure(scratch: Path, text: Path) -> Rows:
    ways = {
        way: how for way, how in WAYS.items() if not how[1] or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    }
    for name in ("forecast", "language-model", "translation", "pretrain"):
        source = find(TASKS[name].data, TASKS[name].kind)
        with TASKS[name].spec_class().resolve(source, {}).open_task(source) as task:
            seconds = {
                way: min(timed(partial(steps, task, *how)) for _ in range(REPEATS))
                for way, how in ways.items()
            }
        usual = seconds.pop("")
        yield (
            f"`{name}`: the speed of a step",
            "; ".join(f"{way} {usual / own:.2f}×" for way, own in seconds.items()),
        )
