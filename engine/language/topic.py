"""Predicting the next token of a text."""

from engine.language.spec import LanguageSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=LanguageSpec,
    kind="text",
    data="state-of-the-union",
    criteria=VerdictCriteria("heldout_perplexity", "bigram", "train_perplexity", least=30_000, slip=0.03),
    lab="recurrent",
)
