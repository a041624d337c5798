"""A real server and a real browser, for the tests, the benchmarks and the screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from playwright.sync_api import Browser, Locator, Page, sync_playwright

from tools.cluster import kill

ROOT = Path(__file__).parents[1]
STREAMLIT = (sys.executable, "-m", "streamlit", "run", str(ROOT / "app.py"))


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path

    def at(self, url: str) -> Server:
        """The same server, under another name."""
        return replace(self, url=url)


def find_chromium() -> str | None:
    names = (os.environ.get("SEQLAB_CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def listening(
    port: int, command: Sequence[str], folder: Path, environment: Mapping[str, str], log_name: str
) -> Iterator[Server]:
    """Start a program in `folder`, and wait until it listens on loopback."""
    folder.mkdir(parents=True, exist_ok=True)
    log = folder / log_name
    with log.open("wb") as output:
        process = subprocess.Popen(
            command, cwd=folder, env={**os.environ, **environment}, stdout=output, stderr=subprocess.STDOUT
        )
    try:
        deadline = time.monotonic() + 60
        while not _listens(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}")
            time.sleep(0.02)
        yield Server(f"http://127.0.0.1:{port}", process, log)
    finally:
        kill(process)


@contextmanager
def serve(folder: Path, command: Sequence[str] = STREAMLIT, **environment: str) -> Iterator[Server]:
    """Start the app on a free port, which replaces `{port}` in the command, with its files in `folder`."""
    port = free_port()
    options = (
        ["--port={port}"] if "classroom" in command else ["--server.port={port}", "--server.headless=true"]
    )
    command = [word.replace("{port}", str(port)) for word in (*command, *options)]
    places = {"SEQLAB_CACHE_DIR": str(folder / "cache"), "SEQLAB_WORK_DIR": str(folder / "work")}
    with listening(port, command, folder, places | environment, "server.log") as server:
        yield server


@contextmanager
def classroom(folder: Path, *options: str) -> Iterator[tuple[Server, str, str]]:
    """A classroom that listens on loopback only, with the students' code and the teacher's key."""
    command = [sys.executable, "-m", "engine", "classroom", "--address=127.0.0.1", *options]
    with serve(folder, command, PYTHONPATH=str(ROOT)) as server:
        told = re.search(r"type  (\w+) (\w+).*code=(\S+)", server.log.read_text("utf-8"), re.DOTALL)
        assert told
        yield server, told[1] + told[2], told[3]


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=find_chromium(), args=["--disable-gpu", "--disable-quic"]
        )
        yield browser
        browser.close()


def new_page(
    browser: Browser, *, locale: str = "en-US", dark: bool = False, width: int = 1366, height: int = 768
) -> Page:
    """A new visitor, by default on a projector's screen."""
    context = browser.new_context(
        viewport={"width": width, "height": height},
        locale=locale,
        color_scheme="dark" if dark else "light",
        ignore_https_errors=True,  # a proxy on loopback signs its own certificate
    )
    return context.new_page()


def charts(page: Page) -> Locator:
    return page.locator('[data-testid="stVegaLiteChart"]:visible')


def drawn_lines(page: Page) -> Locator:
    """The lines of the page's charts."""
    return page.locator('[data-testid="stVegaLiteChart"] .mark-line path')


def choose(page: Page, label: str, option: str) -> None:
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option, exact=True).click()


def button(page: Page, key: str) -> Locator:
    """One of the run bar's buttons: `play`, `forward`, `reseed` or `pin`."""
    return page.locator(f".run-bar button.{key}")


def take_slider(page: Page) -> Callable[[float], None]:
    """Hold the training slider, once its films have come. The result drags it to a share of its length."""
    box = page.locator(".run-bar input").bounding_box()
    assert box

    def drag(share: float) -> None:
        page.mouse.move(box["x"] + 9 + share * (box["width"] - 18), box["y"] + box["height"] / 2)

    page.wait_for_function("window.seqlabFilm")
    drag(0.99)
    drag(1)
    page.wait_for_function("window.seqlabFilm?.films")
    page.mouse.down()
    return drag


def upload(page: Page, name: str, content: bytes | Path, *, kind: str = "") -> None:
    """`kind` tells two uploaders on one page apart. A path reaches the browser faster than bytes do."""
    page.locator(f"[class*=st-key-add-{kind}] button").first.click()
    page.locator(f"[class*=st-key-file-{kind}] input").first.set_input_files(
        content if isinstance(content, Path) else {"name": name, "mimeType": "text/plain", "buffer": content}
    )


def _listens(port: int) -> bool:
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
