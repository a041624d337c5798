"""Forecasting a series."""

from engine.forecasting.spec import ForecastSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=ForecastSpec,
    kind="series",
    data="sine",
    criteria=VerdictCriteria("heldout_mse", "last-value", "train_mse", least=48, slip=0.25),
    lab="forecasting",
)
