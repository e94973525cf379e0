"""Runs jobs side by side, journals each as it ends, and gives the results in the jobs' order."""

from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

from pyemot.engine import Engine
from pyemot.jobs.job import Done, Job
from pyemot.jobs.journal import Journal
from pyemot.jobs.pool import Pool
from pyemot.jsonl import Record

T = TypeVar("T")
_LOOK_AHEAD = 1000  # how far the others may run on while one job is slow; this bounds the memory
_POLL_SECONDS = 1.0


@dataclass
class Ticket(Generic[T]):
    """A job, what it is about, and its `key` in the journal. One that comes with its `record` is only passed along."""

    subject: T
    key: str = ""
    job: Job | None = None
    record: Record | None = None
    resumed: bool = False


def run(
    tickets: Iterable[Ticket[T]],
    pool: Pool,
    journal: Journal,
    seconds: float | None = None,
    *,
    redo: Collection[str] = (),
    variant: Engine | None = None,
    on_done: Callable[[], object] = lambda: None,
) -> Iterator[tuple[Ticket[T], Record]]:
    """What the journal holds is not done again, unless its status is in `redo`. A job's error ends the run.

    A job starts only when the lessons of those that have ended are learnt. `variant` is as for `Pool.submit`.
    `on_done` is called once for each ticket, as soon as it has its record, though an earlier one may hold it up.
    """
    waiting: deque[Ticket[T]] = deque()
    running: dict[Future[Done], Ticket[T]] = {}

    def collect() -> None:
        while not (ended := wait(running, _POLL_SECONDS, FIRST_COMPLETED).done):
            pool.check()
        for future in sorted(ended, key=lambda future: future.exception() is not None):  # results before errors
            ticket = running.pop(future)
            ticket.record, lesson = future.result()
            journal.put(ticket.key, ticket.record, lesson)
            on_done()

    def ready() -> Iterator[tuple[Ticket[T], Record]]:
        while waiting and (record := waiting[0].record) is not None:
            yield waiting.popleft(), record

    for ticket in tickets:
        if ticket.job:
            if (stored := journal.get(ticket.key)) and stored["status"] not in redo:
                ticket.record, ticket.resumed = stored, True
            else:
                running[pool.submit(ticket.job, seconds, variant)] = ticket
        if ticket.record is not None:
            on_done()
        waiting.append(ticket)
        yield from ready()
        while len(running) >= pool.size or len(waiting) >= pool.size + _LOOK_AHEAD:
            collect()
            yield from ready()
    while running:
        collect()
        yield from ready()
