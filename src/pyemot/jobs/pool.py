"""Where jobs run: in threads here, or on a cluster's workers."""

from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from typing import Protocol

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.jobs.job import Done, Job


class Pool(Protocol):
    @property
    def size(self) -> int:
        """How many jobs to have under way at once."""

    def submit(self, job: Job, seconds: float | None, variant: Engine | None) -> Future[Done]:
        """The job's budget starts when the job does.

        Given a `variant` of the pool's engine, the job works on that, with its memory exactly as it stands.
        """

    def check(self) -> None:
        """Raise if the jobs under way cannot finish. Call it now and then while waiting."""

    def wind_up(self) -> bool:
        """Have the jobs end early with what they have found. False if none can. Safe in a signal handler."""

    def close(self) -> None:
        """Cancel whatever still runs."""


def open_pool(engine: Engine, jobs: int | None, scheduler: str | None, usual: int = 1) -> closing[Pool]:
    """Without `jobs`, it has `usual` threads here, or all the threads of a cluster."""
    if scheduler:
        from pyemot.jobs.cluster import Cluster

        return closing(Cluster(scheduler, engine, jobs))
    return closing(Threads(engine, jobs or usual))


class Threads:
    def __init__(self, engine: Engine, size: int) -> None:
        self.size = size
        self._engine = engine
        self._threads = ThreadPoolExecutor(size, "pyemot-job")
        self._running: set[Budget] = set()
        self._closed = self._winding_up = False

    def submit(self, job: Job, seconds: float | None, variant: Engine | None) -> Future[Done]:
        if self.size > 1:
            return self._threads.submit(self._run, job, seconds, variant)
        done: Future[Done] = Future()  # in this thread, where Ctrl-C also stops a first run's download
        done.set_result(self._run(job, seconds, variant))
        return done

    def check(self) -> None:
        """Threads do not get lost."""

    def wind_up(self) -> bool:
        self._winding_up, running = True, self._running.copy()
        for budget in running:
            budget.wind_up()
        return not all(budget.is_paused for budget in running)

    def close(self) -> None:
        self._closed = True
        for budget in self._running.copy():
            budget.cancel()
        self._threads.shutdown(cancel_futures=True)

    def _run(self, job: Job, seconds: float | None, variant: Engine | None) -> Done:
        budget = Budget(seconds)
        self._running.add(budget)
        try:
            if self._closed:
                budget.cancel()
            if self._winding_up:
                budget.wind_up()
            return job(variant or self._engine, budget)
        finally:
            self._running.discard(budget)
