"""Photograph every page, light and dark, in both languages: `python -m tools.screenshots [PATH …]`.

The pictures go to screenshots/, which Git ignores.
"""

import sys
import tempfile
from itertools import product
from pathlib import Path

from seqlab.labs.course import LABS
from tools.browser import ROOT, chromium, new_page, serve

FOLDER = ROOT / "screenshots"
PICTURE = '.mark-line path, [data-testid="stHtml"] img, .picture svg'


def main(paths: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch, serve(Path(scratch)) as server, chromium() as browser:
        for path, locale, theme in product(paths, ("en", "zh"), ("light", "dark")):
            page = new_page(browser, locale=locale, dark=theme == "dark")
            page.goto(f"{server.url}/{'' if path == 'home' else path}")
            page.locator(PICTURE).first.wait_for(state="attached")
            page.locator("button.play[data-icon=pause]").wait_for(state="detached", timeout=90_000)
            page.wait_for_timeout(1500)
            page.screenshot(path=FOLDER / f"{path}-{locale}-{theme}.png")
            page.context.close()


if __name__ == "__main__":
    main(sys.argv[1:] or ["home", *(lab.path for lab in LABS)])
