import re

import pytest
from playwright.sync_api import expect

from tools.browser import button, charts, choose, drawn_lines, serve, upload

MARKUP = "![x](/probe.png) <a href=/probe>y</a> `$z$"

HOLD_MESSAGE = """() => {
  const set = setTimeout, held = [];
  window.setTimeout = (call, ms, ...rest) =>
    String(call).includes("sendUpdateWidgetsMessage") ? held.push(call) : set(call, ms, ...rest);
  window.release = () => ((window.setTimeout = set), held.forEach((call) => call()));
}"""


def step(page):
    return page.locator(".words .step")


def status(page):
    return page.locator(".words .status")


def errors(page):
    return page.get_by_test_id("stMetricValue")


def slider(page):
    return page.get_by_role("slider", name="Training step")


def to_the_end(page):
    slider(page).press("End")
    expect(button(page, "play")).to_contain_text("Replay")


@pytest.mark.quick
def test_a_deep_link_to_a_cold_server_trains_with_no_click(visit, tmp_path):
    with serve(tmp_path) as cold:
        page = visit(cold, "forecasting")
        expect(drawn_lines(page).first).to_be_visible()
        for chart in charts(page).all()[:2]:
            expect(chart).to_be_in_viewport(ratio=0.99)
        expect(status(page)).to_contain_text("Trained in")
        expect(step(page)).to_have_text("Step 100 of 100")
        assert float(errors(page).first.inner_text()) ** 2 < 0.055

        latecomer = visit(cold, "forecasting")
        expect(status(latecomer)).to_have_text("A recording")
        expect(errors(latecomer)).to_have_text(errors(page).all_inner_texts())


def test_play_pause_step_and_rewind(visit, watched):
    page = visit(watched, "forecasting")
    to_the_end(page)
    final, picture = errors(page).all_inner_texts(), drawn_lines(page).nth(1).get_attribute("d")

    slider(page).press("Home")
    expect(page.get_by_text("In 0 steps")).to_be_visible()
    expect(errors(page).first).not_to_have_text(final[0])
    expect(drawn_lines(page).nth(1)).not_to_have_attribute("d", picture)
    button(page, "forward").click()
    expect(step(page)).to_have_text("Step 1 of 100")

    button(page, "play").click()
    expect(button(page, "play")).to_contain_text("Pause")
    expect(step(page)).not_to_have_text("Step 1 of 100")
    button(page, "play").dispatch_event("click")  # at once, before the run can end
    expect(status(page)).to_have_text("Paused")
    paused = step(page).inner_text()
    page.wait_for_timeout(1000)
    page.reload()
    expect(step(page)).to_have_text(paused)

    button(page, "play").click()
    expect(step(page)).to_have_text("Step 100 of 100")
    expect(errors(page)).to_have_text(final)


def test_one_visitors_pause_leaves_another_playing(visit, watched):
    pages = [visit(watched, "forecasting") for _ in range(2)]
    for page in pages:
        choose(page, "Data", "El Niño")
        expect(page.get_by_text("Months ahead, k")).to_be_visible()
    slider(pages[0]).fill("2")
    expect(status(pages[0])).to_have_text("Paused")
    expect(step(pages[1])).to_have_text("Step 100 of 100")
    expect(step(pages[0])).to_have_text("Step 3 of 100")


def test_pin_new_seed_rollout_and_tabs(visit, server):
    page = visit(server, "forecasting")
    button(page, "pin").click()
    expect(button(page, "pin")).to_contain_text("Unpin")
    button(page, "reseed").click()
    expect(charts(page).nth(1)).to_contain_text("A: Seed 0")
    charts(page).first.click(position={"x": 250, "y": 150})
    expect(page.get_by_text("Red is the forecast from t =")).to_be_visible()
    to_the_end(page)
    page.get_by_role("tab", name="Where the error comes from").click()
    expect(page.get_by_text("no model could expect to avoid")).to_be_visible()
    page.get_by_role("tab", name="Error along the series").click()
    expect(page.get_by_text("worst held-out stretch")).to_be_visible()
    page.get_by_role("button", name="A: Seed 0", exact=True).click()
    expect(page.get_by_text("A: Seed 0")).to_have_count(0)


def test_each_data_set_gets_its_own_defaults_even_in_mid_play(visit, watched):
    page = visit(watched, "forecasting")
    page.get_by_role("radio", name="Linear").click()
    for name, window in [
        ("Chaos", "2"),
        ("CO₂ at Mauna Loa", "53"),
        ("Changing dynamics", "2"),
        ("Random walk", "16"),
        ("Sunspots", "16"),
    ]:
        choose(page, "Data", name)
        expect(page.get_by_test_id("stSliderThumbValue").first).to_have_text(window)
        expect(status(page)).to_contain_text("left")
    expect(page.get_by_role("radio", name="Linear")).to_be_checked()


