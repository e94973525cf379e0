"""Work that outlives a call. Many clients give up after a minute, and installing Lean takes longer than that."""

import asyncio
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from mcp.server.mcpserver import Context

from pyemot.budget import Budget
from pyemot.jsonl import Record
from pyemot.service.lanes import Lane
from pyemot.trace import TITLES, Listener, Step

Work = Callable[[Budget, Listener], Record]
_HEARTBEAT_SECONDS = 5.0
_MOST_KEPT = 32
_PREPARING = "Getting Lean, the project or the model ready. The first time, that takes minutes"


@dataclass(frozen=True)
class Call:
    """Calls with the same `key` are the same work. `stamp` changes when the files that it rests on do."""

    key: Hashable
    lane: Lane
    work: Work
    seconds: float | None
    stamp: Callable[[], object] = lambda: None


@dataclass
class _Job:
    task: "asyncio.Task[Record]" = field(init=False)
    budget: Budget | None = None
    steps: list[Step] = field(default_factory=list)
    stamp: object = None

    @property
    def doing(self) -> str:
        if self.budget is None:
            return "Waiting for other calls to finish"
        if self.budget.is_paused or not self.steps:
            return _PREPARING
        return f"Working. The last step: {TITLES.get(name := self.steps[-1].name, name)}"


class Calls:
    """Use it from one event loop."""

    def __init__(self) -> None:
        self._left: dict[Hashable, _Job] = {}

    async def run(self, call: Call, patience: float | None, ctx: Context) -> Record:
        """After `patience` seconds the work is left running, and the same call takes it up again.

        A result is never given for files that have been edited since. If the client cancels, the work stops.
        """
        deadline = time.monotonic() + (float("inf") if patience is None else patience)
        if earlier := self._left.pop(call.key, None):
            if not await self._wait(call, earlier, deadline, ctx):
                return _running(earlier)
            if earlier.stamp == call.stamp():
                return earlier.task.result()
        job = _start(call)
        return job.task.result() if await self._wait(call, job, deadline, ctx) else _running(job)

    async def _wait(self, call: Call, job: _Job, deadline: float, ctx: Context) -> bool:
        began = time.monotonic()
        try:
            while not job.task.done() and (left := deadline - time.monotonic()) > 0:
                if not (await asyncio.wait([job.task], timeout=min(left, _HEARTBEAT_SECONDS)))[0]:
                    await ctx.report_progress(time.monotonic() - began, message=job.doing)
        except BaseException:
            job.task.cancel()
            raise
        if job.task.done():
            return True
        self._left[call.key] = job
        if len(self._left) > _MOST_KEPT:
            self._left.pop(next(iter(self._left))).task.cancel()
        return False


def _start(call: Call) -> _Job:
    job = _Job()

    def work(budget: Budget) -> Record:
        job.budget, job.stamp = budget, call.stamp()
        record = call.work(budget, job.steps.append)
        job.stamp = call.stamp() if record.get("written") else job.stamp
        return record

    job.task = asyncio.create_task(call.lane.run(work, call.seconds))
    return job


def _running(job: _Job) -> Record:
    return {"status": "running", "doing": f"{job.doing}.", "next": "Repeat this call to wait for the result."}
