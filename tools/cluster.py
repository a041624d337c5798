"""A real Dask cluster of separate processes, on loopback, for the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

import psutil

ROOT = Path(__file__).parents[1]


@dataclass
class Dask:
    folder: Path
    port: int
    processes: list[subprocess.Popen[bytes]] = field(default_factory=list)

    @property
    def address(self) -> str:
        return f"tcp://127.0.0.1:{self.port}"

    def start_scheduler(self) -> subprocess.Popen[bytes]:
        quiet = ["--no-dashboard", "--dashboard-address=127.0.0.1:0"]
        return self._start(
            "distributed.cli.dask_scheduler", "--host=127.0.0.1", f"--port={self.port}", *quiet
        )

    def start_worker(self) -> subprocess.Popen[bytes]:
        """With a cache of its own, and no data folder: it has only what the server sends."""
        return self._start("engine", "worker", self.address, "--processes=1")

    def _start(self, *command: str) -> subprocess.Popen[bytes]:
        home = self.folder / f"machine-{len(self.processes)}"
        home.mkdir(parents=True)
        places = {"SEQLAB_CACHE_DIR": str(home / "cache"), "SEQLAB_DATA_DIR": "", "PYTHONPATH": str(ROOT)}
        places["SEQLAB_WORK_DIR"] = str(home / "work")
        with (home / "log").open("wb") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", *command], cwd=home, env=os.environ | places, stdout=log, stderr=log
            )
        self.processes.append(process)
        return process


def kill(process: subprocess.Popen[bytes]) -> None:
    """With its children, as if its machine had been switched off."""
    if process.poll() is None:
        children = psutil.Process(process.pid).children(recursive=True)
        process.kill()
        for child in children:
            with suppress(psutil.NoSuchProcess):
                child.kill()
        process.wait()


@contextmanager
def dask(folder: Path) -> Iterator[Dask]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        cluster = Dask(folder, probe.getsockname()[1])
    try:
        yield cluster
    finally:
        for process in cluster.processes:
            kill(process)
