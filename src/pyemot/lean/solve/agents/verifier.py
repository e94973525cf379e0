"""The verifier checks the code, then each lemma and theorem. It mends what it can, and reports what stays open."""

from dataclasses import replace

from pyemot.lean.runtime.slices import at_most
from pyemot.lean.runtime.verdict import Verdict
from pyemot.lean.solve.agents import borrowing, rules, sketch
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.findings import Finding, Report, explained
from pyemot.lean.solve.agents.review import Review, at
from pyemot.lean.solve.agents.shelf import Shelf
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks import tidy
from pyemot.lean.tasks.task import Submission
from pyemot.models import Model

_REFUTE_SECONDS = 10.0
_DIAGNOSIS_TOKENS = 300


class Verifier:
    def __init__(self, briefing: Briefing, symbolic: Symbolic, shelf: Shelf | None = None) -> None:
        self.briefing, self.checker, self.symbolic = briefing, briefing.checker, symbolic
        self.task, self.budget = briefing.task, briefing.budget
        self.review = Review(briefing, symbolic, shelf or Shelf())
        self.best_code: Submission | None = None
        self._counterexamples: dict[Submission, str] = {}

    def examine(self, written: Submission) -> Report:
        report = self._examine(written)
        summary = "ready for the verdict" if report.finished else report.problem.partition("\n")[0]
        self.briefing.trace.add("verify", summary, report=report.summary)
        return report

    def diagnose(self, model: Model, plan: str, report: Report) -> str:
        """Why a plan failed, in a few sentences for the planner."""
        attempt = self.briefing.attempt(report)
        reply = self.briefing.ask(model, "verifier", _DIAGNOSIS_TOKENS, 0.0, plan=plan, report=report, attempt=attempt)
        return "" if reply.cut else reply.text.strip()

    def _examine(self, written: Submission, *, may_copy: bool = True, may_prove: bool = True) -> Report:
        mended = rules.mended(written, self.briefing.tactics)
        readings = list(dict.fromkeys([*tidy.readings(self.task, written), *tidy.readings(self.task, mended)]))
        code = self._best(list(dict.fromkeys(map(sketch.code_of, readings))), tests=True)
        whole = replace(readings[0], code=code.submission.code, helpers=code.submission.helpers)
        if may_copy and (copied := borrowing.with_copies(self.task, whole, code)):
            return self._examine(copied, may_copy=False, may_prove=may_prove)
        is_faulty = code.stage == "compile" or sketch.has_gap(whole.helpers)
        if may_prove and is_faulty and any(map(sketch.is_theorem, sketch.blocks(whole.helpers))):
            helpers, findings = self.review.run_on_helpers(whole.helpers)
            whole = replace(whole, helpers=helpers)
            if all(finding.is_closed for finding in findings):
                return self._examine(whole, may_copy=False, may_prove=False)
            return Report(whole, "What the code rests on is not finished.", findings=findings, is_about_helpers=True)
        if not code.passed:
            return Report(whole, f"The code is wrong. {explained(code)}")
        if sketch.has_gap(*whole.code, whole.helpers):
            return Report(whole, "The code is wrong. It holds `sorry`.")
        draft = self._best(list(dict.fromkeys(replace(whole, proof=r.proof, lemmas=r.lemmas) for r in readings)))
        if draft.complete:
            return Report(draft.submission, finished=True)
        if finished := self._without_spare_lemmas(draft.submission):
            return finished
        if wrong := self._counterexample(code.submission):
            return Report(draft.submission, wrong)
        self.best_code = code.submission
        return self._report(*self.review.run(draft.submission))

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

    def _without_spare_lemmas(self, submission: Submission) -> Report | None:
        """A lemma that nothing uses need not be proved."""
        pruned = sketch.pruned(submission)
        is_smaller = len(sketch.blocks(pruned.lemmas)) < len(sketch.blocks(submission.lemmas))
        if is_smaller and not sketch.has_gap(pruned.lemmas, *pruned.proof) and self.checker.draft(pruned).complete:
            return Report(pruned, finished=True)
        return None

    def _counterexample(self, code: Submission) -> str:
        """Only a counterexample that Lean confirms condemns the code."""
        if self.task.code_holes and code not in self._counterexamples:
            self._counterexamples[code] = ""
            with at_most(self.budget, _REFUTE_SECONDS) as share:
                if (found := self.symbolic.refute(self.task, code, share)) and found.confirmed:
                    self._counterexamples[code] = f"The code is wrong. It breaks the spec{at(found)}."
        return self._counterexamples.get(code, "")

    def _report(self, submission: Submission, findings: tuple[Finding, ...]) -> Report:
        theorems = [finding for finding in findings if finding.holes]
        if not all(finding.is_closed for finding in theorems):
            return Report(submission, "The code passes, but goals of the proof are open.", findings=findings)
        proved = "\n\n".join(each.texts[0] for each in findings if each.status == "proved" and not each.holes)
        whole = replace(submission, lemmas=proved)
        wanted = sketch.needed(sketch.blocks(submission.lemmas), submission.proof, silent=False)
        problem = "The code passes, but the proof rests on lemmas that are not proved."
        for reading in dict.fromkeys([sketch.pruned(whole), whole]) if all(text in proved for text in wanted) else ():
            if (draft := self.checker.draft(reading)).complete:
                return Report(reading, finished=True)
            if all(finding.status == "proved" for finding in theorems):
                why = explained(draft) or "A step such as `apply?` leaves a gap."
                problem = f"Each part passes alone, but the whole does not. {why}"
        needs = {*map(sketch.name_of, wanted), *(name for finding in theorems for name in finding.needs)}
        return Report(submission, problem, findings=tuple(f for f in findings if f.is_closed or f.name in needs))
