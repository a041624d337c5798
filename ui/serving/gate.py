"""The check on every request: who may come in, and which visitor they are."""

import ipaddress
from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from engine.messages import N_
from engine.runs.visitors import Visitor
from ui.classroom.door import Door, language_of
from ui.classroom.room import TEACHER, room
from ui.language import translated
from ui.serving.presence import COOKIE, PASS, tabs

YEAR = 365 * 86_400
TABS_EACH, TABS = 12, 600


class Gate:
    """Turns away other sites, and gives each browser a visitor's cookie with the page.

    Streamlit checks the Host only on its WebSocket, and meets an unknown Origin by asking an outside
    service for this machine's address. Refusing both here keeps that request from ever being made.
    """

    def __init__(self, app: ASGIApp, on_visit: Callable[[str], None]) -> None:
        self.app, self.on_visit = app, on_visit
        self.door = Door(held) if (held := room()) else None

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        known = request.cookies.get(COOKIE, "")
        visitor = known if Visitor.is_id(known) else Visitor.new().id
        cookies = {COOKIE: visitor} if "text/html" in request.headers.get("accept", "") else {}

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in cookies.items():
                    secure = "; Secure" * bool(self.door and self.door.room.url.startswith("https:"))
                    cookie = f"{name}={value}; Max-Age={YEAR}; Path=/; HttpOnly; SameSite=Lax{secure}"
                    MutableHeaders(scope=message).append("set-cookie", cookie)
            await send(message)

        answer = self._stop(request, visitor, cookies)
        if not answer and (cookies or scope["type"] == "websocket"):
            answer = self._turn_away(request, visitor)
        if scope["type"] == "http":
            if not answer:
                self.on_visit(scope["path"])
            return await (answer or self.app)(scope, receive, send_with_cookies)
        if answer:
            return await send({"type": "websocket.close", "code": 1008})
        tabs.update([visitor])
        try:
            return await self.app(scope, receive, send)
        finally:
            tabs.subtract([visitor])
            if not tabs[visitor]:
                del tabs[visitor]

    def _stop(self, request: HTTPConnection, visitor: str, cookies: dict[str, str]) -> Response | None:
        """The answer to a request that goes no further. It may earn `cookies`."""
        if not is_welcome(request.headers.get("host", ""), request.headers.get("origin")):
            return PlainTextResponse("Open SeqLab at the address that it printed.", 403)
        if not self.door:
            is_near = request.client is None or _is_loopback(request.client.host)
            return (
                None if is_near else PlainTextResponse("To serve other computers, run: seqlab classroom", 403)
            )
        role = self.door.room.role_of(visitor, request.cookies.get(PASS, ""))
        if role and "code" not in request.query_params:
            return None
        answer, earned = self.door.answer(request, visitor, role)
        if earned:
            cookies |= {COOKIE: visitor, PASS: earned}
        return answer

    def _turn_away(self, request: HTTPConnection, visitor: str) -> Response | None:
        """The answer to a tab too many."""
        if tabs[visitor] >= TABS_EACH:
            return plainly(
                request, N_("You have too many tabs of SeqLab open. Close some, then reload."), 429
            )
        role = self.door and self.door.room.role_of(visitor, request.cookies.get(PASS, ""))
        if tabs.total() >= TABS and role != TEACHER:
            return plainly(request, N_("This server is full. Try again in a while."), 503)
        return None


def plainly(request: HTTPConnection, text: str, status: int) -> Response:
    return PlainTextResponse(translated(text, language_of(request)), status)


def is_welcome(host: str, origin: str | None) -> bool:
    try:
        same_origin = origin is None or urlsplit(origin).netloc == host
        return same_origin and urlsplit(f"//{host}").hostname in config.get_option("server.allowedHosts")
    except ValueError:
        return False


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return False
