import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from types import SimpleNamespace

import numpy as np
import psutil
import pytest

from engine import InputError
from engine.data.catalogue import find
from engine.forecasting.spec import ForecastSpec
from engine.runs import work
from engine.runs.scheduler import Scheduler
from engine.runs.source import Source
from engine.runs.trainer import advance
from engine.runs.visitors import Visitor
from engine.runs.work import Viewer

SINE = Source("sine")


def eventually(check):
    deadline = time.monotonic() + 90
    while not (result := check()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


def sine(**choices):
    return ForecastSpec.resolve(SINE, choices)


def solo(spec):
    return advance(spec, SINE, None, spec.steps).head.state


def finish(scheduler, spec, viewer="a"):
    ask = partial(scheduler.train, spec, SINE, viewer=Viewer(viewer), until=spec.steps)
    eventually(lambda: ask().finished)
    return ask()


@pytest.fixture
def processes():
    scheduler = Scheduler(workers=1)
    yield scheduler
    scheduler.close()


@pytest.fixture
def slices():
    return []


@pytest.fixture
def scheduler(slices, monkeypatch):
    """One worker thread, which notes each slice's seed and first step."""

    def noted(spec, source, start, steps, **limits):
        slices.append((spec.seed, start.step if start else 0))
        return advance(spec, source, start, min(steps, 10))

    monkeypatch.setattr(work, "advance", noted)
    scheduler = Scheduler(partial(ThreadPoolExecutor, 1), workers=1)
    yield scheduler
    scheduler.close()


def test_a_killed_worker_changes_nothing(processes):
    worker = processes.job(os.getpid).result(60)
    spec = sine(model="gru", window=4, steps=600)
    ask = partial(processes.train, spec, SINE, viewer=Viewer("a"), until=spec.steps)
    eventually(lambda: ask().step > 0)
    psutil.Process(worker).kill()
    assert not ask().finished
    np.testing.assert_equal(finish(processes, spec).checkpoint().state, solo(spec))


def test_a_refusal_crosses_from_the_worker_whole(processes):
    with pytest.raises(InputError, match="“nowhere” is neither"):
        eventually(lambda: processes.job(find, "nowhere", "text").done())


def test_work_that_always_kills_its_worker_is_given_up(processes):
    with pytest.raises(InputError, match="keeps stopping"):
        eventually(lambda: processes.job(os._exit, 1).done())
    assert processes.job(abs, -3).result(60) == 3


def test_workers_die_with_the_server():
    code = "import os, engine.runs.workers as w; worker = w.local_worker()\n"
    code += "print(worker.submit(os.getpid).result(), flush=True); input()"
    with subprocess.Popen(
        [sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as server:
        worker = psutil.Process(int(server.stdout.readline()))
        server.kill()
    assert eventually(lambda: not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE)


def test_viewers_of_one_spec_share_one_training(scheduler, slices):
    scheduler.train(sine(), SINE, viewer=Viewer("paused"), until=3)
    assert finish(scheduler, sine(), "a") is finish(scheduler, sine(), "b")
    assert len(slices) == len(set(slices))


def test_runs_take_turns(scheduler, slices):
    specs = [sine(seed=seed, steps=300) for seed in (0, 1)]
    ask = partial(scheduler.train, source=SINE, viewer=Viewer("a"), until=300)
    eventually(lambda: sum(ask(spec).finished for spec in specs) == 2)
    seeds = [seed for seed, _ in slices]
    shared = seeds[seeds.index(1) : len(seeds) - seeds[::-1].index(0)]
    assert len(shared) > 20
    assert np.diff(shared).all()


def test_work_stops_when_one_visitor_pauses_and_the_other_leaves(scheduler, slices, monkeypatch):
    brief = Viewer("b", patience=0.05)
    paused, left = sine(seed=0), sine(seed=1, steps=3000)
    eventually(lambda: scheduler.train(left, SINE, viewer=brief, until=3000).step > 0)
    eventually(lambda: scheduler.train(paused, SINE, viewer=Viewer("a"), until=20).step == 20)
    time.sleep(0.5)
    done = len(slices)
    time.sleep(0.3)
    assert len(slices) == done
    assert scheduler.train(paused, SINE, viewer=Viewer("a"), until=20).step == 20
    assert not scheduler.train(left, SINE, viewer=Viewer("b"), until=0).finished
    for spec in (paused, left):
        np.testing.assert_equal(finish(scheduler, spec).checkpoint().state, solo(spec))


def test_a_file_that_is_deleted_in_mid_training_leaves_no_run(scheduler, inputs):
    visitor = Visitor.new()
    source = visitor.upload("series", "mine.csv", (inputs / "clean.csv").read_bytes())
    spec = ForecastSpec.resolve(source, {"steps": 20_000})
    ask = partial(scheduler.train, spec, source, viewer=Viewer("a"))
    eventually(lambda: ask(until=20).step == 20)
    visitor.remove("series", source)
    with pytest.raises(InputError, match=r"deleted|Cannot open"):
        eventually(lambda: ask(until=spec.steps).finished)
    assert list(visitor.cache.glob("runs/*")) == []


@pytest.mark.parametrize("others", [0, 1])
def test_a_slice_that_failed_on_one_machine_goes_to_another(others):
    class Broken(ThreadPoolExecutor):
        def submit(self, call):
            raise RuntimeError

    workers = {"bad": Broken()} | dict.fromkeys(["good"] * others, ThreadPoolExecutor(1))
    remote = SimpleNamespace(workers=workers, close=lambda: None)
    with closing(Scheduler(ThreadPoolExecutor, workers=1, remote=remote)) as scheduler:
        assert finish(scheduler, sine()).step == sine().steps


def test_a_job_is_done_once_and_a_failed_one_can_be_retried(scheduler):
    calls = []

    def flaky():
        calls.append(None)
        if len(calls) == 1:
            raise InputError("Not yet.")
        return len(calls)

    with pytest.raises(InputError, match="Not yet"):
        eventually(lambda: scheduler.job(flaky).done())
    scheduler.retry()
    assert scheduler.job(flaky).result(60) == scheduler.job(flaky).result(60) == 2


def test_results_that_nobody_wants_are_forgotten_by_size(scheduler, monkeypatch):
    job = partial(scheduler.job, viewer=Viewer(patience=0.5))
    monkeypatch.setattr("engine.runs.scheduler.REMEMBERED_BYTES", 2_000_000)
    jobs = {}
    for size in (200_000, 150_000, 10):
        eventually(lambda size=size: job(np.zeros, size).done())
        jobs[size] = job(np.zeros, size)
    time.sleep(0.6)
    eventually(lambda: scheduler.job(abs, 1).done())
    assert [job(np.zeros, size) is jobs[size] for size in (10, 150_000, 200_000)] == [True, True, False]
