"""Shares the machine's cores among the goals of all the tasks that run at once."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from pyemot.budget import Budget

T = TypeVar("T")
_POLL_SECONDS = 0.1


class Cores:
    """A task always has one core, its own thread's. For further goals it borrows those that nobody is using."""

    def __init__(self, count: int | None = None) -> None:
        usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.count = count or usable or 1
        self._tasks = self._borrowed = 0
        self._lock = threading.Lock()

    @contextmanager
    def task(self) -> Iterator[None]:
        with self._lock:
            self._tasks += 1
        try:
            yield
        finally:
            with self._lock:
                self._tasks -= 1

    @property
    def share(self) -> int:
        """How many cores one task can expect."""
        return max(1, self.count // max(1, self._tasks))

    def each(self, items: Iterable[T], work: Callable[[T, int], None], budget: Budget) -> None:
        """Call `work` with each item, in order, and the number not yet begun. An error cancels `budget`."""
        waiting = deque(items)
        errors: list[BaseException] = []
        drained = threading.Event()

        def step() -> None:
            with self._lock:
                taken = [(waiting.popleft(), len(waiting) + 1)] if waiting and not errors else []
                if not waiting or errors:
                    drained.set()
            try:
                for item, left in taken:
                    work(item, left)
            except BaseException as error:
                errors.append(error)
                budget.cancel()

        helpers = [
            threading.Thread(target=self._help, args=(step, drained), name="pyemot-goal", daemon=True)
            for _ in range(min(self.count, len(waiting)) - 1)
        ]
        try:
            for helper in helpers:
                helper.start()
            while not drained.is_set():
                step()
            for helper in helpers:
                helper.join()
        except BaseException:
            budget.cancel()
            raise
        if errors:
            raise errors[0]

    def _help(self, step: Callable[[], None], drained: threading.Event) -> None:
        while not drained.is_set():
            with self._lock:
                is_free = self._tasks + self._borrowed < self.count
                self._borrowed += is_free
            if not is_free:
                drained.wait(_POLL_SECONDS)
                continue
            try:
                step()
            finally:
                with self._lock:
                    self._borrowed -= 1
