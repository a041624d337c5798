"""Behind real proxies, on loopback: Caddy with TLS, and a Jupyter server."""

import os
import shutil
import sys
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.actions import download, open_tool, trained
from tools.browser import STREAMLIT, classroom, drawn_lines, free_port, listening, serve, upload

CADDYFILE = """{{
    admin off
    auto_https disable_redirects
    skip_install_trust
    default_bind 127.0.0.1
}}
https://lab.localhost:{port} {{
    tls internal
    {route} /seqlab/* {{
        reverse_proxy {upstream}
    }}
}}
"""


@pytest.fixture(autouse=True)
def without_slow_motion(monkeypatch):
    monkeypatch.setenv("SEQLAB_SLOW_MOTION", "0")


@pytest.fixture
def caddy(need, tmp_path):
    need(shutil.which("caddy"), "Caddy is not on the PATH")
    port = free_port()

    @contextmanager
    def caddy(upstream, route="handle"):
        (tmp_path / "Caddyfile").write_text(CADDYFILE.format(port=port, upstream=upstream.url, route=route))
        homes = dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(tmp_path))
        with listening(port, ["caddy", "run"], tmp_path, homes, "caddy.log") as proxy:
            while "certificate obtained" not in proxy.log.read_text():
                assert proxy.process.poll() is None
            yield proxy.at(caddy.url)

    caddy.url = f"https://lab.localhost:{port}/seqlab"
    return caddy


def use_the_app(page, url, inputs, folder):
    """A live run, an upload, a download, a link, a reload and the way to another lab."""
    expect(drawn_lines(page).first).to_be_visible()
    upload(page, "mine.csv", (inputs / "clean.csv").read_bytes())
    expect(page.get_by_text("How the file is read")).to_be_visible()
    trained(page)
    open_tool(page, "Export and save")
    assert download(page, "CSV", folder).stat().st_size > 100
    page.reload()
    expect(page.get_by_text("How the file is read")).to_be_visible()
    trained(page)
    open_tool(page, "Share a link")
    expect(page.get_by_role("dialog").locator("code").first).to_contain_text(f"{url}/forecasting?v=1")
    page.keyboard.press("Escape")
    page.get_by_role("link", name="Next lab").click()
    expect(page).to_have_url(f"{url}/markov")


def test_behind_a_proxy_the_default_is_closed(visit, server, caddy):
    with caddy(server, "handle_path") as proxy:
        expect(visit(proxy, "").get_by_text("SEQLAB_BEHIND_PROXY=1")).to_be_visible()


@pytest.mark.parametrize(("route", "prefix"), [("handle", "seqlab"), ("handle_path", "")])
def test_a_trusted_proxy_may_keep_or_strip_its_prefix(visit, caddy, route, prefix, inputs, tmp_path):
    command = [*STREAMLIT, f"--server.baseUrlPath={prefix}"]
    with serve(tmp_path, command, SEQLAB_BEHIND_PROXY="1") as server, caddy(server, route) as proxy:
        page = visit(proxy, "forecasting")
        use_the_app(page, proxy.url, inputs, tmp_path)
        (cookie,) = (one for one in page.context.cookies() if one["name"] == "seqlab_visitor")
        assert (cookie["secure"], cookie["path"]) == (True, f"/{prefix}")


def test_over_tls_a_classroom_takes_the_teachers_key_and_students_files(visit, caddy, inputs, tmp_path):
    with classroom(tmp_path, f"--url={caddy.url}") as (server, code, key), caddy(server) as proxy:
        assert f"{proxy.url}/classroom?code={key}" in server.log.read_text()
        expect(visit(proxy, f"classroom?code={key}").get_by_text("Runs in training")).to_be_visible()
        student = visit(proxy, "forecasting")
        student.get_by_label("The code on the board").fill(code)
        student.keyboard.press("Enter")
        use_the_app(student, proxy.url, inputs, tmp_path)


def test_jupyter_starts_it_from_its_launcher_for_the_user_who_is_logged_in(visit, site, inputs, tmp_path):
    port, base = free_port(), "/user/a.student@school/"
    command = [sys.executable, "-m", "jupyter_server", "--no-browser", "--ip=127.0.0.1", f"--port={port}"]
    command += [f"--ServerApp.base_url={base}", "--IdentityProvider.token=sesame", "--allow-root"]
    command += ["--ServerApp.allow_remote_access=true"]  # under a name, as JupyterHub serves it
    places = {name: str(tmp_path) for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_RUNTIME_DIR")}
    places |= {"PYTHONPATH": str(site), "SEQLAB_CACHE_DIR": os.environ["SEQLAB_CACHE_DIR"]}
    with listening(port, command, tmp_path, places, "jupyter.log") as started:
        jupyter = started.at(f"http://hub.localhost:{port}{base}".rstrip("/"))
        page = visit(jupyter, "seqlab/forecasting")
        assert "/login" in page.url
        page.goto(f"{jupyter.url}/server-proxy/servers-info?token=sesame")
        expect(page.get_by_text('"title": "SeqLab"')).to_be_attached()
        page.goto(f"{jupyter.url}/seqlab/forecasting")
        use_the_app(page, f"{jupyter.url}/seqlab", inputs, tmp_path)
