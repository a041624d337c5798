"""Whose turn it is. Visitors share the workers' time evenly, however many runs each asks for."""

import time
from collections.abc import Sequence

from engine.runs.work import Work

HALF_LIFE = 20.0  # seconds after which the time that a visitor has had counts for half
HELD_UP = 0.5  # seconds with one piece of work, which is longer than a slice takes
HEAD_START = 2.0  # for work whose viewers have nothing to look at yet


class Turns:
    def __init__(self) -> None:
        self._had: dict[str, tuple[float, float]] = {}  # visitor → seconds of work, and when that was so

    def had(self, visitor: str) -> float:
        seconds, when = self._had.get(visitor, (0.0, 0.0))
        return seconds * 0.5 ** ((time.monotonic() - when) / HALF_LIFE)

    def charge(self, visitors: set[str], seconds: float) -> None:
        """Those who share a run share its cost, so a run that many want comes round often."""
        now = time.monotonic()
        self._had = {visitor: had for visitor, had in self._had.items() if now - had[1] < 10 * HALF_LIFE}
        self._had |= {visitor: (self.had(visitor) + seconds / len(visitors), now) for visitor in visitors}

    def rank(self, work: Work) -> tuple[bool, float, float]:
        """The lowest goes first: the teacher's, then that of whoever has had least, then the longest idle."""
        least = min(self.had(viewer.visitor) for viewer in work.viewers) - HEAD_START * work.is_urgent
        return not work.is_teachers, round(least, 1), work.served


def would_hog(work: Work, others: Sequence[Work | None]) -> bool:
    """Whether one student would hold every worker, given what the `others` have, with work of no set length.

    A slice of training ends in a moment. A job, or a run's first slice, may read a file for many seconds.
    """
    visitors = {viewer.visitor for viewer in work.viewers}
    if work.is_teachers or not work.is_urgent or len(visitors) > 1 or not others:
        return False
    return all(other and other.is_urgent and other.visitors == visitors for other in others)


def are_held_up(busy: Sequence[Work | None]) -> bool:
    return all(work and time.monotonic() - work.served > HELD_UP for work in busy)
