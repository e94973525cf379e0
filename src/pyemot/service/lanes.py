"""Runs the engine's blocking work for asynchronous callers: a few at once, a bounded queue, and cancellation."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from pyemot.budget import Budget
from pyemot.errors import Cancelled, EmotError

T = TypeVar("T")


class Busy(EmotError):
    """The queue is full."""


class Lane:
    """Use it from one event loop."""

    def __init__(self, jobs: int, queue: int) -> None:
        self._limit = jobs + queue
        self._turns = asyncio.Semaphore(jobs)
        self._threads = ThreadPoolExecutor(jobs, "pyemot-request")
        self._admitted = 0
        self._running: set[Budget] = set()
        self._stopped = False

    async def run(self, work: Callable[[Budget], T], seconds: float | None = None) -> T:
        """The budget starts when the work does. Cancelling this call cancels the budget, and so the work."""
        if self._admitted >= self._limit:
            raise Busy(f"The server already has {self._limit} requests running or waiting. Try again shortly.")
        self._admitted += 1
        try:
            async with self._turns:
                return await self._start(work, Budget(seconds))
        finally:
            self._admitted -= 1

    def stop(self) -> None:
        """End what is running, and refuse what waits."""
        self._stopped = True
        for budget in self._running.copy():
            budget.cancel()

    async def _start(self, work: Callable[[Budget], T], budget: Budget) -> T:
        self._running.add(budget)
        try:
            if self._stopped:
                raise Cancelled("The server is shutting down.")
            return await asyncio.wrap_future(self._threads.submit(work, budget))
        finally:
            budget.cancel()
            self._running.discard(budget)


class Lanes:
    """A long proof never keeps a question waiting, and neither holds up a look at the memory."""

    def __init__(self, jobs: int, queue: int) -> None:
        self.words = Lane(jobs, queue)
        self.lean = Lane(min(jobs, os.cpu_count() or 1), queue)
        self.memory = Lane(2, max(queue, 8))

    def stop(self) -> None:
        for lane in (self.words, self.lean, self.memory):
            lane.stop()
