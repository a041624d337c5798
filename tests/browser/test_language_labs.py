import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import open_tab, trained
from tools.browser import charts, choose, drawn_lines, upload

MARKUP = "![x](/probe.png) <img src=/probe> <s>学习🙂</s> "


@pytest.mark.parametrize(
    ("path", "axis"),
    [("markov", "步数 k"), ("ngrams", "阶数 n"), ("recurrent", "困惑度"), ("gradients", "距提问的步数")],
)
def test_each_lab_opens_on_its_picture_in_chinese(visit, server, path, axis):
    page = visit(server, path, locale="zh-CN")
    chart = charts(page).filter(has_text=axis).first
    expect(chart).to_be_in_viewport(ratio=0.99)
    expect(drawn_lines(page).first).to_be_attached()


def test_markov(visit, server):
    page = visit(server, "markov")
    expect(page.get_by_test_id("stMetricValue").nth(1)).to_have_text("69.5%")
    page.get_by_test_id("stSidebar").get_by_test_id("stDataFrame").dblclick(position={"x": 90, "y": 52})
    page.locator("#portal textarea").fill("0")
    page.keyboard.press("Enter")
    for _ in range(2):
        expect(page.get_by_test_id("stMetricValue").first).to_have_text("0.0%")
        page.reload()
    open_tab(page, "Backwards", "the products agree")
    open_tab(page, "Hidden states", "smoothing uses the future")
    page.get_by_role("radio", name="A text").click()
    expect(charts(page).filter(has_text="Steps, k")).to_contain_text("␣")


def test_ngrams_on_an_upload_of_markup(visit, server):
    page = visit(server, "ngrams")
    upload(page, "notes.txt", (MARKUP * 30 + "and more").encode())
    expect(page.get_by_text("Delete this file")).to_be_visible()
    page.get_by_role("radio", name="None").click()
    expect(page.get_by_role("textbox", name="Context")).to_have_value(re.compile("[<>]"))
    page.get_by_role("textbox", name="Context").fill("<img")
    page.keyboard.press("Enter")
    expect(page.get_by_text("The model reads only img, and gives ␣")).to_be_visible()
    open_tab(page, "Unseen n-grams", "it has probability 0")
    open_tab(page, "Write", "copied from the training text")
    expect(page.locator(".passage")).to_contain_text("<img src=/probe>")


def test_recurrent(visit, server):
    page = visit(server, "recurrent")
    choose(page, "Recipe", "Quick")
    choose(page, "Data", "Quotes and brackets")
    expect(page.get_by_text("Random words in which")).to_be_visible()
    trained(page)
    page.get_by_label("A sentence to read").fill("(the cat) <b>")
    page.keyboard.press("Enter")
    expect(page.locator(".passage").last).to_have_text("(the cat) <unk>b<unk>")
    assert page.locator(".passage span").nth(3).get_attribute("data-tip").count("%") == 5
    open_tab(page, "Gates and states", "A row for each unit")
    page.get_by_role("radio", name="Forget gate").click()
    expect(page.locator(".heatmap img")).to_be_visible()
    open_tab(page, "One cell", "of its old state")
    open_tab(page, "Find a unit", "The best match is unit")
    open_tab(page, "The bidirectional trap", "already read the answer")
    page.get_by_text("Race all the models").click()
    page.get_by_role("radio", name="By time").click()
    expect(charts(page).filter(has_text="Seconds of training")).to_contain_text("GRU")


def test_gradients(visit, server):
    page = visit(server, "gradients")
    expect(page.locator(".words .status")).to_have_text(re.compile("Trained in|A recording"), timeout=90_000)
    expect(page.get_by_text("2 of 3")).to_be_visible()
    expect(page.get_by_text("regular truncation is always off")).to_be_visible()
    open_tab(page, "Clipping", "without clipping")
    open_tab(page, "Why it happens", "largest eigenvalue")
    page.get_by_role("slider", name="Training step").press("Home")
    expect(page.get_by_text("0 of 3")).to_be_visible()
