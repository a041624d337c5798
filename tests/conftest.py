import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from engine.data.catalogue import CATALOGUE

settings.register_profile(
    "quick",
    max_examples=40,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="session")
def store_for_all(pytestconfig):
    """One cache folder for all processes, so that each run is trained once. `make test` empties it first."""
    return pytestconfig.cache.mkdir("store")


@pytest.fixture
def shared_store(cache, store_for_all, monkeypatch):
    """For a test that only reads its runs."""
    monkeypatch.setenv("SEQLAB_CACHE_DIR", str(store_for_all))
    return store_for_all


@pytest.fixture(autouse=True)
def work(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQLAB_WORK_DIR", str(tmp_path / "work"))
    return tmp_path / "work"


@pytest.fixture(scope="session")
def need():
    """Skip a test for want of something, except in CI, where that is a failure."""

    def need(present, reason):
        if not present:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)

    return need


@pytest.fixture
def downloaded(need):
    """A catalogue name whose file is in SEQLAB_DATA_DIR. Tests never fetch it."""

    def downloaded(name):
        file = CATALOGUE[name].download.file
        need(Path(os.environ.get("SEQLAB_DATA_DIR", ""), file).is_file(), f"{file} is not in SEQLAB_DATA_DIR")
        return name

    return downloaded


@pytest.fixture
def inputs():
    return Path(__file__).with_name("inputs")


@pytest.fixture
def saved(tmp_path):
    """Write a text or bytes to a file, and give its path."""

    def saved(content, name="data.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return saved
