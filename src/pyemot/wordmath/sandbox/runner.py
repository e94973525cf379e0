"""Runs a model's program in Monty, a Python interpreter that has no files, processes or sockets to offer."""

import threading
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from importlib import resources

import pydantic_monty as monty

from pyemot.wordmath.answers import Answer, read_answer
from pyemot.wordmath.distil import Form
from pyemot.wordmath.sandbox.exact import make_exact

LONGEST_PROGRAM = 20_000  # characters
SECONDS = 5.0
MEMORY_BYTES = 256 * 2**20
OUTPUT_BYTES = 64 * 2**10
_PRELUDE = resources.files(__package__).joinpath("prelude.monty").read_text(encoding="utf-8")

warnings.filterwarnings("ignore", category=SyntaxWarning, module="<unknown>")  # from parsing models' programs


@dataclass(frozen=True)
class Run:
    output: str = ""
    error: str = ""

    @property
    def last_line(self) -> str:
        return self.output.strip().rpartition("\n")[2]

    def answer(self, form: Form = "number") -> Answer | None:
        """What a program that ran to its end printed last, after any label."""
        return None if self.error else read_answer(self.last_line.rpartition(": ")[2], form)


class Sandbox:
    """A pool of worker processes, started at first use. Each program gets a fresh interpreter."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pool: monty.Monty | None = None

    def run(self, program: str, inputs: Mapping[str, object] | None = None, seconds: float = SECONDS) -> Run:
        """`inputs` become global variables. Whatever the program does wrong comes back as `error`."""
        if len(program) > LONGEST_PROGRAM:
            return Run(error=f"The program is longer than {LONGEST_PROGRAM:,} characters.")
        try:
            code = make_exact(program)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return Run(error=f"{type(error).__name__}: {error}")

        limits = monty.ResourceLimits(
            max_feed_duration_secs=max(seconds, 0.05), max_memory=MEMORY_BYTES, max_total_sleep_secs=0
        )
        printed = monty.CollectString(max_bytes=OUTPUT_BYTES)
        try:
            with self._started().checkout(limits=limits) as session:
                session.feed_run(_PRELUDE)
                session.feed_run(code, inputs=dict(inputs or {}), print_callback=printed)
        except monty.MontyError as error:
            return Run(printed.output, str(error)[:500] or type(error).__name__)
        return Run(printed.output)

    def close(self) -> None:
        with self._lock:
            pool, self._pool = self._pool, None
        if pool:
            pool.__exit__(None, None, None)

    def _started(self) -> monty.Monty:
        with self._lock:
            if self._pool is None:
                self._pool = monty.Monty().__enter__()
            return self._pool
