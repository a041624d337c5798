"""A topic's one declaration: its settings, its task, how its runs are judged, and where they are shown."""

from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from typing import NamedTuple

from engine.messages import InputError
from engine.runs.source import Source
from engine.runs.spec import Spec
from engine.runs.task import Task

# A task's name → its package, which has `TOPIC` in topic.py and `open_task` in task.py.
TASKS = {
    "forecast": "engine.forecasting",
    "language-model": "engine.language",
    "recall": "engine.gradients",
    "translation": "engine.translation",
    "word-vectors": "engine.embeddings",
    "kernel-regression": "engine.attention",
    "pretrain": "engine.contextual",
    "fine-tune": "engine.contextual.transfer",
}


class VerdictCriteria(NamedTuple):
    """What the doctor judges a run by. A margin is the smallest difference that is not noise."""

    score: str  # a held-out metric
    floor: str  # the baseline that any model beats once it has learned something
    train: str = ""  # a metric of the fit to the training part, which has a held-out counterpart
    margin: float = 0.0  # in points; 0 marks an error, for which lower is better and ratios count
    least: int = 0  # training examples
    slip: float = 0.0  # how much worse than its best the held-out fit must get, as a share, to be overfitting

    def is_better(self, score: float, other: float) -> bool:
        return score > other if self.margin else score < other


@dataclass(frozen=True, kw_only=True)
class Topic:
    spec: type[Spec]
    kind: str  # of data
    data: str  # the default, from the catalogue
    criteria: VerdictCriteria
    lab: str  # the address of the lab that opens its runs
    mode: str = ""  # of that lab, if it has several


def find_topic(task: str) -> Topic:
    if task not in TASKS:
        raise InputError("There is no task {name}. The tasks are {names}.", name=task, names=", ".join(TASKS))
    return import_module(f"{TASKS[task]}.topic").TOPIC


def open_task(spec: Spec, source: Source) -> AbstractContextManager[Task]:
    """The task at step 0. Its libraries load only now, so that a spec can be made and shown without them."""
    return import_module(f"{TASKS[spec.task]}.task").open_task(spec, source)
