"""The way into a classroom: a page that asks for the code, and a limit on guessing it."""

import time
from html import escape
from string import Template
from urllib.parse import quote, urlencode

from cachetools import TTLCache
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response

from engine.messages import N_
from seqlab.language import ASSETS, translated
from seqlab.room import TEACHER, Room
from seqlab.ui.classroom.privacy import is_exposed
from seqlab.ui.serving.presence import PASS

GUESSES, GUESS_SECONDS = 10, 60  # wrong ones, from one address
PAGE = Template((ASSETS / "components" / "door.html").read_text("utf-8"))
WORDS = {"ask": N_("The code on the board"), "join": N_("Join the class")}


class Door:
    def __init__(self, room: Room) -> None:
        self.room = room
        self._wrong: TTLCache[str, list[float]] = TTLCache(100_000, GUESS_SECONDS)

    def role_of(self, request: HTTPConnection, visitor: str) -> str | None:
        """By the pass that it shows. The teacher's counts only where no one could have overheard it."""
        role = self.room.role_of(visitor, request.cookies.get(PASS, ""))
        return None if role == TEACHER and is_exposed(request) else role

    def answer(self, request: HTTPConnection, visitor: str, held: str | None) -> tuple[Response, str | None]:
        """To someone who has no pass, or who brings a code; and the pass that they earn, if any."""
        typed, address = request.query_params.get("code"), request.client.host if request.client else ""
        if typed is None:
            return self._page(request, "", 401), None
        recent = [when for when in self._wrong.get(address, []) if when > time.monotonic() - GUESS_SECONDS]
        earned = self.room.role_for(typed)
        if earned == TEACHER and is_exposed(request):
            complaint = N_("Without HTTPS, the teacher's link works only on the computer that runs SeqLab.")
            return self._page(request, complaint, 403), None
        if len(recent) >= GUESSES and not held and earned != TEACHER:  # whose key cannot be guessed
            return self._page(request, N_("Too many wrong codes. Wait a minute, then try again."), 429), None
        if not (role := TEACHER if held == TEACHER else earned or held):
            self._wrong[address] = [*recent, time.monotonic()]
            return self._page(request, N_("That is not the code."), 403), None
        # The code leaves the address, which may be on a projector next. A proxy may have changed the path.
        onward = f"./{quote(request.url.path.rpartition('/')[2])}?{urlencode(_others(request))}".rstrip("?")
        return RedirectResponse(onward, 303), self.room.pass_for(role, visitor)

    def _page(self, request: HTTPConnection, complaint: str, status: int) -> Response:
        language = language_of(request)
        words = {
            name: translated(text, language) for name, text in (WORDS | {"complaint": complaint}).items()
        }
        kept = "".join(
            f'<input type="hidden" name="{name}" value="{escape(value)}">'
            for name, value in _others(request).items()
        )
        return HTMLResponse(
            PAGE.substitute(words, language=language, kept=kept), status, {"cache-control": "no-store"}
        )


def language_of(request: HTTPConnection) -> str:
    return "zh" if request.headers.get("accept-language", "").startswith("zh") else "en"


def _others(request: HTTPConnection) -> dict[str, str]:
    """A share link's own parameters."""
    return {name: request.query_params[name] for name in ("v", "view") if name in request.query_params}
