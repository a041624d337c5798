import re

from playwright.sync_api import expect

from tools.browser import charts, choose, drawn_lines, serve, upload


def figures(page):
    return page.get_by_test_id("stMetricValue")


def test_a_deep_link_to_a_cold_server_shows_the_law(visit, tmp_path):
    with serve(tmp_path, SEQLAB_DATA_DIR="") as cold:
        page = visit(cold, "zipf")
        expect(drawn_lines(page).first).to_be_visible()
        expect(charts(page).first).to_be_in_viewport(ratio=0.99)
        assert 0.9 < float(figures(page).nth(1).inner_text()) < 1.1
        page.get_by_text("The idea behind this lab").click()
        expect(page.locator(".katex").first).to_be_visible()


def test_the_time_machine(visit, server, downloaded):
    downloaded("time-machine")
    page = visit(server, "zipf")
    choose(page, "Data", "The Time Machine")
    expect(figures(page)).to_have_text(["32,775", "1.04", "29%", "52%"])
    page.locator(".mark-symbol path[d]").nth(3).hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("Rank")

    page.get_by_label("Find words").fill("Time, computer")
    page.keyboard.press("Enter")
    expect(page.get_by_text("time has rank 19 and count 200. computer is not on the curve.")).to_be_visible()
    page.get_by_text("Keep stop words").click()
    expect(page.get_by_text("time has rank 1 and")).to_be_visible()

    choose(page, "Compare with", "State of the Union")
    page.get_by_role("tab", name="Vocabulary growth").click()
    expect(page.get_by_text(re.compile("Heaps' law.*Heaps' law"))).to_be_visible()
    page.get_by_role("tab", name="Top n-grams").click()
    expect(page.get_by_role("tabpanel").get_by_role("table")).to_have_count(6)


def test_a_tiny_upload_of_markup_and_chinese(visit, server):
    line = "![x](/probe.png) <img src=/probe> 学习🙂 red green blue"
    page = visit(server, "zipf")
    upload(page, "notes.txt", line.encode())
    page.get_by_role("radio", name="None").click()
    expect(page.get_by_text(line, exact=True).first).to_be_visible()
    expect(page.get_by_test_id("stHtml").filter(has_text="学习🙂").first).to_be_visible()
    page.get_by_label("Minimum count").fill("9")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No token is left")).to_be_visible()
    page.get_by_label("1 · Text").fill("")
    page.keyboard.press("Enter")
    page.get_by_role("radio", name="Characters").click()
    expect(figures(page).first).to_have_text(str(len(line)))


def test_a_chinese_browser_starts_in_chinese_and_finds_the_labs(visit, server):
    page = visit(server, "", locale="zh-CN")
    page.get_by_role("link", name="进入实验：齐普夫定律").click()
    expect(charts(page).first).to_contain_text("一元语法")
