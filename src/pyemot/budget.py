"""One task's deadline, its cancel switch and the count of what it has spent."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pyemot.errors import Cancelled, InputError, OutOfTime


@dataclass(frozen=True)
class Usage:
    """What model calls cost. `cached_calls` are among `calls`, and what they once cost is counted."""

    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_calls: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: amount + getattr(other, name) for name, amount in vars(self).items()})


class Budget:
    """Shared by every thread that works on one task. The clock starts when the budget is made."""

    def __init__(self, seconds: float | None = None) -> None:
        if seconds is not None and not seconds > 0:
            raise InputError(f"The time budget must be a positive number of seconds, not {seconds}.")
        self.seconds = math.inf if seconds is None else seconds
        self.usage = Usage()
        self._started = time.monotonic()
        self._pauses, self._paused_at = 0, 0.0
        self._cancelled = threading.Event()
        self._lock = threading.Lock()
        self._winding_up = False

    def elapsed(self) -> float:
        with self._lock:
            return (self._paused_at if self._pauses else time.monotonic()) - self._started

    def remaining(self) -> float:
        """Seconds left: never negative, and infinite without a deadline."""
        return max(0.0, self.seconds - self.elapsed())

    @property
    def is_paused(self) -> bool:
        return bool(self._pauses)

    def cancel(self) -> None:
        """Make the next `check`, in any thread, raise `Cancelled`."""
        self._cancelled.set()

    def wind_up(self) -> None:
        """End the search for more, but let what has been found get its verdict. Safe in a signal handler."""
        self._winding_up = True

    @property
    def is_winding_up(self) -> bool:
        return self._winding_up

    def check(self) -> None:
        """Raise if the work must stop. Call it before each costly step and while waiting."""
        if self._cancelled.is_set():
            raise Cancelled("The task was cancelled.")
        if self.remaining() <= 0:
            raise OutOfTime(f"The budget of {self.seconds:g} s ran out.")

    def spend(self, usage: Usage) -> None:
        with self._lock:
            self.usage += usage

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leave set-up, such as a download, off the clock. Pauses that overlap count once."""
        with self._lock:
            if not self._pauses:
                self._paused_at = time.monotonic()
            self._pauses += 1
        try:
            yield
        finally:
            with self._lock:
                self._pauses -= 1
                if not self._pauses:
                    self._started += time.monotonic() - self._paused_at
