"""Record the README's animation from the real app: `python -m tools.animation`.

Each lab's run is trained, and then photographed at every position of its slider.
"""

import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

from PIL import Image
from playwright.sync_api import Page

from tools.browser import ROOT, button, chromium, new_page, serve

FILE = ROOT / "docs" / "seqlab.webp"
LABS = ("translation", "forecasting", "word-vectors")
FRAME_MS, LAST_FRAME_MS = 330, 1800
MOST_FRAMES = 13


def frames(page: Page) -> Iterator[Image.Image]:
    button(page, "play").get_by_text("Replay").wait_for(timeout=120_000)
    page.wait_for_timeout(2000)
    slider = page.get_by_role("slider", name="Training step")
    last = int(slider.get_attribute("max") or 0)
    for position in range(0, last + 1, last // MOST_FRAMES + 1):
        slider.fill(str(position))
        page.wait_for_timeout(1500)
        yield Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def main() -> None:
    images, durations = list[Image.Image](), list[int]()
    with tempfile.TemporaryDirectory() as scratch, serve(Path(scratch)) as server, chromium() as browser:
        page = new_page(browser)
        for lab in LABS:
            page.goto(f"{server.url}/{lab}")
            images += frames(page)
            durations += [FRAME_MS] * (len(images) - len(durations) - 1) + [LAST_FRAME_MS]
    images[0].save(FILE, save_all=True, append_images=images[1:], duration=durations, loop=0, quality=80)


if __name__ == "__main__":
    main()
