import csv
import json
import re
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from seqlab.labs.course import LABS
from tests.browser.actions import MARKUP, download, figures, open_tab, open_tool, picture, trained, type_in
from tools.browser import button, charts, choose, drawn_lines, new_page, serve, upload

FORMATS = Path(__file__).parents[1] / "formats"


def link_of(page):
    expect(link := page.get_by_role("dialog").locator("code").first).to_contain_text("view=")
    return link.inner_text()


def step_shown(page):
    return page.locator(".run-bar .step")


def test_a_lesson_from_the_home_page_to_the_hand_in(visit, server, browser, tmp_path):
    page = visit(server, "")
    page.get_by_role("button", name="Start the course").click()
    page.get_by_text("stay about the same").click()
    expect(page.get_by_role("radio", name="stay about the same")).to_be_checked()
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text("The answer: more than double")).to_be_visible()
    far = float(figures(page).last.inner_text())
    expect(page.locator(".st-key-lesson-panel")).to_contain_text(f"64 steps ahead by {far:.1f}"[:-1])
    page.get_by_role("button", name="Next step").click()
    page.get_by_text("no better", exact=True).click()
    expect(page.get_by_role("radio", name="no better")).to_be_checked()
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text("Your prediction was right")).to_be_visible()
    expect(page.get_by_text("It only copies the last value")).to_be_visible()

    page.goto(f"{server.url}/transformer")
    type_in(page, "A sentence to translate", MARKUP)
    expect(page.get_by_text("Unknown, and read as")).to_be_visible()
    open_tool(page, "Write a hand-in")
    type_in(page, "Your name", f"学生 {MARKUP}")
    page.get_by_role("textbox", name="What you found").fill("</td><script>document.title = 'x'</script>")
    page.get_by_role("button", name="Make the file").click()  # straight from the box
    file = download(page, "Download the hand-in", tmp_path)

    reader, asked = new_page(browser), []
    reader.context.set_offline(True)
    reader.on("request", lambda request: asked.append(request.url))
    reader.goto(file.as_uri())
    for text in (
        f"学生 {MARKUP}",
        "</td><script>",
        "My prediction: stay about the same",
        "Seed: 0",
        f"translate: {MARKUP}",
    ):
        expect(reader.locator("main")).to_contain_text(text)
    widths = reader.locator("img").evaluate_all("images => images.map((image) => image.naturalWidth)")
    assert len(widths) >= 8
    assert min(widths) > 100
    assert (
        reader.locator("script, s, a").count(),
        [url for url in asked if not url.startswith("data:")],
    ) == (0, [file.as_uri()])
    reader.context.close()


@pytest.mark.parametrize("path", [lab.path for lab in LABS])
def test_every_lessons_first_step_runs_from_its_panel(visit, server, path):
    page = visit(server, path)
    page.get_by_role("button", name="Lesson").click()
    expect(page.get_by_role("button", name="Run the experiment")).to_be_disabled(timeout=90_000)
    page.locator(".st-key-lesson-panel").get_by_test_id("stRadio").locator("label").last.click()
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text(re.compile("The answer:|Your prediction was right"))).to_be_visible(
        timeout=150_000
    )
    expect(page.get_by_role("button", name="Next step")).to_be_visible()


def test_a_link_restores_the_view_in_the_other_language_and_can_lock_it(visit, server):
    page = visit(server, "translation")
    choose(page, "Recipe", "Quick")
    expect(step_shown(page)).to_contain_text("of 190")
    trained(page)
    type_in(page, "A sentence to translate", "we do not like the red house.")
    open_tab(page, "Preparation", "A pair, from short to long")
    page.locator(".run-bar input").fill("3")
    expect(page.get_by_text("Paused")).to_be_visible()
    page.wait_for_timeout(1000)
    shown, sentence = figures(page).all_inner_texts(), page.locator(".sentence").first.inner_text()
    open_tool(page, "Share a link")
    expect(page.get_by_alt_text("The link as a QR code")).to_be_visible()
    unlocked = link_of(page)
    choose(page, "Lock these controls", "Recipe")
    expect(page.get_by_role("dialog").locator("code").first).not_to_have_text(unlocked)

    other = visit(server, link_of(page).removeprefix(f"{server.url}/"), locale="zh-CN")
    expect(figures(other)).to_have_text(shown)
    expect(other.locator(".sentence").first).to_have_text(sentence)
    expect(other.get_by_role("textbox").first).to_have_value("we do not like the red house.")
    expect(other.get_by_role("tab").last).to_have_attribute("aria-selected", "true")
    other.reload()
    expect(figures(other)).to_have_text(shown)
    recipe = other.get_by_test_id("stSidebar").get_by_role("combobox").last
    expect(recipe).to_be_disabled()
    other.get_by_role("button", name="回到我自己的设置").click()
    expect(recipe).to_be_enabled()


def test_a_link_to_an_upload_waits_for_that_file(visit, server, inputs):
    page, content = visit(server, "forecasting"), (inputs / "clean.csv").read_bytes()
    upload(page, "mine.csv", content)
    expect(charts(page).first).to_contain_text("Date")
    trained(page)
    shown = figures(page).all_inner_texts()
    open_tool(page, "Share a link")
    other = visit(server, link_of(page).removeprefix(f"{server.url}/"))
    expect(other.get_by_text("This view needs the file mine.csv")).to_be_visible()
    other.get_by_role("button", name="Add the file").click()
    other.locator("input[type=file]").set_input_files(
        {"name": "copy.csv", "mimeType": "text/csv", "buffer": content}
    )
    expect(figures(other)).to_have_text(shown)


