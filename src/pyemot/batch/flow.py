"""Runs tasks side by side, journals each as it ends, and gives the results in the tasks' order."""

from collections import deque
from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from typing import Generic, TypeVar

from pyemot.batch.journal import Journal, Record
from pyemot.batch.pool import Job, Pool
from pyemot.memory import Lesson

T = TypeVar("T")
Done = tuple[Record, Lesson | None]
_LOOK_AHEAD = 1000  # how far the others may run on while one task is slow; this bounds the memory
_POLL_SECONDS = 1.0


@dataclass
class Work(Generic[T]):
    """`content` is whatever the result depends on. Work that comes with its `record` is only passed along."""

    subject: T
    content: object = None
    job: Job[Done] | None = None
    record: Record | None = None
    resumed: bool = False


def flow(
    works: Iterable[Work[T]], pool: Pool, journal: Journal, seconds: float | None, redo: Collection[str] = ()
) -> Iterator[tuple[Work[T], Record]]:
    """What the journal holds is not done again, unless its status is in `redo`. A job's error ends the flow."""
    waiting: deque[Work[T]] = deque()
    running: dict[Future[Done], tuple[str, Work[T]]] = {}

    def collect() -> None:
        while not (ended := wait(running, _POLL_SECONDS, FIRST_COMPLETED).done):
            pool.check()
        for future in sorted(ended, key=lambda future: future.exception() is not None):  # results before errors
            key, work = running.pop(future)
            work.record, lesson = future.result()
            journal.put(key, work.record, lesson)

    def ready() -> Iterator[tuple[Work[T], Record]]:
        while waiting and (record := waiting[0].record) is not None:
            yield waiting.popleft(), record

    for work in works:
        if work.job:
            key = journal.key(work.content)
            if (stored := journal.get(key)) and stored["status"] not in redo:
                work.record, work.resumed = stored, True
            else:
                running[pool.submit(work.job, seconds)] = key, work
        waiting.append(work)
        yield from ready()
        while len(running) >= pool.size or len(waiting) >= pool.size + _LOOK_AHEAD:
            collect()
            yield from ready()
    while running:
        collect()
        yield from ready()
