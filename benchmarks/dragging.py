"""How many pictures a second follow the training slider of a finished run, while it is swept to and fro."""

from pathlib import Path
from time import perf_counter

from playwright.sync_api import Locator, Page

from benchmarks.apps import APPS
from benchmarks.timing import Rows
from seqlab.ui.sharing.links import View, address
from tools.browser import button, charts, chromium, new_page, serve

SECONDS = 4
# A picture → its view, and its name on the page or its number among the charts.
PICTURES: dict[str, tuple[View, str | int]] = {
    "The error by horizon": (View(lab="forecasting"), 1),
    "Attention": (View(lab="translation"), "Attention weights"),
    "The learning curve": (View(lab="translation"), 0),
    "The beam tree": (View(lab="beam-search", values={"beam.model": "translator"}), "The search"),
    "The word map": (View(lab="word-vectors"), "The map"),
}
# The thumb moves one position at each of the browser's frames. A map takes new handlers with new points.
SWEEP = """(picture, [slider, seconds]) => new Promise((resolve) => {
    let shown = 0, hasChanged = false, by = -1, handler = picture.onclick;
    new MutationObserver(() => (hasChanged = true)).observe(picture, {
        subtree: true, childList: true, attributeFilter: ["d"],
    });
    const began = performance.now();
    (function move() {
        shown += hasChanged || handler !== picture.onclick;
        [hasChanged, handler] = [false, picture.onclick];
        const elapsed = (performance.now() - began) / 1000;
        if (elapsed > seconds) return resolve(shown / elapsed);
        if (+slider.value + by < 0 || +slider.value + by > slider.max) by = -by;
        slider.stepUp(by);
        slider.dispatchEvent(new Event("input"));
        requestAnimationFrame(move);
    })();
})"""


def swept(page: Page, picture: Locator) -> str:
    slider = page.get_by_role("slider", name="Training step")
    box, began, waited = slider.bounding_box(), perf_counter(), ""
    assert box
    page.mouse.move(box["x"] + box["width"] - 9, box["y"] + box["height"] / 2, steps=2)
    if page.evaluate("!!window.seqlabFilm"):
        page.wait_for_function("window.seqlabFilm.films")
        waited = f", once the film has come after {perf_counter() - began:.1f} s"
    page.mouse.down()
    return f"{picture.evaluate(SWEEP, [slider.element_handle(), SECONDS]):.0f} a second{waited}"


def measure(scratch: Path, text: Path) -> Rows:
    found: dict[str, list[str]] = {title: [] for title in PICTURES}
    for name, command in APPS.items():
        with serve(scratch / "dragging" / name, command) as server, chromium() as browser:
            for title, (view, which) in PICTURES.items():
                page = new_page(browser)
                page.goto(address(server.url, view))
                button(page, "play").and_(page.locator("[data-icon=replay]")).wait_for(timeout=180_000)
                is_chart = isinstance(which, int)
                picture = (
                    charts(page).nth(int(which))
                    if is_chart
                    else page.get_by_role("img", name=str(which), exact=True)
                )
                picture.wait_for()
                page.wait_for_timeout(3000)
                found[title].append(f"{name}: {swept(page, picture)}")
                page.context.close()
    for title, results in found.items():
        yield f"Dragging: {title.lower()}", "; ".join(results)
