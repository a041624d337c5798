"""A run's spec: everything that decides its result."""

import hashlib
import os
import sys
from abc import abstractmethod
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

from engine.messages import N_
from engine.runs.digests import task_digest
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.settings import About, Settings

INTERVALS = 24
MAX_STEPS = 20_000
SEEDS = 1_000_000
PRESETS = {"quick": N_("Quick"), "default": N_("Standard"), "long": N_("Long"), "book": N_("The book's")}


class Spec(Settings):
    """The fields that every task has. A topic package adds its own."""

    task: ClassVar[str]
    travels: ClassVar[bool] = True  # its slices need nothing from this machine but the data

    data: Annotated[str, About(N_("Data"), N_("A catalogue name, or the hash of a file's content."))] = ""
    preset: Annotated[
        str, About(N_("Recipe"), N_("A starting point for the other settings."), choices=PRESETS)
    ] = "default"
    seed: Annotated[
        int, About(N_("Seed"), N_("Decides the initial weights and the batches."), bounds=(0, SEEDS - 1))
    ] = 0
    steps: Annotated[
        int, About(N_("Steps"), N_("How many updates to make."), bounds=(1, MAX_STEPS), follows_data=True)
    ] = 200

    @classmethod
    @abstractmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        """Complete the user's `choices` with the defaults that suit the data."""

    @abstractmethod
    def baselines(self, source: Source) -> dict[str, Metrics]:
        """The scores of simple methods on the same held-out data."""

    def examples_in(self, source: Source) -> int:
        """How many values, tokens or pairs it trains on. A generated stream has no end."""
        return sys.maxsize

    def more_data(self, source: Source) -> dict[str, Any]:
        """The changes that would let it train on more of its data."""
        return {name: 0 for name, value in self if name in ("first_tokens", "first_pairs") and value}

    def noise_in(self, source: Source) -> float:
        """A difference in the held-out score that chance alone could make, if it is large."""
        return 0.0

    def check(self, source: Source) -> None:
        """Refuse a spec that was not made by `resolve`, and would not have been: one from a link, say."""
        self.resolve(source, self.model_dump())

    @property
    def intervals(self) -> int:
        """How many times to evaluate. A task whose scores are dear, next to its training, takes fewer."""
        return INTERVALS

    @property
    def package(self) -> str:
        """Of its topic."""
        return type(self).__module__.rpartition(".")[0]

    @property
    def next_seed(self) -> int:
        return (self.seed + 1) % SEEDS

    def key(self) -> str:
        """Two runs with one key have one result, so changed code never finds an old run."""
        identity = f"{self.task} {self.model_dump_json()} {task_digest(self.package)} {device()}"
        return hashlib.sha256(identity.encode()).hexdigest()[:24]

    def positions(self) -> tuple[int, ...]:
        """The steps that have a checkpoint: a quadratic grid, since most changes come early.

        Position i of n is at step i + (steps − n)·(i/n)², so no two share a step.
        """
        n = min(self.intervals, self.steps)
        return tuple(i + round((self.steps - n) * (i / n) ** 2) for i in range(n + 1))


def device() -> str:
    """Where torch tasks train."""
    return os.environ.get("SEQLAB_DEVICE") or "cpu"


def round_steps(steps: float) -> int:
    """To two digits, within the limits.

    >>> round_steps(1234.5), round_steps(3), round_steps(1e9)
    (1200, 10, 20000)
    """
    return min(max(10, int(float(f"{steps:.2g}"))), MAX_STEPS)
