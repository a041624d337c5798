"""A real Dask cluster of separate processes, over TLS on loopback, for the tests and the benchmarks."""

import os
import socket
import subprocess
import sys
import time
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
    def join_file(self) -> Path:
        return self.folder / "cluster.join"

    def start_scheduler(self) -> subprocess.Popen[bytes]:
        """It returns once there is a new join file."""
        self.join_file.unlink(missing_ok=True)
        options = ["--address=127.0.0.1", f"--port={self.port}", f"--join-file={self.join_file}"]
        process = self._start("engine", "scheduler", *options)
        while not (self.join_file.exists() and self.join_file.stat().st_size):
            if process.poll() is not None:
                raise RuntimeError(f"The scheduler did not start. Its log is in {self.folder}.")
            time.sleep(0.05)
        return process

    def start_worker(self) -> subprocess.Popen[bytes]:
        """With a cache of its own, and no data folder: it has only what the server sends."""
        return self._start("engine", "worker", str(self.join_file), "--processes=1")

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
