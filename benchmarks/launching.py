"""From starting the server, on an empty store, to a lab's first result in a browser that is already open."""

from pathlib import Path

from benchmarks.apps import APPS
from benchmarks.browser import FIGURE, LINE, launch
from benchmarks.timing import Rows
from seqlab.labs.course import LABS
from tools.browser import chromium

WITHOUT_LINES = ("beam-search", "bleu", "transformer", "word-vectors")


def measure(scratch: Path, text: Path) -> Rows:
    with chromium() as browser:
        for command in APPS.values():  # Python compiles each file once
            with launch(browser, scratch, "translation", LINE, command):
                pass
        for path in (lab.path for lab in LABS):
            results = []
            for name, command in APPS.items():
                shown = FIGURE if path in WITHOUT_LINES else LINE
                with launch(browser, scratch, path, shown, command) as (seconds, _page, _server):
                    results.append(f"{name}: {seconds:.1f} s")
            yield f"Launch to a first result: `/{path}`", "; ".join(results)
