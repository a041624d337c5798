"""Markup in every place where a visitor's text comes in. `visit` fails a test that fetches anything."""

import pytest
from playwright.sync_api import expect

from seqlab.labs.course import BY_PATH
from seqlab.ui.sharing.links import View, address
from tests.browser.actions import MARKUP
from tools.browser import upload

QUICK = {"preset": "quick", "steps": 12}
WORD = "![x](/probe.png)<img/src=/probe><s>"
LINES = [f"the {WORD} {['cat', 'dog'][n % 2]} {MARKUP} sat on mat {n % 7} of {n}." for n in range(150)]
FILES = {
    "series": f'"{MARKUP}",group\n' + "".join(f"{n % 9 + n / 50},{MARKUP}\n" for n in range(150)),
    "text": "\n".join(LINES),
    "pairs": f"{MARKUP} source\t{MARKUP} target\n"
    + "".join(f"{line}\t{line[::-1]} {MARKUP}\n" for line in LINES),
    "labelled": "".join(f"{line}\t{MARKUP}{n % 2}\n" for n, line in enumerate(LINES)),
    "vectors": "".join(f"{WORD}{n or ''} {n % 3} {n % 5} {n / 7} 1\n" for n in range(30)),
}
RAW = {"cleaning": "none", "unit": "words"}
# A lab, the choices that open one of its views, and the kind of file that it takes.
VIEWS = [
    ("forecasting", {}, "series"),
    ("markov", {"markov.origin": "text", "markov": RAW}, "text"),
    ("zipf", {"zipf": RAW}, "text"),
    ("ngrams", {"ngrams": RAW}, "text"),
    ("subwords", {}, "text"),
    ("recurrent", {"recurrent": QUICK | {"cleaning": "none"}}, "text"),
    ("recurrent", {"recurrent": QUICK | {"cleaning": "none", "model": "transformer"}}, "text"),
    ("translation", {"translation": QUICK}, "pairs"),
    ("beam-search", {}, None),
    ("beam-search", {"beam.model": "translator", "beam.translator": QUICK}, "pairs"),
    ("beam-search", {"beam.model": "language", "beam.language": QUICK}, "text"),
    ("bleu", {}, None),
    ("attention", {}, None),
    ("transformer", {"transformer": QUICK}, "pairs"),
    (
        "word-vectors",
        {"vectors": {"preset": "quick", "cleaning": "none"}, "vectors.source": "brackets"},
        "text",
    ),
    ("word-vectors", {"vectors.mode": "import"}, "vectors"),
    ("word-vectors", {"vectors.mode": "workings"}, None),
    ("context", {"context": QUICK, "context.source": "brackets"}, "text"),
    ("context", {"context": QUICK, "context.source": "brackets", "context.mode": "pretraining"}, "text"),
    (
        "context",
        {
            "context.transfer": QUICK,
            "context.source": "brackets",
            "context.mode": "transfer",
            "context.rivals": [],
        },
        "labelled",
    ),
]


def at_rest(page):
    page.wait_for_timeout(500)
    expect(page.locator("[data-test-script-state=notRunning]")).to_be_attached(timeout=90_000)
    expect(page.locator("button.play[data-icon=pause]")).to_have_count(0, timeout=90_000)
    expect(page.get_by_text("Something went wrong")).to_have_count(0)
    assert page.locator("s, img[src*=probe], a[href*=probe]").count() == 0


def fill_every_box(page, within):
    boxes = within.locator("input[type=text]:not([role=combobox]), textarea").filter(visible=True)
    for n in reversed(range(boxes.count())):
        if n < boxes.count():
            boxes.nth(n).fill(MARKUP)
            page.keyboard.press("Control+Enter")
            page.keyboard.press("Tab")
            at_rest(page)
            assert n >= boxes.count() or boxes.nth(n).input_value().startswith(MARKUP[:20])


def test_every_lab_that_takes_text_is_covered():
    assert {lab for lab, _values, _kind in VIEWS} == BY_PATH.keys() - {"gradients"}


@pytest.mark.parametrize(
    ("lab", "values", "kind"), VIEWS, ids=[f"{view[0]}-{n}" for n, view in enumerate(VIEWS)]
)
def test_markup_is_shown_as_text(visit, server, lab, values, kind):
    page = visit(server, address("", View(lab=lab, values=values))[1:])
    expect(page.get_by_text("Opened from a link")).to_be_visible()
    if kind:
        upload(page, f"{MARKUP.replace('/', '')}.txt", FILES[kind].encode(), kind=kind)
        expect(page.get_by_role("combobox", name="Data")).to_have_value(f"{MARKUP.replace('/', '')}.txt")
    expect(page.get_by_role("tab").first).to_be_visible(timeout=90_000)
    at_rest(page)
    for n in range(page.get_by_role("tab").count()):
        page.get_by_role("tab").nth(n).click()
        at_rest(page)
        fill_every_box(page, page.get_by_role("tabpanel"))
    fill_every_box(page, page)
