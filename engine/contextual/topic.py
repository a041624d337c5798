"""Pretraining on a text with no labels."""

from engine.contextual.spec import PretrainSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=PretrainSpec,
    kind="text",
    data="state-of-the-union",
    criteria=VerdictCriteria("heldout_perplexity", "unigram", "train_perplexity", least=50_000, slip=0.05),
    lab="context",
    mode="pretraining",
)
