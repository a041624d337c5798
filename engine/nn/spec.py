"""The settings that every torch task has. A task gives one another default by declaring it again."""

from typing import Annotated

from engine.messages import N_, InputError
from engine.runs.spec import Spec
from engine.settings import About

BETAS = (0.9, 0.99)

Betas = tuple[float, float]  # how much of its running means of g and g² Adam keeps at each step
LearningRate = Annotated[
    float,
    About(N_("Learning rate"), N_("The size of the updates, at its peak."), bounds=(1e-4, 100), log=True),
]
WeightDecay = Annotated[
    float,
    About(N_("Weight decay"), N_("Pulls the weights toward zero, against overfitting."), bounds=(0, 10)),
]
Clip = Annotated[
    float,
    About(
        N_("Gradient clipping θ"), N_("The longest gradient allowed. 0 turns clipping off."), bounds=(0, 10)
    ),
]
Dropout = Annotated[
    float, About(N_("Dropout"), N_("The share of each layer's outputs that training drops."), bounds=(0, 0.9))
]
Layers = Annotated[
    int,
    About(N_("Layers"), N_("Each layer reads the hidden states of the one below."), bounds=(1, 3), log=True),
]
Heads = Annotated[
    int,
    About(
        N_("Heads"), N_("A Transformer's attention heads, which share its width."), bounds=(1, 8), log=True
    ),
]


def check_heads(width: int, heads: int) -> None:
    if width % heads:
        raise InputError(
            "{heads} heads cannot share a width of {width} evenly. Use a width of {fitting}, or another "
            "number of heads.",
            heads=heads,
            width=width,
            fitting=width + -width % heads,
        )


class TorchSpec(Spec):
    optimiser: Annotated[
        str,
        About(
            N_("Optimiser"),
            N_("The rule that turns a gradient into an update."),
            choices={"adam": N_("Adam"), "momentum": N_("Momentum"), "sgd": N_("SGD")},
        ),
    ] = "adam"
    learning_rate: LearningRate = 0.02
    decay_rate: Annotated[
        bool,
        About(
            N_("Lower the rate"),
            N_("Warm the learning rate up, then bring it down to zero by the last step."),
        ),
    ] = True
    weight_decay: WeightDecay = 0.0
    clip: Clip = 0.0

    @property
    def betas(self) -> Betas:
        return BETAS
