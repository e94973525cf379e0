"""A task once Lean has read it: its goals, or why it has none."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from pyemot.errors import InputError
from pyemot.lean.runtime.outline import Outline
from pyemot.lean.runtime.verdict import Checker, Verdict
from pyemot.lean.solve import notation, reporting
from pyemot.lean.solve.graph import Graph, with_kinds
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import formats, imports, tidy
from pyemot.lean.tasks.task import Submission, Task


@dataclass(frozen=True)
class Case:
    """`guessed` is the task as it was before Lean said which holes are proofs."""

    guessed: Task
    checker: Checker
    graph: Graph
    outline: Outline
    added_lines: int
    undeclared: tuple[str, ...] = ()

    def read(self, solution: Mapping[str, object], *, needs_proof: bool, view: Task | None = None) -> Submission:
        """A proof that stands for a term in a definition may also be given as code."""
        task = self.checker.task
        try:
            return tidy.read_solution(view or task, solution, needs_proof=needs_proof)
        except InputError as error:
            if task == self.guessed or (view and len(view.gaps) < len(task.gaps)):
                raise
            with suppress(InputError):
                written = tidy.read_solution(self.guessed, solution, needs_proof=needs_proof)
                moved = task.submission(dict(enumerate(self.guessed.texts(written))))
                return replace(written, code=moved.code, proof=moved.proof)
            raise error from None

    def noted(self, result: ProofResult) -> ProofResult:
        typos = (str(replace(name, line=name.line - self.added_lines)) for name in self.outline.auto_bound)
        return replace(result, notes=(*result.notes, *self.undeclared, *typos))


def opened(given: Task, checker: Checker, *, hide_tests: bool) -> Case | ProofResult:
    """The task's goals, or else the result for a task that has none or is at fault itself."""
    task = checker.task
    if symbol := imports.needs_mathlib(task):
        return ProofResult(task.id, "invalid", reason=f"The task uses Mathlib's {symbol}. {imports.GET_MATHLIB}")
    blank, added = checker.validate(), reporting.added_lines(given, task)
    if blank.passed and (blank.outline.idle or not task.gaps) and task.is_plain:
        return _without_idle(given, checker, blank.outline.idle, hide_tests)
    if blank.stage in ("memory", "timeout"):
        return ProofResult(task.id, "timeout", reason=blank.reason)
    if not blank.passed:
        cause = "".join(f"{sentence}\n" for sentence in notation.undeclared(checker))
        reason = f"The task is at fault. {cause}{reporting.explain(blank, added)}{_advice(task, checker, blank)}"
        return ProofResult(task.id, "invalid", reason=reason)
    checker.task = with_kinds(task, blank.outline)
    graph = Graph(checker.task, blank.outline, hide_tests=hide_tests)
    if task.proof_only and checker.task.code_holes:
        raise formats.no_code_yet(checker.task.code_holes[0])
    if not graph.units:
        goals = tuple(map(reporting.goal_record, graph.goals))
        return ProofResult(task.id, "invalid", reason="No theorem says what the code must do.", goals=goals)
    return Case(task, checker, graph, blank.outline, added, notation.undeclared(checker))


def _without_idle(given: Task, checker: Checker, idle: tuple[int, ...], hide_tests: bool) -> Case | ProofResult:
    """A `sorry` that Lean never comes to is no hole."""
    task = checker.task
    bare = replace(task, holes=tuple(hole for hole in task.holes if hole.kind != "above")).without_gaps(idle)
    checker.task = bare.with_room()
    if bare.gaps and (bare.chosen or not task.chosen):
        return opened(given, checker, hide_tests=hide_tests)
    verdict = checker.verdict(Submission(), partial=bool(bare.gaps))
    if not verdict.passed:
        return ProofResult(task.id, "unproved", reason=verdict.explain())
    result = reporting.verified(checker.task, Submission(), "given", verdict)
    why = "Lean never comes to the `sorry`, so there was nothing to fill." if idle else "No proof fails."
    return replace(result, notes=(why, *result.notes, *notation.undeclared(checker)))


def _advice(task: Task, checker: Checker, blank: Verdict) -> str:
    if imports.may_need_mathlib(task):
        return f"\nIt may need {task.dropped_imports[0]}. {imports.GET_MATHLIB}"
    if (project := checker.workers.toolchain.project) and "imports" in blank.reason:
        return (
            f"\nIt was read in the project at {project}. Without one, as with --project none, Mathlib may be missing."
        )
    return ""
