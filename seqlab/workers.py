"""The workers that all visitors share."""

import os
import threading
from functools import cache, partial

from engine.installation import require
from seqlab.room import room
lazy from engine.cluster.client import Cluster
lazy from engine.runs.scheduler import Scheduler  # after the home page is on screen
lazy from engine.runs.workers import local_worker

MODEL_GROWTH = 1_400_000_000

_starting = threading.Lock()


def scheduler() -> Scheduler:
    with _starting:
        return _start_scheduler()


@cache
def _start_scheduler() -> Scheduler:
    remote = None
    if cluster := os.environ.get("SEQLAB_CLUSTER"):
        require(distributed="distributed")
        remote = Cluster(cluster)
    return Scheduler(remote=remote, for_class=room() is not None)


def model_scheduler() -> Scheduler:
    """One worker of its own holds the published models, so that each is in memory once."""
    with _starting:
        return _start_model_scheduler()


@cache
def _start_model_scheduler() -> Scheduler:
    return Scheduler(partial(local_worker, MODEL_GROWTH), workers=1)


def running() -> list[Scheduler]:
    return [start() for start in (_start_scheduler, _start_model_scheduler) if start.cache_info().currsize]


def retry() -> None:
    for started in running():
        started.retry()
