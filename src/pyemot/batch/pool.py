"""Where a batch's tasks run: in threads here, or on a cluster's workers."""

from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from typing import Any, Protocol, TypeVar

from pyemot.budget import Budget
from pyemot.engine import Engine, parts
from pyemot.memory import Memory

T = TypeVar("T")
Job = Callable[[Engine, Budget], T]
"""One task's work. It can be pickled and run twice, and it writes no memory: it returns its lesson."""


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs to have under way at once."""

    def submit(self, job: Job[T], seconds: float | None = None) -> Future[T]:
        """The job's budget starts when the job does."""

    def check(self) -> None:
        """Raise if the jobs under way cannot finish. Call it now and then while waiting."""

    def close(self) -> None:
        """Cancel whatever still runs."""


@contextmanager
def open_pool(
    options: Mapping[str, Any], jobs: int | None, scheduler: str | None, usual: int = 1
) -> Iterator[tuple[Pool, Memory]]:
    """A pool of engines with these options, and the one memory that lessons are applied to.

    Without `jobs`, it has `usual` threads here, or all the threads of a cluster.
    """
    with Engine(**options) as engine:
        memory = parts(engine)[1]
        pool: Pool
        if scheduler:
            from pyemot.cluster import Cluster, engine_opener

            pool = Cluster(scheduler, engine_opener(options), memory, jobs)
        else:
            pool = ThreadPool(engine, jobs or usual)
        with closing(pool):
            yield pool, memory


class ThreadPool:
    def __init__(self, engine: Engine, size: int) -> None:
        self.size = size
        self._engine = engine
        self._threads = ThreadPoolExecutor(size, "pyemot-job")
        self._running: set[Budget] = set()
        self._closed = False

    def submit(self, job: Job[T], seconds: float | None = None) -> Future[T]:
        if self.size > 1:
            return self._threads.submit(self._run, job, seconds)
        done: Future[T] = Future()  # in this thread, where Ctrl-C also stops a first run's download
        done.set_result(self._run(job, seconds))
        return done

    def check(self) -> None:
        """Threads do not get lost."""

    def close(self) -> None:
        self._closed = True
        for budget in self._running.copy():
            budget.cancel()
        self._threads.shutdown(cancel_futures=True)

    def _run(self, job: Job[T], seconds: float | None) -> T:
        budget = Budget(seconds)
        self._running.add(budget)
        try:
            if self._closed:
                budget.cancel()
            return job(self._engine, budget)
        finally:
            self._running.discard(budget)
