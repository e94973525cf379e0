"""Lean's own `try?` on a task, as the peer that search is compared with."""

import time
from contextlib import closing
from typing import Any

from pyemot.budget import Budget
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.task import Submission, Task


def attempt(toolchain: Toolchain, task: Task, seconds: float) -> dict[str, Any]:
    """Whether `try?` closes every proof hole, and its time in a warm Lean that has read the task's definitions."""
    task = toolchain.adapt(task)
    with closing(Workers(toolchain)) as workers:
        host = Host(workers)
        host.plain_messages(task.render(), Budget(), seconds)
        started = time.monotonic()
        messages = host.plain_messages(
            task.render(Submission(proof=("try?",) * len(task.proof_holes))), Budget(), seconds
        )
        elapsed = time.monotonic() - started
    solved = messages is not None and not any("sorry" in message["text"] for message in messages)
    return {"solved": solved, "seconds": round(elapsed, 3)}
