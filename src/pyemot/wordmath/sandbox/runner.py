"""Runs programs in CPython for WebAssembly, which has no files, processes or sockets to offer.

The worker processes are shared by the whole of this process, start at first use and end when it does.
"""

import atexit
import json
import os
import queue
import subprocess
import sys
import threading
import time
import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from pyemot.budget import Budget
from pyemot.errors import OutOfTime, UnavailableError
from pyemot.wordmath.sandbox import image

LONGEST_PROGRAM = 20_000  # characters
SECONDS = 5.0
_POLL_SECONDS = 0.05
_GRACE_SECONDS = 20.0  # after which a worker that missed its own time limit is ended

warnings.filterwarnings("ignore", category=SyntaxWarning, module="<unknown>")  # from parsing models' programs


@dataclass(frozen=True)
class Run:
    """`value` is what the program handed back, as plain data, with the `unit` and `form` that it stated.

    `looped` says that its last `print` ran more than once. `objection` is why it says that there is no answer.
    """

    output: str = ""
    error: str = ""
    value: dict[str, Any] | None = None
    unit: str = ""
    form: str = ""
    looped: bool = False
    objection: str = ""


_RUN = TypeAdapter(Run)


def run(
    program: str,
    inputs: Mapping[str, object] | None = None,
    seconds: float = SECONDS,
    budget: Budget | None = None,
    *,
    halves_to_even: bool = False,
) -> Run:
    """`inputs` become global variables. Whatever the program does wrong comes back as `error`.

    Raises `Cancelled`, with the program stopped, as soon as the budget is cancelled.
    """
    if len(program) > LONGEST_PROGRAM:
        return Run(error=f"The program is longer than {LONGEST_PROGRAM:,} characters.")
    reply = _ask("programs.run", [program, dict(inputs or {}), halves_to_even], seconds, budget)
    try:
        return _RUN.validate_python(reply.get("result", reply))
    except ValidationError:
        return Run(error="The program left no readable result.")


def algebra(function: str, *arguments: object) -> Any:
    """The result of a function of inside/algebra.py; None if it passed a limit."""
    return _ask(f"algebra.{function}", arguments, SECONDS, None).get("result")


class _Worker:
    def __init__(self, folder: Path) -> None:
        # The runtime unpacks native code into the folder for temporary files, which must not be one that others share.
        environment = os.environ | dict.fromkeys(("TMPDIR", "TMP", "TEMP"), str(folder))
        self.process = subprocess.Popen(
            [sys.executable, "-P", str(Path(__file__).with_name("worker.py")), str(folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,
        )
        self._replies: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, request: object) -> None:
        assert self.process.stdin
        with suppress(OSError):  # it has ended, as its reply will show
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()

    def reply(self, budget: Budget | None, seconds: float = float("inf")) -> dict[str, Any] | None:
        """None if it ended, or took too long."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            with suppress(queue.Empty):
                return json.loads(line) if (line := self._replies.get(timeout=_POLL_SECONDS)) else None
            _check_cancelled(budget)
        return None

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        if self.process.stdin:
            with suppress(OSError):
                self.process.stdin.close()

    def _listen(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            for line in lines:
                self._replies.put(line)
        self._replies.put(b"")


_idle: list[_Worker] = []
_turns = threading.Semaphore(os.cpu_count() or 1)
_announced = threading.Lock()


def _ask(function: str, arguments: Sequence[object], seconds: float, budget: Budget | None) -> dict[str, Any]:
    while not _turns.acquire(timeout=_POLL_SECONDS):
        _check_cancelled(budget)
    try:
        worker, reply = _free_worker(budget), None
        try:
            worker.send([function, arguments, seconds])
            reply = worker.reply(budget, seconds + _GRACE_SECONDS)
        finally:
            if reply is None:
                worker.end()
            else:
                _idle.append(worker)
        return reply or {"error": "RecursionError: the program nests too deeply, or broke off"}
    finally:
        _turns.release()


def _free_worker(budget: Budget | None) -> _Worker:
    with suppress(IndexError):
        while (worker := _idle.pop()).process.poll() is not None:
            worker.end()
        return worker
    folder = image.folder()
    if not (folder / image.FILE).exists() and _announced.acquire(blocking=False):
        print("Preparing the Python sandbox. This is done once, and takes about half a minute.", file=sys.stderr)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        worker = _Worker(folder)
    except OSError as error:
        raise UnavailableError(f"The Python sandbox cannot start in {folder}: {error}") from None
    try:
        with budget.paused() if budget else nullcontext():
            ready = worker.reply(budget)
        if ready != {}:
            cause = ready["error"] if ready else "its process ended"
            raise UnavailableError(f"The Python sandbox cannot start ({cause}). Delete {folder} to build it again.")
    except BaseException:
        worker.end()
        raise
    return worker


def _check_cancelled(budget: Budget | None) -> None:
    """A deadline is left to the program's own time limit, so that an answer that came in time is kept."""
    if budget:
        with suppress(OutOfTime):
            budget.check()


@atexit.register
def _end_all() -> None:
    while _idle:
        _idle.pop().end()
