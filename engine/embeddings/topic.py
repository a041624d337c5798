"""Learning a vector for each word."""

from engine.embeddings.spec import VectorSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=VectorSpec,
    kind="text",
    data="state-of-the-union",
    criteria=VerdictCriteria("heldout_context", "random", margin=0.03, least=50_000),
    lab="word-vectors",
)
