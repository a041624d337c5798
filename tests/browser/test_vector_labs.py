import re
from itertools import combinations

from playwright.sync_api import expect

from tests.browser.actions import MARKUP, figures, open_tab, picture, trained, type_in
from tools.browser import choose, upload

CHINESE = (
    "".join(
        f"{who}喜欢{what}。"
        for who in ("学生", "老师", "医生", "孩子")
        for what in ("学习", "音乐", "电影", "旅行", "运动")
    )
    * 8
)


def labels(page, wanted):
    """The map's labels, once one of them reads `wanted` and the words have stopped moving."""
    canvas = picture(page, "The map").element_handle()
    page.wait_for_function(
        "([canvas, wanted]) => canvas.labels.some(label => label.text === wanted)", arg=[canvas, wanted]
    )
    page.wait_for_timeout(700)
    return canvas.evaluate("canvas => canvas.labels")


def test_word_vectors(visit, server):
    page = visit(server, "word-vectors")
    expect(picture(page, "The map")).to_be_in_viewport(ratio=0.99, timeout=90_000)
    trained(page)
    expect(picture(page, "Nearest neighbours")).to_contain_text("army")
    page.get_by_role("radio", name="PCA").click()
    expect(page.get_by_text("of the variance")).to_be_visible()

    shown = labels(page, "navy")
    assert len(shown) > 30
    for a, b in combinations(shown, 2):
        assert not (
            a["x"] < b["x"] + b["w"]
            and b["x"] < a["x"] + a["w"]
            and a["y"] < b["y"] + b["h"]
            and b["y"] < a["y"] + a["h"]
        )
    picture(page, "The map").click(position={"x": shown[-1]["x"] + 8, "y": shown[-1]["y"] + 8})
    expect(page.get_by_role("textbox", name="Find a word")).to_have_value(shown[-1]["text"])

    type_in(page, "Find a word", "goverment")
    expect(page.get_by_text("is not in the vocabulary. Try government")).to_be_visible()
    type_in(page, "Find a word", "France")
    page.get_by_role("radio", name="3-D").click()
    labels(page, "france")
    page.get_by_role("radio", name="Word axes").click()
    labels(page, "domestic")

    expect(picture(page, "Answers").locator("g").first).to_contain_text("her")
    open_tab(page, "Similarity", "with a typical word")
    open_tab(page, "Learning", "chance is 50%")
    open_tab(page, "Export", "gensim loads the first")
    with page.expect_download() as download:
        page.get_by_role("button", name="word2vec text").click()
    assert download.value.path().read_text().startswith("11655 64\nthe ")


def test_chinese_text_in_both_labs(visit, server):
    page = visit(server, "subwords")
    upload(page, "中文.txt", CHINESE.encode("gb18030"))
    expect(page.get_by_text("no pair is left")).to_be_visible()
    type_in(page, "A text to cut", "老师喜欢学习🙂")
    expect(page.locator(".passage span")).to_have_text(["老师喜欢学习", "🙂", "␣"])

    page.goto(f"{server.url}/word-vectors")
    choose(page, "Data", "中文.txt")
    expect(figures(page).last).to_have_text("10")
    labels(page, "音乐")
    open_tab(page, "Two runs", "of the nearest neighbours of")
    page.get_by_role("radio", name="中文").click()
    expect(picture(page, "词的地图")).to_be_visible()


def test_the_projectors_two_files_with_markup_for_words(visit, server):
    page = visit(server, "word-vectors")
    page.get_by_text("Import vectors").click()
    expect(page.get_by_text("Add a file of vectors")).to_be_visible()
    page.get_by_role("button", name="Use your own").click()
    files = {
        "metadata.tsv": "\n".join([*MARKUP.split(), *"abcd"]),
        "vectors.tsv": "".join(f"{n}\t{n % 3}\t1.5\n" for n in range(8)),
    }
    page.locator("input[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": text.encode()} for name, text in files.items()]
    )
    expect(figures(page).last).to_have_text("8")
    expect(picture(page, "Nearest neighbours")).to_contain_text("![x](/probe.png)")
    labels(page, "<s>")


def test_how_it_works(visit, server):
    page = visit(server, "word-vectors")
    page.get_by_text("How it works").click()
    expect(page.get_by_role("row")).to_have_count(1 + 4 + 4, timeout=60_000)
    page.get_by_role("radio", name="CBOW").click()
    expect(page.get_by_role("row")).to_have_count(1 + 1 + 1)
    open_tab(page, "One-hot and dense", "the most alike")
    open_tab(page, "Subsampling and noise", "of the noise")
    open_tab(page, "The Huffman tree", "Common words sit high")
    picture(page, "The Huffman tree").locator('[data-pick="0"]').click()
    expect(page.get_by_text(re.compile(r"is\s+takes"))).to_be_visible()
    open_tab(page, "GloVe", "tells i from j")
    open_tab(page, "Costs", "as long as negative sampling")


def test_subwords(visit, server):
    page = visit(server, "subwords")
    expect(picture(page, "Pair counts")).to_be_in_viewport(ratio=0.99)
    page.get_by_text("The book's four words", exact=True).click()
    spans = page.locator(".passage span")
    expect(spans).to_have_text(["tall", "e", "s", "t", "␣", "fa", "t", "t", "er␣"])
    page.get_by_role("slider", name="Merges").press("Home")
    expect(spans).to_have_count(15)
    page.get_by_role("button", name="Merge", exact=False).last.click()
    expect(spans.first).to_have_text("ta")
    expect(page.get_by_text("settles the tie")).to_be_visible()
    type_in(page, "A text to cut", MARKUP)
    expect(page.locator(".passage")).to_have_text(MARKUP.replace(" ", "␣") + "␣")
    open_tab(page, "fastText's n-grams", "They share 10 n-grams")
    page.get_by_role("radio", name="中文").click()
    expect(page.get_by_text("留出集每词词元数")).to_be_visible()
