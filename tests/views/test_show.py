import subprocess
import sys
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest

import seqlab
from engine.forecasting.diagnostics import errors_by_horizon
from seqlab import InputError, language
from seqlab.views import catalogue, forecasting
from seqlab.views.frame import Frame


@pytest.fixture
def run():
    return seqlab.train("forecast")


def test_training_and_showing_need_no_streamlit(tmp_path):
    code = "import sys, seqlab; sys.modules['streamlit'] = None; run = seqlab.train('forecast')\n"
    code += "for name in seqlab.views(run): seqlab.show(run, name).save(f'{sys.argv[1]}/{name}.html')"
    subprocess.run([sys.executable, "-c", code, tmp_path], cwd=Path(seqlab.__file__).parents[1], check=True)
    assert "times</strong> the one-step error" in (tmp_path / "error-by-horizon.html").read_text("utf-8")


def test_a_figures_table_facts_and_caption_are_the_runs_numbers(run):
    figure, errors = seqlab.show(run, "error-by-horizon"), errors_by_horizon(run)["model"]
    drawn = figure.table.query("name == 'This model'")["Error (RMSE)"]
    np.testing.assert_allclose(drawn, errors)
    assert figure.facts["growth"] == pytest.approx(errors[-1] / errors[0])
    assert f"**{errors[-1] / errors[0]:.2f} times**" in figure.caption
    assert seqlab.show(run, step=1).facts["step"] == run.points[run.nearest(1)].step < figure.facts["step"]


def test_a_figure_is_saved_in_four_formats(run, tmp_path):
    figure = seqlab.show(run, "predictions", origin=900)
    for kind in ("svg", "png", "csv", "HTML"):
        figure.save(tmp_path / f"figure.{kind}")
    assert ET.parse(tmp_path / "figure.svg").getroot().tag.endswith("svg")
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert "(rollout)" in (tmp_path / "figure.csv").read_text("utf-8")
    with pytest.raises(InputError, match=r"saved as “\.html, \.csv”, not as “scores\.png”"):
        seqlab.show(run, "scores").save(tmp_path / "scores.png")


@pytest.mark.parametrize(
    ("name", "inputs", "told"),
    [
        ("gates", {}, "no view “gates”. It has .*error-by-horizon"),
        ("predictions", {"colour": "red"}, "no input “colour”. Its inputs are “part, origin”"),
        ("predictions", {"part": "most"}, "“part” is refused: .*'all', 'heldout' or 'close'"),
        ("predictions", {"origin": 2.5}, "“origin” is refused: .*integer"),
    ],
)
def test_a_wrong_view_or_input_is_named(run, name, inputs, told):
    with pytest.raises(InputError, match=told):
        seqlab.show(run, name, **inputs)


def test_a_users_text_stays_text_in_a_notebook():
    run = seqlab.train("language-model", "brackets", preset="quick", steps=2, hidden=4, cleaning="none")
    for name in ("sample", "surprise", "gates", "beam-tree"):
        html = seqlab.show(run, name, text="<script>![x](y)")._repr_html_()
        assert "<script" not in html
        assert 'src="y"' not in html


def test_a_figure_is_computed_once_for_each_language_and_the_cache_is_bounded(run, monkeypatch):
    first = forecasting.learning_curve(Frame(run, 3))
    assert forecasting.learning_curve(Frame(seqlab.train("forecast"), 3)).picture is first.picture
    assert (
        forecasting.learning_curve(Frame(run, 3), pinned={"A: other": Frame(run, 2)}).picture
        is not first.picture
    )
    monkeypatch.setattr(language, "_choosers", [lambda: "zh"])
    assert "留出" in forecasting.learning_curve(Frame(run, 3)).caption
    assert 0 < catalogue._figures.currsize <= catalogue.CACHE_BYTES


@pytest.mark.parametrize("step", ["twenty", float("nan"), -1])
def test_a_step_that_is_no_step_is_refused(run, step):
    with pytest.raises(InputError, match="The input “step”"):
        seqlab.show(run, step=step)


def test_what_is_no_run_is_refused_and_a_figure_prints_briefly(run):
    with pytest.raises(InputError, match="must be a run"):
        seqlab.show("scores", run)
    assert len(repr(seqlab.show(run))) < 200


def test_the_map_of_some_words_has_a_row_for_each():
    run = seqlab.train("word-vectors", "brackets", preset="quick", epochs=1)
    words = seqlab.show(run, "neighbours").table["word"].tolist()[:5]
    table = seqlab.show(run, "map", words=words).table
    assert (list(table.columns), table["word"].tolist()) == (["word", "x", "y"], words)
