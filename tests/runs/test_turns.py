import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from engine import InputError
from engine.runs import scheduler as scheduling
from engine.runs import work
from engine.runs.scheduler import Scheduler
from engine.runs.trainer import advance
from engine.runs.work import Viewer
from tests.runs.test_scheduler import SINE, eventually, sine


@pytest.fixture
def slices():
    return []


@pytest.fixture
def ask(slices, monkeypatch):
    """One worker, whose slices are one step each, and are all charged alike."""

    def noted(spec, source, start, steps, **limits):
        time.sleep(0.002)
        slices.append((spec.seed, start.step if start else 0))
        return advance(spec, source, start, 1)

    monkeypatch.setattr(work, "advance", noted)
    scheduler = Scheduler(partial(ThreadPoolExecutor, 1), workers=1)
    charge = scheduler._turns.charge
    scheduler._turns.charge = lambda visitors, seconds: charge(visitors, 0.25)

    def ask(seed, visitor, steps=20_000, **more):
        viewer = Viewer(f"{visitor} {seed}", visitor, patience=60, **more)
        return scheduler.train(sine(seed=seed, steps=steps), SINE, viewer=viewer, until=steps)

    ask.scheduler = scheduler
    yield ask
    scheduler.close()


def shares(slices, count=240):
    start = len(slices) + 60
    eventually(lambda: len(slices) > start + count)
    return Counter(seed for seed, _step in slices[start : start + count])


def test_a_visitor_with_many_runs_gets_no_more_time_than_one_with_one(ask, slices):
    for seed in range(6):
        ask(seed, "greedy" if seed else "modest")
    assert shares(slices)[0] == pytest.approx(120, abs=12)


def test_thirty_visitors_on_one_spec_train_it_once_and_pool_their_turns(ask, slices):
    runs = {ask(0, f"student {n}", steps=150) for n in range(30)}
    ask(1, "loner")
    eventually(lambda: all(run.finished for run in runs))
    assert len(runs) == 1
    assert [step for seed, step in slices if seed == 0] == list(range(150))
    assert slices.index((0, 149)) < 175


def test_the_teacher_goes_first(ask, slices):
    ask(0, "student")
    ask(1, "teacher", is_teacher=True)
    assert shares(slices, 30) == {1: 30}


def test_the_teacher_can_stop_a_run_and_allow_it_again(ask):
    run = ask(0, "student")
    eventually(lambda: run.step > 2)
    ask.scheduler.stop(run)
    ask.scheduler.retry()
    with pytest.raises(InputError, match="teacher has stopped"):
        ask(0, "student")
    assert [(one.run, one.is_stopped) for one in ask.scheduler.activities()] == [(run, True)]
    ask.scheduler.stop(run, stopped=False)
    stopped_at = run.step
    assert eventually(lambda: ask(0, "student").step > stopped_at + 2)


def test_a_visitor_may_want_only_so_many_runs(ask, monkeypatch):
    monkeypatch.setattr(scheduling, "RUNS_EACH", 3)
    for seed in range(3):
        ask(seed, "greedy")
    with pytest.raises(InputError, match="as much in training"):
        ask(3, "greedy")
    ask.scheduler.train(sine(seed=4), SINE, viewer=Viewer("greedy 1", "greedy"), until=100)
    assert {one.run.spec.seed for one in ask.scheduler.activities()} == {0, 2, 4}
    assert ask(3, "other").spec.seed == 3
