import pytest
from playwright.sync_api import expect

from seqlab.ui.sharing.links import View, address
from tests.browser.actions import figures, trained, type_in
from tools.browser import button, take_slider

# All that the pictures above the tabs draw.
DRAWN = """() => [...document.querySelectorAll("[data-follows]")].map((box) => {
  const root = [...box.querySelectorAll("div")].find((one) => one.shadowRoot)?.shadowRoot ?? box;
  const paths = [...root.querySelectorAll(".role-mark path")].map((path) => path.getAttribute("d"));
  const heights = paths.join(" ").match(/,-?[0-9.]+/g); // a scroll bar may change the widths
  const places = root.querySelector("canvas")?.view.at;
  if (places || heights) return JSON.stringify([...(places ?? heights)]);
  return (root.querySelector(".picture") ?? box).innerHTML;
})"""
NEVER_REST = (
    "() => { const set = setTimeout; setTimeout = (f, ms, ...a) => set(f, ms === 200 ? 1e6 : ms, ...a) }"
)


def settled(page):
    trained(page)
    expect(page.locator(".health")).not_to_be_empty()
    expect(page.get_by_role("tab").first).to_be_attached()
    expect(page.locator("body")).not_to_have_attribute("data-moving", "")
    page.wait_for_timeout(1000)


def sent_by(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.reload()
    return sent


@pytest.mark.parametrize(
    ("lab", "values", "pictures"),
    [
        ("forecasting", {}, 2),
        ("recurrent", {}, 2),
        ("translation", {}, 2),
        ("beam-search", {"beam.model": "translator"}, 1),
        ("word-vectors", {}, 2),
    ],
)
def test_a_drag_asks_the_server_nothing_and_shows_what_the_server_would(visit, server, lab, values, pictures):
    page = visit(server, address("", View(lab=lab, values=values)).lstrip("/"))
    sent = sent_by(page)
    settled(page)
    if lab == "word-vectors":
        expect(page.get_by_text("The map keeps")).to_be_visible()
    drag = take_slider(page)
    page.evaluate(NEVER_REST)
    before, final = len(sent), figures(page).all_inner_texts()
    drag(0.7)
    late = page.evaluate(DRAWN)
    drag(0.2)
    page.wait_for_timeout(1000)  # a map glides
    early, step = page.evaluate(DRAWN), page.locator(".words .step").inner_text()
    assert (len(sent), len(early)) == (before, pictures)
    assert all(one != other for one, other in zip(early, late, strict=True))
    expect(page.locator("[data-testid=stElementContainer]:has([data-testid=stMetric])").first).to_have_css(
        "opacity", "0.3"
    )

    page.mouse.up()
    expect(figures(page)).not_to_have_text(final)
    expect(page.locator("body")).not_to_have_attribute("data-rewinding", "")
    page.wait_for_timeout(1000)
    assert (page.evaluate(DRAWN), page.locator(".words .step").inner_text()) == (early, step)


def test_a_film_is_of_the_sentence_on_screen(visit, server):
    page = visit(server, "translation")
    settled(page)
    take_slider(page)
    page.mouse.up()
    type_in(page, "A sentence to translate", "we like the red car.")
    expect(heatmap := page.get_by_role("img", name="Attention weights")).to_contain_text("red")
    page.wait_for_timeout(500)
    take_slider(page)(0.5)
    expect(page.locator("[data-follows]")).to_have_count(2)
    expect(heatmap).to_contain_text("red")


def test_leaving_in_mid_drag_breaks_neither_lab(visit, server):
    page = visit(server, "forecasting")
    settled(page)
    take_slider(page)(0.6)
    page.mouse.up()
    page.get_by_role("link", name="Next lab").dispatch_event("click")
    expect(page.get_by_role("heading", name="Markov chains")).to_be_visible()
    expect(page.locator("body")).not_to_have_attribute("data-rewinding", "")
    page.go_back()
    expect(page.get_by_text("Held-out error by horizon")).to_be_visible()
    expect(page.locator("body")).not_to_have_attribute("data-rewinding", "")


def test_a_page_is_drawn_only_when_its_run_has_moved(visit, watched):
    """Between the checkpoints of this run lie thousands of steps."""
    values = {"forecasting": {"model": "gru", "steps": 20_000}}
    page = visit(watched, address("", View(lab="forecasting", values=values)).lstrip("/"))
    sent = sent_by(page)
    expect(page.locator(".words .status")).to_contain_text("Training ·")
    slider = page.locator(".run-bar input")
    before, first = len(sent), int(slider.input_value())
    page.wait_for_timeout(10_000)
    frames, moves = len(sent) - before, int(slider.input_value()) - first
    assert 0 < frames <= moves + 3
    button(page, "play").click()
    expect(page.locator(".words .status")).to_have_text("Paused")
