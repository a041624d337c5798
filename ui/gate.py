"""The check on every request: who may come in, and which visitor they are."""

from collections.abc import Callable
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from streamlit import config

from engine.runs.visitors import Visitor

COOKIE = "seqlab_visitor"
YEAR = 365 * 86_400


class Gate:
    """Turns away other sites, and gives each browser a visitor's cookie with the page.

    Streamlit checks the Host only on its WebSocket, and meets an unknown Origin by asking an outside
    service for this machine's address. Refusing both here keeps that request from ever being made.
    """

    def __init__(self, app: ASGIApp, on_visit: Callable[[str], None]) -> None:
        self.app, self.on_visit = app, on_visit

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        if not is_welcome(request.headers.get("host", ""), request.headers.get("origin")):
            if scope["type"] == "websocket":
                return await send({"type": "websocket.close", "code": 1008})
            return await PlainTextResponse("Open SeqLab at the address that it printed.", 403)(
                scope, receive, send
            )

        self.on_visit(scope["path"])
        known = request.cookies.get(COOKIE)

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                if "text/html" in request.headers.get("accept", ""):
                    visitor = known if Visitor.is_id(known) else Visitor.new().id
                    headers.append(
                        "set-cookie", f"{COOKIE}={visitor}; Max-Age={YEAR}; Path=/; HttpOnly; SameSite=Lax"
                    )
            await send(message)

        return await self.app(scope, receive, send_with_cookie)


def is_welcome(host: str, origin: str | None) -> bool:
    try:
        same_origin = origin is None or urlsplit(origin).netloc == host
        return same_origin and urlsplit(f"//{host}").hostname in config.get_option("server.allowedHosts")
    except ValueError:
        return False
