import base64
import csv
import io
import json
import zlib
from functools import partial
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError
from engine.forecasting import spec as forecasting
from engine.forecasting.spec import ForecastSpec
from engine.runs.recording import packed
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.trainer import advance
from seqlab.labs.course import BY_PATH
from seqlab.ui.memory import choices, remember, visitor
from seqlab.ui.sharing import links
from seqlab.ui.sharing.links import View
from seqlab.ui.sharing.run_files import KEPT, _enter
from seqlab.ui.sharing.views import enter
from seqlab.views.charts.base import BLUE, SOLID
from seqlab.views.charts.curves import Axis, bar_chart, curves_chart
from seqlab.views.charts.heatmaps import matrix
from seqlab.views.files import Still, as_csv, as_png, numbers
from tests.ui.app import settled

FIRST_LINKS = json.loads(Path(__file__).parents[1].joinpath("formats", "links-1.json").read_bytes())


def read(address):
    query = parse_qs(urlsplit(address).query)
    return links.read(query["v"][0], query["view"][0])


def show(view):
    return settled(BY_PATH[view.lab], partial(enter, view, "link"))


def pack(content):
    return base64.urlsafe_b64encode(zlib.compress(content)).decode()


@given(st.text(), st.integers(0, 10**6), st.floats(allow_nan=False, allow_infinity=False))
def test_a_view_comes_back_from_its_link(text, step, rate):
    view = View(lab="zipf", values={"zipf.query": text}, specs={"zipf": {"rate": rate}}, step=step)
    assert read(links.address("http://127.0.0.1/", view)) == view


@given(st.integers(1, 60))
def test_a_link_that_is_cut_short_says_so(lost):
    with pytest.raises(InputError, match="cut short"):
        read(FIRST_LINKS[0]["link"][: -lost - 1])


@pytest.mark.parametrize(
    "content",
    [
        b"[" * 100_000,
        b" " * 50_000_000,
        b'{"lab": "nowhere"}',
        b'{"lab": "zipf", "values": {"opened.zipf": 1}}',
        b'{"lab": "zipf", "values": {"zipf.min_count": NaN}}',
        b'{"lab": "zipf", "values": {"zipf.query": "\\ud800"}}',
        b'{"lab": "zipf", "step": "1"}',
    ],
    ids=lambda content: str(content[:50]),
)
def test_a_link_that_is_no_view_is_refused(content):
    with pytest.raises(InputError, match="damaged"):
        links.read("1", pack(content))


def test_a_newer_link_says_so():
    with pytest.raises(InputError, match="newer SeqLab, in format 2"):
        links.read("2", "anything")


@pytest.mark.parametrize("case", FIRST_LINKS, ids=lambda case: urlsplit(case["link"]).path)
def test_a_link_of_format_1_opens_whole(case):
    view = read(case["link"])
    scene = show(view)
    assert (scene.refusal, scene.rejected) == ("", set())
    assert json.loads(
        json.dumps({key: scene.values[key] for key in view.values if key not in view.specs})
    ) == {key: value for key, value in view.values.items() if key not in view.specs}
    assert all(spec.items() <= scene.specs[name].items() for name, spec in view.specs.items())
    assert view.step == (scene.frame and scene.frame.points[-1].step)
    assert {name: scene.facts[name] for name in case["facts"]} == pytest.approx(case["facts"], rel=0.02)


@pytest.mark.parametrize(
    "bad",
    [10**30, -7, 0.123, "x" * 40_000, [[[1]], 2], {"seed": [], "steps": 10**9}],
    ids=lambda bad: str(bad)[:9],
)
@pytest.mark.parametrize("case", FIRST_LINKS, ids=lambda case: urlsplit(case["link"]).path)
@pytest.mark.extra
def test_no_value_in_a_link_passes_a_limit_or_breaks_a_page(case, bad, caplog):
    """The choices that decide which views are open stay, so that all the others are read."""
    view = read(case["link"])
    kept = (".tab", ".mode", ".model", ".source", ".origin", ".workings")
    spoilt = [key for key in view.values if not key.endswith(kept) and key not in view.specs]
    scene = show(view.model_copy(update={"values": view.values | dict.fromkeys(spoilt, bad)}))
    assert "A page failed" not in caplog.text
    assert all(len(str(value)) < 5000 for value in scene.values.values())


def test_a_setting_past_its_limit_is_named_and_replaced():
    scene = show(
        View(lab="forecasting", specs={"forecasting": {"steps": 10**9, "window": 3, "nothing": 1}}, step=0)
    )
    assert scene.rejected == {"forecasting.steps", "forecasting.nothing"}
    assert (scene.frame.run.spec.steps, scene.frame.run.spec.window) == (100, 3)


