"""The warm Lean agent: one object that proves, checks and searches lemmas for any number of threads."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime
from pyemot.lean.runtime import projects
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.verdict import Checker, Verdict
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve.agents import Briefing, Models, Team, Verifier
from pyemot.lean.solve.attempt import Attempt
from pyemot.lean.solve.result import ProofResult, Status
from pyemot.lean.solve.retrieval import Lemma, Lemmas, Passages, Retrieval
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks import fold, imports, tidy
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Memory
from pyemot.models import Model
from pyemot.trace import Trace

_SLOW = "The code was read off the spec, and may be as slow as the spec. With a model, --faster looks for better."


@dataclass(frozen=True)
class _Kit:
    """What stays warm for one toolchain."""

    toolchain: Toolchain
    workers: Workers
    symbolic: Symbolic
    lemmas: Lemmas


class Prover:
    """Nothing is started before the first task. Without a `generator`, no model is ever called."""

    def __init__(
        self,
        memory: Memory | None = None,
        *,
        planner: Model | None = None,
        generator: Model | None = None,
        verifier: Model | None = None,
        project: Path | None = None,
        documents: Sequence[Path] = (),
    ) -> None:
        self.memory = memory
        self.project = projects.named_project(project)
        self._models = Models(planner or generator, generator, verifier or generator) if generator else None
        self._passages = Passages(documents, memory.embedder if memory else None)
        self._kits: dict[Toolchain, _Kit] = {}
        self._lock = threading.Lock()

    def prove(
        self,
        task: Task,
        budget: Budget,
        trace: Trace,
        *,
        hide_tests: bool = False,
        faster: bool = False,
        use_model: bool = True,
    ) -> ProofResult:
        """Fill a task's holes. The result's lesson is the caller's to apply."""
        models = self._models if use_model else None
        if faster and not models:
            raise InputError("--faster needs a model.")

        def solve(kit: _Kit, checker: Checker) -> ProofResult:
            retrieval = Retrieval(kit.lemmas, self._passages, self.memory)
            team = Team(models, checker, kit.symbolic, retrieval, trace) if models else None
            attempt = Attempt(checker, kit.symbolic, self.memory, team, trace)
            try:
                attempt.run(faster=faster)
            except OutOfTime as error:
                return _of_attempt(attempt, "timeout", str(error))
            return _of_attempt(attempt, "unproved", "No proof was found.")

        return self._run(replace(task, tests="") if hide_tests else task, budget, trace, solve)

    def check(self, task: Task, solution: Mapping[str, object], budget: Budget, trace: Trace) -> ProofResult:
        """Give the verdict on someone's solution. Its form is tidied, and nothing else is changed."""
        readings = tidy.readings(task, tidy.read_solution(task, solution))

        def judge(_: _Kit, checker: Checker) -> ProofResult:
            verdict = checker.verdict_on_any(readings)
            trace.add("verdict", verdict.reason or "verified", errors="" if verdict.passed else verdict.explain())
            if verdict.passed:
                return _verified(checker.task, verdict, "given")
            is_unknown = any("unknown" in error.text.lower() for error in verdict.errors)
            advice = (imports.GET_MATHLIB,) if is_unknown and checker.task.dropped_imports else ()
            status: Status = "timeout" if verdict.stage == "timeout" else "rejected"
            return ProofResult(task.id, status, reason=verdict.explain(), notes=advice)

        return self._run(task, budget, trace, judge)

    def complete(self, task: Task, draft: Mapping[str, object], budget: Budget, trace: Trace) -> ProofResult:
        """Finish a draft whose proofs may be missing, fail or hold `sorry`, with no model.

        If goals stay open, the result's `reason` lists them with matching lemmas, and `draft` is the mended draft.
        """
        written = tidy.read_solution(task, draft, needs_proof=False)

        def finish(kit: _Kit, checker: Checker) -> ProofResult:
            briefing = Briefing(checker, Retrieval(kit.lemmas, self._passages, self.memory), trace)
            attempt = Attempt(checker, kit.symbolic, self.memory, None, trace)
            attempt.complete(written, Verifier(briefing, kit.symbolic))
            result = _of_attempt(attempt, "unproved", "It failed the final check.")
            if not attempt.report or attempt.report.finished:
                return result
            mended = attempt.report.submission or written
            return replace(result, reason=attempt.report.describe(), draft=tidy.write_solution(mended))

        return self._run(task, budget, trace, finish)

    def search_lemmas(self, query: str, budget: Budget, limit: int = 10) -> list[Lemma]:
        """Lemmas of the toolchain in use, and of Mathlib if it has it, by words, names or symbols."""
        kit = self._kit(None, budget)
        header = "import Mathlib\n" if kit.toolchain.has_module("Mathlib") else ""
        return kit.lemmas.search(header, query, budget, limit)

    def toolchain_for(self, path: Path | None = None) -> Toolchain:
        """The toolchain that a task at `path` is checked with, installed if need be."""
        return self._kit(path, Budget()).toolchain

    def close(self) -> None:
        with self._lock:
            kits, self._kits = self._kits, {}
        for kit in kits.values():
            kit.workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _kit(self, near: Path | None, budget: Budget) -> _Kit:
        with budget.paused(), self._lock:
            found = projects.find_toolchain(self.project, near)
            if found not in self._kits:
                workers = Workers(found)
                self._kits[found] = _Kit(found, workers, Symbolic(workers, self.memory), Lemmas(workers))
            return self._kits[found]

    def _run(
        self, task: Task, budget: Budget, trace: Trace, work: Callable[[_Kit, Checker], ProofResult]
    ) -> ProofResult:
        kit = self._kit(task.path, budget)
        task = kit.toolchain.adapt(task)
        trace.add(
            "task", f"{task.id}, on Lean {kit.toolchain.version}", description=task.description, file=task.render()
        )
        with Checker(kit.workers, task, budget) as checker:
            try:
                result = _unusable(kit.toolchain, checker) or work(kit, checker)
            except OutOfTime as error:
                result = ProofResult(task.id, "timeout", reason=str(error))
        notes = result.notes
        if task.dropped_imports:
            notes += (f"Checked against core Lean, without {', '.join(task.dropped_imports)}.",)
        if kit.symbolic.host.problem:
            notes += (f"Part of search was left out. {kit.symbolic.host.problem.splitlines()[0].rstrip(':')}.",)
        trace.add("result", result.status, reason=result.reason, file=result.text or "")
        return replace(
            result,
            candidates=result.candidates + checker.checks,
            lean_version=kit.toolchain.version,
            dropped_imports=task.dropped_imports,
            notes=notes,
            model_calls=budget.usage.calls,
            seconds=round(budget.elapsed(), 3),
            trace=str(trace.path),
        )


