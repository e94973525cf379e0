"""What is left on a Lean where the metaprograms do not compile: stock tactics, and specs that spell out the code."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission, Task

_SECONDS = 30.0
_READINGS = (
    (r"result = (.+)", "{}"),
    (r"(.+) = result", "{}"),
    (r"(.+) ↔ result", "decide ({})"),
    (r"result ↔ (.+)", "decide ({})"),
)


def prove(host: Host, task: Task, submission: Submission, budget: Budget) -> Submission | None:
    """The submission with the first line of the portfolio that proves every theorem."""
    names = [command.name for command in lexer.commands(task.render(submission)) if command.keyword == "def"]
    lines = Path(__file__).with_name("portfolio.lean").read_text(encoding="utf-8").splitlines()
    for line in (line for line in lines if not line.startswith("--")):
        attempt = replace(submission, proof=(line.replace("DEFINITIONS", ", ".join(names)),) * len(task.proof_holes))
        if host.plain_messages(task.render(attempt), budget, _SECONDS) is not None:
            return attempt
    return None


def solutions(host: Host, task: Task, budget: Budget) -> Iterator[Submission]:
    """Proved code from each line of the spec that equates `result` with something."""
    if len(task.code_holes) != 1:
        return
    for line in task.source.splitlines():
        clause = line.partition("--")[0].strip().removesuffix("∧").strip()
        for text in dict.fromkeys([clause, clause.removeprefix("(").removesuffix(")")]):
            for pattern, code in _READINGS:
                found = re.fullmatch(pattern, text)
                if found and (proved := prove(host, task, Submission((code.format(found[1]),)), budget)):
                    yield proved
