"""Classifying texts, starting from a pretrained model."""

from engine.contextual.transfer.spec import FineTuneSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=FineTuneSpec,
    kind="labelled",
    data="era",
    criteria=VerdictCriteria(
        "heldout_accuracy", "majority", "train_accuracy", margin=0.03, least=100, slip=0.1
    ),
    lab="context",
    mode="transfer",
)
