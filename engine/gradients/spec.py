"""The recall task's settings."""

from collections.abc import Mapping
from typing import Annotated, Any, Self

from engine.gradients.entries import KEYS, MODELS, RecallEntry
from engine.messages import N_
from engine.nn.spec import Clip, LearningRate, TorchSpec
from engine.runs.source import Source
from engine.runs.task import Metrics
from engine.settings import About

STEPS = {"quick": 120, "default": 240, "long": 1200, "book": 240}
RATES = {"adam": 0.01, "momentum": 0.05, "sgd": 0.5}


class RecallSpec(TorchSpec):
    task = "recall"

    model: Annotated[
        str, About(N_("Model"), N_("The GRU and the LSTM add gates to the plain RNN."), choices=MODELS.labels)
    ] = "lstm"
    lag: Annotated[
        int,
        About(N_("Lag"), N_("How many symbols of noise follow the key."), bounds=(2, 128), log=True),
    ] = 64
    truncation: Annotated[
        str,
        About(
            N_("Truncation"),
            N_("Where the gradient stops on its way back: nowhere, after τ steps, or at random."),
            choices={"full": N_("Full"), "regular": N_("Regular"), "random": N_("Random")},
        ),
    ] = "full"
    reach: Annotated[
        int,
        About(
            N_("Reach τ"),
            N_("How many steps back a truncated gradient goes, or goes on average."),
            bounds=(2, 128),
            log=True,
        ),
    ] = 16
    hidden: Annotated[
        int, About(N_("Hidden units"), N_("The size of each layer's state."), bounds=(2, 64), log=True)
    ] = 32
    gate_bias: Annotated[
        float,
        About(
            N_("Gate bias"),
            N_("Starts the forget or update gate leaning toward keeping the state. 0 is torch's default."),
            bounds=(0, 8),
        ),
    ] = 4.0
    learning_rate: LearningRate = 0.01
    clip: Clip = 1.0

    @classmethod
    def resolve(cls, source: Source, choices: Mapping[str, Any]) -> Self:
        draft = cls(**choices)
        return cls(
            **{
                "steps": STEPS[draft.preset],
                "learning_rate": RATES[draft.optimiser],
                **choices,
                "data": source.id,
            }
        )

    @property
    def entry(self) -> RecallEntry:
        return MODELS[self.model]

    def truncation_trial(self) -> list[Self]:
        """A run for each truncation. The key lies half as far again as a truncated gradient reaches."""
        lag = min(self.lag, self.reach * 3 // 2)
        return [self.but(lag=lag, truncation=kind) for kind in self.about("truncation").choices]

    def clipping_trial(self) -> tuple[Self, Self]:
        """Two runs that differ only in clipping: a plain RNN, a short lag, and steps that are too bold."""
        trial = type(self)(
            data=self.data,
            seed=self.seed,
            model="rnn",
            lag=6,
            optimiser="sgd",
            learning_rate=1.0,
            steps=300,
            clip=0.0,
        )
        return trial, trial.but(clip=0.25)

    def baselines(self, source: Source) -> dict[str, Metrics]:
        return {"chance": {"heldout_accuracy": 1 / KEYS}}
