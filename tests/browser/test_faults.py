import json

import psutil
from playwright.sync_api import expect

import engine
from seqlab.ui.sharing.links import View, address
from tests.browser.actions import figures, trained
from tools.browser import button, new_page, serve

SETTINGS = {"model": "gru", "window": 4, "steps": 1500}


def link(seed):
    return address("", View(lab="forecasting", values={"forecasting": SETTINGS | {"seed": seed}}))[1:]


def in_mid_run(page):
    page.wait_for_function("bar => bar.value > 8", arg=page.locator(".run-bar input").element_handle())
    expect(button(page, "play")).to_contain_text("Pause")


def ends_as_it_would_alone(page, seed):
    trained(page)
    error = engine.train("forecast", seed=seed, **SETTINGS).points[-1].metrics["heldout_mse"] ** 0.5
    expect(figures(page).first).to_have_text(f"{error:.3f}")


def test_a_killed_server_goes_on_from_its_last_checkpoint(visit, tmp_path):
    with serve(tmp_path) as server:
        in_mid_run(page := visit(server, link(0)))
        cookies = page.context.cookies()
    (file,) = tmp_path.glob("cache/runs/*/history.json")
    before = json.loads(file.read_bytes())["points"]
    with serve(tmp_path) as server:
        page = visit(server, "")
        page.context.add_cookies(cookies)
        page.goto(f"{server.url}/forecasting")
        ends_as_it_would_alone(page, 0)
    assert 8 < len(before) < 25
    assert (
        json.loads(file.read_bytes())["points"][: len(before)] == before
    )  # their times too, so not trained again


def test_a_reload_a_dropped_connection_and_killed_workers_lose_nothing(browser, watched):
    page, sockets = new_page(browser), []
    page.route_web_socket(
        "**/_stcore/stream", lambda route: sockets.append((route, route.connect_to_server()))
    )
    page.goto(f"{watched.url}/{link(1)}")
    in_mid_run(page)
    page.reload()
    in_mid_run(page)
    opened = len(sockets)
    for end in sockets[-1]:
        end.close()
    for child in psutil.Process(watched.process.pid).children():
        if "LokyProcess" in " ".join(child.cmdline()):
            child.kill()
    ends_as_it_would_alone(page, 1)
    assert len(sockets) > opened
    page.context.close()


def test_a_cache_folder_that_cannot_be_used_is_named(visit, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    with serve(tmp_path) as server:
        page = visit(server, "forecasting")
        expect(page.get_by_text("SeqLab cannot use its cache folder")).to_be_visible()
        (tmp_path / "cache").unlink()
        page.get_by_role("button", name="Try again").click()
        trained(page)
        assert "Traceback" not in server.log.read_text()


def test_after_try_again_a_run_that_was_playing_goes_on(visit, tmp_path):
    with serve(tmp_path) as server:
        in_mid_run(page := visit(server, link(2)))
        runs = tmp_path / "cache" / "runs"
        runs.rename(tmp_path / "elsewhere")
        runs.write_text("a file, where the folder should be")
        expect(page.get_by_text("SeqLab cannot use its cache folder")).to_be_visible()
        runs.unlink()
        page.get_by_role("button", name="Try again").click()
        trained(page)
