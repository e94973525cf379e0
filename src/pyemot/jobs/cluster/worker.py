"""The workers' side: one warm session for each coordinator that sends jobs."""

import tempfile
import threading
import time
from contextlib import ExitStack
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path

from distributed import get_worker

from pyemot.budget import Budget
from pyemot.config import Config
from pyemot.engine import Engine
from pyemot.errors import UnavailableError
from pyemot.jobs.cluster import snapshots
from pyemot.jobs.job import Done, Job
from pyemot.memory import Corrosion
from pyemot.wordmath.settings import Settings

IDLE_SECONDS = 600.0  # after which a session is closed, should its coordinator have died without a word

_sessions: dict[str, "_Session"] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Order:
    """`edition` counts the coordinator's snapshots of its memory. `destinations` are its endpoints."""

    session: str
    config: Config
    edition: int
    seconds: float | None
    destinations: set[str]


def run(order: Order, job: Job, snapshot: bytes | None) -> Done:
    budget = Budget(order.seconds)
    with _lock:
        if order.session not in _sessions:
            _sessions[order.session] = _Session(order.session)
        session = _sessions[order.session]
        session.running.add(budget)
    try:
        with budget.paused():
            engine = session.ready(order, snapshot)
        return job(engine, budget)
    finally:
        with _lock:
            session.running.discard(budget)
            session.last_used = time.monotonic()


def on_variant(
    job: Job, settings: Settings, corrosion: Corrosion, snapshot: bytes | None, engine: Engine, budget: Budget
) -> Done:
    with tempfile.TemporaryDirectory() as folder:
        memory = Path(folder, "memory.sqlite")
        with budget.paused():
            memory.write_bytes(snapshot or b"")
            variant = engine.variant(memory if snapshot else None, settings, corrosion)
        with variant:
            return job(variant, budget)


def end(name: str) -> None:
    """Cancel a session's jobs. It closes by itself once they have stopped."""
    with _lock:
        if session := _sessions.pop(name, None):
            session.ended.set()
            for budget in session.running:
                budget.cancel()


def version() -> str:
    return metadata.version("pyemot")


class _Session:
    def __init__(self, name: str) -> None:
        self.running: set[Budget] = set()
        self.last_used = time.monotonic()
        self.ended = threading.Event()
        self._name, self._edition = name, -1
        self._engine: Engine | None = None
        self._lock = threading.Lock()
        self._stack = ExitStack()
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(dir=get_worker().local_directory))
        self._memory = Path(folder, "memory.sqlite")
        threading.Thread(target=self._close_when_over, name="pyemot-session", daemon=True).start()

    def ready(self, order: Order, snapshot: bytes | None) -> Engine:
        with self._lock:
            if snapshot and order.edition > self._edition:
                snapshots.install(snapshot, self._memory)
                self._edition = order.edition
            if self._engine is None:
                config = replace(order.config, memory=order.config.memory and self._memory)
                self._engine = self._stack.enter_context(Engine.from_config(config))
            if strange := self._engine.destinations - order.destinations:
                raise UnavailableError(
                    f"A worker would send the tasks to {min(strange)}, which this command does not use. Give the "
                    "workers the same OPENAI_BASE_URL and embedding variables as this command has."
                )
            return self._engine

    def _close_when_over(self) -> None:
        while not self.ended.wait(IDLE_SECONDS / 10):
            with _lock:
                if not self.running and time.monotonic() - self.last_used > IDLE_SECONDS:
                    _sessions.pop(self._name, None)
                    break
        while self.running:
            time.sleep(0.05)
        self._stack.close()
