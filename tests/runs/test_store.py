import os
import time

import numpy as np
import pytest

from engine import train
from engine.runs.store import Run, evict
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


def test_eviction_takes_the_oldest_run_that_is_not_in_use():
    runs = [train("forecast", seed=seed, steps=3) for seed in range(3)]
    for age, run in enumerate(reversed(runs)):
        os.utime(run.folder, (time.time() - 100 * age,) * 2)
    size = sum(file.stat().st_size for file in runs[0].folder.iterdir())
    evict(keep={runs[0].folder}, limit=int(2.5 * size))
    assert [run.folder.exists() for run in runs] == [True, False, True]


def test_a_cookie_cannot_name_a_folder():
    with pytest.raises(ValueError, match="id"):
        Visitor("../runs")
