"""The settings of kernel regression with a learned width."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.attention.pooling import Points, draw
from engine.messages import N_
from engine.nn.spec import TorchSpec
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.settings import About

RECIPES: dict[str, dict[str, Any]] = {
    "quick": {"steps": 24, "learning_rate": 0.5},
    "default": {"steps": 60, "learning_rate": 0.2},
    "long": {"steps": 400, "learning_rate": 0.2},
    "book": {"steps": 5, "learning_rate": 0.5, "optimiser": "sgd", "decay_rate": False},
}


class KernelSpec(TorchSpec):
    task = "kernel-regression"

    points: Annotated[
        int, About(N_("Points"), N_("Each is a key with its value."), bounds=(4, 128), log=True)
    ] = 50
    noise: Annotated[
        float, About(N_("Noise"), N_("The standard deviation of the noise in the values."), bounds=(0, 2))
    ] = 0.5

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls(**{**RECIPES[cls(**choices).preset], **choices, "data": source.id})

    def sample(self) -> Points:
        """The seed decides the points too."""
        return draw(self.points, self.noise, self.seed)

    def examples_in(self, source: Source) -> int:
        return self.points

    def more_data(self, source: Source) -> dict[str, Any]:
        return {"points": 50} if self.points < 50 else {}

    def baselines(self, source: Source) -> dict[str, Metrics]:
        points = self.sample()
        return {
            "average": {"heldout_mse": points.error("gaussian", math.inf)},
            "unit-width": {"heldout_mse": points.error("gaussian", 1)},
            "true-curve": {"heldout_mse": points.noise_floor},
        }
