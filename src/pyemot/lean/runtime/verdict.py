"""Checks submissions against one task: drafts in a warm process, and the verdict in a fresh one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from pyemot.budget import Budget
from pyemot.lean.runtime.outline import Outline, Standing, read_outline, read_standings
from pyemot.lean.runtime.process import ProcessLimit, TooSlow
from pyemot.lean.runtime.worker import Worker, Workers
from pyemot.lean.tasks import imports
from pyemot.lean.tasks.task import Layout, Submission, Task

Stage = Literal[
    "ok", "task", "parse", "guard", "compile", "meaning", "axioms", "kernel", "code", "tests", "unspecified",
    "timeout", "crash",
]  # fmt: skip
TEST_SECONDS = 15.0
DRAFT_SECONDS = 30.0
_LONGEST_MESSAGE = 2000


@dataclass(frozen=True)
class Message:
    """One of Lean's messages. `start` and `end` count characters of the checked text."""

    severity: Literal["error", "warning", "information"]
    text: str
    line: int
    start: int
    end: int


@dataclass(frozen=True)
class Verdict:
    """`stage` is "ok", or else the first check that failed."""

    stage: Stage
    submission: Submission
    layout: Layout
    reason: str = ""
    messages: tuple[Message, ...] = ()
    axioms: tuple[str, ...] = ()
    tests: int = 0
    """How many tests ran and passed."""
    blocks: tuple[tuple[tuple[int, int], ...], ...] = ()
    """After a compile error: where each step of each tactic block starts and ends."""
    outline: Outline = field(default_factory=Outline)
    """Given by `validate`."""
    goals: tuple[Standing, ...] = ()

    @property
    def passed(self) -> bool:
        return self.stage == "ok"

    @property
    def complete(self) -> bool:
        """Whether it passed with no `sorry`, which a draft may hold."""
        return self.passed and "sorryAx" not in self.axioms

    @property
    def errors(self) -> list[Message]:
        return [message for message in self.messages if message.severity == "error"]

    def explain(self, most: int = 3) -> str:
        """The reason, and the first errors with the lines that they are about."""
        lines = self.layout.text.split("\n")
        parts = [self.reason]
        for line, text in list(dict.fromkeys((e.line, e.text) for e in self.errors))[:most]:
            source = lines[line - 1].strip() if line <= len(lines) else ""
            parts.append(f"Line {line}{f' (`{source}`)' if source else ''}: {text[:_LONGEST_MESSAGE]}")
        return "\n".join(part for part in parts if part)


