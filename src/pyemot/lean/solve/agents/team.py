"""The three agents on one task: plan, write, verify, repair, and plan again."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.generator import Generator
from pyemot.lean.solve.agents.planner import Planner
from pyemot.lean.solve.agents.verifier import Report, Verifier
from pyemot.lean.solve.retrieval import Retrieval
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson, Schema
from pyemot.models import Model
from pyemot.trace import Trace

PLANS = 4
REPAIRS = 3


@dataclass(frozen=True)
class Models:
    planner: Model
    generator: Model
    verifier: Model


class Team:
    def __init__(self, models: Models, checker: Checker, symbolic: Symbolic, retrieval: Retrieval, trace: Trace):
        self.briefing = Briefing(checker, retrieval, trace)
        self.planner = Planner(models.planner, self.briefing)
        self.generator = Generator(models.generator, self.briefing)
        self.verifier = Verifier(self.briefing, symbolic)
        self.models = models
        self.last_failure = ""

    @property
    def best_code(self) -> Submission | None:
        return self.verifier.best_code

    @property
    def recalled(self) -> list[str]:
        return self.briefing.recalled

    def solve(self, known: Submission | None, failure: str = "", *, faster: bool = False) -> Iterator[Submission]:
        """Submissions that pass the verifier. `known` is code that is unproved, or with `faster` is too slow."""
        self.briefing.gather(known, failure, faster=faster)
        if faster and known:
            self.planner.rule_out_code(known)
        for number in range(1, PLANS + 1):
            plan = self.planner.plan()
            report: Report | None = None
            for _ in range(1 + REPAIRS):
                reply = self.generator.write(plan, report)
                if isinstance(reply, str):
                    problem = report.problem.removeprefix(reply) if report else ""
                    report = replace(report or Report(None), problem=f"{reply}\n{problem.strip()}".strip())
                elif objection := self.planner.objection(reply):
                    report = Report(reply, f"{objection}\n{report.problem if report else ''}".strip())
                    break
                else:
                    report = self.verifier.examine(reply)
                    if report.finished and report.submission:
                        yield report.submission
                        report = Report(report.submission, "It failed the final check.")
                self.last_failure = report.summary
            if report and number < PLANS:
                self.planner.note_failure(report, self.verifier.diagnose(self.models.verifier, plan, report))

    def lesson(self, submission: Submission) -> Lesson:
        """Reinforce the examples that were shown, and keep this solution as one."""
        task = self.briefing.task
        plan = self.planner.current.splitlines()
        example = Schema("lean", self.briefing.query, "example", plan, solution=task.render(submission).strip())
        return Lesson(
            "lean", self.recalled, learned=[replace(example, evidence=[task.id])] if self.briefing.can_embed else []
        )
