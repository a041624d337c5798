import numpy as np
import pytest

from engine import train
from engine.runs.store import Run
from engine.runs.visitors import Visitor


def test_a_stored_run_is_found_and_not_trained_again():
    first = train("forecast")
    assert train("forecast").points == first.points
    assert train("forecast", fresh=True).points != first.points  # the seconds differ
    assert {file.suffix for file in first.folder.iterdir()} == {".json", ".safetensors"}


@pytest.mark.parametrize(
    "damaged", ["history.json", "step-0.safetensors", "step-3.safetensors", "step-100.safetensors"]
)
def test_a_damaged_run_goes_on_from_what_is_whole(damaged):
    first = train("forecast")
    weights = first.checkpoint().state
    file = first.folder / damaged
    file.write_bytes(file.read_bytes()[:-10])
    assert not Run(first.spec, first.source).finished
    np.testing.assert_equal(train("forecast").checkpoint().state, weights)


def test_a_cookie_cannot_name_a_folder():
    with pytest.raises(ValueError, match="id"):
        Visitor("../runs")
