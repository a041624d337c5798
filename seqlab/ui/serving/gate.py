"""The check on every request: who may come in, and which visitor they are."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config
from streamlit.web.server.starlette.starlette_websocket import is_host_allowed

from engine.installation import command
from engine.messages import N_
from engine.network import is_loopback
from engine.runs.visitors import Visitor
from seqlab.language import translated
from seqlab.room import TEACHER, room
from seqlab.ui.classroom import privacy
from seqlab.ui.classroom.door import Door, language_of
from seqlab.ui.serving import proxy
from seqlab.ui.serving.presence import COOKIE, PASS, tabs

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
        is_proxied = proxy.is_trusted() and proxy.unwrap(scope)
        request = HTTPConnection(scope)
        known = request.cookies.get(COOKIE, "")
        visitor = known if Visitor.is_id(known) else Visitor.new().id
        cookies = {COOKIE: visitor} if "text/html" in request.headers.get("accept", "") else {}

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value in cookies.items():
                    MutableHeaders(scope=message).append("set-cookie", _cookie(name, value, request))
            await send(message)

        answer = self._refuse_stranger(request, is_proxied) or self._ask_for_code(request, visitor, cookies)
        if not answer and (cookies or scope["type"] == "websocket"):
            answer = self._refuse_tab(request, visitor)
        if not answer and privacy.is_exposed(request):
            MutableHeaders(scope=scope)[privacy.EXPOSED] = "1"
            if scope.get("method") == "PUT" and not privacy.allowed_in_the_clear.is_set():
                answer = plainly(request, privacy.WITHHELD, 403)
        if scope["type"] == "http":
            if not answer:
                self.on_visit(scope["path"].removeprefix(proxy.prefix()))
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

    def _refuse_stranger(self, request: HTTPConnection, is_proxied: bool) -> Response | None:
        is_near = request.client is None or is_loopback(request.client.host)
        if not (is_near or self.door or proxy.is_trusted()):
            return _refusal("This SeqLab serves only the computer that it runs on.")
        if not is_welcome(request.headers.get("host", ""), request.headers.get("origin"), is_proxied):
            return _refusal("Open SeqLab at the address that it printed.")
        return None

    def _ask_for_code(
        self, request: HTTPConnection, visitor: str, cookies: dict[str, str]
    ) -> Response | None:
        """In a classroom, the answer to a request with no pass, or with a code. It may earn `cookies`."""
        if not self.door:
            return None
        role = self.door.role_of(request, visitor)
        if role and "code" not in request.query_params:
            return None
        answer, earned = self.door.answer(request, visitor, role)
        if earned:
            cookies |= {COOKIE: visitor, PASS: earned}
        return answer

    def _refuse_tab(self, request: HTTPConnection, visitor: str) -> Response | None:
        if tabs[visitor] >= TABS_EACH:
            return plainly(
                request, N_("You have too many tabs of SeqLab open. Close some, then reload."), 429
            )
        if tabs.total() >= TABS and not (self.door and self.door.role_of(request, visitor) == TEACHER):
            return plainly(request, N_("This server is full. Try again in a while."), 503)
        return None


def plainly(request: HTTPConnection, text: str, status: int) -> Response:
    return PlainTextResponse(translated(text, language_of(request)), status)


def is_welcome(host: str, origin: str | None, is_proxied: bool) -> bool:
    """`server.allowedHosts` means what it does in Streamlit, except that an empty list means loopback."""
    try:
        if origin is not None and urlsplit(origin).netloc != host:
            return False
        if config.get_option("server.allowedHosts"):
            return is_host_allowed(host)
        return is_proxied or is_loopback(urlsplit(f"//{host}").hostname)
    except ValueError:
        return False


def _refusal(reason: str) -> Response:
    if room():
        advice = f"To serve it under another name, run: {command('classroom --url URL')}"
    else:
        advice = (
            f"To serve other computers, run: {command('classroom')}\n"
            "If a proxy in front decides who may come in, set SEQLAB_BEHIND_PROXY=1."
        )
    return PlainTextResponse(f"{reason}\n{advice}\n", 403)


def _cookie(name: str, value: str, request: HTTPConnection) -> str:
    cookie = f"{name}={value}; Max-Age={YEAR}; Path={proxy.prefix() or '/'}; HttpOnly; SameSite=Lax"
    return f"{cookie}; Secure" if privacy.is_encrypted(request) else cookie
