"""The coordinator's side: sends jobs, and copies of the memory, to a Dask cluster."""

import hashlib
import logging
import sys
import time
import uuid
import warnings
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any

import distributed

from pyemot.engine import Engine
from pyemot.errors import EmotError, InputError, UnavailableError
from pyemot.jobs.cluster import snapshots, worker
from pyemot.jobs.job import Done, Job

CONNECT_SECONDS = 10
WORKERLESS_SECONDS = 120
_CENSUS_SECONDS = 1.0
_SHARE_SECONDS = 2.0
_SHARE_BYTES_A_SECOND = 2**20  # a larger memory is sent less often

warnings.filterwarnings("ignore", "Sending large graph")  # a snapshot is sent that way so that it outlives a worker


class Cluster:
    """A pool in which each worker has an engine like this one. Dask runs a lost worker's jobs again.

    Use it from one thread.
    """

    def __init__(self, address: str, engine: Engine, jobs: int | None) -> None:
        self._address, self._engine, self._jobs = address, engine, jobs
        self._config = replace(engine.config.portable(), replies=None)
        self._session = uuid.uuid4().hex
        self._threads: dict[str, int] = {}
        self._placed: dict[Future[Done], str] = {}
        self._counted = self._staffed = time.monotonic()
        self._snapshot: object = None
        self._edition, self._digest, self._share_at = 0, b"", 0.0
        logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # its failures reach us as errors
        self._client = _connect(address)
        try:
            self._await_workers()
        except BaseException:
            self._client.close()
            raise

    @property
    def size(self) -> int:
        return self._jobs or max(1, sum(self._threads.values()))

    def submit(self, job: Job, seconds: float | None, variant: Engine | None) -> Future[Done]:
        self.check()
        if variant:
            snapshot = snapshots.take(variant.memory) if variant.config.memory else None
            job = partial(worker.on_variant, job, variant.config.settings, variant.config.corrosion, snapshot)
        with self._reachable():
            self._share_memory()
            # Left to itself, Dask would queue jobs on whichever worker holds the snapshot.
            place = self._least_busy()
            executor = self._client.get_executor(pure=False, workers=place and [place], allow_other_workers=bool(place))
            order = worker.Order(self._session, self._config, self._edition, seconds, self._engine.destinations)
            sent = executor.submit(worker.run, order, job, self._snapshot)
        result: Future[Done] = Future()
        self._placed[result] = place or ""
        sent.add_done_callback(lambda ended: self._pass_on(ended, result))
        return result

    def check(self) -> None:
        if time.monotonic() - self._counted >= _CENSUS_SECONDS:
            self._count_workers()

    def wind_up(self) -> bool:
        return False

    def close(self) -> None:
        with suppress(Exception):  # the scheduler may be gone; then the sessions close when they have been idle
            if self._client.status == "running":
                self._client.run(worker.end, self._session, on_error="ignore", callback_timeout=CONNECT_SECONDS)
        with suppress(Exception):
            self._client.close(timeout=CONNECT_SECONDS)

    def _await_workers(self) -> None:
        self._count_workers()
        if not self._threads:
            print(f"Waiting for a worker to join {self._address}.", file=sys.stderr)
            with self._reachable():  # an adaptive cluster starts a worker only for a task that waits
                self._snapshot = self._client.submit(bytes, pure=False)
        while not self._threads:
            time.sleep(0.2)
            self._count_workers()
        with self._reachable():
            versions = self._client.run(worker.version, on_error="return")
        for name, found in versions.items():
            if found != worker.version() and not isinstance(found, OSError):
                raise UnavailableError(f"The worker {name} needs pyemot {worker.version()}, but it answers: {found}")

    def _count_workers(self) -> None:
        with self._reachable():
            self._threads = self._client.nthreads()
        self._counted = time.monotonic()
        if self._threads:
            self._staffed = self._counted
        elif self._counted - self._staffed > WORKERLESS_SECONDS:
            raise UnavailableError(f"The cluster at {self._address} has had no worker for {WORKERLESS_SECONDS} s.")

    def _least_busy(self) -> str | None:
        self._placed = {future: place for future, place in self._placed.items() if not future.done()}
        load = Counter(self._placed.values())
        return min(self._threads, key=lambda name: (load[name] + 1) / self._threads[name], default=None)

    def _share_memory(self) -> None:
        if self._config.memory is None or time.monotonic() < self._share_at:
            return
        snapshot = snapshots.take(self._engine.memory)
        if (digest := hashlib.sha256(snapshot).digest()) != self._digest:
            self._snapshot = self._client.submit(bytes, snapshot, pure=False)
            self._edition, self._digest = self._edition + 1, digest
        self._share_at = time.monotonic() + _SHARE_SECONDS + len(snapshot) / _SHARE_BYTES_A_SECOND

    def _pass_on(self, ended: Future[Done], result: Future[Done]) -> None:
        try:
            result.set_result(ended.result())
        except EmotError as error:
            result.set_exception(error)
        except CancelledError:
            result.set_exception(self._lost())
        except distributed.KilledWorker:
            result.set_exception(
                UnavailableError("Several workers in turn died on one task. Are they short of memory?")
            )
        except BaseException as error:
            result.set_exception(UnavailableError(f"A task failed on the cluster: {error!r}"))

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        if self._client.status != "running":
            raise self._lost()
        try:
            yield
        except Exception as error:
            if isinstance(error, OSError | CancelledError) or self._client.status != "running":
                raise self._lost() from error
            raise

    def _lost(self) -> UnavailableError:
        return UnavailableError(f"The connection to the scheduler at {self._address} was lost.")


def _connect(address: str) -> Any:
    connect: Any = distributed.Client
    try:
        return connect(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (ValueError, TypeError) as error:
        raise InputError(f"{address!r} is no scheduler's address such as tcp://10.0.0.5:8786: {error}") from None
    except OSError:
        raise UnavailableError(f"Cannot reach a Dask scheduler at {address}. Is it running?") from None
