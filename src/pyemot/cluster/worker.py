"""The workers' side: one warm session for each coordinator that sends jobs."""

import tempfile
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any, TypeVar

from distributed import get_worker

from pyemot.budget import Budget
from pyemot.cluster import snapshots
from pyemot.cluster.openers import Opener

T = TypeVar("T")
IDLE_SECONDS = 600.0  # after which a session is closed, should its coordinator have died without a word

_sessions: dict[str, "_Session"] = {}
_lock = threading.Lock()


@dataclass(frozen=True)
class Order:
    """`edition` counts the coordinator's snapshots of its memory."""

    session: str
    opener: Opener[Any]
    edition: int
    seconds: float | None


def run(order: Order, job: Callable[[Any, Budget], T], snapshot: bytes | None) -> T:
    budget = Budget(order.seconds)
    with _lock:
        if order.session not in _sessions:
            _sessions[order.session] = _Session(order.session)
        session = _sessions[order.session]
        session.running.add(budget)
    try:
        with budget.paused():
            state = session.ready(order, snapshot)
        return job(state, budget)
    finally:
        with _lock:
            session.running.discard(budget)
            session.last_used = time.monotonic()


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
        self._state: object = None
        self._lock = threading.Lock()
        self._stack = ExitStack()
        folder = self._stack.enter_context(tempfile.TemporaryDirectory(dir=get_worker().local_directory))
        self._memory = Path(folder, "memory.sqlite")
        threading.Thread(target=self._close_when_over, name="pyemot-session", daemon=True).start()

    def ready(self, order: Order, snapshot: bytes | None) -> object:
        with self._lock:
            if snapshot and order.edition > self._edition:
                snapshots.install(snapshot, self._memory)
                self._edition = order.edition
            if self._state is None:
                self._state = order.opener(self._memory, self._stack)
            return self._state

    def _close_when_over(self) -> None:
        while not self.ended.wait(IDLE_SECONDS / 10):
            with _lock:
                if not self.running and time.monotonic() - self.last_used > IDLE_SECONDS:
                    _sessions.pop(self._name, None)
                    break
        while self.running:
            time.sleep(0.05)
        self._stack.close()
