"""Whether a second thread or bfloat16 would speed up the default runs' steps. SeqLab uses neither."""

from functools import partial
from pathlib import Path

import torch

from benchmarks.timing import Rows, timed
from engine.data.catalogue import find
from engine.runs.task import Task
from engine.runs.topics import find_topic, open_task

STEPS, REPEATS = 15, 3
WAYS = {"": (1, False), "two threads": (2, False), "bfloat16": (1, True)}


def steps(task: Task, threads: int, is_half: bool) -> None:
    torch.set_num_threads(threads)
    for index in range(STEPS):
        with torch.autocast("cpu", torch.bfloat16, enabled=is_half):
            task.step(index)


def measure(scratch: Path, text: Path) -> Rows:
    ways = {
        way: config
        for way, config in WAYS.items()
        if not config[1] or torch.ops.mkldnn._is_mkldnn_bf16_supported()
    }
    for name in ("forecast", "language-model", "translation", "pretrain"):
        source = find(find_topic(name).data, find_topic(name).kind)
        with open_task(find_topic(name).spec.resolve(source, {}), source) as task:
            seconds = {
                way: min(timed(partial(steps, task, *config)) for _ in range(REPEATS))
                for way, config in ways.items()
            }
        usual = seconds.pop("")
        yield (
            f"`{name}`: the speed of a step",
            "; ".join(f"{way} {usual / own:.2f}×" for way, own in seconds.items()),
        )