def test_a_pinned_run_cannot_pass_a_limit_either():
    view = View(
        lab="word-vectors", values={"vectors.source": "brackets", "vectors": {"preset": "quick"}}, step=0
    )
    scene = show(view)
    (key,) = (key for key in scene.values if ".pins." in key)
    view.values[key] = [scene.specs["vectors"] | {"model": "fasttext", "buckets": 2_000_000}]
    assert "the limit is" in show(view).refusal


def test_a_link_survives_a_change_of_defaults(monkeypatch):
    before = show(View(lab="forecasting", step=0))
    monkeypatch.setitem(forecasting.RATES, "adam", 0.5)
    after = show(
        View(lab="forecasting", values=json.loads(json.dumps(before.values)), specs=before.specs, step=0)
    )
    assert (
        after.frame.run.spec == before.frame.run.spec != show(View(lab="forecasting", step=0)).frame.run.spec
    )


def test_a_link_to_an_upload_names_the_file():
    view = View(lab="zipf", values={"zipf.source": "a" * 64}, files={"a" * 64: "poems.txt"})
    assert "needs the file ` poems.txt `" in show(view).refusal


def table(figure):
    return list(csv.reader(io.StringIO(as_csv(numbers(figure)).decode("utf-8-sig"))))


def test_tokens_stay_text_in_a_spreadsheet_and_numbers_stay_numbers():
    drawn = matrix(np.array([[-0.5, 1.0]]), ["=1+1"], ["@x", '学,"'])
    assert table(drawn) == [["", "'@x", '学,"'], ["'=1+1", "-0.5", "1.0"]]
    assert as_png(Still.of(drawn)).startswith(b"\x89PNG")


def test_a_charts_numbers_are_the_true_ones_even_off_the_chart():
    spec = curves_chart(
        Axis("Step", (0, 2)), Axis("Loss", (0, 1)), {("-run", BLUE, SOLID): ([0, 1], [0.5, 1e9])}
    )
    assert table(spec) == [
        ["name", "Step", "Loss"],
        ["'-run", "0.0", "0.5"],
        ["'-run", "1.0", "1000000000.0"],
    ]
    assert as_png(Still.of(spec)).startswith(b"\x89PNG")


def test_a_huge_setting_in_a_link_is_dropped():
    assert show(View(lab="forecasting", specs={"forecasting": {"column": "x" * 2100}}, step=0)).rejected


def test_a_locked_setting_does_not_follow_the_others():
    view = View(lab="forecasting", specs={"forecasting": {"steps": 100}}, locks=["forecasting.steps"], step=0)
    assert show(view).values["forecasting"] == {"steps": 100}


@pytest.mark.parametrize("step", [0, 1])
def test_a_run_that_was_saved_in_mid_training_opens_with_no_verdict(step):
    run = Run(ForecastSpec.resolve(Source("sine"), {"seed": 77 + step}), Source("sine"))
    run.record(advance(run.spec, run.source, None, step))
    scene = settled(BY_PATH["forecasting"], partial(_enter, "early", packed(run)))
    assert (scene.refusal, scene.verdict, scene.frame.run.positions[-1]) == ("", "", step)


def test_equal_bars_are_all_exported_and_a_dot_on_a_line_only_once():
    assert len(table(bar_chart([("the", 0.25), ("cat", 0.5), ("the", 0.25)], "P"))) == 1 + 3
    x, style = Axis("Step", (0, 2)), ("run", BLUE, SOLID)
    assert len(table(curves_chart(x, x, {style: ([0, 1], [2, 1])}, dots={style: ([1], [1])}))) == 1 + 2


def test_a_table_that_was_edited_after_one_link_outlives_the_next():
    own, kept = [["", 1, 2, 3, 4]], []

    def follow_two_links():
        enter(View(lab="beam-search"), "link")
        remember("beam.table", own)
        enter(View(lab="beam-search"), "link")

    settled(BY_PATH["beam-search"], follow_two_links, lambda: kept.append(choices()["opened.beam-search"]))
    assert (kept[-1]["earlier"][-1], kept[-1].get("touched")) == ({"beam.table": own}, None)


def test_a_refused_file_pushes_no_run_file_out():
    def open_files():
        for seed in range(KEPT + 1):
            run = Run(ForecastSpec.resolve(Source("sine"), {"seed": 90 + seed}), Source("sine"))
            run.record(advance(run.spec, run.source, None, 0))
            _enter(f"run {seed}", packed(run))
        with pytest.raises(InputError):
            _enter("notes.pdf", b"%PDF")
        names.extend(source.name for source in visitor().uploads("run"))

    names = []
    settled(BY_PATH["forecasting"], open_files)
    assert sorted(names) == ["run 1", "run 2", "run 3"]
