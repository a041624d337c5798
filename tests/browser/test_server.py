import http.client
import os
import subprocess
import sys
import sysconfig
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from engine.runs.recording import read_manifest
from tests.browser.actions import download, open_tool, trained
from tools.browser import choose, drawn_lines, serve

UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(server, path, headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


@pytest.mark.quick
def test_the_server_listens_on_loopback_only(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {socket.laddr.ip for socket in sockets if socket.status == psutil.CONN_LISTEN} == {"127.0.0.1"}


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {}, 200),
        ("/", {"Host": "other.example"}, 403),
        ("/_stcore/stream", UPGRADE, 101),
        ("/_stcore/stream", UPGRADE | {"Host": "other.example"}, 403),
        ("/_stcore/stream", UPGRADE | {"Origin": "http://localhost:1"}, 403),
    ],
)
@pytest.mark.quick
def test_other_sites_are_turned_away(server, path, headers, status):
    assert get(server, path, headers).status == status


@pytest.mark.quick
def test_a_made_up_cookie_is_replaced(server):
    cookie = get(server, "/", {"Accept": "text/html", "Cookie": "seqlab_visitor=../x"}).getheader(
        "set-cookie"
    )
    assert "HttpOnly" in cookie
    assert "../x" not in cookie


def test_the_wheel_runs_from_a_folder_with_decoys(visit, site, tmp_path):
    assert (site / "engine" / "data" / "tables" / "NOTICE.md").exists()
    command = str(site / os.path.basename(sysconfig.get_path("scripts")) / "seqlab")  # noqa: PTH119
    (tmp_path / "app.py").write_text("raise SystemExit")
    (tmp_path / "engine").mkdir()

    environment = os.environ | {"PYTHONPATH": str(site)}
    assert b"2284" in subprocess.check_output(
        [command, "read", "series", "co2"], cwd=tmp_path, env=environment
    )
    with serve(tmp_path, [command], PYTHONPATH=str(site)) as installed:
        page = visit(installed, "forecasting", locale="zh-CN")
        expect(drawn_lines(page).first).to_be_visible()
        expect(page.get_by_text("序列预测").first).to_be_visible()

        page = visit(installed, "word-vectors")  # numba's cache is the likeliest to trip over an earlier use
        choose(page, "Data", "Quotes and brackets")
        expect(page.get_by_text("Random words")).to_be_visible()
        trained(page)
        open_tool(page, "Export and save")
        script, saved = (
            download(page, name, tmp_path / "out") for name in ("Continue in a notebook", "Save the run")
        )
    environment["SEQLAB_CACHE_DIR"] = str(tmp_path / "empty")
    printed = subprocess.check_output([sys.executable, script], cwd=script.parent, env=environment, text=True)
    expected = [f"{point.step} {point.metrics}" for point in read_manifest(saved).history.points]
    assert printed.splitlines()[: len(expected)] == expected
    assert b"step 3: ready" in subprocess.check_output(
        [command, "prepare", "bleu"], cwd=tmp_path, env=environment
    )
