"""Runs a model's program in Monty, a Python interpreter that has no files, processes or sockets to offer."""

import os
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil
import pydantic_monty as monty

from pyemot.budget import Budget
from pyemot.errors import OutOfTime
from pyemot.wordmath.sandbox import library
from pyemot.wordmath.sandbox.exact import make_exact

LONGEST_PROGRAM = 20_000  # characters
SECONDS = 5.0
MEMORY_BYTES = 256 * 2**20
OUTPUT_BYTES = 64 * 2**10
_POLL_SECONDS = 0.05
_WORKERS = os.cpu_count() or 1

warnings.filterwarnings("ignore", category=SyntaxWarning, module="<unknown>")  # from parsing models' programs


@dataclass(frozen=True)
class Run:
    """`half_to_even` says that an exact half was rounded towards zero."""

    output: str = ""
    error: str = ""
    half_to_even: bool = False

    @property
    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2]


class Sandbox:
    """A pool of worker processes, started at first use. Each program gets a fresh interpreter."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._free = threading.Semaphore(_WORKERS)
        self._pool: monty.Monty | None = None

    def run(
        self,
        program: str,
        inputs: Mapping[str, object] | None = None,
        seconds: float = SECONDS,
        budget: Budget | None = None,
    ) -> Run:
        """`inputs` become global variables. Whatever the program does wrong comes back as `error`.

        Raises `Cancelled`, with the program stopped, as soon as the budget is cancelled.
        """
        if len(program) > LONGEST_PROGRAM:
            return Run(error=f"The program is longer than {LONGEST_PROGRAM:,} characters.")
        try:
            code = make_exact(program)
        except (SyntaxError, ValueError, NotImplementedError, RecursionError, MemoryError) as error:
            return Run(error=f"{type(error).__name__}: {error}")

        limits = monty.ResourceLimits(
            max_feed_duration_secs=max(seconds, 0.05), max_memory=MEMORY_BYTES, max_total_sleep_secs=0
        )
        printed = monty.CollectString(max_bytes=OUTPUT_BYTES)
        try:
            with self._turn(budget), self._started().checkout(limits=limits) as session:
                session.feed_run(library.PRELUDE, os=library.serve)
                _watch(
                    lambda: session.feed_run(code, inputs=dict(inputs or {}), print_callback=printed, os=library.serve),
                    session.worker_pid,
                    budget,
                )
                half_to_even = bool(session.feed_run(library.HALF_TO_EVEN, os=library.serve))
        except monty.MontyError as error:
            return Run(printed.output, str(error)[:500].replace("exact_", "") or type(error).__name__)
        return Run(printed.output, half_to_even=half_to_even)

    def close(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.__exit__(None, None, None)

    @contextmanager
    def _turn(self, budget: Budget | None) -> Iterator[None]:
        """The pool's own wait for a free worker cannot be cancelled."""
        while not self._free.acquire(timeout=_POLL_SECONDS):
            _check_cancelled(budget)
        try:
            yield
        finally:
            self._free.release()

    def _started(self) -> monty.Monty:
        with self._lock:
            if self._pool is None:
                self._pool = monty.Monty(max_processes=_WORKERS).__enter__()
            return self._pool


def _watch(feed: Callable[[], object], worker: int | None, budget: Budget | None) -> None:
    """A running program cannot be interrupted, so a cancel or Ctrl-C ends its worker, which the pool replaces."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(feed)
        try:
            while not wait([running], _POLL_SECONDS).done:
                _check_cancelled(budget)
        except BaseException:
            if worker is not None:
                with suppress(psutil.NoSuchProcess):
                    psutil.Process(worker).kill()
            raise
    running.result()


def _check_cancelled(budget: Budget | None) -> None:
    """A deadline is left to the program's own time limit, so that an answer that came in time is kept."""
    if budget:
        with suppress(OutOfTime):
            budget.check()
