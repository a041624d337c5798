"""What runs on a worker of the cluster: slices, and the keeping of the files that they need."""

import threading
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from engine.data.catalogue import CATALOGUE
from engine.data.downloads import Download
from engine.files import cache_folder, unusable, write_atomically
from engine.runs.digests import engine_digest
from engine.runs.keeping import forget_prepared
from engine.runs.source import Source
from engine.runs.trainer import Slice
from engine.runs.visitors import Visitor

NO_ONE = "0" * 32  # owns the files that come from no visitor

_one_at_a_time = threading.Lock()  # torch has one random generator for all threads


class Copy(NamedTuple):
    """Of an upload, on a worker."""

    owner: str
    id: str

    @property
    def path(self) -> Path:
        return Visitor(self.owner).cache / "sent" / self.id


class Sent:
    """A slice's call, and perhaps its file. Dask would look through a tuple for things to compute."""

    def __init__(self, call: Any, content: bytes | None) -> None:
        self.call, self.content = call, content


def greet() -> tuple[str, set[Copy]]:
    """This worker's engine, and the copies that it holds."""
    import_module("engine.nn.task")  # the first slice then need not wait for torch
    copies = {Copy(path.parts[-3], path.name) for path in cache_folder().glob("visitors/*/sent/[!.]*")}
    return engine_digest(), {copy for copy in copies if copy.owner != NO_ONE}


def advance(sent: Sent) -> Slice | None:
    """None asks for the data set's file."""
    spec, source, *rest = sent.call.args
    try:
        if download := download_of(source):
            path, is_there = download.cached, download.is_there
        elif source.path:
            Visitor(owner := source.owner or NO_ONE).open_cache()
            path = Copy(owner, source.id).path
            source, is_there = replace(source, path=path), path.exists()
        if (download or source.path) and not is_there:
            if sent.content is None:
                return None
            write_atomically(path, sent.content)
    except OSError as error:
        raise unusable(error) from None
    with _one_at_a_time:
        return sent.call.func(spec, source, *rest, **sent.call.keywords)


def forget(owner: str, identity: str) -> None:
    Copy(owner, identity).path.unlink(missing_ok=True)
    forget_prepared()


def download_of(source: Source) -> Download | None:
    return None if source.path else CATALOGUE[source.id].download