def _unusable(tools: Toolchain, checker: Checker) -> ProofResult | None:
    """The result for a task that is at fault itself."""
    task = checker.task
    if symbol := imports.needs_mathlib(task):
        return ProofResult(task.id, "invalid", reason=f"The task uses Mathlib's {symbol}. {imports.GET_MATHLIB}")
    if problem := projects.build_imports(tools, imports.own_modules(task.source), checker.budget):
        return ProofResult(task.id, "invalid", reason=f"The task's imports do not build.\n{problem}")
    blank = checker.validate()
    if blank.passed:
        return None
    advice = f"\nIt may need {task.dropped_imports[0]}. {imports.GET_MATHLIB}" if task.dropped_imports else ""
    return ProofResult(task.id, "invalid", reason=f"The task is at fault. {blank.explain()}{advice}")


def _verified(task: Task, verdict: Verdict, method: str) -> ProofResult:
    layout = task.layout(verdict.submission)
    code, proofs = layout.filling("code"), layout.filling("proof")
    return ProofResult(
        task.id,
        "verified",
        code="\n\n".join(code) or task.given_code,
        proof="\n\n".join(proofs),
        helpers=verdict.submission.helpers.strip(),
        lemmas=verdict.submission.lemmas.strip(),
        holes={"code": code, "proof": proofs} if len(code) > 1 or len(proofs) > 1 else {},
        text=layout.text,
        method=method,
        axioms=verdict.axioms,
        tests_passed=verdict.tests,
        submission=verdict.submission,
    )


def _of_attempt(attempt: Attempt, otherwise: Status, why: str) -> ProofResult:
    task, notes = attempt.task, tuple(attempt.notes)
    if attempt.verified:
        candidate, verdict = attempt.verified
        result = replace(_verified(task, verdict, candidate.method), slow=candidate.slow)
        notes += (_SLOW,) * candidate.slow
    elif found := attempt.counterexample:
        shown = ", ".join(f"{name} = {value}" for name, value in found.inputs.items())
        reason = f"The statement is false{f' for {shown}' if shown else ''}"
        reason += f", where the code gives {found.output}." if found.output else "."
        example = {"inputs": found.inputs, "output": found.output, "proof": found.lean}
        result = ProofResult(task.id, "refuted", reason=reason, counterexample=example)
    else:
        reason = f"{why} The last failure: {attempt.failure}" if attempt.failure else why
        result = ProofResult(task.id, otherwise, reason=reason, unproved_code=_code_alone(task, attempt.best_code))
    return replace(result, notes=notes, candidates=attempt.searched, lesson=attempt.lesson())


def _code_alone(task: Task, best: Submission | None) -> str:
    if best is None:
        return ""
    folded = fold.foldings(task, best)[0]
    return "\n\n".join(text for text in (folded.helpers, *task.layout(folded).filling("code")) if text)
