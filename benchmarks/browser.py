"""What a visitor waits for, in a real browser that shares the cores with the server."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter

from playwright.sync_api import Browser, Locator, Page

from benchmarks.timing import Rows, peak_memory, spread
from tools.browser import STREAMLIT, Server, button, chromium, drawn_lines, new_page, serve

REPEATS = 5
# From a click to the first frame that shows the change in the watched elements.
CLICK = """(element, watched) => new Promise((resolve, reject) => {
    const content = (found) => found.getAttribute("d") ?? found.textContent;
    const find = (root) => [...root.querySelectorAll(watched)];
    const read = () => [...find(document), ...find(element.getRootNode())].map(content).join();
    const before = read(), began = performance.now();
    function look() {
        const seconds = (performance.now() - began) / 1000;
        if (read() && read() !== before) resolve(seconds);
        else if (seconds > 10) reject(new Error(`No change in ${watched}`));
        else requestAnimationFrame(look);
    }
    element.click();
    look();
})"""
APPEARS = "(selector) => document.querySelector(selector)"
LINE = '[data-testid="stVegaLiteChart"] .mark-line path'
FIGURE = '[data-testid="stMetricValue"]'


@contextmanager
def launch(
    browser: Browser, scratch: Path, path: str, shown: str, command: Sequence[str] = STREAMLIT
) -> Iterator[tuple[float, Page, Server]]:
    """Start a server on an empty cache. Gives the seconds from then until `shown` is on the page."""
    page, began = new_page(browser), perf_counter()
    with serve(Path(tempfile.mkdtemp(dir=scratch)), command) as server:
        page.goto(f"{server.url}/{path}", wait_until="commit")
        page.wait_for_function(APPEARS, arg=shown, polling=25)
        yield perf_counter() - began, page, server
        page.context.close()


def answer(control: Locator, watched: str) -> float:
    seconds = control.evaluate(CLICK, watched)
    control.page.wait_for_timeout(700)
    return seconds


def measure(scratch: Path, text: Path) -> Rows:
    with chromium() as browser:
        yield from starts(browser, scratch)
        yield from controls(browser, scratch)
        yield from language_controls(browser, scratch)
        yield from large_text(browser, scratch, text)


def starts(browser: Browser, scratch: Path) -> Rows:
    home, warm, warm_link = [], [], []
    for _ in range(REPEATS):
        with launch(browser, scratch, "", "h3") as (seconds, page, server):
            home.append(seconds)
            page.wait_for_timeout(7000)  # the time it takes to read the page
            warm.append(answer(page.get_by_role("link", name="Open the lab: Forecasting"), LINE))
            page.goto("about:blank")
            began = perf_counter()
            page.goto(f"{server.url}/forecasting", wait_until="commit")
            page.wait_for_function(APPEARS, arg=LINE, polling=25)
            warm_link.append(perf_counter() - began)
    yield "Launch to the home page painted", spread(home)
    yield "Warm server: from the home page to the first live point", spread(warm)
    yield "Warm server: a full page load of `/forecasting`", spread(warm_link)


def controls(browser: Browser, scratch: Path) -> Rows:
    """Each control is used while a worker is busy with this visitor's run: a GRU of 20,000 steps."""
    with launch(browser, scratch, "forecasting", LINE) as (_seconds, page, _server):
        page.wait_for_timeout(6000)
        page.get_by_role("radio", name="GRU").click()
        page.get_by_text("Advanced").click()
        page.get_by_label("Steps", exact=True).fill("20000")
        page.keyboard.press("Enter")
        page.get_by_text("of 20,000").wait_for()
        page.get_by_text("Advanced").click()
        page.wait_for_timeout(2000)
        play, tabs, views = button(page, "play"), page.get_by_role("tab"), ("All", "Held out")
        times: dict[str, list[float]] = {}
        for turn in range(2 * REPEATS):
            clicks = {
                "Pause": (play, ".play"),
                "Step": (button(page, "forward"), '[data-testid="stMetricValue"]'),
                "Play": (play, ".play"),
                "Pin": (button(page, "pin"), ".pin"),
                "Unpin": (button(page, "pin"), ".pin"),
                "Another part of the series": (
                    page.get_by_role("radio", name=views[turn % 2], exact=True),
                    '[class*="st-key-series"] .role-axis-label',
                ),
                "Another tab": (tabs.nth(2 * (1 - turn % 2)), '[role="tabpanel"] .role-axis-title'),
                "New seed, to the new run's first point": (
                    button(page, "reseed"),
                    '[data-testid="stMetricValue"]',
                ),
            }
            for name, (control, watched) in clicks.items():
                if name == "Step":  # to a position that is trained, or this would time the training
                    page.get_by_role("slider", name="Training step").fill("0")
                    page.wait_for_timeout(700)
                times.setdefault(name, []).append(answer(control, watched))
        for name, seconds in times.items():
            yield f"While training: {name}", spread(seconds)


def language_controls(browser: Browser, scratch: Path) -> Rows:
    with launch(browser, scratch, "recurrent", LINE) as (_seconds, page, _server):
        page.get_by_text("Trained in").wait_for(timeout=90_000)
        tabs = page.get_by_role("tab")
        opened = [
            answer(tabs.nth(n % 4), '[role="tabpanel"] small, [role="tabpanel"] strong') for n in range(1, 9)
        ]
        yield "Recurrent lab: another diagnostic", spread(opened)
        again = page.get_by_role("button", name="Again", exact=True)
        yield "Recurrent lab: another sample", spread([answer(again, ".passage") for _ in range(REPEATS)])


def large_text(browser: Browser, scratch: Path, text: Path) -> Rows:
    seconds, memory, toggles = [], [], []
    for _ in range(3):
        with launch(browser, scratch, "zipf", LINE) as (_seconds, page, server):
            page.wait_for_timeout(6000)
            page.get_by_role("button", name="Use your own").click()
            with peak_memory(server.process.pid) as peaks:
                began = perf_counter()
                page.locator("input[type=file]").set_input_files(text)
                page.wait_for_function("() => document.body.textContent.includes('Read as')")
                drawn_lines(page).first.wait_for()
                seconds.append(perf_counter() - began)
            memory.append(peaks)
            page.wait_for_timeout(1000)
            toggles += [answer(page.get_by_role("switch", name="Keep stop words"), LINE) for _ in range(4)]
    yield "Zipf: from choosing the large text's file to its chart", spread(seconds)
    yield (
        "Zipf: peak memory",
        "{:.2f} GB in the server; {:.2f} GB with its workers".format(*map(max, zip(*memory, strict=True))),
    )
    yield "Zipf: stop words on or off", spread(toggles)
