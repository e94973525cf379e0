"""Lean's own tactics on a task, as the peer that search is compared with."""

import time
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Any

from pyemot.budget import Budget
from pyemot.lean.runtime import lake
from pyemot.lean.runtime.messages import Note
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.worker import READING_SECONDS, Workers
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks.task import Task

TRY = (("try?",),)
PORTFOLIO = (*TRY, ("simp_all", "grind +locals", "exact?", "grind +locals +suggestions"))


def attempt(toolchain: Toolchain, task: Task, seconds: float, groups: Sequence[Sequence[str]] = TRY) -> dict[str, Any]:
    """Whether a tactic closes every chosen hole, and the time until then in a warm Lean that has read the task.

    Each group of tactics gets an equal share of the seconds, and its tactics are tried in order.
    """
    task, spent = toolchain.adapt(task), 0.0
    with closing(Workers(toolchain)) as workers, suppress(lake.Unbuilt):
        host = Host(workers.under(lake.set_up(toolchain, task.path, task.source, Budget())))
        for group in groups:
            limit = spent + seconds / len(groups)
            for tactic in (tactic for tactic in group if spent < limit):
                blank = host.plain_messages(task.render(), Budget(), READING_SECONDS) or []
                chosen = task.chosen or range(len(task.gaps))
                text, started = task.render(task.submission(dict.fromkeys(chosen, tactic))), time.monotonic()
                messages = host.plain_messages(text, Budget(), limit - spent)
                spent += time.monotonic() - started
                if messages is not None and _gaps(messages) <= _gaps(blank) - len(_owners(task, chosen)):
                    return {"solved": True, "seconds": round(spent, 3), "tactic": tactic}
    return {"solved": False, "seconds": round(spent, 3)}


def _gaps(messages: Sequence[Note]) -> int:
    return sum(message["isGap"] for message in messages)


def _owners(task: Task, chosen: Sequence[int]) -> set[str]:
    return {task.gaps[number].declaration for number in chosen}
