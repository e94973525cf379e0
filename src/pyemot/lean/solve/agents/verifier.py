"""The verifier checks the code, then the proof. It mends what it can, and reports only what stays open."""

from dataclasses import dataclass, field, replace

from pyemot import templates
from pyemot.lean.runtime.slices import at_most
from pyemot.lean.runtime.verdict import Verdict
from pyemot.lean.solve.agents import isolation, rules
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.retrieval import Lemma
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks import lexer, tidy
from pyemot.lean.tasks.task import Submission
from pyemot.models import Model

_REFUTE_SECONDS = 10.0
_CLOSE_SECONDS = 15.0
_MOST_GOALS = 4
_LONGEST = 1500
_DIAGNOSIS_TOKENS = 300


@dataclass(frozen=True)
class Report:
    """`submission` is the attempt as mended, with `sorry` at the open `goals`."""

    submission: Submission | None
    problem: str = ""
    finished: bool = False
    cuts: list[isolation.Cut] = field(default_factory=list)
    goals: list[tuple[str, list[Lemma]]] = field(default_factory=list)

    @property
    def summary(self) -> str:
        parts = [
            self.problem,
            *(f"`{cut.step}`: {cut.error}" for cut in self.cuts[:1]),
            *(g for g, _ in self.goals[:1]),
        ]
        return "\n".join(parts)[:_LONGEST]

    def describe(self) -> str:
        """The whole report, as the generator reads it."""
        return templates.render("lean/solve/agents/prompts/report.jinja", report=self, attempt="")


class Verifier:
    def __init__(self, briefing: Briefing, symbolic: Symbolic) -> None:
        self.briefing, self.checker, self.symbolic = briefing, briefing.checker, symbolic
        self.task, self.budget = briefing.task, briefing.budget
        self.best_code: Submission | None = None
        self._counterexamples: dict[Submission, str] = {}

    def examine(self, written: Submission) -> Report:
        report = self._examine(written)
        summary = "ready for the verdict" if report.finished else report.problem.partition("\n")[0]
        self.briefing.trace.add("verify", summary, report=report.summary)
        return report

    def diagnose(self, model: Model, plan: str, report: Report) -> str:
        """Why a plan failed, in a few sentences for the planner."""
        attempt = self.task.render(report.submission).strip() if report.submission else ""
        reply = self.briefing.ask(model, "verifier", _DIAGNOSIS_TOKENS, 0.0, plan=plan, report=report, attempt=attempt)
        return "" if reply.cut else reply.text.strip()

    def _examine(self, written: Submission) -> Report:
        mended = rules.mended(written, self.briefing.tactics)
        readings = list(dict.fromkeys([*tidy.readings(self.task, written), *tidy.readings(self.task, mended)]))
        code = self._best(list(dict.fromkeys(_code_of(reading) for reading in readings)), tests=True)
        whole = replace(readings[0], code=code.submission.code, helpers=code.submission.helpers)
        if not code.passed:
            return Report(whole, f"The code is wrong. {code.explain()}")
        if any(token.text in ("sorry", "admit") for text in whole.code for token in lexer.tokens(text)):
            return Report(whole, "The code is wrong. It holds `sorry`.")
        draft = self._best(list(dict.fromkeys(replace(whole, proof=r.proof, lemmas=r.lemmas) for r in readings)))
        if draft.complete:
            return Report(draft.submission, finished=True)
        if wrong := self._counterexample(code.submission):
            return Report(draft.submission, wrong)
        self.best_code = code.submission
        return self._mend_proof(draft)

    def _best(self, readings: list[Submission], *, tests: bool = False) -> Verdict:
        """The first reading that passes, or else the one that gets furthest."""
        drafts = []
        for reading in readings:
            drafts.append(self.checker.draft(reading, tests=tests))
            if drafts[-1].stage not in ("parse", "compile"):
                return drafts[-1]
        return min(
            reversed(drafts), key=lambda d: (d.stage == "parse", len(d.errors), -d.errors[0].line if d.errors else 0)
        )

    def _counterexample(self, code: Submission) -> str:
        """Only a counterexample that Lean confirms condemns the code."""
        if self.task.code_holes and code not in self._counterexamples:
            self._counterexamples[code] = ""
            with at_most(self.budget, _REFUTE_SECONDS) as share:
                if (found := self.symbolic.refute(self.task, code, share)) and found.confirmed:
                    inputs = ", ".join(f"{name} = {value}" for name, value in found.inputs.items())
                    gives = f", where it gives {found.output}" if found.output else ""
                    self._counterexamples[code] = f"The code is wrong. It breaks the spec for {inputs}{gives}."
        return self._counterexamples.get(code, "")

    def _mend_proof(self, draft: Verdict) -> Report:
        isolated, cuts = isolation.isolate(self.checker, draft)
        if isolated.complete:
            return Report(isolated.submission, finished=True)
        if not isolated.passed:
            return Report(
                isolated.submission, f"The code passes, but the proof does not. {isolated.explain()}", cuts=cuts
            )
        submission, goals = isolation.open_goals(self.checker, isolated.submission)
        with at_most(self.budget, min(_CLOSE_SECONDS, self.budget.remaining() / 3)) as share:
            closed = self.symbolic.fill_gaps(self.task, submission, share)
            if closed != submission and (after := self.checker.draft(closed)).passed:
                if after.complete:
                    return Report(closed, finished=True)
                submission, goals = isolation.open_goals(self.checker, closed)
        hints = [(goal[:_LONGEST], self.briefing.lemmas(_query(goal), 6)) for goal in goals[:_MOST_GOALS]]
        cuts = [replace(cut, error=cut.error[:_LONGEST]) for cut in cuts[:_MOST_GOALS]]
        return Report(submission, "The code passes, but goals of the proof are open.", cuts=cuts, goals=hints)


def _code_of(submission: Submission) -> Submission:
    return Submission(submission.code, helpers=submission.helpers)


def _query(goal: str) -> str:
    """A goal's target, then the types of its variables."""
    context, _, target = goal.rpartition("⊢")
    return " ".join([target, *(word for word in ("List", "Array", "Int", "Nat", "String") if word in context)])
