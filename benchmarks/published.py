"""Published models in the browser: the time to an answer, and the memory after trying all of them."""

from pathlib import Path

from benchmarks.browser import launch
from benchmarks.timing import Rows, peak_memory
from benchmarks.views import SENTENCES, answers, finish, typing
from engine.contextual.published.fetching import Fetching
from engine.contextual.published.shelf import LISTED
from tools.browser import choose, chromium


def measure(scratch: Path, text: Path) -> Rows:
    for model in LISTED.values():
        Fetching(model, weights=True).run()
    with (
        chromium() as browser,
        launch(browser, scratch, "context", ".mark-line path") as (_, page, server),
        peak_memory(server.process.pid) as peaks,
    ):
        finish(page)
        page.get_by_text("Published", exact=True).click()
        page.get_by_text("Pretraining", exact=True).click()
        for model in LISTED.values():
            choose(page, "Model", model.title)
            is_bert, found = model.kind == "bert", []
            for tab, box, picture, texts in (
                (
                    "Fill in a blank",
                    "A sentence with one _",
                    "From both sides" if is_bert else "From the left",
                    [s.replace("car", "_") for s in SENTENCES],
                ),
                ("Attention heads", "Sentence A" if is_bert else "A sentence", "Every head", SENTENCES),
                (
                    "Attention heads",
                    "Sentence A" if is_bert else "A sentence",
                    "Every head",
                    [f"{s} " * 50 for s in SENTENCES],
                ),
            ):
                page.wait_for_timeout(3000)
                page.get_by_role("tab", name=tab).click()
                page.get_by_role("img", name=picture).wait_for()
                found.append(
                    answers(page, picture, typing(page.get_by_role("textbox", name=box, exact=True), texts))
                )
            yield f"{model.title}: a blank; all heads; those of 500 tokens", "; ".join(found)

        page.goto(f"{server.url}/beam-search")
        page.get_by_text("GPT-2", exact=True).click()
        prefixes = typing(page.get_by_role("textbox", name="Forced prefix"), [s[:-7] for s in SENTENCES])
        page.get_by_text("502,570 extensions").wait_for()
        yield "DistilGPT-2: greedy and a beam of 3, for 4 steps", answers(page, "The search", prefixes)
        page.goto(f"{server.url}/word-vectors")
        page.get_by_text("From BERT or GPT-2").click()
        for model in LISTED.values():
            choose(page, "Model", model.title)
            page.wait_for_timeout(5000)
    yield "Peak memory, with the small models and every word table too", f"{peaks[1]:.2f} GB"
