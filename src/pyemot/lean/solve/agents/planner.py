"""The planner chooses the code and its proof together, and remembers what has failed."""

from collections.abc import Sequence
from dataclasses import dataclass

from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.findings import Finding, Report
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission
from pyemot.models import Model

_TOKENS = 900


@dataclass(frozen=True)
class Failure:
    plan: str
    code: str
    problem: str
    diagnosis: str


class Planner:
    def __init__(self, model: Model, briefing: Briefing) -> None:
        self.model, self.briefing = model, briefing
        self.current = ""
        self.failures: list[Failure] = []
        self._tried: set[tuple[object, ...]] = set()
        self._too_slow: tuple[object, ...] | None = None

    def plan(self, findings: Sequence[Finding]) -> str:
        """A plan that takes every failed one into account. One that was cut short is not used."""
        temperature = 0.7 if self.failures else 0.0
        proved = [finding.statement for finding in findings if finding.status == "proved" and not finding.holes]
        reply = self.briefing.ask(self.model, "planner", _TOKENS, temperature, failures=self.failures, proved=proved)
        self.current = "" if reply.cut else reply.text.strip()
        return self.current

    def note_failure(self, report: Report, diagnosis: str) -> None:
        code = "\n\n".join([report.submission.helpers, *report.submission.code]).strip() if report.submission else ""
        self.failures.append(Failure(self.current, code, report.summary, diagnosis))

    def rule_out_code(self, slow: Submission) -> None:
        self._too_slow = _essence(*slow.code, slow.helpers)

    def objection(self, submission: Submission) -> str:
        """Why a submission is not worth Lean's time, if it was seen before."""
        if _essence(*submission.code, submission.helpers) == self._too_slow:
            return "This is the slow code again."
        essence = _essence(*submission.code, submission.helpers, submission.lemmas, *submission.proof)
        if essence in self._tried:
            return "This very attempt has failed before."
        self._tried.add(essence)
        return ""


def _essence(*texts: str) -> tuple[object, ...]:
    """Texts without comments and spacing, but for the indentation that gives a proof its structure."""
    return tuple(
        (token.text, lexer.column(text, token.start) if lexer.starts_line(text, token.start) else None)
        for text in texts
        for token in lexer.tokens(text)
    )
