"""Gives what has been found to the verdict, many goals at a time, and keeps what passes."""

from dataclasses import replace

from pyemot.lean.runtime.slices import Overtime
from pyemot.lean.runtime.verdict import DRAFT_SECONDS, Checker, Verdict
from pyemot.lean.solve.goals import Unit, Work
from pyemot.lean.solve.graph import Graph
from pyemot.lean.tasks import fold, lexer
from pyemot.lean.tasks.task import Submission
from pyemot.trace import Trace

_START_SECONDS = 2.0
_SECONDS_A_GOAL = 0.75


class Judge:
    """Used by one thread. `passed` is the last verdict that passed, and covers all that is kept."""

    def __init__(self, checker: Checker, graph: Graph, trace: Trace) -> None:
        self.checker, self.graph, self.trace = checker, graph, trace
        self.passed: Verdict | None = None
        self.refused: Verdict | None = None
        """The first verdict that failed."""
        self._seconds = checker.budget.elapsed()
        """What the last verdict took, or at first the time so far. It tells how fast this machine is just now."""

    @property
    def reserve(self) -> float:
        """The time to keep for the next verdict."""
        return _START_SECONDS + 2 * self._seconds + _SECONDS_A_GOAL * sum(not u.kept for u in self.graph.units)

    def rule(self) -> None:
        """Judge everything fresh."""
        self._admit([unit for unit in self.graph.units if unit.fresh])

    def without_blocked(self) -> Verdict | None:
        """The verdict on the verified goals alone, which is what gets written."""
        works = [unit.kept for unit in self.graph.units if unit.kept and unit.is_verified]
        if len(works) == sum(bool(unit.kept) for unit in self.graph.units):
            return self.passed
        return self._verdict(works) if works else None

    def _admit(self, units: list[Unit]) -> None:
        """One faulty candidate costs only itself: a set that fails is halved."""
        if not units:
            return
        works = [work for unit in self.graph.units if (work := unit.fresh if unit in units else unit.kept)]
        verdict = self._verdict(works)
        if not verdict.passed and len(units) > 1:
            self._admit(units[: len(units) // 2])
            self._admit(units[len(units) // 2 :])
            return
        for unit in units:
            unit.kept, unit.fresh = unit.fresh if verdict.passed else unit.kept, None
        if verdict.passed:
            self.passed = verdict
            self.graph.settle(verdict.goals)
        else:
            self.refused = self.refused or verdict
            units[0].failure, units[0].partial = verdict.explain(1), Submission()
            units[0].leave("timeout" if verdict.stage == "timeout" else "unproved")
        for unit in units:
            outcome = f"{unit.goals[0].status}, from {unit.kept.candidate.method}" if unit.kept else ""
            summary = f"{unit.name}: {outcome if verdict.passed else verdict.reason}"
            self.trace.add("verdict", summary, errors="" if verdict.passed else verdict.explain())

    def _verdict(self, works: list[Work]) -> Verdict:
        """What was found in time gets its verdict, even if that ends a little after the deadline."""
        budget = self.checker.budget
        started, self.checker.budget = budget.elapsed(), Overtime(budget)
        try:
            return self._verdict_on(self.graph.submission(works), sum(len(work.texts) for work in works))
        finally:
            self._seconds, self.checker.budget = budget.elapsed() - started, budget

    def _verdict_on(self, submission: Submission, filled: int) -> Verdict:
        """A file with every hole filled may still rest on another `sorry`. The partial verdict says where."""
        graph = self.graph
        if filled == len(graph.task.gaps):
            verdict = self.checker.verdict_on_any(list(map(graph.finished, fold.foldings(graph.task, submission))))
            if verdict.stage != "axioms":
                return verdict
        return self.checker.verdict(graph.finished(submission), partial=True)


class ViewChecker(Checker):
    """Drafts for one unit's view. Other goals are still `sorry` there, which a draft need not answer for."""

    def draft(self, submission: Submission, *, tests: bool = False, seconds: float = DRAFT_SECONDS) -> Verdict:
        verdict = super().draft(submission, tests=tests, seconds=seconds)
        written = (verdict.layout.text[span.start : span.end] for span in verdict.layout.spans)
        if any(lexer.words(text) & {"sorry", "admit", "stop", "sorryAx"} for text in written):
            return verdict
        if not all(goal.complete for goal in verdict.goals):
            return verdict
        return replace(verdict, axioms=tuple(name for name in verdict.axioms if name != "sorryAx"))
