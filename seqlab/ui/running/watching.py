"""Waiting for a run to move, so that a page is drawn again only when it has something new to show."""

import asyncio
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from engine.messages import InputError
from seqlab.ui.serving.offers import Offer

REPLY_SECONDS = 1.0  # a request is then answered anyway, with the time that is left
LOOKS = 25  # in a second


@dataclass(frozen=True)
class Watch:
    checks: Sequence[Callable[[], bool]]  # each renews a request to the scheduler, and says if it has news
    due: float  # no news is told before this
    status: Callable[[], str]
    calm: int = 1  # in a crowd, it looks and answers this many times less often

    def has_news(self) -> bool:
        try:
            news = [check() for check in self.checks]
        except InputError:  # the next frame shows it
            return True
        return any(news) and time.monotonic() >= self.due

    async def __call__(self, offer: Offer) -> dict[str, object]:
        deadline = time.monotonic() + self.calm * REPLY_SECONDS
        while offer.stands and time.monotonic() < deadline:
            if self.has_news():
                return {"moved": True}
            await asyncio.sleep(min(max(self.due - time.monotonic(), self.calm / LOOKS), REPLY_SECONDS))
        try:
            return {"moved": False, "status": self.status()}
        except InputError:
            return {"moved": True}
