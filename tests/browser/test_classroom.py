import asyncio
import http.client
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from seqlab.ui.serving.gate import TABS_EACH
from seqlab.ui.sharing.links import View, address
from tests.browser.actions import figures, open_tool, trained
from tests.browser.test_server import UPGRADE
from tools.browser import button, classroom, upload
from tools.crowd import join, open_tab


@pytest.fixture(scope="module")
def room(browser, tmp_path_factory):
    with classroom(tmp_path_factory.mktemp("room")) as opened:
        yield opened
        assert "Traceback" not in opened[0].log.read_text()


def request(server, path, method="GET", source="127.0.0.1", **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, source_address=(source, 0))
    connection.request(method, path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def slow_link(server, seed):
    view = View(lab="forecasting", values={"forecasting": {"model": "gru", "steps": 20_000, "seed": seed}})
    return address(server.url, view)


def test_nothing_is_served_or_started_without_the_code(room):
    server, code, _key = room
    for method, path in [
        ("GET", "/"),
        ("GET", "/recurrent"),
        ("GET", "/_stcore/health"),
        ("PUT", "/_stcore/upload_file/a/b"),
    ]:
        assert request(server, path, method).status == 401
    assert request(server, "/_stcore/stream", **UPGRADE).status == 403
    assert psutil.Process(server.process.pid).children() == []
    cookies = join(server.url, code.lower())
    assert request(server, "/_stcore/stream", Cookie=cookies, **UPGRADE).status == 101
    borrowed = f"seqlab_visitor={'a' * 32}; {cookies.split('; ')[1]}"
    assert request(server, "/", Cookie=borrowed).status == 401
    assert request(server, f"//other.example/?code={code}").getheader("location") == "./"


def test_guesses_are_limited_by_address(room):
    server, code, key = room
    statuses = [request(server, f"/?code=AAAAAAA{n}", source="127.0.0.2").status for n in range(12)]
    assert statuses == [403] * 10 + [429] * 2
    assert request(server, f"/?code={code}", source="127.0.0.2").status == 429
    assert request(server, f"/?code={code}", source="127.0.0.3").status == 303
    assert request(server, f"/?code={key}", source="127.0.0.2").status == 303
    assert request(server, "/?code=OLD", source="127.0.0.2", Cookie=join(server.url, code)).status == 303


def test_a_tab_too_many_is_refused_in_words(room):
    server, code, _key = room
    cookies = join(server.url, code)

    async def crowd():
        async with AsyncExitStack() as stack:
            for _ in range(TABS_EACH):
                await stack.enter_async_context(open_tab(server.url, cookies))
            return request(server, "/", Cookie=cookies, Accept="text/html").status

    with ThreadPoolExecutor() as apart:  # from the browser's own loop
        assert apart.submit(asyncio.run, crowd()).result() == 429


def test_on_plain_http_another_computer_sends_no_key_file_or_name_until_allowed(visit, inputs, tmp_path):
    with classroom(tmp_path, "--url=http://class.localhost:{port}") as (server, code, key):
        from_afar = server.at(server.url.replace("127.0.0.1", "class.localhost"))
        assert f"{server.url}/classroom?code={key}" in server.log.read_text()
        page = visit(from_afar, f"classroom?code={key}")
        expect(page.get_by_text("works only on the computer that runs SeqLab")).to_be_visible()

        page.goto(f"{from_afar.url}/forecasting?code={code}")
        trained(page)
        page.get_by_role("button", name="Use your own").click()
        expect(page.get_by_text("This connection is not encrypted")).to_be_visible()
        expect(page.locator("input[type=file], textarea")).to_have_count(0)
        open_tool(page, "Write a hand-in")
        expect(page.get_by_role("textbox", name="What you found")).to_be_visible()
        expect(page.get_by_role("textbox", name="Your name")).to_have_count(0)

        teacher = visit(server, f"classroom?code={key}")
        teacher.get_by_text("Let students send files and names").click()
        expect(teacher.locator("[class*=st-key-allow-True]")).to_be_visible()
        page.reload()
        upload(page, "mine.csv", (inputs / "clean.csv").read_bytes())
        expect(page.get_by_text("How the file is read")).to_be_visible()
        expect(page.get_by_text("Unless you come back, it is deleted on 20").last).to_be_visible()

        teacher.get_by_role("button", name="Clear the class").click()
        teacher.get_by_role("button", name="Yes, clear it").click()
        expect(teacher.get_by_text("Students whose work was deleted: 1.")).to_be_visible()
        assert list(tmp_path.glob("work/visitors/*/series")) == []


def test_a_student_joins_starts_on_quick_and_keeps_uploads_private(visit, room, inputs):
    server, code, key = room
    page = visit(server, "gradients", locale="zh-CN")
    page.get_by_label("黑板上的加入码").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_text("加入码不对")).to_be_visible()
    page.get_by_label("黑板上的加入码").fill(f"{code[:4]} {code[4:]}")
    page.keyboard.press("Enter")
    expect(page.locator(".run-bar .step")).to_contain_text("120")
    assert page.url == f"{server.url}/gradients"

    owner, other, teacher = (visit(server, f"forecasting?code={one}") for one in (code, code, key))
    upload(owner, "my-secret.csv", (inputs / "clean.csv").read_bytes())
    expect(owner.get_by_text("How the file is read")).to_be_visible()
    for onlooker in (other, teacher):
        onlooker.reload()
        onlooker.get_by_role("combobox", name="Data").click()
        expect(onlooker.get_by_role("option", name="Sunspots")).to_be_visible()
        expect(onlooker.get_by_text("my-secret")).to_have_count(0)
    expect(other.get_by_role("link", name="Class", exact=True)).to_have_count(0)
    other.goto(f"{server.url}/classroom")
    expect(other.get_by_text("Start the course")).to_be_attached()
    expect(other.get_by_text("Runs in training")).to_have_count(0)

    teacher.keyboard.press("Escape")
    trained(teacher)
    open_tool(teacher, "Share a link")
    expect(link := teacher.get_by_role("dialog").locator("code").first).to_contain_text(f"&code={code}")
    newcomer = visit(server, link.inner_text().removeprefix(f"{server.url}/"))
    expect(figures(newcomer)).to_have_text(figures(teacher).all_inner_texts())


def test_a_student_is_told_of_the_queue_and_the_teacher_can_stop_their_run(visit, room):
    server, code, key = room
    student = visit(server, f"{slow_link(server, 0).removeprefix(f'{server.url}/')}&code={code}")
    teacher = visit(server, f"classroom?code={key}")
    expect(teacher.get_by_text(f"{code[:4]} {code[4:]}")).to_be_visible()
    teacher.get_by_role("button", name="Stop").click()
    expect(student.get_by_text("The teacher has stopped this run")).to_be_visible()
    teacher.get_by_role("button", name="Allow again").click()
    expect(student.get_by_text("The teacher has stopped this run")).to_have_count(0)
    expect(button(student, "play")).to_contain_text("Pause")

    others = [
        visit(server, f"{slow_link(server, seed).removeprefix(f'{server.url}/')}&code={code}")
        for seed in range(1, 5)
    ]
    expect(student.get_by_text("Taking turns")).to_be_visible()
    expect(teacher.get_by_role("button", name="Stop")).to_have_count(1 + len(others))
