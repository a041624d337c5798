"""Files that no default was tuned to, through the command line, the Python API and the browser.

`SEQLAB_INPUTS_DIR` is a folder of files whose names start with their kind, as in `series-small.csv`.
"""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

from playwright.sync_api import Browser

import engine
from benchmarks.timing import Rows, timed
from engine.runs.store import Run
from engine.runs.topics import TASKS, find_topic
from tools.browser import Server, chromium, new_page, serve, upload

LABS = {
    "series": ["forecasting"],
    "text": ["zipf", "ngrams", "subwords", "recurrent", "word-vectors", "context"],
    "pairs": ["translation", "transformer"],
    "labelled": ["context"],
}
SHOWN = """() => document.querySelector("[class*=st-key-delete]")
    && !document.querySelector("[data-stale=true]")
    && document.querySelector(".stApp").dataset.testScriptState === "notRunning" """


def command(*arguments: str | Path) -> float:
    call = [sys.executable, "-m", "engine", *arguments]
    return timed(partial(subprocess.run, call, check=True, capture_output=True))


def judged(run: Run) -> str:
    """The doctor's evidence, which names the strongest baseline."""
    return str(engine.examine(run).evidence)


def through_the_engine(kind: str, file: Path) -> Rows:
    seconds = timed(partial(getattr(engine, f"read_{kind}"), file))
    yield f"`{file.stem}`: `read`", f"command {command('read', kind, file):.1f} s; call {seconds:.2f} s"
    for task in (name for name in TASKS if find_topic(name).kind == kind):
        began, run = perf_counter(), engine.train(task, file)
        whole, stored = perf_counter() - began, timed(partial(engine.train, task, file))
        arguments: list[Any] = ["train", task, "--data", file]
        yield (
            f"`{file.stem}`: `{task}`",
            f"call {whole:.1f} s, of which {run.points[-1].seconds:.1f} train; stored {stored:.2f} s. "
            f"Command {command(*arguments, 'preset=quick'):.1f} s with `quick`; "
            f"stored {command(*arguments):.1f} s. {judged(run)}",
        )


def through_the_browser(browser: Browser, server: Server, kind: str, file: Path) -> Rows:
    found = []
    for lab in LABS[kind]:
        page = new_page(browser)
        page.goto(f"{server.url}/{lab}")
        if kind == "labelled":
            page.get_by_text("Transfer", exact=True).click(timeout=60_000)
            page.get_by_text("Bag of words").first.wait_for(timeout=120_000)
        page.get_by_test_id("stMetric").first.wait_for(timeout=60_000)
        began = perf_counter()
        upload(page, file.name, file, kind=kind)
        page.wait_for_function(SHOWN, timeout=120_000)
        refused = page.get_by_test_id("stAlertContentError").all_inner_texts()
        found.append(f"`{lab}` {refused[0] if refused else f'{perf_counter() - began:.1f} s'}")
        page.context.close()
    yield f"`{file.stem}`: from the upload to a first result", ", ".join(found)


def measure(scratch: Path, text: Path) -> Rows:
    folder = os.environ.get("SEQLAB_INPUTS_DIR")
    files = (
        [(kind, file) for kind in LABS for file in sorted(Path(folder).glob(f"{kind}*"))] if folder else []
    )
    files = files or [("text", text)]
    for kind, file in files:
        yield from through_the_engine(kind, file)
    with serve(scratch / "own") as server, chromium() as browser:
        for kind, file in files:
            yield from through_the_browser(browser, server, kind, file)
