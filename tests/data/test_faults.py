"""Files that invite a wrong guess, each with its right reading."""

import json
from pathlib import Path

import pytest

from seqlab.cli import main

FAULTS = Path(__file__).parents[1] / "inputs" / "faults"
EXPECTED = json.loads((FAULTS / "expected.json").read_text("utf-8"))
CAUSES = {"translation-dicts.csv": "holds whole records", "labels-without-texts.csv": "a text and a label"}


@pytest.fixture
def read(capsys, monkeypatch):
    monkeypatch.chdir(FAULTS)

    def read(*arguments):
        status, (printed, said) = main(["read", *map(str, arguments)]), capsys.readouterr()
        return said if status else json.loads(printed)

    return read


@pytest.mark.parametrize("name", EXPECTED)
def test_the_command_line_gives_the_right_reading(name, read, saved):
    expected = dict(EXPECTED[name])
    kind, options = expected.pop("kind"), expected.pop("options", [])
    found = read(kind, name, *options)
    if name in CAUSES:
        assert CAUSES[name] in found
    elif encoding := expected.get("same_as_decoded"):
        copy = read(kind, saved((FAULTS / name).read_bytes().decode(encoding)))
        assert found | {"notes": []} == copy | {"notes": []}
    else:
        assert {key: found[key] for key in expected} == expected
