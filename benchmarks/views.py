"""From an input to its picture, in the labs on translation and word vectors. The runs have finished."""

from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Locator, Page

from benchmarks.browser import launch
from benchmarks.timing import Rows, peak_memory, spread
from tools.browser import choose, chromium

REPEATS = 8
# Resolves at the first frame in which the picture has changed, with the seconds since the last key or press.
WATCH = """(picture) => {
    const read = () => picture.innerHTML, before = read();
    const note = (event) => (window.began = event.timeStamp);
    for (const kind of ["keydown", "pointerdown"]) addEventListener(kind, note, true);
    window.answered = new Promise(function look(resolve) {
        const done = () => resolve((performance.now() - window.began) / 1000);
        requestAnimationFrame(read() !== before ? done : () => look(resolve));
    });
}"""
SENTENCES = [
    f"{who} did not buy the {colour} car in paris."
    for who in ("we", "this happy girl", "my friends", "she")
    for colour in ("red", "black")
]


def answers(page: Page, name: str, act: Callable[[int], object]) -> str:
    seconds = []
    for turn in range(REPEATS):
        page.get_by_role("img", name=name, exact=True).evaluate(WATCH)
        act(turn)
        seconds.append(page.evaluate("window.answered"))
        page.wait_for_timeout(600)
    return spread(seconds)


def typing(box: Locator, texts: list[str]) -> Callable[[int], None]:
    def act(turn: int) -> None:
        box.fill(texts[turn % len(texts)])
        box.page.wait_for_timeout(200)
        box.press("Enter")

    return act


def finish(page: Page) -> None:
    page.wait_for_timeout(2000)
    page.get_by_role("button", name="Replay").wait_for(timeout=120_000)
    page.wait_for_timeout(4000)


def measure(scratch: Path, text: Path) -> Rows:
    with (
        chromium() as browser,
        launch(browser, scratch, "translation", ".mark-line path") as (_, page, server),
    ):
        sentence = typing(page.get_by_role("textbox", name="A sentence to translate"), SENTENCES)
        finish(page)
        yield "A typed sentence to its heatmap", answers(page, "Attention weights", sentence)

        page.goto(f"{server.url}/transformer")
        finish(page)
        yield "A typed sentence to all 24 heads", answers(page, "Every head", sentence)
        yield (
            "Another head",
            answers(page, "One head", lambda n: page.locator(f'[data-pick="encoder 0 {n % 4}"]').click()),
        )

        page.goto(f"{server.url}/beam-search")
        page.get_by_text("A translator", exact=True).click()
        for _turn in range(2):
            page.get_by_role("slider", name="Beam width").press("ArrowRight")
        finish(page)
        page.get_by_text("Beam of 5").first.wait_for()
        yield "A typed sentence to its tree of width 5", answers(page, "The search", sentence)
        with peak_memory(server.process.pid) as peaks:
            choose(page, "Data", "Tatoeba, English to French")
            page.get_by_text("volunteers").wait_for()
            finish(page)
        yield "The same on `tatoeba-fr`", answers(page, "The search", sentence)
        yield (
            "Peak memory meanwhile",
            f"{peaks[0]:.2f} GB in the server; {peaks[1] - peaks[0]:.2f} GB in both workers",
        )

        page.goto(f"{server.url}/word-vectors")
        finish(page)
        words = typing(page.get_by_role("textbox", name="Find a word"), ["france", "three", "tax"])
        yield "A typed word to its neighbours", answers(page, "Nearest neighbours", words)

        page.goto(f"{server.url}/subwords")
        yield (
            "The next merge",
            answers(page, "Pair counts", lambda n: page.get_by_role("button", name="Merge").last.click()),
        )
