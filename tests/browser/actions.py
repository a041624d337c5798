"""What a visitor does and sees, in any lab."""

from playwright.sync_api import expect

from tools.browser import button

MARKUP = "![x](/probe.png) <img src=/probe> <s>"


def picture(page, name):
    return page.get_by_role("img", name=name, exact=True)


def figures(page):
    return page.get_by_test_id("stMetricValue")


def open_tab(page, name, shows):
    page.get_by_role("tab", name=name).click()
    expect(page.get_by_text(shows)).to_be_visible()


def type_in(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.keyboard.press("Control+Enter")
    page.keyboard.press("Tab")


def trained(page):
    expect(button(page, "play")).to_contain_text("Replay", timeout=90_000)


def open_tool(page, name, menu="Tools"):
    page.get_by_role("button", name=menu).click()
    page.get_by_role("menuitem", name=name).click()


def download(page, name, folder, nth=0):
    with page.expect_download() as started:
        page.get_by_role("dialog").get_by_role("button", name=name).nth(nth).click()
    started.value.save_as(path := folder / started.value.suggested_filename)
    return path
