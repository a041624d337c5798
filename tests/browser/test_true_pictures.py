"""Off the defaults, a picture still agrees with its caption, and a result is shown as it is."""

import codecs
import re

import pytest
from playwright.sync_api import expect

from seqlab.ui.sharing import links
from seqlab.ui.sharing.links import View
from tests.browser.actions import figures, picture, trained, type_in
from tools.browser import charts, upload

SLUR = codecs.decode("pbbyvrf", "rot13")
END = 10**9


@pytest.fixture
def view(visit, server):
    def view(lab, **values):
        values = {key.replace("__", "."): value for key, value in values.items()}
        return visit(server, links.address("/", View(lab=lab, values=values, step=END)).lstrip("/"))

    return view


def is_blurred_until_clicked(slur):
    expect(slur).to_have_css("filter", re.compile("blur"))
    slur.click()
    slur.page.wait_for_timeout(300)
    assert slur.page.locator("body").evaluate("body => !body.matches(':active')")
    expect(slur).to_have_css("filter", re.compile(r"none|blur\(0(\.0\d*|\.\d+e-\d+)?px\)|blur\(\d(\.\d+)?e-"))


def test_a_slur_keeps_its_place_in_a_ranking_and_is_blurred(visit, server):
    page = visit(server, "word-vectors")
    page.get_by_text("Import vectors").click()
    words = ["ship", SLUR, "colored", "sea", "tax"]
    upload(page, "v.txt", "".join(f"{word} 1 0.{n} 0\n" for n, word in enumerate(words)).encode())
    type_in(page, "Find a word", "ship")
    texts = picture(page, "Nearest neighbours").locator("text")
    expect(texts).to_have_text([SLUR, "1.00", "colored", "0.98", "sea", "0.96", "tax", "0.93"])
    expect(texts.get_by_text("colored")).to_have_css("filter", "none")
    is_blurred_until_clicked(texts.first)
    expect(page.get_by_role("textbox", name="Find a word")).to_have_value("ship")

    page.get_by_role("tab", name="Similarity").click()
    type_in(page, "Words to compare", "sea zebra tax")
    expect(page.get_by_text("Not in the vocabulary:")).to_be_visible()
    expect(picture(page, "Similarity").locator("[data-pick]")).to_have_count(2)


def test_a_slur_is_blurred_in_a_chart_a_caption_and_a_table(visit, server):
    page = visit(server, "zipf")
    upload(page, "a.txt", (f"{SLUR} the cat and the dog. " * 30).encode())
    is_blurred_until_clicked(charts(page).last.get_by_text(f"2. {SLUR}"))
    type_in(page, "Find words", SLUR)
    is_blurred_until_clicked(page.locator("del"))
    page.get_by_role("tab", name="Top n-grams").click()
    is_blurred_until_clicked(page.locator("td .slur").first)


def test_the_axes_hold_the_largest_eigenvalue(view):
    page = view("gradients", gradients={"learning_rate": 0.1, "clip": 0.0}, gradients__tab="why-it-happens")
    trained(page)
    caption = page.get_by_text("Its largest eigenvalue has size")
    expect(caption).to_be_visible()
    radius = float(re.search(r"size ([\d.]+\d)", caption.inner_text())[1])
    assert radius > 2
    expect(charts(page).last.locator(".mark-symbol.role-mark path")).to_have_count(32)


def test_a_line_that_ends_beyond_its_axis_is_named(view):
    page = view("forecasting", forecasting={"optimiser": "sgd", "learning_rate": 1.0})
    expect(page.get_by_text("These lines end beyond the axis: This model.")).to_be_visible(timeout=60_000)


def test_the_verdict_fits_a_phone(visit, server):
    page = visit(server, "forecasting", width=390)
    expect(page.locator(".health")).to_contain_text("beat", timeout=60_000)
    for part in (".health", ".run-bar input"):
        box = page.locator(part).bounding_box()
        assert box["x"] + box["width"] <= 390


def test_with_heads_off_no_headline_is_the_whole_models_unless_it_says_so(view):
    off = [["cross", layer, head] for layer in range(2) for head in range(4)]
    page = view("transformer", transformer={"preset": "quick"}, **{"transformer.off.2.4": off})
    trained(page)
    labels = page.get_by_test_id("stMetricLabel")
    expect(labels).to_have_text(["BLEU with 8 of 24 heads off", "BLEU with every head on"])
    silenced, intact = map(float, figures(page).all_inner_texts())
    assert silenced < 10 < 30 < intact


def test_the_search_says_what_it_leaves_to_the_unknown_token(visit, server):
    page = visit(server, "beam-search")
    page.get_by_text("A translator", exact=True).click()
    upload(page, "p.tsv", "".join(f"He is n{n}.\tIl est m{n}.\n" for n in range(200)).encode())
    trained(page)
    expect(
        page.get_by_text(re.compile(r"At step 3, the model gives it as much as (9\d|100)%"))
    ).to_be_visible()


def test_subwords_says_that_its_counts_lack_the_held_out_part(visit, server):
    expect(visit(server, "subwords").get_by_text("Counts leave out the last tenth")).to_be_visible()


def test_one_pair_has_one_bleu(view):
    pair = "the price rose by 3.5 percent last year", "the price rose by 3.5 percent this year"
    texts = dict(zip(["hypothesis", "references", "corpus.0", "corpus.1"], pair * 2, strict=True))
    page = view("bleu", bleu__tab="whole-corpus", **{f"bleu.{name}": text for name, text in texts.items()})
    for place in (0, 3, 4):
        expect(figures(page).nth(place)).to_have_text("70.7")


@pytest.mark.parametrize("states", range(2, 7))
def test_no_label_of_a_chain_leaves_its_picture(view, states):
    chain = picture(view("markov", markov__states=states), "The chain").locator("svg")
    expect(chain).to_be_visible()
    assert chain.evaluate(
        """svg => {
            const [inner, outer] = [svg.getBBox(), svg.viewBox.baseVal];
            return inner.x >= 0 && inner.y >= 0 && inner.x + inner.width <= outer.width
                && inner.y + inner.height <= outer.height;
        }"""
    )


@pytest.mark.parametrize(("typed", "shown"), [("1/5", "50.0%"), ("0,6", "75.0%")])
def test_a_chain_takes_fractions_and_decimal_commas(visit, server, typed, shown):
    page = visit(server, "markov")
    expect(figures(page).first).to_have_text("80.0%")
    page.get_by_test_id("stSidebar").get_by_test_id("stDataFrame").dblclick(position={"x": 90, "y": 52})
    page.locator("#portal textarea").fill(typed)
    page.keyboard.press("Enter")
    expect(figures(page).first).to_have_text(shown)


def test_an_unknown_character_widens_no_column_of_the_gates(view):
    page = view(
        "recurrent",
        recurrent__source="brackets",
        recurrent={"preset": "quick"},
        recurrent__tab="gates-and-states",
    )
    labels = page.locator(".heatmap .labels")
    widths = []
    for text in ("the cat sees a dog", "the cat sees a do§"):
        type_in(page, "A sentence to read", text)
        expect(labels.locator("span").last).to_have_text(text[-1].replace("§", "?"))
        widths.append(labels.evaluate("labels => labels.parentElement.style.minWidth"))
    assert widths[0] == widths[1]


def test_a_run_that_loses_to_a_baseline_is_not_called_healthy(view):
    page = view("recurrent", recurrent={"preset": "quick"})
    expect(page.get_by_text("does not beat the Kneser-Ney 5-gram")).to_be_visible(timeout=90_000)
