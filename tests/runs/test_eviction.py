import os
import time

import pytest

from engine.runs import eviction
from engine.runs.eviction import claim, evict, mark_prepared
from engine.runs.visitors import Visitor


@pytest.fixture
def stored(cache):
    """A run of so many kilobytes. Each is newer than the one before."""
    began = time.time() - 1000

    def stored(name, size, holder="", *, home=cache):
        nonlocal began
        (folder := home / "runs" / name).mkdir(parents=True)
        (folder / "step-0.safetensors").write_bytes(bytes(1000 * size))
        if holder:
            claim(folder, holder)
        began += 1
        os.utime(folder, (began, began))
        return folder

    return stored


def left_after_eviction(cache, *keep):
    evict(keep=keep, limit=100_000, share=40_000)
    return sorted(folder.name for folder in cache.glob("**/runs/*"))


def test_the_oldest_run_that_is_not_in_use_goes_first(stored, cache):
    runs = [stored(name, 30) for name in "abcd"]
    assert left_after_eviction(cache, runs[0]) == ["a", "c", "d"]


def test_whoever_holds_most_gives_way_however_new_their_runs_are(stored, cache):
    greedy = Visitor.new()
    stored("modest", 30, "someone")
    stored("greedy-1", 30, greedy.id)
    stored("greedy-2", 30, home=greedy.cache)
    stored("greedy-3", 30, home=greedy.cache)
    assert left_after_eviction(cache) == ["greedy-2", "greedy-3", "modest"]


def test_a_huge_run_pushes_out_no_other_and_goes_once_it_is_left(stored, cache):
    stored("others", 30, "someone")
    stored("own", 10, "greedy")
    huge = stored("huge", 130, "greedy")
    assert left_after_eviction(cache, huge) == ["huge", "others", "own"]
    assert left_after_eviction(cache) == ["others", "own"]


def test_prepared_runs_stay_and_take_no_ones_room_until_their_code_changes(stored, cache, monkeypatch):
    mark_prepared(stored("prepared", 150), "forecast")
    stored("later", 30)
    assert left_after_eviction(cache) == ["later", "prepared"]
    monkeypatch.setattr(eviction, "task_digest", lambda package: "another")
    assert left_after_eviction(cache) == ["later"]


def test_a_run_stays_its_first_holders_and_does_not_name_them(stored):
    folder = stored("shared", 1, "first")
    before = (folder / "holder").read_text()
    claim(folder, "second")
    assert (folder / "holder").read_text() == before != "first"
