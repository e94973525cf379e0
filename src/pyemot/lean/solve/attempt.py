"""The loop for one task: recall, search, ask the agents, and give each candidate to the verdict."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from pyemot.errors import OutOfTime, PromptError, UnavailableError
from pyemot.lean.runtime.slices import at_most
from pyemot.lean.runtime.verdict import Checker, Verdict
from pyemot.lean.solve import recollection
from pyemot.lean.solve.agents import Team, Verifier
from pyemot.lean.solve.agents.verifier import Report
from pyemot.lean.solve.symbolic import Counterexample, Found, Symbolic
from pyemot.lean.tasks import fold
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson, Memory
from pyemot.trace import Trace

_SEARCH_SHARE = 1 / 2
_MOST_SEARCH_SECONDS = 30.0
"""What search gets before a model is asked. Without a model it gets all the time."""
_REPLAY_SECONDS = 2.0
_SAME_SHAPE_SECONDS = 20.0


@dataclass(frozen=True)
class Candidate:
    submission: Submission
    method: str
    slow: bool = False
    by_model: bool = False
    lesson: Lesson = field(default_factory=lambda: Lesson("lean"))


class Attempt:
    """What is known so far stays in its attributes, because the deadline can end `run` anywhere."""

    def __init__(self, checker: Checker, symbolic: Symbolic, memory: Memory | None, team: Team | None, trace: Trace):
        self.checker, self.symbolic, self.memory, self.team, self.trace = checker, symbolic, memory, team, trace
        self.task, self.budget = checker.task, checker.budget
        self.shape = recollection.Shape(self.task)
        self.verified: tuple[Candidate, Verdict] | None = None
        self.counterexample: Counterexample | None = None
        self.best_code: Submission | None = None
        self.report: Report | None = None
        self.failure = ""
        self.searched = 0
        self.notes: list[str] = []

    def run(self, *, faster: bool = False) -> None:
        if self._accept(self._recalled()) or self._is_settled_against() or self._accept(self._found()):
            if faster and self.verified and not self.verified[0].by_model:
                self._speed_up(self.verified[1].submission)
        elif self.team:
            self._accept(self._written(self.team.solve(self.best_code, self.failure)))

    def complete(self, draft: Submission, verifier: Verifier) -> None:
        """Finish someone else's draft as the verifier would finish the generator's."""
        self.report = verifier.examine(draft)
        self.best_code = verifier.best_code
        if self.report.finished and self.report.submission:
            self._accept(iter([Candidate(self.report.submission, "given", by_model=True)]))

    def _accept(self, candidates: Iterator[Candidate]) -> bool:
        for candidate in candidates:
            verdict = self.checker.verdict_on_any(fold.foldings(self.task, candidate.submission))
            summary = f"verified, from {candidate.method}" if verdict.passed else verdict.reason
            self.trace.add("verdict", summary, errors="" if verdict.passed else verdict.explain())
            if verdict.passed:
                self.verified = candidate, verdict
                return True
            self.failure = verdict.explain(1)
        return False

    def _recalled(self) -> Iterator[Candidate]:
        for found in recollection.recall(self.memory, self.shape) if self.memory else ():
            schema = found.entry.schema
            seconds = _SAME_SHAPE_SECONDS if found.likeness == 1 else _REPLAY_SECONDS
            draft = self.checker.draft(found.submission, tests=True, seconds=seconds)
            self.trace.add("recall", f"{schema.id}, {found.likeness:.0%} alike: {draft.reason or 'it fits'}")
            if draft.complete:
                lesson = Lesson("lean", [schema.id], learned=[schema])
                yield Candidate(found.submission, "memory", found.slow, found.by_model, lesson)

    def _is_settled_against(self) -> bool:
        """Given code is run on its spec first. Code that is refuted, or fails its tests, needs no proof."""
        if self.task.code_holes:
            return False
        found = None
        with at_most(self.budget, self.budget.remaining() / 2) as share:
            found = self.symbolic.refute(self.task, Submission(), share)
        if found and found.confirmed:
            self.counterexample = found
            self.trace.add("refute", f"the statement fails for {found.inputs}", proof=found.lean)
            return True
        if found:
            self.notes.append(f"A test suggests that the statement fails for {found.inputs}. Lean did not confirm it.")
        code = self.checker.draft(Submission(), tests=True)
        self.failure = "" if code.passed else code.explain(1)
        return code.stage in ("code", "tests")

    def _found(self) -> Iterator[Candidate]:
        left = self.budget.remaining()
        with at_most(self.budget, min(left * _SEARCH_SHARE, _MOST_SEARCH_SECONDS) if self.team else left) as share:
            if self.task.code_holes:
                results: Iterator[Found] = self.symbolic.synthesize(self.task, share)
            else:
                results = filter(None, [self.symbolic.prove(self.task, Submission(), share)])
            for found in results:
                self.searched = found.tried
                summary = "found a proof" if found.proved else "found code, but no proof"
                self.trace.add("search", summary, file=self.task.render(found.submission))
                if found.proved:
                    lesson = self.symbolic.lesson(self.task, found)
                    yield Candidate(found.submission, "search", found.slow, lesson=lesson)
                elif not self.best_code and self.checker.draft(found.submission, tests=True).passed:
                    self.best_code = replace(found.submission, proof=(), lemmas="")

    def _written(self, submissions: Iterator[Submission]) -> Iterator[Candidate]:
        assert self.team
        try:
            for submission in submissions:
                yield Candidate(submission, "model", by_model=True, lesson=self.team.lesson(submission))
        except PromptError as error:  # other tasks' prompts may do, so it must not end a batch
            self.notes.append(str(error))
        finally:
            self.best_code = self.team.best_code or self.best_code
            self.failure = self.team.last_failure or self.failure

    def _speed_up(self, first: Submission) -> None:
        """Whatever goes wrong here, the solution that is already verified stands."""
        if not self.team or not self.task.code_holes:
            return
        with suppress(OutOfTime):
            try:
                if self._accept(self._written(self.team.solve(first, faster=True))):
                    self.notes.append("A model rewrote the code for speed. It is proved, but it was not timed.")
                    return
            except UnavailableError as error:
                self.notes.append(str(error))
        self.notes.append("No faster implementation was proved, so the first one is kept.")

    def lesson(self) -> Lesson:
        """One step of corrosion, with what worked reinforced and kept."""
        if not self.verified:
            return Lesson("lean", self.team.recalled if self.team else ())
        candidate, _ = self.verified
        learned = list(candidate.lesson.learned)
        if candidate.method != "memory":
            learned.append(
                recollection.schema_of(
                    self.shape,
                    candidate.submission,
                    by="model" if candidate.by_model else "search",
                    slow=candidate.slow,
                )
            )
        return replace(candidate.lesson, success=True, learned=learned)
