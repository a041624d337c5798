import pytest

from seqlab.ui.serving import server


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """The pages' workers outlive a test, and keep the cache folder that they started with."""
    yield tmp_path_factory.mktemp("cache")
    for scheduler in server.running():
        scheduler.close()


@pytest.fixture(autouse=True)
def cache(shared_cache, monkeypatch):
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(shared_cache))
    return shared_cache


@pytest.fixture(autouse=True)
def work(shared_cache, monkeypatch):
    monkeypatch.setenv("SEQLAB_WORK_DIR", str(shared_cache / "work"))
    return shared_cache / "work"
