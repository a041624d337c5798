from contextlib import closing

import numpy as np
import pytest
from distributed import Client, Security
from distributed.comm.core import FatalCommClosedError

from engine import InputError
from engine.cluster.client import Cluster
from engine.cluster.joining import ClusterAddress, write_join_file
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


@pytest.mark.extra
def test_dask_gives_lokys_weights_through_a_lost_worker_and_a_lost_scheduler(cluster, cache, monkeypatch):
    source, centre = upload(), cluster.start_scheduler()
    workers = [cluster.start_worker(), cluster.start_worker()]
    remote, sent, read = Cluster(str(cluster.join_file)), [], type(source.path).read_bytes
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


def test_only_the_join_file_opens_the_cluster_and_a_deleted_upload_leaves_the_workers(cluster):
    cluster.start_scheduler()
    cluster.start_worker()
    way, sources = ClusterAddress.to(str(cluster.join_file)), [upload(), upload()]
    assert (way.address[:6], cluster.join_file.stat().st_mode & 0o077) == ("tls://", 0)
    for address, security in [(way.address, Security.temporary()), (way.address.replace("tls", "tcp"), None)]:
        with pytest.raises((OSError, FatalCommClosedError)):
            Client(address, security=security, timeout=1)

    def holders():
        return {path.parts[-3] for path in cluster.folder.glob("*/cache/visitors/*/sent/*")}

    with closing(Scheduler(workers=1, remote=(remote := Cluster(str(cluster.join_file))))) as scheduler:
        eventually(lambda: remote.workers)
        eventually(lambda: all(asker(scheduler, source, steps=3)().finished for source in sources))
        assert holders() == {source.owner for source in sources}
        Visitor(sources[0].owner).remove("text", sources[0])
        assert eventually(lambda: holders() == {sources[1].owner})
    Visitor(sources[1].owner).remove("text", sources[1])  # while the server is away
    with closing(Cluster(str(cluster.join_file))):
        assert eventually(lambda: not holders())


@pytest.mark.parametrize("address", ["tcp://192.0.2.7:8786", "192.0.2.7:8786", "ws://lab.example:80"])
def test_plain_tcp_is_refused_off_loopback(address):
    with pytest.raises(InputError, match=r"Anyone on the network.*engine scheduler"):
        ClusterAddress.to(address)


@pytest.mark.parametrize("address", ["tcp://127.0.0.1:8786", "localhost:8786", "tls://192.0.2.7:8786"])
def test_loopback_and_dasks_own_tls_need_no_join_file(address):
    assert ClusterAddress.to(address) == ClusterAddress(address)


def test_a_join_file_may_have_windows_line_ends_and_never_replaces_another_file(saved, tmp_path):
    write_join_file(file := tmp_path / "cluster.join", "tls://127.0.0.1:1", Security.temporary())
    whole = file.read_bytes()
    way = ClusterAddress.to(str(saved(whole.replace(b"\n", b"\r\n"))))
    assert (way.address, way.security.get_connection_args("client")["require_encryption"]) == (
        "tls://127.0.0.1:1",
        True,
    )
    with pytest.raises(InputError, match="cut short"):
        ClusterAddress.to(str(saved(whole[:-200])))
    with pytest.raises(InputError, match="is not a join file"):
        write_join_file(saved("my thesis"), "tls://127.0.0.1:1", Security.temporary())


@pytest.mark.extra
def test_a_worker_is_sent_a_downloaded_data_set(cluster, downloaded):
    cluster.start_scheduler()
    cluster.start_worker()
    with closing(Scheduler(workers=1, remote=(remote := Cluster(str(cluster.join_file))))) as scheduler:
        eventually(lambda: remote.workers)
        ask = asker(scheduler, Source(downloaded("time-machine")), steps=20)
        eventually(lambda: ask().finished)
    assert [path.name for path in cluster.folder.glob("*/cache/downloads/*")] == ["timemachine.txt"]
