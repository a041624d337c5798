"""A new model is one file, and a run's key depends only on the code that trains it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from engine.runs.digests import ENGINE, code_of
from engine.runs.topics import TASKS

ROOT = Path(__file__).parents[1]
BIGRAM = """
from engine.language.entries import LanguageEntry
from engine.language.model import LanguageModel


class Bigram(LanguageModel):
    def __init__(self, spec, dataset):
        super().__init__(dataset.vocabulary, spec.hidden)
        self.add_head(spec, dataset.vocabulary, spec.hidden)

    def forward(self, ids, state=None):
        return self.embed(ids), None


ENTRY = LanguageEntry(name="mine", label="My bigram", build=Bigram)
"""
TANH = """
from torch import nn

from engine.forecasting.entries import ForecastEntry
from engine.forecasting.models import Windowed


def build(spec, problem):
    layers = nn.Linear(spec.window, spec.hidden), nn.Tanh(), nn.Linear(spec.hidden, spec.outputs)
    return Windowed(nn.Sequential(*layers), spec.window)


ENTRY = ForecastEntry(name="mine", label="My network", build=build)
"""
USE = """
import json, sys
import engine, seqlab
from seqlab.labs.course import BY_PATH
from seqlab.labs.unseen import scene_of

task, lab, data = sys.argv[1:]
run = seqlab.train(task, data, model="mine", preset="quick")
captions = {name: seqlab.show(run, name).caption for name in seqlab.views(run)}
choices = {lab: {"model": "mine", "preset": "quick"}, f"{lab}.source": data}
scene = scene_of(BY_PATH[lab], choices)
shown = [scene.refusal, scene.controls[f"{lab}.model"][1], scene.facts["verdict"], len(scene.pictures)]
print(json.dumps([list(captions), engine.examine(run).name, shown]))
"""


@pytest.mark.parametrize(
    ("task", "lab", "data", "source", "label", "view"),
    [
        pytest.param(
            "language-model",
            "recurrent",
            "brackets",
            BIGRAM,
            "My bigram",
            "beam-tree",
            marks=pytest.mark.extra,
        ),
        ("forecast", "forecasting", "sine", TANH, "My network", "error-by-horizon"),
    ],
    ids=["language", "forecast"],
)
def test_one_file_adds_a_model_to_the_api_the_views_the_doctor_and_the_lab(
    task, lab, data, source, label, view, tmp_path
):
    shutil.copytree(ENGINE, tmp_path / "engine")
    for name in ("seqlab", "pages", "assets"):
        (tmp_path / name).symlink_to(ROOT / name)
    tmp_path.joinpath(*TASKS[task].split("."), "mine.py").write_text(source)
    printed = subprocess.check_output([sys.executable, "-c", USE, task, lab, data], cwd=tmp_path)
    views, verdict, (refusal, chosen, verdict_on_page, pictures) = json.loads(printed.splitlines()[-1])
    assert view in views
    assert "gates" not in views
    assert (refusal, chosen, verdict_on_page) == ("", label, verdict)
    assert pictures


@pytest.mark.parametrize("package", TASKS.values())
def test_a_key_covers_the_training_and_no_diagnostics(package):
    hashed = {file.relative_to(ENGINE).with_suffix("").as_posix() for file in code_of(package)}
    folder = package.removeprefix("engine.").replace(".", "/")
    assert {"runs/trainer", f"{folder}/spec", f"{folder}/task"} <= hashed
    assert [name for name in hashed if name.startswith(("doctor", "cluster")) or "diagnostics" in name] == []


def test_a_key_follows_lazy_imports_and_leaves_out_other_topics():
    forecasting, translation = (code_of(TASKS[task]) for task in ("forecast", "translation"))
    assert {ENGINE / "forecasting" / "models.py", ENGINE / "data" / "series_reader.py"} <= forecasting
    assert ENGINE / "nn" / "transformer.py" in translation - forecasting
    assert ENGINE / "embeddings" / "simd.py" in code_of(TASKS["word-vectors"]) - translation