class Checker:
    """One task's way to Lean. Used by one thread; running out of the budget raises.

    Without `tests`, none is run: neither those that come with the task nor the file's own.
    """

    def __init__(self, workers: Workers, task: Task, budget: Budget, *, tests: bool = True) -> None:
        self.tests = tests
        self.workers, self.task, self.budget = workers, task, budget
        self.header = imports.header(task.source)
        self.checks = 0
        self._unspoilt: Worker | None = None

    def validate(self) -> Verdict:
        """Read the blank task. The process has then seen no submission, so it is kept for the first verdict."""
        self._unspoilt = self._unspoilt or self.workers.fresh(self.header, self.budget)
        return self._ask(self._unspoilt, "task", Submission(), None)

    def draft(self, submission: Submission, *, tests: bool = False, seconds: float = DRAFT_SECONDS) -> Verdict:
        """A quick check under the same guard as the verdict. It allows `sorry`, and proves nothing."""
        with self.workers.warm(self.header, self.budget) as worker:
            verdict = self._ask(worker, "judge", submission, seconds, draft=True, tests=tests)
            return self._test(worker, verdict) if tests else verdict

    def verdict(self, submission: Submission, *, partial: bool = False) -> Verdict:
        """Every check, in a process that has seen no other submission.

        A `partial` submission may leave holes as they are. That it passed then says little: read its `goals`.
        """
        worker, self._unspoilt = self._unspoilt or self.workers.fresh(self.header, self.budget), None
        try:
            verdict = self._test(worker, self._ask(worker, "judge", submission, None, partial=partial))
        finally:
            self.workers.release(worker)
        if not partial and verdict.passed and (loose := [goal.name for goal in verdict.goals if not goal.specified]):
            return replace(verdict, stage="unspecified", reason=f"No theorem or type says what `{loose[0]}` must do.")
        return verdict

    def verdict_on_any(self, readings: Sequence[Submission]) -> Verdict:
        """The verdict on the first of several ways to write one solution that passes, or else on the best."""
        best = self.verdict(readings[0])
        for reading in readings[1:] if best.stage not in ("ok", "tests", "unspecified", "timeout") else ():
            draft = self.draft(reading)
            if draft.complete:
                return self.verdict(reading)
            if best.stage == "parse" and draft.stage == "compile":
                best = draft
        return best

    def tactics(self, texts: Sequence[str]) -> frozenset[str]:
        """Those of the texts that are tactics under the task's imports."""
        with self.workers.warm(self.header, self.budget) as worker:
            return frozenset(worker.ask("tactics", self.budget, texts=list(texts)).get("values", ()))

    def close(self) -> None:
        if self._unspoilt:
            self.workers.release(self._unspoilt)
            self._unspoilt = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask(
        self,
        worker: Worker,
        op: str,
        submission: Submission,
        seconds: float | None,
        *,
        draft: bool = False,
        partial: bool = False,
        tests: bool = True,
    ) -> Verdict:
        self.checks += op == "judge"
        blank, layout = self._layout(Submission(), tests), self._layout(submission, tests)
        files = {"blank": _source(blank), "finished": _source(layout), "trusted": self.task.path is not None}
        try:
            reply = worker.ask(op, self.budget, seconds, mode={"draft": draft, "partly": partial}, **files)
        except ProcessLimit as limit:
            return Verdict("timeout" if isinstance(limit, TooSlow) else "crash", submission, layout, str(limit))
        verdict = _verdict(reply, submission, blank if reply["stage"] == "task" else layout)
        if op == "task" and verdict.passed:
            return replace(verdict, outline=read_outline(reply, self.task))
        return replace(verdict, goals=read_standings(reply), tests=verdict.tests if self.tests else 0)

    def _test(self, worker: Worker, verdict: Verdict) -> Verdict:
        if not verdict.passed or not verdict.tests:
            return verdict
        try:
            reply = worker.ask("tests", self.budget, TEST_SECONDS)
        except TooSlow:
            return replace(verdict, stage="timeout", tests=0, reason=f"The tests ran for over {TEST_SECONDS:g} s.")
        except ProcessLimit as limit:
            return replace(verdict, stage="tests", tests=0, reason=f"The tests did not finish. {limit}")
        return verdict if reply["stage"] == "ok" else replace(verdict, stage="tests", tests=0, reason=reply["reason"])

    def _layout(self, submission: Submission, tests: bool) -> Layout:
        layout = self.task.layout(submission)
        return replace(layout, text=f"{layout.text}\n{self.task.tests}\n") if tests and self.tests else layout


def _source(layout: Layout) -> dict[str, object]:
    """Lean counts bytes where Python counts characters."""

    def byte(position: int) -> int:
        return len(layout.text[:position].encode())

    spans = [{"kind": span.kind, "start": byte(span.start), "stop": byte(span.end)} for span in layout.spans]
    return {"text": layout.text, "spans": spans}


def _verdict(reply: dict[str, Any], submission: Submission, layout: Layout) -> Verdict:
    starts = [0]
    for line in layout.text.split("\n"):
        starts.append(starts[-1] + len(line) + 1)
    encoded = layout.text.encode()

    def at(line: int, column: int) -> int:
        return starts[min(line, len(starts)) - 1] + column

    def character(byte: int) -> int:
        return len(encoded[:byte].decode())

    messages = (
        Message(n["severity"], n["text"], n["line"], at(n["line"], n["column"]), at(n["endLine"], n["endColumn"]))
        for n in reply.get("notes", ())
    )
    return Verdict(
        "crash" if reply["stage"] == "interrupted" else reply["stage"],
        submission,
        layout,
        reply.get("reason", ""),
        tuple(messages),
        tuple(sorted(reply.get("axioms", ()))),
        reply.get("tests", 0),
        tuple(tuple((character(a), character(b)) for a, b in block) for block in reply.get("blocks", ())),
    )
