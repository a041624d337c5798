"""The neural language models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from engine.entries import Entry, Table
from engine.language.dataset import Dataset
from engine.messages import N_
from engine.nn.cells import GRU, LSTM, RNN, Cell
lazy from engine.language.model import LanguageModel, RecurrentModel
lazy from engine.language.transformer import TransformerModel

if TYPE_CHECKING:
    from engine.language.spec import LanguageSpec

type Build = Callable[[LanguageSpec, Dataset], LanguageModel]  # named, since a dataclass would load it


@dataclass(frozen=True, kw_only=True)
class LanguageEntry(Entry):
    build: Build
    matrices: int = 4  # in a layer, each of the size hidden × (input + hidden)
    overhead: int = 55_000  # what a token costs beside its multiplications, in the same unit
    rate_share: float = 0.3  # of Adam's learning rate: the fewer gates steady a model, the shorter its steps
    layers: int = 1  # by default
    defaults: Callable[[str], dict[str, Any]] = lambda preset: {}
    cell: Cell | None = None  # if it has a state, which can be looked into and can read both ways
    has_attention: bool = False  # it then has heads, and embeds a token in `hidden` numbers


def _recurrent(cell: Cell, **costs: Any) -> LanguageEntry:
    def build(spec: LanguageSpec, dataset: Dataset) -> LanguageModel:
        return RecurrentModel(cell, spec, dataset.vocabulary)

    return LanguageEntry(name=cell.name, label=cell.label, build=build, cell=cell, **costs)


MODELS = Table(
    "engine.language",
    _recurrent(RNN, matrices=1, overhead=60_000, rate_share=0.25),
    _recurrent(GRU, matrices=3, overhead=150_000, rate_share=0.5),
    _recurrent(LSTM, matrices=4, overhead=40_000, rate_share=1),  # only it has a fused kernel on a CPU
    LanguageEntry(
        name="transformer",
        label=N_("Transformer"),
        build=lambda spec, dataset: TransformerModel(spec, dataset.vocabulary),
        layers=2,  # one layer of attention cannot look at pairs of tokens
        defaults=lambda preset: {"hidden": 96 if preset == "long" else 64, "dropout": 0.0},
        has_attention=True,
    ),
)
