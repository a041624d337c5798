import errno
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import engine
from engine import InputError
from engine.runs import visitors
from engine.runs.scheduler import Scheduler
from engine.runs.store import Run
from engine.runs.trainer import advance
from engine.runs.visitors import Visitor
from engine.runs.work import Viewer
from tests.runs.test_scheduler import SINE, eventually, finish, sine, solo


@pytest.fixture
def scheduler():
    with closing(Scheduler(workers=1)) as scheduler:
        yield scheduler


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_full_or_read_only_cache_is_named_and_the_run_goes_on_once_it_is_mended(
    scheduler, monkeypatch, code
):
    spec, write = sine(), Path.write_bytes

    def fail(path, content):
        write(path, content[:9])
        raise OSError(code, os.strerror(code))

    run = eventually(
        lambda: (run := scheduler.train(spec, SINE, viewer=Viewer(), until=20)).step == 20 and run
    )
    kept = run.points
    with (
        monkeypatch.context() as broken,
        pytest.raises(InputError, match=f"cache folder: “{os.strerror(code)}"),
    ):
        broken.setattr(Path, "write_bytes", fail)
        finish(scheduler, spec)
    assert (Run(spec, SINE).points, list(run.folder.glob(".*"))) == (kept, [])
    scheduler.retry()
    np.testing.assert_equal(finish(scheduler, spec).checkpoint().state, solo(spec))


def test_a_checkpoint_that_is_cut_short_under_a_running_server_is_trained_again(scheduler):
    run = finish(scheduler, sine())
    whole, file = run.checkpoint(9).state, run.folder / f"step-{run.points[9].step}.safetensors"
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(InputError, match="has to be trained again"):
        run.checkpoint(9)
    again = finish(scheduler, sine())
    np.testing.assert_equal(again.checkpoint(9).state, whole)
    assert Run(sine(), SINE).finished


def test_two_servers_on_one_store_agree_and_the_slower_loses_nothing(scheduler):
    spec = sine(steps=2000)
    slow = Run(spec, SINE)
    command = [sys.executable, "-m", "engine", "train", "forecast", "steps=2000"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=Path(engine.__file__).parents[1]) as other:
        finish(scheduler, spec)
    slow.record(advance(spec, SINE, None, 3))
    stored = Run(spec, SINE)
    assert (other.returncode, stored.finished) == (0, True)
    np.testing.assert_equal(stored.checkpoint().state, solo(spec))


def test_uploads_are_limited_for_each_visitor_and_for_all(monkeypatch):
    monkeypatch.setattr(visitors, "UPLOADS_EACH", 2)
    monkeypatch.setattr(visitors, "BYTES_IN_ALL", 10)
    one, other = Visitor.new(), Visitor.new()
    for content in (b"abc", b"def"):
        one.upload("text", "a", content)
    with pytest.raises(InputError, match="may keep 2 files"):
        one.upload("pairs", "a", b"g")
    with pytest.raises(InputError, match="no room"):
        other.upload("text", "a", b"12345")
    assert (len(one.uploads("text")), other.uploads("text")) == (2, [])
