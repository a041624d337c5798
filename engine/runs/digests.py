"""Hashes of the engine's code, so that a stored run is never stale and a cluster's machines agree."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path

from engine.entries import added_models

ENGINE = Path(__file__).parents[1]
IMPORT = re.compile(r"^\s*(?:lazy )?from (engine[\w.]*) import (\([^)]*\)|.*)", re.M)


@cache
def engine_digest() -> str:
    return digest_of([*ENGINE.rglob("*.py"), *ENGINE.rglob("*.csv")], _versions())


@cache
def task_digest(package: str) -> str:
    """Of the code that trains one topic's runs. A change to any other leaves them in the store."""
    return digest_of([*code_of(package), *ENGINE.rglob("*.csv")], _versions())


def code_of(package: str) -> set[Path]:
    """The training loop, the topic's task and models, and all that they import from the engine."""
    waiting, files = ["engine.runs.trainer", f"{package}.task", *added_models(package)], set[Path]()
    while waiting:
        file = ENGINE.parent.joinpath(*waiting.pop().split(".")).with_suffix(".py")
        if file not in files and file.exists():
            files.add(file)
            for module, names in IMPORT.findall(file.read_text("utf-8")):
                is_package = ENGINE.parent.joinpath(*module.split(".")).is_dir()
                waiting += (
                    [f"{module}.{name}" for name in re.findall(r"\w+", names)] if is_package else [module]
                )
    return files


def digest_of(files: Iterable[Path], versions: list[str]) -> str:
    """The same on every system: line ends, the order of files and a build's name (`+cpu`) do not count."""
    digest = hashlib.sha256(" ".join(one.partition("+")[0] for one in versions).encode())
    for path in sorted(files, key=Path.as_posix):
        digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()


def _versions() -> list[str]:
    return [version("torch"), version("numpy")]
