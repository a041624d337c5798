"""The forecasters."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from engine.entries import Entry, Table
from engine.forecasting.problem import Problem
from engine.messages import N_
lazy from engine.forecasting.models import Autoregression, Latent, linear, mlp

if TYPE_CHECKING:
    from engine.forecasting.spec import ForecastSpec

type Build = Callable[[ForecastSpec, Problem], Autoregression]  # named, since a dataclass would load it
type Cost = Callable[[ForecastSpec], int]  # the multiplications in one forecast, to its horizon


@dataclass(frozen=True, kw_only=True)
class ForecastEntry(Entry):
    build: Build
    cost: Cost = field(default=lambda spec: spec.window * spec.hidden * spec.horizon)


MODELS = Table(
    "engine.forecasting",
    ForecastEntry(
        name="linear",
        label=N_("Linear"),
        build=lambda spec, problem: linear(spec.window, spec.outputs),
        cost=lambda spec: spec.window * spec.horizon,
    ),
    ForecastEntry(
        name="mlp", label=N_("MLP"), build=lambda spec, problem: mlp(spec.window, spec.hidden, spec.outputs)
    ),
    ForecastEntry(
        name="gru",
        label=N_("GRU"),
        build=lambda spec, problem: Latent(spec.window, spec.hidden, spec.outputs),
        cost=lambda spec: 3 * (spec.window + spec.horizon) * spec.hidden**2,
    ),
)
