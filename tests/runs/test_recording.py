import io
import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine import InputError
from engine.runs import recording
from engine.runs.keeping import forget_prepared
from engine.runs.store import Run
from engine.runs.topics import TASKS, open_task

FORMATS = Path(__file__).parents[1] / "formats"
FIRST = FORMATS / "forecast-1.seqlab"


def rewritten(change):
    with zipfile.ZipFile(FIRST) as old, zipfile.ZipFile(content := io.BytesIO(), "w") as new:
        change(manifest := json.loads(old.read("run.json")))
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "run.json" else old.read(name))
    return content.getvalue()


@pytest.mark.parametrize("task", TASKS)
def test_a_file_of_format_1_opens_and_its_weights_give_its_scores(task):
    run = engine.open_run(FORMATS / f"{task}-1.seqlab")
    with open_task(run.spec, run.source) as model:
        model.load(model.state() | run.checkpoint().state)
        assert model.evaluate() == pytest.approx(run.points[-1].metrics, rel=0.02, abs=0.02)


@pytest.mark.parametrize("task", recording.AS_IN_FORMAT_1)
def test_a_file_of_format_1_on_a_users_text_keeps_its_vocabulary(task):
    """The text has Project Gutenberg's licence, Thai, Japanese and half-spaces, which now read otherwise."""
    files = [FORMATS / "own-rows.txt", FORMATS / "own-book.txt"]
    run = engine.open_run(FORMATS / f"own-{task}-1.seqlab", *files)
    with open_task(run.spec, run.source) as model:
        model.load(model.state() | run.checkpoint().state)
        found, saved = (
            {k: v for k, v in m.items() if "bleu" not in k}
            for m in (model.evaluate(), run.points[-1].metrics)
        )
    assert found == pytest.approx(saved, rel=1e-3)
    assert not run.spec.by_script


def test_a_run_whose_file_now_reads_otherwise_says_so(tmp_path, inputs, monkeypatch):
    forget_prepared()
    with monkeypatch.context() as earlier:
        earlier.setattr("engine.data.series_reader.gap_codes", lambda values: [])
        engine.save_run(
            engine.train("forecast", data := inputs / "faults" / "sensor-code.csv"), tmp_path / "a"
        )
    forget_prepared()
    with pytest.warns(UserWarning, match="now read differently"):
        engine.open_run(tmp_path / "a", data)


def test_a_run_on_parallel_files_opens_with_both(tmp_path, inputs):
    source, target = (inputs / "faults" / f"parallel.{language}" for language in ("en", "de"))
    run = engine.train("translation", source, target_file=target, min_count=1, steps=4)
    engine.save_run(run, file := tmp_path / "a.seqlab")
    assert engine.open_run(file, source, target).points == run.points


def test_a_saved_run_comes_back_whole_and_never_enters_the_store(tmp_path, inputs, monkeypatch):
    run = engine.train("forecast", inputs / "clean.csv", steps=30)
    engine.save_run(run, file := tmp_path / "a.seqlab")
    weights = run.checkpoint(3).state
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(tmp_path / "empty"))
    opened = engine.open_run(file, inputs / "clean.csv")
    assert (opened.spec, opened.points) == (run.spec, run.points)
    assert all(np.array_equal(array, weights[name]) for name, array in opened.checkpoint(3).state.items())
    assert Run(opened.spec, opened.source).points == ()
    with pytest.raises(InputError, match=r"needs the file “clean\.csv”"):
        engine.open_run(file, inputs / "gaps.csv")


def test_a_large_run_keeps_fewer_checkpoints_and_its_last(saved, monkeypatch):
    run = engine.train("forecast")
    monkeypatch.setattr(recording, "MOST_BYTES", recording.MANIFEST_BYTES + 5000)
    opened = engine.open_run(saved(recording.packed(run)))
    assert 1 < len(opened.points) < 6
    assert (opened.points[0], opened.points[-1]) == (run.points[0], run.points[-1])


@given(st.data())
def test_a_damaged_file_is_refused_or_gives_the_same_numbers(saved, data):
    content, whole = bytearray(FIRST.read_bytes()), engine.open_run(FIRST)
    at = data.draw(st.integers(0, len(content) - 1))
    content[at:] = data.draw(st.sampled_from([b"", bytes([content[at] ^ 0xFF]) + content[at + 1 :]]))
    try:
        opened = engine.open_run(saved(bytes(content)))
    except InputError as error:
        assert "damaged" in str(error)
        return
    assert opened.points == whole.points
    assert all(
        np.array_equal(array, whole.checkpoint().state[name])
        for name, array in opened.checkpoint().state.items()
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda m: m.update(format=3, history="of another shape"), "newer SeqLab, in format 3"),
        (lambda m: m.update(task="poetry"), "no task"),
        (lambda m: m["spec"].update(hidden=10**6), "must be a whole number"),
        (lambda m: m["spec"].update(hidden=5), "do not fit its settings"),
        (lambda m: m["history"]["points"][0].update(metrics={}), "do not fit its settings"),
        (lambda m: m["history"]["points"].reverse(), "damaged"),
        (lambda m: m["history"].update(points=[]), "damaged"),
    ],
)
def test_a_file_that_says_something_else_is_refused(saved, change, cause):
    with pytest.raises(InputError, match=cause):
        engine.open_run(saved(rewritten(change)))
