import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import MARKUP, figures, open_tab, picture, trained, type_in
from tools.browser import charts, choose, upload


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("translation", "注意力权重"),
        ("transformer", "所有注意力头"),
        ("beam-search", "搜索过程"),
        ("attention", "注意力权重"),
    ],
)
def test_each_lab_opens_on_its_picture_in_chinese(visit, server, path, name):
    expect(picture(visit(server, path, locale="zh-CN"), name)).to_be_in_viewport(ratio=0.99, timeout=60_000)


def test_translation(visit, server):
    page = visit(server, "translation")
    trained(page)
    heatmap = picture(page, "Attention weights")
    expect(heatmap.locator(".outline").first).to_be_attached()
    type_in(page, "A sentence to translate", "We bought the red car.")
    expect(page.locator(".sentence").first).to_have_text("nous avons acheté la voiture rouge.")
    page.get_by_role("slider", name="Training step").fill("1")
    expect(page.locator(".sentence").first).not_to_contain_text("voiture rouge")

    type_in(page, "A sentence to translate", "the cat saw the dog")
    expect(page.get_by_text("Unknown, and read as <unk>: saw")).to_be_visible()
    expect(heatmap).to_contain_text("thecatsawthedog<eos>")
    assert heatmap.locator(".row").first.locator(".cell").count() == 6
    open_tab(page, "Score against length", "Attention is worth")
    open_tab(page, "Teacher forcing", "land in the right place")
    open_tab(page, "Preparation", "What the decoder reads in training")


def test_own_pairs_full_of_markup(visit, server):
    page = visit(server, "translation")
    rows = [
        f"{MARKUP}\tto",
        *(f"{MARKUP} {n % 9} {n // 9}.\t{n // 9} {n % 9} <img src=/probe>." for n in range(60)),
    ]
    upload(page, "pairs.tsv", "\n".join(rows).encode())
    expect(page.get_by_text("Row 1 names the columns")).to_be_visible()
    trained(page)
    expect(picture(page, "Attention weights")).to_contain_text("![x](/probe.png)<imgsrc=/probe><s>")
    choose(page, "Role of column 2", "Source")
    expect(page.get_by_role("textbox", name="A sentence to translate")).to_have_value(
        re.compile(r"^\d \d < img")
    )


def test_beam_search_on_the_table(visit, server):
    page = visit(server, "beam-search")
    expect(figures(page)).to_have_text(["-1.074", "-1.032", "-1.032"])
    tree = picture(page, "The search")
    expect(tree.locator(".finished")).to_have_count(3)
    page.get_by_role("slider", name="Unfold to step").press("Home")
    expect(tree.locator("g")).to_have_count(4)
    page.get_by_role("slider", name="Length penalty").press("Home")
    expect(figures(page).last).to_have_text("-2.303")

    page.get_by_test_id("stDataFrame").dblclick(position={"x": 130, "y": 52})
    page.locator("#portal textarea").fill("0")
    page.keyboard.press("Enter")
    expect(tree.locator(".kept").first).to_contain_text("B0.40")
    page.get_by_role("button", name="Reset").click()
    expect(tree.locator(".kept").first).to_contain_text("A0.50")
    type_in(page, "Forced prefix", MARKUP[:20])
    expect(page.get_by_text("A prefix is made of A, B and C")).to_be_visible()


def test_beam_search_on_trained_models(visit, server):
    page = visit(server, "beam-search")
    page.get_by_text("A translator", exact=True).click()
    trained(page)
    page.get_by_role("button", name="Find a disagreement").click()
    expect(page.get_by_text("Greedy takes")).to_be_visible()
    type_in(page, "Forced prefix", "est-ce que")
    expect(page.get_by_role("cell").nth(1)).to_contain_text("est-ce qu")
    open_tab(page, "Against width", "changes BLEU by")

    page.get_by_text("A language model", exact=True).click()
    expect(page.get_by_text("yearly messages")).to_be_visible()
    expect(page.get_by_text("is enough for the best score")).to_be_visible(timeout=60_000)


def test_bleu(visit, server):
    page = visit(server, "bleu")
    page.get_by_role("button", name="One word, repeated").click()
    expect(page.locator("g.matched text")).to_have_text(["the"] * 2)
    expect(page.locator("g.clipped text")).to_have_text(["the"] * 4)
    page.get_by_role("slider", name="Longest n-gram").press("End")
    expect(page.get_by_text("No 2-gram matches")).to_be_visible()
    type_in(page, "References, one on each line", "go home now")
    type_in(page, "Hypothesis", "go")
    expect(figures(page)).to_have_text(["13.5", "13.5", "0.135"])
    expect(page.get_by_text("3 of the 4 orders are left out")).to_be_visible()
    type_in(page, "Hypothesis", "")
    expect(page.get_by_text("An empty hypothesis scores 0")).to_be_visible()
    open_tab(page, "A whole corpus", "sacrebleu.CHRF")
    page.get_by_role("radio", name="中文").click()
    expect(page.get_by_text("短句惩罚").first).to_be_visible()


def test_attention(visit, server):
    page = visit(server, "attention")
    page.get_by_role("slider", name="Training step").press("End")
    expect(figures(page).first).to_have_text("0.315")
    page.get_by_text("The plain average").click()
    expect(figures(page)).to_have_text(["1.12", "0.260", "∞", "50.0"])
    page.get_by_text("A kernel that you choose").click()
    expect(figures(page).first).to_have_text("0.588")
    open_tab(page, "Masked softmax", "18 of 36")
    type_in(page, "Lengths", "3, 0")
    expect(page.get_by_text("27 of 36")).to_be_visible()
    open_tab(page, "Additive and dot product", "nearest of nine")
    open_tab(page, "Why divide by √d", "With 64 random features")


def test_transformer(visit, server):
    page = visit(server, "transformer")
    trained(page)
    expect(picture(page, "Every head").locator("[data-pick]")).to_have_count(24)
    page.locator('[data-pick="decoder 0 1"]').click()
    expect(page.get_by_text("Decoder, layer 1, head 2").last).to_be_visible()
    expect(picture(page, "One head")).to_contain_text("<bos>")
    page.locator('[data-pick="1 3"]').click()
    expect(page.get_by_text("lies in the query's future")).to_be_visible()
    page.get_by_role("radio", name="Lines").click()
    expect(picture(page, "One head").locator(".query").first).to_contain_text("<bos>")

    page.get_by_text("Switch this head off").click()
    expect(page.get_by_text("BLEU with 1 of")).to_be_visible()
    page.get_by_role("button", name="All on").click()
    expect(page.get_by_text("Held-out chrF")).to_be_visible()

    open_tab(page, "Positions", "the rotation misses by at most")
    open_tab(page, "Layer and batch norm", "never looks at another token")
    open_tab(page, "Costs", "on this computer")
    page.get_by_role("slider", name="Training step").fill("2")
    open_tab(page, "Controls", "The control scores")
    expect(charts(page).first).to_contain_text("Control")


def test_the_transformer_as_a_language_model(visit, server):
    page = visit(server, "recurrent")
    choose(page, "Recipe", "Quick")
    choose(page, "Data", "Quotes and brackets")
    choose(page, "Model", "Transformer")
    expect(page.get_by_role("tab", name="Attention")).to_be_visible()
    trained(page)
    open_tab(page, "Attention", "Click a head to open it")
