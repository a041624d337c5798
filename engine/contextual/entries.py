"""The models that are pretrained."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from engine.contextual.dataset import Dataset
from engine.entries import Entry, Table
from engine.messages import N_
lazy from engine.contextual.models import Bert, Elmo, Gpt, Model

if TYPE_CHECKING:
    from engine.contextual.spec import PretrainSpec

type Build = Callable[[PretrainSpec, Dataset], Model]  # named, since a dataclass would load it


@dataclass(frozen=True, kw_only=True)
class PretrainEntry(Entry):
    build: Build
    sides: tuple[str, ...]  # from which it predicts a word: "both" at once, or "left" and "right" apart
    batch: int
    learning_rate: float
    depth: Callable[[int], float] = float  # what its layers cost, in Transformer blocks
    has_attention: bool = True
    scored: float = 1  # predictions for each token that it reads
    budget_share: float = 0.6  # a model that learns from every token needs less time
    passes: int = 6  # over a short text; more would only overfit

    @property
    def is_masked(self) -> bool:
        """It learns to fill in hidden words, and whether one sentence follows another."""
        return self.sides == ("both",)

    @property
    def is_causal(self) -> bool:
        return self.sides == ("left",)

    @property
    def accuracy(self) -> str:
        """The metric's name."""
        return "masked_accuracy" if self.is_masked else "next_word_accuracy"


MODELS = Table(
    "engine.contextual",
    PretrainEntry(
        name="bert",
        label=N_("BERT"),
        build=lambda spec, dataset: Bert(spec, dataset.vocabulary),
        sides=("both",),
        batch=48,
        learning_rate=0.0035,
        depth=lambda layers: layers - 0.5,  # the top one works out only the hidden words
        scored=0.15,
        budget_share=1,
        passes=60,
    ),
    PretrainEntry(
        name="gpt",
        label=N_("GPT"),
        build=lambda spec, dataset: Gpt(spec, dataset.vocabulary),
        sides=("left",),
        batch=24,
        learning_rate=0.006,
    ),
    PretrainEntry(
        name="elmo",
        label=N_("ELMo"),
        build=lambda spec, dataset: Elmo(spec, dataset.vocabulary),
        sides=("left", "right"),
        batch=16,
        learning_rate=0.02,
        depth=lambda layers: 1.5 * layers,
        has_attention=False,
        scored=2,
    ),
)
