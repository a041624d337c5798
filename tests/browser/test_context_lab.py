import pytest
from playwright.sync_api import expect

from tests.browser.actions import MARKUP, figures, open_tab, picture, trained, type_in
from tests.hub import hub, save_model
from tools.browser import choose, drawn_lines, serve, upload


def mode(page, name):
    page.get_by_test_id("stSidebar").get_by_text(name, exact=True).click()


def test_one_word_in_two_sentences_and_pretraining(visit, server):
    page = visit(server, "context")
    choose(page, "Recipe", "Quick")
    expect(page.get_by_role("combobox", name="Recipe")).to_have_value("Quick")
    trained(page)
    expect(figures(page)).to_have_count(4)
    static, elmo, gpt, bert = map(float, figures(page).all_inner_texts())
    assert static == gpt == 1 > max(elmo, bert)
    canvas = picture(page, "The map")
    canvas.scroll_into_view_if_needed()
    label = page.wait_for_function("canvas => canvas.labels?.[0]", arg=canvas.element_handle()).json_value()
    canvas.hover(position={"x": label["x"] + 5, "y": label["y"] + 5})
    expect(page.locator("canvas + output")).to_contain_text("right")
    type_in(page, "Another sentence with it", f"zyzzyva right {MARKUP}")
    expect(page.get_by_text("Unknown, and read as")).to_be_visible()
    type_in(page, "A word", "left")
    expect(page.get_by_text("does not occur in")).to_be_visible()

    mode(page, "Pretraining")
    expect(picture(page, "From both sides")).to_be_visible()
    expect(picture(page, "The input")).to_contain_text("Segment")
    open_tab(page, "Masking", "15% of 15 tokens rounds to 2")
    open_tab(page, "Next sentence", "A coin would say")
    open_tab(page, "Attention heads", "Click a head")
    type_in(page, "Sentence A", "the " * 512)
    expect(page.get_by_text("The text is cut to 28 tokens")).to_be_visible()
    page.get_by_role("radio", name="ELMo").click()
    expect(picture(page, "From the right")).to_be_visible()
    expect(page.get_by_text("What it writes next")).to_be_visible()


def test_transfer_on_a_chinese_file_and_text(visit, server):
    page = visit(server, "context", locale="zh-CN")
    mode(page, "迁移")
    sentences = [f"第{n}部电影{['很好看', '太差了'][n % 2]}。" for n in range(120)]
    rows = "".join(f"{text}\t{['好评', MARKUP][n % 2]}\n" for n, text in enumerate(sentences))
    for count, (kind, content) in enumerate({"text": "".join(sentences), "labelled": rows}.items(), 1):
        upload(page, f"{kind}.txt", content.encode("gb18030"), kind=kind)
        expect(page.locator("[class*=st-key-delete-]:visible")).to_have_count(count)
    expect(page.get_by_text("有 90 个样本时")).to_be_visible(timeout=90_000)
    expect(figures(page).first).to_have_text("100.0%")
    expect(drawn_lines(page).nth(4)).to_be_attached()
    page.get_by_role("tab", name="样本").click()
    expect(page.get_by_role("cell", name=MARKUP).first).to_be_visible()


@pytest.fixture
def with_hub(browser, tmp_path):
    save_model(tmp_path / "own" / "my_gpt_", "gpt2")
    with hub(save_model(tmp_path / "served", "bert")) as (address, asked):
        places = {
            "HF_ENDPOINT": address,
            "HF_HUB_ETAG_TIMEOUT": "60",
            "HF_HOME": str(tmp_path / "hub"),
            "SEQLAB_MODELS_DIR": str(tmp_path / "own"),
        }
        with serve(tmp_path / "server", HF_HUB_DISABLE_XET="1", **places) as server:
            yield server, asked
            assert "Traceback" not in server.log.read_text()


def test_published_models_download_only_on_a_click_and_serve_four_labs(visit, with_hub):
    server, asked = with_hub
    page = visit(server, "context")
    mode(page, "Published")
    expect(page.get_by_text("cannot tell them apart")).to_be_visible(timeout=60_000)  # the folder's GPT-2
    choose(page, "Model", "BERT base")
    expect(page.get_by_text("is not on this computer yet")).to_be_visible()
    assert asked == []
    page.get_by_role("button", name="Download BERT base (440 MB)").click()
    expect(page.get_by_text("The download failed")).to_be_visible()
    choose(page, "Model", "Tiny BERT")
    page.get_by_role("button", name="Download Tiny BERT (17.9 MB)").click()
    expect(page.get_by_text("Tiny BERT reads both sides")).to_be_visible()
    mode(page, "Pretraining")
    open_tab(page, "Attention heads", "Click a head")
    type_in(page, "Sentence A", "the " * 512)
    expect(page.get_by_text("The text is cut to 28 tokens")).to_be_visible()
    mode(page, "Transfer")
    expect(page.get_by_text("With 512 examples")).to_be_visible(timeout=60_000)

    requests = len(asked)
    page = visit(server, "beam-search")
    mode(page, "GPT-2")
    expect(picture(page, "The search")).to_be_visible()
    open_tab(page, "Against width", "is enough for the best score")
    page.goto(f"{server.url}/subwords")
    open_tab(page, "BERT's and GPT-2's", "GPT-2 merges bytes")
    page.goto(f"{server.url}/word-vectors")
    expect(earlier := page.locator("[role=combobox][value=Skip-gram]")).to_be_visible()
    mode(page, "From BERT or GPT-2")
    expect(earlier).to_have_count(0)  # it has the new list's name, and stays until the page is drawn
    choose(page, "Model", "Tiny BERT")
    expect(picture(page, "Nearest neighbours")).to_be_visible()
    assert len(asked) == requests
