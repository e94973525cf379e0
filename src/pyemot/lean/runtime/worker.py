"""Warm Lean processes that hold a header's imports and answer requests in JSON."""

import json
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pyemot.budget import Budget
from pyemot.errors import Cancelled, OutOfTime, UnavailableError
from pyemot.lean.runtime import build
from pyemot.lean.runtime.process import Process, ProcessLimit, TooSlow
from pyemot.lean.runtime.toolchain import Toolchain

MAIN = "Emot.Worker.Main"
_INTERPRET = Path(__file__).with_name("Interpret.lean")
_GRACE_SECONDS = 0.5
_IMPORT_SECONDS = 600.0
MOST_REQUESTS = 1000
MOST_IDLE = 2 * (os.cpu_count() or 1) + 1
"""A search and a check for each core, and a spare."""


class Worker:
    """One process, used by one thread at a time."""

    def __init__(
        self,
        toolchain: Toolchain,
        header: str,
        budget: Budget,
        ours: build.Built | None = None,
        *,
        interpret: bool = False,
    ) -> None:
        """`ours` is for a header that imports modules of the package."""
        built = build.build(toolchain, [MAIN], budget)
        if built.problems:
            raise UnavailableError("\n".join(built.problems.values()))
        self.holds = (header, toolchain.stamp(header))
        self.requests = 0
        self.process: Process
        if not interpret and (program := build.link(toolchain, MAIN, budget)):
            self.process = toolchain.start([toolchain.sysroot], [ours.folder] if ours else [], program)
        else:
            self.process = toolchain.start(["--run", _INTERPRET, toolchain.sysroot], [(ours or built).folder])
        native = [str(ours.native)] if ours and ours.native else []
        setup = {"header": header, "options": toolchain.options, "root": toolchain.module_root, "native": native}
        self.process.send(json.dumps(setup, ensure_ascii=False))

    def ask(self, op: str, budget: Budget, seconds: float | None = None, **fields: object) -> dict[str, Any]:
        """Send a request and wait for its reply. A process that cannot be brought back in step is ended."""
        budget.check()
        if not self.requests:
            with budget.paused():  # Loading the imports is set-up.
                self._exchange("ready", budget, _IMPORT_SECONDS, {})
        return self._exchange(op, budget, seconds, fields)

    def _exchange(self, op: str, budget: Budget, seconds: float | None, fields: dict[str, object]) -> dict[str, Any]:
        request_id = secrets.token_hex(8)
        self.requests += 1
        try:
            self.process.send(json.dumps({"id": request_id, "op": op, **fields}, ensure_ascii=False))
            return self._reply(request_id, budget, seconds)
        except TooSlow:
            self._interrupt(request_id)
            raise
        except BaseException:
            self.close()
            raise

    def _reply(self, request_id: str, budget: Budget, seconds: float | None) -> dict[str, Any]:
        while (line := self.process.readline(budget, seconds)) is not None:
            if line.startswith(request_id):
                return dict(json.loads(line.removeprefix(request_id)))
        self.close()
        raise ProcessLimit(f"Lean stopped without an answer. {self.process.stderr()[-300:]}".strip())

    def _interrupt(self, request_id: str) -> None:
        self.process.send("")
        try:
            self._reply(request_id, Budget(_GRACE_SECONDS), None)
        except (OutOfTime, ProcessLimit):
            self.close()

    def is_reusable(self) -> bool:
        return self.process.alive() and self.requests < MOST_REQUESTS and self.process.memory() < self.process.cap / 2

    def close(self) -> None:
        self.process.close()


class Workers:
    """The idle workers of one toolchain. Safe to share between threads."""

    def __init__(self, toolchain: Toolchain, *, interpret: bool = False) -> None:
        self.toolchain = toolchain
        self._interpret = interpret
        self._idle: list[Worker] = []
        self._closed = False
        self._lock = threading.Lock()

    def fresh(self, header: str, budget: Budget, ours: build.Built | None = None) -> Worker:
        """A new process. Give it to `release` afterwards."""
        if self._closed:
            raise Cancelled("The prover was closed.")
        return Worker(self.toolchain, header, budget, ours, interpret=self._interpret)

    @contextmanager
    def warm(self, header: str, budget: Budget, ours: build.Built | None = None) -> Iterator[Worker]:
        """Borrow the worker for this header that was used last, or a new one."""
        wanted = (header, self.toolchain.stamp(header))
        with self._lock:
            worker = next((idle for idle in reversed(self._idle) if idle.holds == wanted), None)
            if worker:
                self._idle.remove(worker)
        if worker and not worker.is_reusable():
            worker.close()
            worker = None
        worker = worker or self.fresh(header, budget, ours)
        try:
            yield worker
        finally:
            self.release(worker)

    def release(self, worker: Worker) -> None:
        retired = [worker]
        with self._lock:
            if worker.is_reusable() and not self._closed:
                self._idle.append(worker)
                retired, self._idle = self._idle[:-MOST_IDLE], self._idle[-MOST_IDLE:]
        for old in retired:
            old.close()

    def close(self) -> None:
        with self._lock:
            self._closed = True
            retired, self._idle = self._idle, []
        for worker in retired:
            worker.close()
