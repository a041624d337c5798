"""Each lab's default run, watched to its end in a browser that shares the cores with the training."""

from pathlib import Path
from time import perf_counter

from benchmarks.timing import Rows
from tools.browser import button, chromium, new_page, serve

PATHS = ("forecasting", "recurrent", "gradients", "translation", "transformer", "word-vectors", "context")


def measure(scratch: Path, text: Path) -> Rows:
    """Timed from a click on *New seed*, so that the data is prepared and the store does not have the run."""
    with serve(scratch / "watching") as server, chromium() as browser:
        for path in PATHS:
            page = new_page(browser)
            page.goto(f"{server.url}/{path}")
            ended = button(page, "play").and_(page.locator("[data-icon=replay]"))
            ended.wait_for(timeout=180_000)
            page.wait_for_timeout(2000)
            began = perf_counter()
            button(page, "reseed").click()
            ended.wait_for(state="detached")
            ended.wait_for(timeout=180_000)
            yield f"`/{path}`", f"{perf_counter() - began:.1f} s"
            page.context.close()
