"""Checks submissions against one task: drafts in a warm process, and the verdict in a fresh one."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Literal, Self, cast

from pyemot.budget import Budget
from pyemot.lean.runtime import messages
from pyemot.lean.runtime.messages import Named, Refusal, Replaced
from pyemot.lean.runtime.outline import Outline, Standing, other_code_runs, read_outline, read_standing
from pyemot.lean.runtime.process import OutOfMemory, ProcessLimit, TooSlow
from pyemot.lean.runtime.worker import READING_SECONDS, Worker, Workers
from pyemot.lean.tasks import imports
from pyemot.lean.tasks.task import Layout, Submission, Task

Stage = Literal[
    "ok", "task", "parse", "guard", "compile", "meaning", "axioms", "kernel", "code", "tests", "unspecified",
    "timeout", "memory", "crash",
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
    gaps: tuple[Named, ...] = ()
    """The declarations with a `sorry` that is no hole, as one from `stop` or from a macro is not."""
    replaced: tuple[Replaced, ...] = ()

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

    def caveats(self) -> list[str]:
        """What is true of the verified goals, and may come as a surprise."""
        empty = (goal.name for goal in self.goals if goal.vacuous and goal.status == "verified")
        vacuous = (f"The hypotheses of {name} can never hold, so it says nothing." for name in empty)
        return [*vacuous, *map(other_code_runs, self.replaced)]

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
        worker, blank, is_trusted = self._reserved(), self._layout(Submission(), tests=True), self.task.path is not None
        request = messages.Blank(blank=self._source(blank), trusted=is_trusted)

        def read() -> Verdict:
            with self._reading():
                reply = worker.ask(messages.TASK, request, self.budget, READING_SECONDS)
            return Verdict("ok", Submission(), blank, outline=read_outline(reply, self.task))

        return self._answered(read, Submission(), blank, blank)

    def stock(self, gaps: Sequence[int], seconds: float) -> dict[int, str]:
        """Those of Lean's own tactics that close some of the gaps. They are the worker's own, and no submission."""
        blank = self._source(self._layout(Submission(), tests=True))
        request = messages.Holes(blank=blank, trusted=self.task.path is not None, holes=list(gaps))
        with suppress(Refusal, ProcessLimit):
            found = self._reserved().ask(messages.STOCK, request, self.budget, seconds)
            return {gap: tactic for gap, tactic in zip(gaps, found, strict=True) if tactic}
        return {}

    def own_tests(self) -> Verdict:
        """Run the tests of the blank task, where it has been read already."""
        worker = self._reserved()
        return self._test(worker, self._judge(worker, Submission(), DRAFT_SECONDS, draft=True))

    def survey(self) -> Verdict:
        """Read the task's text as it stands. If it could be read, the verdict passes and holds all its errors."""
        layout, is_trusted = Layout(self.task.source, ()), self.task.path is not None

        def read() -> Verdict:
            with self.workers.warm(self.header, self.budget) as worker, self._reading():
                request = messages.Survey(text=layout.text, trusted=is_trusted)
                notes = worker.ask(messages.SURVEY, request, self.budget, READING_SECONDS)
            return Verdict("ok", Submission(), layout, messages=placed(notes, layout.text))

        return self._answered(read, Submission(), layout, layout)

    def draft(self, submission: Submission, *, tests: bool = False, seconds: float = DRAFT_SECONDS) -> Verdict:
        """A quick check under the same guard as the verdict. It allows `sorry`, and proves nothing."""
        with self.workers.warm(self.header, self.budget) as worker:
            verdict = self._judge(worker, submission, seconds, draft=True, tests=tests)
            return self._test(worker, verdict) if tests else verdict

    def verdict(self, submission: Submission, *, partial: bool = False) -> Verdict:
        """Every check, in a process that has seen no other submission.

        A `partial` submission may leave holes as they are. That it passed then says little: read its `goals`.
        """
        worker, self._unspoilt = self._reserved(), None
        try:
            verdict = self._test(worker, self._judge(worker, submission, None, partial=partial))
        finally:
            self.workers.release(worker)
        if not partial and verdict.passed and verdict.gaps:
            return replace(verdict, stage="axioms", reason=f"It leaves a gap: {verdict.gaps[0]['name']} has a `sorry`.")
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
            found = worker.ask(messages.TACTICS, messages.Texts(texts=list(texts)), self.budget)
        return frozenset(found)

    def close(self) -> None:
        if self._unspoilt:
            self.workers.release(self._unspoilt)
            self._unspoilt = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _reserved(self) -> Worker:
        """The process for the next verdict."""
        if not (self._unspoilt and self._unspoilt.process.alive()):
            self.close()
            self._unspoilt = self.workers.fresh(self.header, self.budget, judges=True)
        return self._unspoilt

    def _reading(self) -> AbstractContextManager[None]:
        """The time that Lean takes over the user's own file is not the task's."""
        return self.budget.paused() if self.task.path else nullcontext()

    def _judge(
        self,
        worker: Worker,
        submission: Submission,
        seconds: float | None,
        *,
        draft: bool = False,
        partial: bool = False,
        tests: bool = True,
    ) -> Verdict:
        self.checks += 1
        blank, layout = self._layout(Submission(), tests), self._layout(submission, tests)
        mode = messages.Mode(draft=draft, partly=partial, allowed=list(self.task.allowed))
        request = messages.Finished(
            blank=self._source(blank), finished=self._source(layout), trusted=self.task.path is not None, mode=mode
        )

        def judge() -> Verdict:
            if self.task.path and (not draft or self.workers.preface):
                own = messages.Blank(blank=request["blank"], trusted=True)
                worker.read_once((self.task.path, hash(self.workers.preface)), messages.TASK, own, self.budget)
            reply = worker.ask(messages.JUDGE, request, self.budget, seconds)
            return Verdict(
                "ok",
                submission,
                layout,
                messages=placed(reply["notes"], layout.text),
                axioms=tuple(sorted(reply["axioms"])),
                tests=reply["tests"] if self.tests else 0,
                goals=tuple(map(read_standing, reply["goals"])),
                gaps=tuple(reply["gaps"]),
                replaced=tuple(reply["replaced"]),
            )

        return self._answered(judge, submission, blank, layout)

    def _answered(self, ask: Callable[[], Verdict], submission: Submission, blank: Layout, layout: Layout) -> Verdict:
        try:
            return ask()
        except Refusal as refusal:
            return _refused(refusal, submission, blank if refusal.stage == "task" else layout)
        except OutOfMemory as limit:
            self.workers.shortage = str(limit)
            return Verdict("memory", submission, layout, str(limit))
        except ProcessLimit as limit:
            return Verdict("timeout" if isinstance(limit, TooSlow) else "crash", submission, layout, str(limit))

    def _test(self, worker: Worker, verdict: Verdict) -> Verdict:
        if not verdict.passed or not verdict.tests:
            return verdict

        def run() -> Verdict:
            gaps = worker.ask(messages.TESTS, None, self.budget, TEST_SECONDS)
            return replace(verdict, gaps=(*verdict.gaps, *gaps), tests=verdict.tests - len(gaps))

        tested = self._answered(run, verdict.submission, verdict.layout, verdict.layout)
        if tested.stage == "timeout":
            return replace(verdict, stage="timeout", tests=0, reason=f"The tests ran for over {TEST_SECONDS:g} s.")
        reason = tested.reason if tested.stage == "tests" else f"The tests did not finish. {tested.reason}"
        return tested if tested.passed else replace(verdict, stage="tests", tests=0, reason=reason)

    def _layout(self, submission: Submission, tests: bool) -> Layout:
        layout = self.task.layout(submission)
        return replace(layout, text=f"{layout.text}\n{self.task.tests}\n") if tests and self.tests else layout

    def _source(self, layout: Layout) -> messages.Source:
        """Lean counts bytes where Python counts characters."""
        edges = sorted({0, *(edge for span in layout.spans for edge in (span.start, span.end))})
        sizes = (len(layout.text[start:end].encode()) for start, end in pairwise(edges))
        byte = dict(zip(edges, accumulate(sizes, initial=0), strict=True))
        spans = [messages.Span(kind=span.kind, start=byte[span.start], stop=byte[span.end]) for span in layout.spans]
        settled = [number for number, gap in enumerate(self.task.gaps) if gap.start in self.task.settled]
        return messages.Source(text=layout.text, spans=spans, settled=settled)


def placed(notes: Sequence[messages.Note], text: str) -> tuple[Message, ...]:
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def at(line: int, column: int) -> int:
        return starts[min(line, len(starts)) - 1] + column

    return tuple(
        Message(n["severity"], n["text"], n["line"], at(n["line"], n["column"]), at(n["endLine"], n["endColumn"]))
        for n in notes
    )


def _refused(refusal: Refusal, submission: Submission, layout: Layout) -> Verdict:
    encoded = layout.text.encode()

    def character(byte: int) -> int:
        return len(encoded[:byte].decode())

    return Verdict(
        "crash" if refusal.stage == "interrupted" else cast("Stage", refusal.stage),
        submission,
        layout,
        refusal.reason,
        placed(refusal.notes, layout.text),
        blocks=tuple(tuple((character(a), character(b)) for a, b in block) for block in refusal.blocks),
    )
