from contextlib import closing

import numpy as np
import pytest

from engine.cluster import Cluster
from engine.language.spec import LanguageSpec
from engine.runs.scheduler import Scheduler
from engine.runs.source import Source
from engine.runs.store import Run
from engine.runs.visitors import Visitor
from engine.runs.work import Viewer
from tests.runs.test_scheduler import eventually
from tools.cluster import dask, kill


@pytest.fixture
def cluster(tmp_path):
    with dask(tmp_path / "dask") as cluster:
        yield cluster


def upload():
    words = np.random.default_rng(0).choice(["the", "cat", "sat", "on", "a", "mat"], 3000)
    return Visitor.new().upload("text", "mine.txt", " ".join(words).encode())


def asker(scheduler, source, **choices):
    spec = LanguageSpec.resolve(source, {"hidden": 16, "dropout": 0.1, "steps": 1500} | choices)
    return lambda until=spec.steps: scheduler.train(spec, source, viewer=Viewer(), until=until)


def test_dask_gives_lokys_weights_through_a_lost_worker_and_a_lost_scheduler(cluster, cache, monkeypatch):
    source, centre = upload(), cluster.start_scheduler()
    workers = [cluster.start_worker(), cluster.start_worker()]
    remote, sent, read = Cluster(cluster.address), [], type(source.path).read_bytes
    monkeypatch.setattr(type(source.path), "read_bytes", lambda path: sent.append(path) or read(path))

    def copies():
        return list(cluster.folder.glob(f"*/cache/visitors/{source.owner}/sent/{source.id}"))

    with closing(Scheduler(workers=1, remote=remote)) as scheduler:
        eventually(lambda: len(remote.workers) == 2)
        ask = asker(scheduler, source)
        eventually(lambda: ask().step > 100)
        (first,) = copies()
        kill(workers[int(first.parts[-6][-1]) - 1])
        lost_at = ask().step
        eventually(lambda: ask().step > lost_at + 200)
        assert (len(copies()), sent.count(source.path), scheduler.load.remote) == (2, 2, 1)
        kill(centre)
        assert not ask().finished
        run = eventually(lambda: ask().finished and ask())
        assert remote.workers == {}

        cluster.start_scheduler()
        cluster.start_worker()
        eventually(lambda: remote.workers)
    on_dask = run.checkpoint().state

    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(cache / "other"))
    with closing(Scheduler(workers=1)) as scheduler:
        ask = asker(scheduler, source)
        assert Run(run.spec, source).points == ()
        np.testing.assert_equal(eventually(lambda: ask().finished and ask()).checkpoint().state, on_dask)


def test_a_worker_is_sent_a_downloaded_data_set(cluster, downloaded):
    cluster.start_scheduler()
    cluster.start_worker()
    with closing(Scheduler(workers=1, remote=(remote := Cluster(cluster.address)))) as scheduler:
        eventually(lambda: remote.workers)
        ask = asker(scheduler, Source(downloaded("time-machine")), steps=20)
        eventually(lambda: ask().finished)
    assert [path.name for path in cluster.folder.glob("*/cache/downloads/*")] == ["timemachine.txt"]
