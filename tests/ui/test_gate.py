"""The gate, on made-up requests. No address here is ever contacted."""

from argparse import Namespace

import pytest
from streamlit.testing.v1.util import patch_config_options

from seqlab import room
from seqlab.ui.classroom import privacy, start
from seqlab.ui.serving.gate import Gate

HERE, SERVER, OTHER = "127.0.0.1", "192.0.2.1", "192.0.2.7"


def ask(host, client=HERE, *, method="GET", query="", scheme="http", **headers):
    """The answer, and the request as Streamlit gets it."""
    sent, passed = [], {}

    async def app(scope, receive, send):
        passed.update(scope)
        await send({"type": "http.response.start", "status": 200, "headers": []})

    async def send(message):
        sent.append(message)

    fields = [(name.replace("_", "-").encode(), value.encode()) for name, value in headers.items()]
    scope = {"type": "http", "method": method, "scheme": scheme, "path": "/", "query_string": query.encode()}
    scope |= {"headers": [(b"host", host.encode()), *fields], "client": (client, 1), "server": (SERVER, 8501)}
    with_own_loop(Gate(app, lambda path: None)(scope, None, send))
    cookies = [value.decode() for name, value in sent[0]["headers"] if name == b"set-cookie"]
    return Namespace(
        status=sent[0]["status"],
        text=sent[-1].get("body", b"").decode(),
        cookies=cookies,
        jar="; ".join(cookie.partition(";")[0] for cookie in cookies),
        headers=dict(passed.get("headers", [])),
    )


def with_own_loop(call):
    """Nothing in it waits, and Playwright may be holding this thread's loop."""
    with pytest.raises(StopIteration):
        call.send(None)


@pytest.fixture
def held(monkeypatch):
    def held(url):
        monkeypatch.setattr(room, "_rooms", [room.Room.open(url, afresh=True)])
        return room.room()

    with patch_config_options({"server.allowedHosts": ["*"]}):
        yield held
    privacy.allowed_in_the_clear.clear()


@pytest.mark.parametrize(
    ("allowed", "host", "status"),
    [
        ([], "127.0.0.1:8501", 200),
        ([], "LocalHost", 200),
        ([], "[::1]:8501", 200),
        ([], "other.example", 403),
        ([], "[", 403),
        (["*"], "127.0.0.1:8501", 200),
        (["*"], "other.example", 200),
        (["*.school.example"], "Lab.School.example:80", 200),
        (["*.school.example"], "school.example.other.example", 403),
    ],
)
def test_allowed_hosts_mean_what_they_do_in_streamlit_and_none_means_loopback(allowed, host, status):
    with patch_config_options({"server.allowedHosts": allowed}):
        assert ask(host).status == status


def test_another_computer_is_turned_away_whatever_it_claims_and_is_told_the_command():
    with patch_config_options({"server.allowedHosts": ["*"]}):
        answer = ask("localhost", OTHER, x_forwarded_for=HERE)
    assert answer.status == 403
    assert "-m engine classroom" in answer.text


def test_a_proxy_is_believed_only_when_it_is_trusted(monkeypatch):
    through = {
        "x_forwarded_host": "lab.example",
        "x_forwarded_proto": "https",
        "origin": "https://lab.example",
    }
    assert ask("127.0.0.1:8501", **through).status == 403
    monkeypatch.setenv("SEQLAB_BEHIND_PROXY", "1")
    answer = ask("127.0.0.1:8501", OTHER, accept="text/html", **through)
    assert (answer.status, answer.headers[b"host"]) == (200, b"lab.example")
    assert answer.cookies[0].endswith("Secure")
    assert ask("127.0.0.1:8501", **through | {"origin": "https://other.example"}).status == 403
    assert ask("rebound.example").status == 403
    assert ask("localhost:8501", OTHER).status == 200  # a container's published port


@pytest.mark.parametrize(
    ("url", "request_", "is_private"),
    [
        (f"http://{SERVER}", {"host": "127.0.0.1:8501"}, True),
        (f"http://{SERVER}", {"host": SERVER, "client": SERVER}, True),
        (f"http://{SERVER}", {"host": SERVER, "client": OTHER}, False),
        (f"http://{SERVER}", {"host": "localhost", "client": OTHER, "x_forwarded_proto": "https"}, False),
        ("http://lab.example", {"host": "lab.example"}, False),  # by a proxy on this computer
        ("https://lab.example", {"host": "lab.example", "client": OTHER}, True),
        ("https://lab.example", {"host": "lab.example:8501", "client": OTHER}, False),
        (f"http://{SERVER}", {"host": SERVER, "client": OTHER, "scheme": "https"}, True),
    ],
)
def test_the_teachers_key_and_uploads_need_tls_or_the_servers_own_machine(held, url, request_, is_private):
    opened = held(url)
    assert ask(query=f"code={opened.teacher_key}", **request_).status == (303 if is_private else 403)
    teacher, student = (
        ask("localhost", query=f"code={code}").jar for code in (opened.teacher_key, opened.code)
    )
    assert ask(cookie=teacher, **request_).status == (200 if is_private else 401)
    assert (privacy.EXPOSED.encode() in ask(cookie=student, **request_).headers) != is_private
    assert ask(cookie=student, method="PUT", **request_).status == (200 if is_private else 403)
    privacy.allowed_in_the_clear.set()
    assert ask(cookie=student, method="PUT", **request_).status == 200
    assert ask(cookie=teacher, **request_).status == (200 if is_private else 401)


def test_a_classroom_prints_its_other_addresses_and_no_qr_code_into_a_file(monkeypatch, capsys):
    monkeypatch.setattr(room, "_rooms", [])
    monkeypatch.setenv("SEQLAB_MEGABYTES", "")
    monkeypatch.setattr(start, "own_addresses", lambda: [SERVER, "192.168.64.1", HERE])
    start.open_room(Namespace(address="0.0.0.0", port=8501, url=None, new_code=False))
    printed = capsys.readouterr().out
    assert printed.isascii()
    assert f"Students open  http://{SERVER}:8501  and" in printed
    assert "one of these:\n  http://192.168.64.1:8501\n\n" in printed
    assert f"http://{SERVER}:8501/classroom?code=" in printed
