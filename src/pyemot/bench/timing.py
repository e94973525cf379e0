"""How long a finished file's slowest test takes, beside the same for a known solution."""

import re
from contextlib import closing, suppress
from pathlib import Path

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.verdict import DRAFT_SECONDS
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.formats import load_task
from pyemot.lean.tasks.task import Submission, Task

_TIME = re.compile(r"time: (\d+)ms")


def times_of_tests(toolchain: Toolchain, task: Task, result: ProofResult) -> dict[str, float]:
    """A record's `test_seconds` and `known_test_seconds`, for verified code that has tests."""
    if not (result.submission and result.verified and task.code_holes):
        return {}
    code = Submission(result.submission.code, helpers=result.submission.helpers)
    texts = {"test_seconds": toolchain.adapt(task).render(code), "known_test_seconds": _known(toolchain, task)}
    with closing(Workers(toolchain)) as workers:
        times = {name: _slowest(Host(workers), f"{text}\n{task.tests}\n") for name, text in texts.items() if text}
    return {name: seconds for name, seconds in times.items() if seconds is not None}


def _known(toolchain: Toolchain, task: Task) -> str:
    """The task with its reference code, or else the file of its name in a folder `solutions` beside its own."""
    if not task.path:
        return ""
    if task.format == "verina":
        with suppress(InputError):
            return toolchain.adapt(load_task(task.path, proof_only=True)).render()
    solution = Path(task.path.parent.parent, "solutions", task.path.name)
    return solution.read_text(encoding="utf-8") if solution.is_file() else ""


def _slowest(host: Host, text: str) -> float | None:
    """A test's time includes compiling it. There is none if a test fails or the file does not compile."""
    guards = [command.keyword_at for command in lexer.commands(text) if command.keyword == "#guard"]
    for position in reversed(guards):
        text = f"{text[:position]}#time {text[position:]}"
    messages = host.plain_messages(text, Budget(), DRAFT_SECONDS) if guards else None
    times = [int(found[1]) for message in messages or () if (found := _TIME.fullmatch(message["text"].strip()))]
    return max(times) / 1000 if times else None
