"""In a class, no student takes the whole store, the server's memory or every worker."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial

import pytest

from engine import InputError
from engine.embeddings.spec import VectorSpec
from engine.runs import scheduler as scheduling
from engine.runs.scheduler import Scheduler
from engine.runs.source import Source
from engine.runs.store import run_folder
from engine.runs.trainer import advance
from engine.runs.work import Viewer
from tests.runs.test_scheduler import SINE, eventually, sine


@pytest.fixture
def slow():
    """Jobs that hold their workers until the test ends."""
    started, over = [], threading.Event()

    def slow(name):
        started.append(name)
        over.wait()

    slow.started = started
    yield slow
    over.set()


def in_class():
    return closing(Scheduler(partial(ThreadPoolExecutor, 1), workers=2, for_class=True))


def viewer(name, tab=""):
    return Viewer(name + tab, name, is_teacher=name == "teacher", patience=60)


def test_one_students_slow_files_leave_a_worker_for_the_others(slow):
    with in_class() as scheduler:
        for name in ("one file", "another"):
            scheduler.job(slow, name, viewer=viewer("ann"))
        assert eventually(lambda: scheduler.job(abs, -1, viewer=viewer("bo")).done())
        assert slow.started == ["one file"]


def test_only_the_teacher_gets_a_worker_when_students_hold_them_all(slow):
    with in_class() as scheduler:
        for name in ("ann", "bo"):
            scheduler.job(slow, name, viewer=viewer(name))
        eventually(lambda: len(slow.started) == 2)
        waiting = scheduler.job(abs, -1, viewer=viewer("cy"))
        assert eventually(lambda: scheduler.job(abs, -2, viewer=viewer("teacher")).done())
        assert not waiting.done()


def test_a_run_that_is_larger_than_a_share_is_refused_before_anything_is_stored():
    source = Source("brackets")
    spec = VectorSpec.resolve(source, {"model": "fasttext", "dimensions": 300, "buckets": 80_000})
    with in_class() as scheduler, pytest.raises(InputError, match=r"would take 1,2\d\d MB.* has 400 MB"):
        eventually(lambda: scheduler.train(spec, source, viewer=viewer("ann"), until=1).points)
    assert not run_folder(spec, source).exists()


def test_a_students_runs_in_training_share_one_allowance(monkeypatch):
    specs = [sine(seed=seed, steps=20_000) for seed in range(3)]
    size = advance(specs[0], SINE, None, 0).head.size * len(specs[0].positions())
    monkeypatch.setattr(scheduling, "SHARE_BYTES", 1.5 * size)
    with in_class() as scheduler:

        def ask(number, name="ann"):
            return scheduler.train(specs[number], SINE, viewer=viewer(name, str(number)), until=20_000)

        eventually(lambda: ask(0).step > 0 and ask(1).step > 0)
        with pytest.raises(InputError, match="as much in training"):
            ask(2)
        assert eventually(lambda: ask(2, "bo").step > 0)
