"""The generator writes code, lemmas and proofs, and repairs them from the verifier's report."""

from collections.abc import Collection
from collections.abc import Generator as Stream
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Any

from pyemot.errors import PromptError
from pyemot.lean.runtime.slices import at_most
from pyemot.lean.solve.agents import replies, sketch
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.findings import Finding, Report
from pyemot.lean.tasks.task import Submission
from pyemot.models import Model, Reply, is_small

_TOKENS = 8000
_SMALL_MODEL_TOKENS = 4000
_REPAIR_TEMPERATURE = 0.4
_MOST_AT_ONCE = 4


class Generator:
    def __init__(self, model: Model, briefing: Briefing) -> None:
        self.model, self.briefing = model, briefing

    @property
    def _tokens(self) -> int:
        return _SMALL_MODEL_TOKENS if is_small(self.model.name) else _TOKENS

    def write(self, plan: str, report: Report | None, answers: list[str], *, is_new_plan: bool) -> Reply:
        """One reply for the whole task."""
        briefing = self.briefing
        advice = briefing.passages(report.summary, each=1) if report else []
        values: dict[str, Any] = {"plan": plan, "report": report, "attempt": briefing.attempt(report), "advice": advice}
        values |= {"answers": answers, "is_new_plan": is_new_plan}
        return briefing.ask(self.model, "generator", self._tokens, _REPAIR_TEMPERATURE if report else 0.0, **values)

    def read(self, reply: Reply, previous: Submission | None, keep: Collection[str]) -> Submission | str:
        """A submission, or else what was wrong with the reply, which may give only the parts that change."""
        task = self.briefing.task
        if reply.cut:
            return f"That failed: {reply.why_cut}. Write a shorter solution, with no commentary."
        submission = replies.read(task, reply.text, previous, keep)
        if submission is None:
            return "Your reply held no Lean declarations of the task."
        missing = [hole.declaration for i, hole in enumerate(task.code_holes) if not submission.part("code", i).strip()]
        return f"Your reply did not define `{missing[0]}` with the task's signature." if missing else submission

    def prove_each(self, report: Report, answers: list[str]) -> Stream[tuple[Finding, Reply], None, None]:
        """A reply for each open goal, as they arrive. A prompt that is refused costs only its own goal."""
        briefing = self.briefing
        code = sketch.declared(briefing.task, sketch.code_of(report.submission or Submission()))
        pool = ThreadPoolExecutor(_MOST_AT_ONCE, "pyemot-lemma")
        with at_most(briefing.budget, briefing.budget.remaining()) as share:

            def ask(goal: Finding) -> Reply:
                above = [each for each in report.findings[: report.findings.index(goal)] if not each.holes]
                values: dict[str, Any] = {"goal": goal, "above": above, "code": code, "answers": answers}
                return briefing.ask(
                    self.model, "generator", self._tokens, _REPAIR_TEMPERATURE, prompt="goal", budget=share, **values
                )

            asked = {pool.submit(ask, goal): goal for goal in report.unsettled}
            try:
                for call in as_completed(asked):
                    if isinstance(error := call.exception(), PromptError):
                        briefing.trace.add("generator", f"{asked[call].name}: {error}")
                    else:
                        yield asked[call], call.result()
            finally:
                share.cancel()
                pool.shutdown(wait=False, cancel_futures=True)

    def merge(self, goal: Finding, reply: Reply, current: Submission) -> Submission | None:
        """The solution with what a reply says of one goal, and with the lemmas that it splits that goal into."""
        if reply.cut:
            return None
        return replies.read_for(self.briefing.task, reply.text, goal, current)
