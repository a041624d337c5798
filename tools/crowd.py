"""A visitor with no browser, who speaks Streamlit's protocol over a real WebSocket."""

import asyncio
import http.client
import json
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from streamlit.proto.Alert_pb2 import Alert
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

FINISHED = (ForwardMsg.FINISHED_SUCCESSFULLY, ForwardMsg.FINISHED_FRAGMENT_RUN_SUCCESSFULLY)
AGAIN_SECONDS = 1.5  # as in player.js

_fetchers = ThreadPoolExecutor(300)


def join(url: str, code: str) -> str:
    """The cookies that a code earns."""
    connection = http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", f"/?code={code}")
    cookies = connection.getresponse().headers.get_all("set-cookie", [])
    connection.close()
    return "; ".join(cookie.partition(";")[0] for cookie in cookies)


@dataclass
class Tab:
    """Like a browser, it asks whether its run has moved, and then for the next frame."""

    socket: ClientConnection
    host: str
    cookies: str
    page: str
    query: str
    page_hash: str = ""
    widgets: dict[str, tuple[Any, str]] = field(default_factory=dict)  # by label, with their fragment
    states: dict[str, WidgetState] = field(default_factory=dict)
    run_bar: dict[str, Any] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)
    finishes: int = 0
    watching: asyncio.Task[None] | None = None
    changed: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def has_ended(self) -> bool:
        return bool(self.run_bar) and self.run_bar["buttons"]["forward"]["disabled"]

    async def until(self, ready: Callable[[], object]) -> None:
        while not ready():
            self.changed.clear()
            await self.changed.wait()

    async def use(self, label: str, value: str | float) -> float:
        """Type a text or move a slider. It gives the seconds until a page with that value is complete."""
        began, (widget, fragment) = time.monotonic(), self.widgets[label]
        state = self.states[label] = WidgetState(id=widget.id)
        if isinstance(value, str):
            state.string_value = value
        else:
            state.double_array_value.data.append(value)
        await self.rerun(fragment)
        await self.until(lambda: self.widgets[label][0].default in (value, [value]))
        finishes = self.finishes
        await self.until(lambda: self.finishes > finishes)
        return time.monotonic() - began

    async def rerun(self, fragment: str = "") -> None:
        message = BackMsg()
        state = message.rerun_script
        state.page_name = self.page
        state.query_string = self.query
        state.fragment_id = fragment
        state.page_script_hash = self.page_hash
        state.widget_states.widgets.extend(self.states.values())
        await self.socket.send(message.SerializeToString())

    async def listen(self) -> None:
        async for content in self.socket:
            assert isinstance(content, bytes)
            message = ForwardMsg.FromString(content)
            match message.WhichOneof("type"):
                case "delta":
                    self._see(message.delta)
                case "navigation":
                    self.page_hash = message.navigation.page_script_hash
                case "page_info_changed":
                    self.query = message.page_info_changed.query_string
                case "script_finished":
                    self.finishes += message.script_finished in FINISHED
            self.changed.set()
            await asyncio.sleep(0)

    def stop_watching(self) -> None:
        if self.watching:
            self.watching.cancel()

    def _see(self, delta: Any) -> None:
        if not (kind := delta.new_element.WhichOneof("type")):
            return
        element = getattr(delta.new_element, kind)
        if kind in ("text_input", "text_area", "slider"):
            self.widgets[element.label] = element, delta.fragment_id
        elif kind == "bidi_component" and element.component_name == "run_bar":
            self.run_bar = json.loads(element.json)
        elif kind == "bidi_component" and element.component_name == "player":
            self.stop_watching()
            if address := json.loads(element.json)["watch"]:
                self.watching = asyncio.create_task(self._watch(address, delta.fragment_id))
        elif kind == "exception" or (kind == "alert" and element.format == Alert.ERROR):
            self.errors.append(str(element))

    async def _watch(self, address: str, fragment: str) -> None:
        while reply := await asyncio.get_running_loop().run_in_executor(_fetchers, self._fetch, address):
            if json.loads(reply)["moved"]:
                await self.rerun(fragment)
                await asyncio.sleep(AGAIN_SECONDS)

    def _fetch(self, address: str) -> bytes:
        with closing(http.client.HTTPConnection(self.host)) as connection:
            connection.request("GET", f"/{address}", headers={"Cookie": self.cookies})
            return connection.getresponse().read()


@asynccontextmanager
async def open_tab(link: str, cookies: str) -> AsyncIterator[Tab]:
    parts = urlsplit(link)
    async with (
        connect(
            f"ws://{parts.netloc}/_stcore/stream",
            subprotocols=[Subprotocol("streamlit")],
            additional_headers={"Cookie": cookies},
            max_size=None,
            compression=None,
            proxy=None,
            open_timeout=60,
            ping_interval=None,
        ) as socket,
        asyncio.TaskGroup() as tasks,
    ):
        tab = Tab(socket, parts.netloc, cookies, parts.path.strip("/"), parts.query)
        listening = tasks.create_task(tab.listen())
        await tab.rerun()
        try:
            yield tab
        finally:
            tab.stop_watching()
            listening.cancel()
