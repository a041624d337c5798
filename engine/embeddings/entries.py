"""The models of word vectors. Two compiled loops train them all, and an entry chooses their parts."""

from dataclasses import dataclass, field
from typing import Any

from engine.entries import Entry, Table
from engine.messages import N_


@dataclass(frozen=True, kw_only=True)
class VectorEntry(Entry):
    effort: float = 1.0  # the time that a token takes, beside skip-gram's
    defaults: dict[str, Any] = field(default_factory=dict, hash=False)
    predicts_centre: bool = False  # from the mean of its context, and not the context from the centre
    has_subwords: bool = False
    fits_counts: bool = False  # it predicts nothing, so it has no objective to choose

    @property
    def settings(self) -> list[str]:
        """Those that only some models use."""
        if self.fits_counts:
            return ["cap"]
        return ["negatives", "subsample", *(["shortest", "longest", "buckets"] if self.has_subwords else [])]


MODELS = Table(
    "engine.embeddings",
    VectorEntry(name="skipgram", label=N_("Skip-gram")),
    VectorEntry(name="cbow", label=N_("CBOW"), effort=0.7, predicts_centre=True),
    VectorEntry(
        name="glove",
        label=N_("GloVe"),
        effort=0.5,
        defaults={"window": 10, "learning_rate": 0.08},
        fits_counts=True,
    ),
    VectorEntry(name="fasttext", label=N_("fastText"), effort=2.0, has_subwords=True),
)
