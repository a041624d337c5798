"""A student's notes, predictions and answers outlast tabs, restarts, Esc and a disk that refuses them."""

import shutil

from playwright.sync_api import expect

from seqlab.ui.sharing import links
from seqlab.ui.sharing.links import View
from tests.browser.actions import download, open_tool, type_in
from tools.browser import serve


def notes(page):
    return page.get_by_role("textbox", name="What you found")


def write_notes(page, text):
    open_tool(page, "Write a hand-in")
    notes(page).fill(text)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Close").click()
    expect(page.get_by_role("dialog")).to_have_count(0)


def notes_are(page, text):
    open_tool(page, "Write a hand-in")
    expect(notes(page)).to_have_value(text)


def predict(page, choice):
    page.get_by_role("button", name="Lesson").click()
    page.get_by_text(choice, exact=True).click()
    expect(page.get_by_role("button", name="Run the experiment")).to_be_enabled()


def test_two_tabs_and_a_restart_without_the_cache(visit, tmp_path):
    with serve(tmp_path) as server:
        first = visit(server, "bleu")
        expect(first.get_by_text("Standard BLEU")).to_be_visible()
        second = first.context.new_page()
        second.goto(f"{server.url}/bleu")
        expect(second.get_by_text("Standard BLEU")).to_be_visible()
        write_notes(first, "Counting is not judging.")
        predict(second, "6/6")
        notes_are(second, "Counting is not judging.")
        first.reload()
        notes_are(first, "Counting is not judging.")
        cookies = first.context.cookies()
    shutil.rmtree(tmp_path / "cache", ignore_errors=True)
    with serve(tmp_path) as server:
        page = visit(server, "")
        page.context.add_cookies(cookies)
        page.goto(f"{server.url}/bleu")
        expect(page.get_by_role("radio", name="6/6")).to_be_checked()
        notes_are(page, "Counting is not judging.")
        expect(page.get_by_text("Lesson steps so far: 1.")).to_be_visible()


def test_two_open_boxes_keep_both_texts_and_a_reload_keeps_what_was_being_typed(visit, server):
    first = visit(server, "")
    write_notes(first, "Base.")
    second = first.context.new_page()
    second.goto(server.url)
    for page in (first, second):
        notes_are(page, "Base.")
    notes(first).fill("Base. From one tab.")
    first.wait_for_timeout(1500)  # with the cursor still in the box
    first.reload()
    notes_are(first, "Base. From one tab.")
    notes(second).fill("Base. From another.")
    expect(notes(second)).to_have_value("Base. From one tab.\n\nFrom another.")


def test_only_a_right_prediction_is_ticked_and_work_is_carried_to_another_browser(visit, server, tmp_path):
    page = visit(server, "bleu")
    predict(page, "6/6")
    page.get_by_role("button", name="Run the experiment").click()
    page.get_by_role("button", name="Next step").click()
    page.get_by_text("under 20").click()
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_text("Your prediction was right")).to_be_visible()
    write_notes(page, "At school.")
    open_tool(page, "Carry my work")
    file = download(page, "Download my work", tmp_path)

    home = visit(server, "bleu")
    write_notes(home, "At home.")
    open_tool(home, "Carry my work")
    home.get_by_role("dialog").locator("input[type=file]").set_input_files(file)
    expect(home.get_by_text("Lesson steps in it: 2.")).to_be_visible()
    home.reload()
    home.get_by_role("button", name="Lesson").click()
    for mark in ("1 •", "2 ✓"):
        expect(home.get_by_role("radio", name=mark)).to_be_visible()
    notes_are(home, "At home.\n\nAt school.")


def test_work_that_cannot_be_saved_is_said_so_and_saved_later(visit, tmp_path):
    (tmp_path / "work").write_text("a file, where the folder should be")
    with serve(tmp_path) as server:
        page = visit(server, "bleu")
        write_notes(page, "Still here.")
        expect(page.get_by_text("Your latest work is not saved yet")).to_be_visible()
        (tmp_path / "work").unlink()
        expect(page.get_by_text("Your latest work is not saved yet")).to_have_count(0)
        assert any(b"Still here." in file.read_bytes() for file in tmp_path.glob("work/visitors/*/*.sqlite"))
        assert "Traceback" not in server.log.read_text()


def test_a_link_is_not_blurred_by_a_lesson_that_was_left_open(visit, server):
    page = visit(server, "bleu")
    type_in(page, "Hypothesis", "a b")
    page.get_by_role("button", name="Lesson").click()
    expect(page.get_by_text("Predict first")).to_be_visible()
    page.goto(links.address(f"{server.url}/", View(lab="bleu", values={"bleu.hypothesis": "from a link"})))
    expect(page.get_by_role("textbox", name="Hypothesis")).to_have_value("from a link")
    expect(page.get_by_text("Predict first")).to_have_count(0)
    page.get_by_role("button", name="Lesson").click()
    expect(page.get_by_text("Predict first")).to_be_visible()


def test_the_home_page_offers_to_go_on_with_a_lesson_that_is_begun(visit, server):
    page = visit(server, "bleu")
    predict(page, "6/6")
    page.get_by_role("button", name="Run the experiment").click()
    expect(page.get_by_role("button", name="Run it again")).to_be_visible()
    page.goto(server.url)
    expect(page.get_by_role("button", name="Go on with: BLEU")).to_be_visible()
