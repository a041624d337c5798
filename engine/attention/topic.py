"""Kernel regression with a learned width."""

from engine.attention.spec import KernelSpec
from engine.runs.topics import Topic, VerdictCriteria

TOPIC = Topic(
    spec=KernelSpec,
    kind="points",
    data="curve",
    criteria=VerdictCriteria("heldout_mse", "average", least=10),
    lab="attention",
)
