"""The translators."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from engine.entries import Entry, Table
from engine.messages import N_
from engine.translation.dataset import Dataset
lazy from engine.translation.models import Bahdanau, Luong, Seq2Seq, Transformer
lazy from engine.translation.translator import Translator

if TYPE_CHECKING:
    from engine.translation.spec import TranslationSpec

type Build = Callable[[TranslationSpec, Dataset], Translator[Any]]  # named, since a dataclass would load it


@dataclass(frozen=True, kw_only=True)
class TranslationEntry(Entry):
    build: Build
    effort: float = 1.0  # the time that a token takes, beside Luong's
    numbers_per_score: Callable[[TranslationSpec], int] = lambda spec: 4  # that training keeps in memory
    defaults: Callable[[TranslationSpec, Dataset], dict[str, Any]] = lambda spec, dataset: {}
    has_attention: bool = True  # from the target to the source
    has_heads: bool = False  # it is a Transformer: its decoder is as deep as its encoder, and has controls


def _transformer_defaults(spec: TranslationSpec, dataset: Dataset) -> dict[str, Any]:
    return {
        "learning_rate": 0.007,
        "smoothing": 0.0 if dataset.is_aligned else 0.1,
        "weight_decay": 0.3,
        "width": 64 if spec.layers == 1 else 48,
    }


MODELS = Table(
    "engine.translation",
    TranslationEntry(
        name="seq2seq",
        label=N_("No attention"),
        build=lambda spec, dataset: Seq2Seq(spec, dataset),
        has_attention=False,
    ),
    TranslationEntry(
        name="bahdanau",
        label=N_("Bahdanau"),
        build=lambda spec, dataset: Bahdanau(spec, dataset),
        effort=1.5,
        numbers_per_score=lambda spec: 3 * spec.width,
    ),
    TranslationEntry(name="luong", label=N_("Luong"), build=lambda spec, dataset: Luong(spec, dataset)),
    TranslationEntry(
        name="transformer",
        label=N_("Transformer"),
        build=lambda spec, dataset: Transformer(spec, dataset),
        effort=1.12,
        numbers_per_score=lambda spec: 12 * spec.heads * spec.layers,
        defaults=_transformer_defaults,
        has_heads=True,
    ),
)
