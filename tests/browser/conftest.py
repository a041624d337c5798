import subprocess
import sys
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tools.browser import ROOT, chromium, find_chromium, new_page, serve

expect.set_options(timeout=60_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test in a browser is an extra, unless it is marked as part of `make test`."""
    for item in items:
        if "browser" in item.fixturenames and not item.get_closest_marker("quick"):
            item.add_marker(pytest.mark.extra)


@pytest.fixture(scope="package")
def browser(need):
    need(find_chromium(), "Chromium is not on the PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory, store_for_all):
    """It skips the slow motion, which would cost the browser far more than the training costs the server."""
    settings = {"SEQLAB_CACHE_DIR": str(store_for_all), "SEQLAB_SLOW_MOTION": "0"}
    with serve(tmp_path_factory.mktemp("server"), **settings) as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="module")
def watched(browser, tmp_path_factory):
    """A server with every default and a store of its own, for tests that watch a run play."""
    with serve(tmp_path_factory.mktemp("watched")) as server:
        yield server
        assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    """A folder in which the wheel has been installed."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", folder / "site"]
    subprocess.run([*install, *folder.glob("*.whl")], check=True, capture_output=True)
    return folder / "site"


@pytest.fixture
def visit(browser):
    """Open an address as a new visitor. A request to another host, or for a probe image, fails the test."""
    pages, strays = [], []

    def visit(server, path, **options):
        page = new_page(browser, **options)
        page.set_default_timeout(60_000)
        page.route(
            lambda url: urlsplit(url).netloc != urlsplit(server.url).netloc or "probe" in url,
            lambda route: (strays.append(route.request.url), route.abort()),
        )
        page.on("pageerror", lambda error: strays.append(error))
        page.goto(f"{server.url}/{path}")
        pages.append(page)
        return page

    yield visit
    for page in pages:
        page.context.close()
    assert strays == []
