"""A default run, watched to its end in a browser that shares the cores, against the same run from Python."""

from functools import partial
from pathlib import Path
from statistics import mean
from time import perf_counter

from playwright.sync_api import Page

import engine
from benchmarks.apps import APPS
from benchmarks.timing import Rows, timed
from tools.browser import button, chromium, new_page, serve

SEEDS = (1, 2)
HAS_ENDED = """() => [...document.querySelectorAll(".st-key-run_bar div")]
    .some((one) => one.shadowRoot?.querySelector("[data-icon=replay]"))"""


def watched(page: Page) -> float:
    """From a click on *New seed*, so that the data is prepared and the store does not have the run."""
    ended = button(page, "play").and_(page.locator("[data-icon=replay]"))
    ended.wait_for(timeout=180_000)
    page.wait_for_timeout(2000)
    began = perf_counter()
    button(page, "reseed").click()
    ended.wait_for(state="detached")
    page.wait_for_function(HAS_ENDED, polling=100, timeout=180_000)
    return perf_counter() - began


def measure(scratch: Path, text: Path) -> Rows:
    engine.train("language-model", preset="quick")
    alone = mean(timed(partial(engine.train, "language-model", seed=seed, fresh=True)) for seed in SEEDS)
    yield "The default language model, from Python", f"{alone:.1f} s"
    for name, command in APPS.items():
        with serve(scratch / "watching" / name, command) as server, chromium() as browser:
            page = new_page(browser)
            page.goto(f"{server.url}/recurrent")
            seconds = mean(watched(page) for _seed in SEEDS)
        yield f"The same, watched, {name}", f"{seconds:.1f} s: {seconds / alone:.2f}×"
