"""Slices on a Dask cluster. Its workers share no disk with the server, and ask for each file once."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, cast

from distributed import Client

from engine.data.catalogue import CATALOGUE
from engine.data.downloads import Download
from engine.files import unusable, write_atomically
from engine.messages import InputError
from engine.runs.source import Source
from engine.runs.spec import engine_digest
from engine.runs.trainer import Slice
from engine.runs.visitors import Visitor

LOOK_SECONDS = 0.5  # between looks at which workers there are
TIMEOUT = 5
NO_ONE = "0" * 32  # owns the files that come from no visitor

log = logging.getLogger(__name__)
_one_at_a_time = threading.Lock()  # torch has one random generator for all threads


class Cluster:
    """While Dask's scheduler is out of reach, this has no workers, and training stays local."""

    def __init__(self, address: str) -> None:
        self.address, self.workers = address, dict[str, Worker]()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._keep_in_touch, name="cluster", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(TIMEOUT)

    def _keep_in_touch(self) -> None:
        has_warned = False
        while not self._closing.is_set():
            try:
                with Client(self.address, timeout=TIMEOUT, set_as_default=False) as client:
                    has_warned = False
                    self._watch(client)
            except Exception as error:  # Dask raises many kinds when a connection breaks
                if not has_warned:
                    log.warning("No Dask scheduler at %s (%s). Training here meanwhile.", self.address, error)
                has_warned = True
            self._closing.wait(2)

    def _watch(self, client: Client) -> None:
        checks: dict[str, Any] = {}  # by address: the worker's engine, as it comes in
        try:
            while not self._closing.wait(LOOK_SECONDS):
                there = client.sync(cast(Any, client.scheduler).ncores, callback_timeout=TIMEOUT)
                for address in there.keys() - checks.keys():
                    checks[address] = client.submit(_greet, workers=[address], pure=False)
                    checks[address].add_done_callback(_warn_if_unfit)
                checks = {address: check for address, check in checks.items() if address in there}
                fit = (
                    address
                    for address, check in checks.items()
                    if address in self.workers
                    or (check.status == "finished" and check.result(TIMEOUT) == engine_digest())
                )
                self._replace(
                    {address: self.workers.get(address) or Worker(client, address) for address in fit}
                )
        finally:
            self._replace({})

    def _replace(self, workers: dict[str, Worker]) -> None:
        lost, self.workers = [one for address, one in self.workers.items() if address not in workers], workers
        for worker in lost:
            worker.lose()


class Worker(Executor):
    """One of Dask's workers, addressed by name, so that a run goes back to where its data is ready.

    It takes only slices, as `Training.next_call` makes them.
    """

    def __init__(self, client: Client, address: str) -> None:
        self.client, self.address, self.is_lost = client, address, False
        self._pending: tuple[Future[Any], Any] | None = None

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._send(future, call, None)
        return future

    def lose(self) -> None:
        self.is_lost = True
        if self._pending:
            future, remote = self._pending
            _settle(future, BrokenExecutor(f"{self.address} is gone"))
            with suppress(Exception):
                remote.release()

    def _send(self, future: Future[Any], call: Any, content: bytes | None) -> None:
        try:
            remote = self.client.submit(_advance, _Opaque(call, content), workers=[self.address], pure=False)
        except Exception as error:
            _settle(future, BrokenExecutor(error))
        else:
            self._pending = future, remote
            remote.add_done_callback(partial(self._receive, future, call))
        if self.is_lost:
            self.lose()

    def _receive(self, future: Future[Any], call: Any, remote: Any) -> None:
        try:
            if (result := remote.result(4 * TIMEOUT)) is None:
                self._send(future, call, _own_file(call.args[1]).read_bytes())
            else:
                _settle(future, result)
        except InputError as error:
            _settle(future, error)
        except Exception as error:
            log.warning("A slice failed on %s: %r", self.address, error)
            _settle(future, BrokenExecutor(error))


class _Opaque:
    """Dask would look through a tuple or a dict for things to compute."""

    def __init__(self, call: Any, content: bytes | None) -> None:
        self.call, self.content = call, content


def _greet() -> str:
    import engine.nn.task  # noqa: F401  (the first slice then need not wait for torch)

    return engine_digest()


def _warn_if_unfit(check: Any) -> None:
    with suppress(Exception):
        if check.status == "error" or check.result(TIMEOUT) != engine_digest():
            log.warning("A Dask worker is left unused: it needs this version of SeqLab, torch and NumPy.")


def _advance(sent: _Opaque) -> Slice | None:
    """On a worker. None asks for the data set's file."""
    spec, source, *rest = sent.call.args
    try:
        if download := _download(source):
            path, is_there = download.cached, download.is_there
        elif source.path:
            path = Visitor(source.owner or NO_ONE).open_cache() / "sent" / source.id
            source = replace(source, path=path)
            is_there = path.exists()
        if (download or source.path) and not is_there:
            if sent.content is None:
                return None
            write_atomically(path, sent.content)
    except OSError as error:
        raise unusable(error) from None
    with _one_at_a_time:
        return sent.call.func(spec, source, *rest, **sent.call.keywords)


def _download(source: Source) -> Download | None:
    return None if source.path else CATALOGUE[source.id].download


def _own_file(source: Source) -> Path:
    return download.fetch() if (download := _download(source)) else Path(source.path or "")


def _settle(future: Future[Any], outcome: object) -> None:
    with suppress(InvalidStateError):  # the worker was lost just as it answered
        if isinstance(outcome, BaseException):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
