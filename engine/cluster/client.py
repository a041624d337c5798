"""The server's side of a cluster: which workers there are, and an executor for each."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, InvalidStateError
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, cast

from distributed import Client, fire_and_forget

from engine.cluster import on_worker
from engine.cluster.joining import ClusterAddress
from engine.messages import InputError
from engine.runs.digests import engine_digest
from engine.runs.source import Source
from engine.runs.visitors import Visitor

LOOK_SECONDS = 0.5  # between looks at which workers there are
TIMEOUT = 5

log = logging.getLogger(__name__)


class Cluster:
    """While Dask's scheduler is out of reach, this has no workers, and training stays local."""

    def __init__(self, cluster: str) -> None:
        """By its join file, or its address."""
        ClusterAddress.to(cluster)  # so that a mistake is told at once
        self.cluster, self.workers = cluster, dict[str, Worker]()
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
                way = ClusterAddress.to(self.cluster)  # a scheduler that starts again writes a new file
                with Client(
                    way.address, security=way.security, timeout=TIMEOUT, set_as_default=False
                ) as client:
                    has_warned = False
                    self._watch(client)
            except Exception as error:  # Dask raises many kinds when a connection breaks
                if not has_warned:
                    log.warning("No Dask scheduler at %s (%s). Training here meanwhile.", self.cluster, error)
                has_warned = True
            self._closing.wait(2)

    def _watch(self, client: Client) -> None:
        greetings: dict[str, Any] = {}  # by address: each worker's answer, as it comes in
        try:
            while not self._closing.wait(LOOK_SECONDS):
                there = client.sync(cast(Any, client.scheduler).ncores, callback_timeout=TIMEOUT)
                greetings = {
                    address: answer
                    for address, answer in greetings.items()
                    if address in there and answer.status != "cancelled"  # as it is if the client reconnects
                }
                for address in there.keys() - greetings.keys():
                    greetings[address] = client.submit(on_worker.greet, workers=[address], pure=False)
                    greetings[address].add_done_callback(_warn_if_unfit)
                fit = {address: worker for address, worker in self.workers.items() if address in there}
                for address, answer in greetings.items():
                    if address not in fit and answer.status == "finished":
                        digest, copies = answer.result(TIMEOUT)
                        if digest == engine_digest():
                            fit[address] = Worker(client, address, copies)
                self._replace(fit)
                for worker in fit.values():
                    worker.forget_deleted()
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

    def __init__(self, client: Client, address: str, copies: set[on_worker.Copy]) -> None:
        self.client, self.address, self.is_lost = client, address, False
        self._copies = copies  # of uploads, which it may hold
        self._pending: tuple[Future[Any], Any] | None = None

    def submit(self, call: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        future: Future[Any] = Future()
        source = cast(partial[Any], call).args[1]
        if source.path and source.owner:  # noted afterwards, since the slice may yet write it
            future.add_done_callback(lambda done: self._copies.add(on_worker.Copy(source.owner, source.id)))
        self._send(future, call, None)
        return future

    def forget_deleted(self) -> None:
        """Delete its copies of the uploads that are gone from the server."""
        for copy in list(self._copies):
            if not any(Visitor(copy.owner).folder.glob(f"*/{copy.id}")):
                self._copies.discard(copy)
                fire_and_forget(
                    self.client.submit(on_worker.forget, *copy, workers=[self.address], pure=False)
                )

    def lose(self) -> None:
        self.is_lost = True
        if self._pending:
            future, remote = self._pending
            _settle(future, BrokenExecutor(f"{self.address} is gone"))
            with suppress(Exception):
                remote.release()

    def _send(self, future: Future[Any], call: Any, content: bytes | None) -> None:
        try:
            sent = on_worker.Sent(call, content)
            remote = self.client.submit(on_worker.advance, sent, workers=[self.address], pure=False)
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


def _warn_if_unfit(check: Any) -> None:
    with suppress(Exception):
        if check.status == "error" or check.result(TIMEOUT)[0] != engine_digest():
            log.warning("A Dask worker is left unused: it needs this version of SeqLab, torch and NumPy.")


def _own_file(source: Source) -> Path:
    return download.fetch() if (download := on_worker.download_of(source)) else Path(source.path or "")


def _settle(future: Future[Any], outcome: object) -> None:
    with suppress(InvalidStateError):  # the worker was lost just as it answered
        if isinstance(outcome, BaseException):
            future.set_exception(outcome)
        else:
            future.set_result(outcome)