def test_divergence_is_explained(visit, watched):
    page = visit(watched, "forecasting")
    page.get_by_role("radio", name="SGD").click()
    expect(status(page)).to_contain_text("left")
    page.get_by_text("Advanced").click()
    page.get_by_role("slider", name="Learning rate").press("End")
    expect(page.get_by_text(re.compile(r"diverged at step \d+"))).to_be_visible()
    page.get_by_role("button", name="Back to the defaults").click()
    expect(page.get_by_text("diverged at step")).to_have_count(0)


def test_an_upload_stays_text_survives_a_reload_and_is_private(visit, server, inputs):
    page = visit(server, "forecasting")
    upload(
        page,
        MARKUP.replace("/", "") + ".csv",
        (inputs / "gaps.csv").read_bytes().replace(b"visits", MARKUP.encode()),
    )
    for _ in range(2):
        expect(page.get_by_text("Gaps: 4.")).to_be_visible()
        expect(page.locator(".column").last).to_contain_text(MARKUP)
        expect(page.get_by_text("Days ahead, k")).to_be_visible()
        page.reload()

    other = visit(server, "forecasting")
    other.get_by_role("combobox", name="Data").click()
    expect(other.get_by_role("option").first).to_have_text("Noisy sine")
    page.get_by_role("button", name="Delete this file").click()
    page.get_by_role("button", name="Yes, delete it").click()
    expect(page.get_by_text("The book's example")).to_be_visible()


def test_an_ambiguous_file_asks_and_takes_the_answer(visit, server):
    page = visit(server, "forecasting")
    page.get_by_role("button", name="Use your own").click()
    page.get_by_label("Or paste it here").fill(
        "n;x\n" + "".join(f"{n};{1 + n % 7}.{100 + n}\n" for n in range(40))
    )
    page.get_by_role("button", name="Use this").click()
    expect(page.get_by_text("could be a whole number or a decimal")).to_be_visible()
    page.get_by_role("radio", name="Point").click()
    expect(page.get_by_text("40 rows. The first value is 1.1 and the last 5.139.")).to_be_visible()
    expect(drawn_lines(page).first).to_be_visible()


@pytest.mark.parametrize("width", [1366, 390])
def test_the_language_switch_keeps_the_run_and_is_remembered(visit, server, width):
    page = visit(server, "forecasting", width=width)
    slider(page).fill("4")
    expect(page.get_by_text("In 6 steps")).to_be_attached()
    before = errors(page).all_inner_texts()
    page.get_by_role("radio", name="中文").click()
    for _ in range(2):
        expect(step(page)).to_have_text("第 6 步，共 100 步")
        expect(charts(page).nth(1)).to_contain_text("沿用末值")
        expect(errors(page)).to_have_text(before)
        page.reload()


def test_a_click_that_a_poll_delivers_twice_counts_once(visit, watched):
    """Streamlit sends a click after a timeout of 0 ms. On a busy machine a poll takes a copy first."""
    page = visit(watched, "forecasting")
    to_the_end(page)
    button(page, "play").click()
    expect(status(page)).to_contain_text("left")
    page.evaluate(
        "() => { const set = setTimeout; setTimeout = (call, ms, ...a) => set(call, ms || 600, ...a) }"
    )
    button(page, "pin").dispatch_event("click")
    page.wait_for_timeout(1000)
    button(page, "play").dispatch_event("click")
    page.wait_for_timeout(2000)
    expect(status(page)).to_have_text("Paused", timeout=5000)
    expect(button(page, "pin")).to_contain_text("Unpin")


@pytest.mark.parametrize("change", ["setting", "file"])
def test_a_change_that_is_sent_together_with_a_request_for_a_frame_is_drawn(visit, server, change):
    """The browser's pending message is held back until both are in it."""
    page = visit(server, "forecasting")
    to_the_end(page)
    expect(page.get_by_role("tab").first).to_be_visible()
    expect(page.locator("body")).not_to_have_attribute("data-moving", "")
    page.evaluate(HOLD_MESSAGE)
    button(page, "pin").click()
    if change == "setting":
        page.get_by_role("radio", name="Direct").click()
    else:
        with page.expect_response("**/upload_file/**"):
            upload(page, "mine.csv", "\n".join(str(n % 7) for n in range(99)).encode())
    page.wait_for_timeout(500)
    page.evaluate("window.release()")
    expect(
        page.get_by_text("Back to the defaults" if change == "setting" else "How the file is read")
    ).to_be_visible()
