"""Translating a sentence."""

from engine.runs.topics import Topic, VerdictCriteria
from engine.translation.spec import TranslationSpec

TOPIC = Topic(
    spec=TranslationSpec,
    kind="pairs",
    data="grammar-fr",
    criteria=VerdictCriteria("heldout_bleu", "word-by-word", "train_loss", margin=1, least=2000, slip=0.1),
    lab="translation",
)
