import json
import re
import subprocess
import sys

import pytest

from seqlab.cli import main


def test_read_prints_one_json_object(inputs):
    command = [
        sys.executable,
        "-m",
        "engine",
        "read",
        "series",
        inputs / "newest-first.csv",
        "--column",
        "Change %",
    ]
    printed = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert (printed["column"], printed["first"], printed["start"]) == ("Change %", 0.8, "2021-01-01")


def test_train_prints_a_line_for_each_evaluation(inputs, capsys):
    assert (
        main(["train", "forecast", "window=3", "--data", str(inputs / "clean.csv"), "steps=5", "--json"]) == 0
    )
    lines = [json.loads(line) for line in capsys.readouterr().out.splitlines()]
    assert [line["step"] for line in lines] == list(range(6))
    assert 0 == lines[0]["seconds"] < lines[-1]["seconds"] < lines[-1]["elapsed"]
    assert lines[-1]["metrics"].keys() == {"train_mse", "heldout_mse", "heldout_movement"}
    assert lines[-1]["baselines"]["last-value"]["heldout_mse"] > 0


@pytest.mark.parametrize("preset", ["quick", "default", "long", "book"])
def test_every_preset_beats_the_last_value_on_the_sine(preset, capsys):
    assert main(["train", "forecast", f"preset={preset}"]) == 0
    scores = dict(re.findall(r"^(\S+) .*heldout_mse (\S+)", capsys.readouterr().out, re.MULTILINE))
    assert float(scores["model"]) < float(scores["last-value"])


def test_divergence_is_a_failure(capsys):
    assert main(["train", "forecast", "optimiser=sgd", "learning_rate=100"]) == 1
    assert "diverged at step" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("read series nowhere.csv", "nowhere.csv"),
        ("read text .", "directory"),
        ("read pictures x", "invalid choice"),
        ("train forecast window=0", "window"),
        ("train forecast window", "field=value"),
        ("train forecast task=1", "no setting"),
        ("train forecast --data time-machine", "sine"),
    ],
)
def test_refusals_are_one_line_and_status_2(arguments, cause, capsys):
    with pytest.raises(SystemExit) as ended:
        sys.exit(main(arguments.split()))
    out, err = capsys.readouterr()
    assert (ended.value.code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
