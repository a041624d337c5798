"""Whose turn it is. Visitors share the workers' time evenly, however many runs each asks for."""

import time

from engine.runs.work import Work

HALF_LIFE = 20.0  # seconds after which the time that a visitor has had counts for half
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
        viewers = work.viewers
        least = min(self.had(viewer.visitor) for viewer in viewers) - HEAD_START * work.is_urgent
        return not any(viewer.is_teacher for viewer in viewers), round(least, 1), work.served
