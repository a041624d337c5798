"""A forecasting run's settings, and the defaults that suit a series."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.data.catalogue import suited_settings
from engine.data.loading import load_series
from engine.data.series import Reading, Series
from engine.forecasting.baselines import baseline_forecasts
from engine.forecasting.entries import MODELS, ForecastEntry
from engine.forecasting.problem import Problem, pose, training_part
from engine.forecasting.traits import find_season, wanders
from engine.messages import N_
from engine.nn.spec import TorchSpec
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.settings import About

MAX_WINDOW = 256
MAX_SEASON = 400
RATES = {"adam": 0.02, "momentum": 0.01, "sgd": 0.03}
LENGTHS = {"quick": 0.5, "default": 1, "long": 5, "book": 1}
# The book passes five times over 600 windows, in batches of 16.
BOOK = {
    "window": 4,
    "learning_rate": 0.01,
    "hidden": 10,
    "batch": 16,
    "steps": 190,
    "difference": False,
    "weight_decay": 0.0,
    "decay_rate": False,
}


class ForecastSpec(Reading, TorchSpec):
    task = "forecast"

    model: Annotated[
        str,
        About(
            N_("Model"),
            N_("Linear and MLP see a window of past values. The GRU carries a latent state."),
            choices=MODELS.labels,
        ),
    ] = "mlp"
    window: Annotated[
        int,
        About(
            N_("Window τ"),
            N_("How many past values the model reads before it predicts."),
            bounds=(1, MAX_WINDOW),
            log=True,
            follows_data=True,
        ),
    ] = 16
    strategy: Annotated[
        str,
        About(
            N_("Many steps ahead"),
            N_("Recursive feeds each prediction back in. Direct has an output for every horizon."),
            choices={"recursive": N_("Recursive"), "direct": N_("Direct")},
        ),
    ] = "recursive"
    difference: Annotated[
        bool,
        About(
            N_("Differencing"),
            N_(
                "Model the change from step to step, so that a trend cannot leave the range seen in training."
            ),
            follows_data=True,
        ),
    ] = False
    hidden: Annotated[
        int,
        About(
            N_("Hidden units"), N_("The width of the MLP or of the GRU's state."), bounds=(1, 64), log=True
        ),
    ] = 16
    batch: Annotated[
        int, About(N_("Batch size"), N_("Windows in each update."), bounds=(1, 1024), log=True)
    ] = 128
    horizon: Annotated[
        int,
        About(
            N_("Longest horizon"),
            N_("How many steps ahead to predict."),
            bounds=(2, 128),
            log=True,
            follows_data=True,
        ),
    ] = 64
    heldout: Annotated[
        float,
        About(
            N_("Held-out share"),
            N_("The end of the series, kept for scoring."),
            bounds=(0.1, 0.6),
            follows_data=True,
        ),
    ] = 0.2
    season: Annotated[
        int,
        About(
            N_("Season"),
            N_("The length of a cycle, for the seasonal baseline. 0 means that there is none."),
            bounds=(0, MAX_SEASON),
            follows_data=True,
        ),
    ] = 0

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        return cls.suited_to(load_series(source, Reading.among(choices)), source, choices)

    @classmethod
    def suited_to(cls, series: Series, source: Source, choices: Mapping[str, Any]) -> Self:
        """Defaults from the training part alone; then the data set's, the preset's and the user's."""
        given = {**suited_settings(source), **(BOOK if choices.get("preset") == "book" else {}), **choices}
        draft = cls(**given)
        train = training_part(series, draft.heldout)
        season = draft.season if "season" in given else find_season(train, MAX_SEASON)
        window = max(16, season + 1) if season < MAX_WINDOW else 16
        steps = draft.steps if "steps" in given else 100 if len(train) < 5000 else 600
        defaults = {
            "season": season,
            "window": max(1, min(window, len(train) // 5)),
            "difference": wanders(train),
            "horizon": max(2, min(draft.horizon, (len(series.values) - len(train)) // 2)),
            "learning_rate": RATES[draft.optimiser],
            "weight_decay": round(200 / len(train), 1)
            if len(train) < 200 and draft.optimiser == "adam"
            else 0.0,
        }
        length = {"steps": draft.steps if "steps" in choices else round(steps * LENGTHS[draft.preset])}
        return cls(**cls.within_range(defaults) | given | length | {"data": source.id})

    @property
    def entry(self) -> ForecastEntry:
        return MODELS[self.model]

    @property
    def outputs(self) -> int:
        return self.horizon if self.strategy == "direct" else 1

    def problem(self, series: Series) -> Problem:
        return pose(series, self.heldout, self.window, self.horizon, self.difference)

    def series(self, source: Source) -> Series:
        return load_series(source, self.part(Reading))

    def examples_in(self, source: Source) -> int:
        return self.problem(self.series(source)).split

    def baselines(self, source: Source) -> dict[str, Metrics]:
        problem = self.problem(self.series(source))
        forecasts = baseline_forecasts(problem, self.season)
        return {
            name: {"heldout_mse": float(problem.mse(forecast)[0])} for name, forecast in forecasts.items()
        }
