"""Warm Lean processes that hold a header's imports and answer requests in JSON."""

import copy
import json
import os
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self, cast

from pyemot.budget import Budget
from pyemot.errors import Cancelled, OutOfTime, UnavailableError
from pyemot.lean.runtime import build, messages
from pyemot.lean.runtime.lake import Setup
from pyemot.lean.runtime.messages import Answer, Fields, Op, Refusal
from pyemot.lean.runtime.process import OutOfMemory, Process, ProcessLimit, TooSlow, check_memory
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.tasks import imports

MAIN = "Emot.Worker.Main"
_INTERPRET = Path(__file__).with_name("Interpret.lean")
_GRACE_SECONDS = 0.5
READING_SECONDS = 600.0
"""For loading imports, or reading the user's own file. Neither counts toward a budget."""
MOST_REQUESTS = 1000
MOST_IDLE = 2 * (os.cpu_count() or 1) + 1
"""A search and a check for each core, and a spare."""


class Worker:
    """One process, used by one thread at a time."""

    def __init__(
        self,
        toolchain: Toolchain,
        setup: Setup,
        header: str,
        budget: Budget,
        ours: build.Built | None = None,
        *,
        interpret: bool = False,
        judges: bool = False,
    ) -> None:
        """`ours` is for a header that imports modules of the package. One that `judges` will give a verdict."""
        built = build.build(toolchain, [MAIN], budget)
        if built.problems:
            raise UnavailableError("\n".join(built.problems.values()))
        self.holds = (header, setup)
        self.requests = 0
        self._read: set[object] = set()
        self.process: Process
        if not interpret and (program := build.link(toolchain, MAIN, budget)):
            self.process = toolchain.start([toolchain.sysroot], [ours.folder] if ours else [], program)
        else:
            self.process = toolchain.start(["--run", _INTERPRET, toolchain.sysroot], [(ours or built).folder])
        opening = {
            "header": header,
            "options": setup.options,
            "root": setup.root,
            "dynlibs": setup.dynlibs,
            "plugins": setup.plugins,
            "artifacts": setup.artifacts if imports.is_module(header) or not setup.is_module else {},
            "native": [str(ours.native)] if ours and ours.native else [],
            "judges": judges,
        }
        self.process.send(json.dumps(opening, ensure_ascii=False))

    def ask(self, op: Op[Fields, Answer], fields: Fields, budget: Budget, seconds: float | None = None) -> Answer:
        """Wait for the answer, or raise the `Refusal`. A process that cannot be brought back in step is ended."""
        budget.check()
        if not self.requests:
            with budget.paused():
                self._load(budget)
        return self._exchange(op, fields, budget, seconds)

    def read_once(self, key: object, op: Op[Fields, Answer], fields: Fields, budget: Budget) -> None:
        """Have it read the user's own text off the clock. A fault there will show in the request that follows."""
        if key not in self._read:
            self._read.add(key)
            with budget.paused(), suppress(Refusal):
                self.ask(op, fields, budget, READING_SECONDS)

    def _load(self, budget: Budget) -> None:
        try:
            self._exchange(messages.READY, None, budget, READING_SECONDS)
        except Refusal as refusal:
            self.requests = 0
            check_memory("\n".join(note["text"] for note in refusal.notes))
            raise

    def _exchange(self, op: Op[Fields, Answer], fields: Fields, budget: Budget, seconds: float | None) -> Answer:
        request_id = secrets.token_hex(8)
        self.requests += 1
        try:
            self.process.send(
                json.dumps({"id": request_id, "request": {op: fields} if fields else op}, ensure_ascii=False)
            )
            reply = json.loads(self._reply(request_id, budget, seconds))
        except TooSlow:
            self._interrupt(request_id)
            raise
        except BaseException:
            self.close()
            raise
        if "refusal" in reply:
            raise Refusal(**reply["refusal"])
        return cast("Answer", reply["answer"])

    def _reply(self, request_id: str, budget: Budget, seconds: float | None) -> str:
        while (line := self.process.readline(budget, seconds)) is not None:
            if line.startswith(request_id):
                return line.removeprefix(request_id)
        self.process.finish(budget)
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


@dataclass
class _Pool:
    idle: list[Worker] = field(default_factory=list)
    closed: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class Workers:
    """The workers of one toolchain, for files with one set-up. Safe to share between threads."""

    def __init__(self, toolchain: Toolchain, *, interpret: bool = False) -> None:
        self.toolchain, self.setup = toolchain, Setup()
        self.shortage = ""
        """What was said, if one of them ran out of memory."""
        self.preface = ""
        """How the task's own file begins, without its imports. Each search reads that once, outside the budget."""
        self._interpret = interpret
        self._pool = _Pool()

    def under(self, setup: Setup) -> Self:
        """The same pool of idle workers, for one task."""
        view = copy.copy(self)
        view.setup, view.shortage, view.preface = setup, "", ""
        return view

    def fresh(self, header: str, budget: Budget, ours: build.Built | None = None, *, judges: bool = False) -> Worker:
        """A new process. Give it to `release` afterwards."""
        if self._pool.closed:
            raise Cancelled("The prover was closed.")
        return Worker(self.toolchain, self.setup, header, budget, ours, interpret=self._interpret, judges=judges)

    @contextmanager
    def warm(self, header: str, budget: Budget, ours: build.Built | None = None) -> Iterator[Worker]:
        """Borrow the worker for this header that was used last, or a new one."""
        with self._pool.lock:
            worker = next((idle for idle in reversed(self._pool.idle) if idle.holds == (header, self.setup)), None)
            if worker:
                self._pool.idle.remove(worker)
        if worker and not worker.is_reusable():
            worker.close()
            worker = None
        worker = worker or self.fresh(header, budget, ours)
        try:
            yield worker
        except OutOfMemory as error:
            self.shortage = str(error)
            raise
        finally:
            self.release(worker)

    def release(self, worker: Worker) -> None:
        retired, pool = [worker], self._pool
        with pool.lock:
            if worker.is_reusable() and not pool.closed:
                pool.idle.append(worker)
                retired, pool.idle = pool.idle[:-MOST_IDLE], pool.idle[-MOST_IDLE:]
        for old in retired:
            old.close()

    def close(self) -> None:
        with self._pool.lock:
            self._pool.closed = True
            retired, self._pool.idle = self._pool.idle, []
        for worker in retired:
            worker.close()
