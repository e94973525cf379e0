"""`python -m pyemot.bench.lean_worker`: a candidate check in a warm worker, beside a new `lean` for each."""

import json
import statistics
import time
from collections.abc import Callable

from pyemot.budget import Budget
from pyemot.lean.runtime.projects import find_toolchain
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Submission
from pyemot.templates import render

CHECKS = 2000
PROCESSES = 40
_EVERY = 100


def _candidate(number: int) -> tuple[Submission, bool]:
    """No two are the same text. Every other one is wrong."""
    right = number % 2 == 0
    return Submission(
        (f"if n < {number} then n + 1 else n + {number + 1 if right else 0}",), ("split <;> omega",)
    ), right


def _milliseconds(check: Callable[[Submission], bool], number: int) -> float:
    submission, right = _candidate(number)
    started = time.perf_counter()
    if check(submission) != right:
        raise AssertionError(f"Candidate {number} was misjudged.")
    return (time.perf_counter() - started) * 1000


def measure() -> dict[str, object]:
    toolchain, task = find_toolchain(), parse_task(render("bench/lean_worker.lean"))
    workers, budget = Workers(toolchain), Budget()
    warm, megabytes, processes = [], [], set()
    with Checker(workers, task, budget) as checker:
        for number in range(CHECKS):
            warm.append(_milliseconds(lambda submission: checker.draft(submission).complete, number))
            if (number + 1) % _EVERY == _EVERY // 2:
                with workers.warm(checker.header, budget) as worker:
                    megabytes.append(worker.process.memory() >> 20)
                    processes.add(worker.process.pid)
        verdicts = [_milliseconds(lambda s: checker.verdict(s).passed, number) for number in range(PROCESSES)]
    workers.close()

    def in_new_process(submission: Submission) -> bool:
        return toolchain.run(["--stdin"], budget, stdin=task.render(submission))[0] == 0

    cold = [_milliseconds(in_new_process, number) for number in range(PROCESSES)]
    return {
        "lean_version": toolchain.version,
        "warm_ms": round(statistics.mean(warm), 1),
        "new_process_ms": round(statistics.mean(cold), 1),
        "times_faster": round(statistics.mean(cold) / statistics.mean(warm), 1),
        "verdict_ms": round(statistics.mean(verdicts), 1),
        "workers_used": len(processes),
        "worker_megabytes": megabytes,
    }


if __name__ == "__main__":
    print(json.dumps(measure()))
