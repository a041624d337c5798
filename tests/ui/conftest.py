import pytest

from seqlab.workers import running


@pytest.fixture(scope="session")
def shared_cache(store_for_all):
    """The pages' workers outlive a test, and keep the cache folder that they started with."""
    yield store_for_all
    for scheduler in running():
        scheduler.close()


@pytest.fixture(autouse=True)
def cache(shared_cache, monkeypatch):
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(shared_cache))
    return shared_cache


@pytest.fixture(scope="session")
def shared_work(tmp_path_factory):
    return tmp_path_factory.mktemp("work")


@pytest.fixture(autouse=True)
def work(shared_work, monkeypatch):
    monkeypatch.setenv("SEQLAB_WORK_DIR", str(shared_work))
    return shared_work
