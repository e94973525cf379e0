"""The generator writes code, proofs and helpers from the plan, and repairs them from the verifier's report."""

from pyemot.lean.solve.agents import replies
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.verifier import Report
from pyemot.lean.tasks.task import Submission
from pyemot.models import Model

_TOKENS = 4000


class Generator:
    def __init__(self, model: Model, briefing: Briefing) -> None:
        self.model, self.briefing = model, briefing

    def write(self, plan: str, report: Report | None) -> Submission | str:
        """A submission, or else what was wrong with the reply. A repair may give only the parts that change."""
        task = self.briefing.task
        previous = report.submission if report else None
        attempt = task.render(previous).strip() if previous else ""
        advice = self.briefing.passages(report.summary, each=1) if report else []
        values = {"plan": plan, "report": report, "attempt": attempt, "advice": advice}
        reply = self.briefing.ask(self.model, "generator", _TOKENS, 0.4 if report else 0.0, **values)
        if reply.cut:
            return f"That failed: {reply.why_cut}. Write a shorter solution, with no commentary."
        submission = replies.read(task, reply.text, previous)
        if submission is None:
            return "Your reply held no Lean declarations of the task."
        missing = [hole.declaration for i, hole in enumerate(task.code_holes) if not submission.part("code", i).strip()]
        return f"Your reply did not define `{missing[0]}` with the task's signature." if missing else submission
