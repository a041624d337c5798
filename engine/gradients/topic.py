"""Recalling a key after a lag."""

from engine.gradients.spec import RecallSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=RecallSpec,
    kind="symbols",
    data="recall",
    criteria=VerdictCriteria("heldout_accuracy", "chance", margin=0.1),
    lab="gradients",
)
