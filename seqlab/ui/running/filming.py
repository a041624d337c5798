"""The films of a page's main pictures, which the browser fetches when the pointer nears the slider."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from starlette.concurrency import run_in_threadpool

from engine.messages import InputError
from seqlab.labs.elements import Shown
from seqlab.ui.components import css_class
from seqlab.ui.serving.drawing import turn
from seqlab.ui.serving.offers import Offer
from seqlab.views.figure import Figure
from seqlab.views.film import film

MOST_SECONDS = 8.0  # for one picture's film; a slower one is left to the server, a frame at a time

_cameras = asyncio.Semaphore(2)


@dataclass(frozen=True)
class Filming:
    figures: Sequence[Shown]
    position: int  # on screen
    last: int
    intervals: int  # between the positions that the run was planned to have

    async def __call__(self, offer: Offer) -> dict[str, list[Any]] | None:
        """Each film, by the class of the element that shows it. With None, the browser asks again later."""
        if _cameras.locked():
            return None
        films = {}
        async with _cameras:
            for shown in self.figures:
                if shown.figure.rewind and not isinstance(shown.figure.picture, list):
                    films[css_class(shown.key)] = await run_in_threadpool(self._shoot, shown.figure, offer)
        return {name: frames for name, frames in films.items() if frames}

    def _shoot(self, figure: Figure, offer: Offer) -> list[Any] | None:
        """Outward from the position on screen, since a map of words starts from the one before it."""
        assert figure.rewind
        figures, deadline = {}, time.monotonic() + MOST_SECONDS
        for position in [*range(self.position, -1, -1), *range(self.position, self.last + 1)]:
            if not offer.stands or time.monotonic() > deadline:
                return None
            try:
                with turn():
                    figures[position] = figure.rewind(Fraction(position, self.intervals))
            except InputError:
                return None
        return film([figures[position] for position in sorted(figures)])