def test_a_saved_run_opens_with_the_same_numbers_in_an_empty_store(visit, server, tmp_path):
    page = visit(server, "forecasting")
    choose(page, "Data", "El Niño")
    expect(charts(page).first).to_contain_text("Sea temperature")
    trained(page)
    expect(page.get_by_text(re.compile("Healthy|It has learned"))).to_be_visible()
    shown = figures(page).all_inner_texts()
    open_tool(page, "Export and save")
    file = download(page, "Save the run", tmp_path)
    assert download(page, "PNG", tmp_path).read_bytes().startswith(b"\x89PNG")
    assert "Sea temperature" in download(page, "SVG", tmp_path).read_text("utf-8")
    rows = list(csv.reader(download(page, "CSV", tmp_path, 1).read_text("utf-8-sig").splitlines()))
    assert f"{next(float(row[2]) for row in rows if row[0] == 'This model'):#.3g}" == shown[0]

    with serve(tmp_path / "elsewhere") as elsewhere:
        other = visit(elsewhere, "")
        open_tool(other, "Open a saved run")
        other.locator("input[type=file]").set_input_files(
            {"name": "a", "mimeType": "text/plain", "buffer": file.read_bytes()[:-99]}
        )
        expect(other.get_by_text("damaged or cut short")).to_be_visible()
        other.locator("input[type=file]").set_input_files(file)
        expect(figures(other)).to_have_text(shown)
        expect(other.get_by_text("From a file")).to_be_visible()
        other.locator(".run-bar input").fill("2")
        expect(figures(other).first).not_to_have_text(shown[0])
        assert list((tmp_path / "elsewhere").glob("cache/runs/*")) == []
        button(other, "reseed").click()
        expect(other.get_by_text("Trained in")).to_be_visible()

        open_tool(other, "Open a saved run")
        other.locator("input[type=file]").set_input_files(FORMATS / "translation-1.seqlab")
        expect(picture(other, "Attention weights")).to_be_visible()
        expect(other.get_by_text("From a file")).to_be_visible()
        assert "Traceback" not in elsewhere.log.read_text()


def test_the_presenter_the_code_and_the_remedy(visit, server):
    page = visit(server, "forecasting")
    trained(page)
    open_tool(page, "Show the code")
    expect(page.get_by_role("dialog")).to_contain_text("class Windowed(Autoregression):")
    page.keyboard.press("Escape")
    open_tool(page, "Presenter mode")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    expect(charts(page)).to_have_count(1)
    expect(page.locator(".st-key-slide .run-bar .step")).to_have_text("Step 100 of 100")  # it takes the keys
    page.keyboard.press("ArrowLeft")
    expect(step_shown(page)).to_have_text("Step 93 of 100")
    page.keyboard.press("ArrowDown")
    expect(page.locator(".st-key-caption")).to_contain_text("the one-step error")
    page.keyboard.press("Space")
    expect(step_shown(page)).to_have_text("Step 100 of 100")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stSidebar")).to_be_visible()

    page.goto(f"{server.url}/gradients")
    page.get_by_role("radio", name="RNN").click()
    expect(page.get_by_text("Not learning.")).to_be_visible(timeout=90_000)
    page.get_by_role("button", name="Try the remedy").click()
    expect(page.get_by_text(re.compile("Healthy|It has learned"))).to_be_visible()


def serious_faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [
        (fault["id"], node["html"][:150])
        for fault in found
        for node in fault["nodes"]
        if fault["impact"] in ("serious", "critical")
    ]


# Colours are measured once the page has been drawn, and none is fading to the new theme's.
IS_STILL = """() => document.querySelector(".stApp").dataset.testScriptState === "notRunning"
    && !document.body.hasAttribute("data-moving")
    && document.getAnimations().every((one) => one.playState !== "running")"""
FIRST_LINKS = {
    case["link"].split("/")[3].split("?")[0]: case["link"]
    for case in json.loads((FORMATS / "links-1.json").read_bytes())
}


@pytest.mark.parametrize("path", ["", *(lab.path for lab in LABS)])
def test_no_serious_fault_of_accessibility_and_a_name_for_every_chart(visit, server, path):
    page = visit(server, FIRST_LINKS[path].split("/", 3)[3] if path else "")
    if path:
        page.get_by_role("button", name="Lesson").click()
        expect(page.get_by_text("Predict first")).to_be_visible(timeout=90_000)
    expect(page.get_by_role("tab").first if path else page.get_by_text("Start the course")).to_be_visible(
        timeout=90_000
    )
    for scheme, ground in {"light": "rgb(255, 255, 255)", "dark": "rgb(17, 22, 30)"}.items():
        page.emulate_media(color_scheme=scheme)
        expect(page.locator(".stApp")).to_have_css("background-color", ground)
        page.wait_for_timeout(500)
        page.wait_for_function(IS_STILL)
        assert serious_faults(page) == []
    names = page.locator("[data-testid=stVegaLiteChart]:visible, .picture, canvas[role]").evaluate_all(
        "all => all.map((one) => (one.closest('[aria-label]') ?? "
        "one.querySelector('[aria-label]'))?.ariaLabel ?? '')"
    )
    assert [name for name in names if len(name) < 3 or name == "Vega visualization"] == []
    assert drawn_lines(page).count() or names or path in ("", "bleu")
