"""The warm Lean agent: one object that proves, checks and searches lemmas for any number of threads."""

import copy
import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

from pyemot.budget import Budget
from pyemot.errors import EmotError, InputError, OutOfTime, UnavailableError
from pyemot.lean.runtime import lake, projects
from pyemot.lean.runtime.slices import at_most
from pyemot.lean.runtime.toolchain import Toolchain
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.runtime.worker import Workers
from pyemot.lean.solve import broken, reporting, termination
from pyemot.lean.solve.agents import Briefing, Models, Shelves, Team, Verifier
from pyemot.lean.solve.attempt import Attempt
from pyemot.lean.solve.availability import what_is_missing
from pyemot.lean.solve.case import Case, opened
from pyemot.lean.solve.cores import Cores
from pyemot.lean.solve.elsewhere import Elsewhere
from pyemot.lean.solve.goals import Candidate
from pyemot.lean.solve.graph import Graph, preface
from pyemot.lean.solve.methods import Methods, Teams
from pyemot.lean.solve.project import Project
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.solve.retrieval import Lemma, Lemmas, Passages, Retrieval, own_lemmas
from pyemot.lean.solve.sharing import Sharing
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.spec import writing
from pyemot.lean.spec.result import SpecResult
from pyemot.lean.spec.wish import Wish
from pyemot.lean.tasks import choosing, fold, formats, imports, tidy, widening
from pyemot.lean.tasks.task import Task
from pyemot.memory import Embedder, Memory, Scope
from pyemot.models import Model
from pyemot.trace import Trace

_START_SECONDS = 10.0
_ELSEWHERE_SHARE = 3 / 4
_CHANGED = "What it imports was changed while it was being proved, so nothing was kept. Run it again."


@dataclass(frozen=True)
class _Kit:
    """One task's way to the warm processes."""

    toolchain: Toolchain
    workers: Workers
    symbolic: Symbolic
    lemmas: Lemmas
    wait: Callable[[], None] = lambda: None
    """Returns once search has read the beginning of the file."""


@dataclass(frozen=True)
class _Order:
    """How one call of `prove` is to go."""

    models: Models | None
    shelves: Shelves
    trace: Trace
    hide_tests: bool
    faster: bool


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
        embedder: Embedder | None = None,
    ) -> None:
        self.memory = memory
        self.project = projects.named_project(project)
        self._models = Models(generator, planner, verifier) if generator else None
        self._passages = Passages(documents, embedder or (memory.embedder if memory else None))
        self._workers: dict[Toolchain, Workers] = {}
        self._projects: dict[Path, Project] = {}
        self._cores = Cores()
        self._lock = threading.Lock()

    def within(self, scope: Scope) -> Self:
        """The same warm prover, with only what the scope may be shown of the memory. Do not close it."""
        view = copy.copy(self)
        view.memory = self.memory and self.memory.within(scope)
        return view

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
        if task.repair:
            surveyed = self._surveyed(task, budget)
            if isinstance(surveyed, ProofResult):
                return surveyed
            task = surveyed
        project = self._project_of(task)
        order = _Order(models, Shelves(self.memory, project.lemmas), trace, hide_tests=hide_tests, faster=faster)
        measures = self._measures(choosing.within_limit(task), budget)
        own = termination.inserted(task, measures)
        if elsewhere := self._with_importers(own, budget, order):
            own = elsewhere.settling(own)
        result, graph = self._solve(own, budget, order, elsewhere)
        if graph:
            project.note_verified(graph)
        if elsewhere:
            result = replace(
                result, elsewhere=elsewhere.hand_on(own, result.text or result.partial_text or "", project)
            )
        result = termination.restored(result, task, measures)
        if result.verified:
            order.shelves.clear_finished()
            return result
        if graph:
            project.keep(graph)
        problems = dict.fromkeys(shelf.problem for shelf in order.shelves.opened if shelf.problem)
        return replace(result, notes=(*result.notes, *problems))

    def check(self, task: Task, solution: Mapping[str, object], budget: Budget, trace: Trace) -> ProofResult:
        """Give the verdict on someone's solution. Its form is tidied, and nothing else is changed."""

        def judge(kit: _Kit, case: Case) -> ProofResult:
            if task.chosen and not case.graph.is_whole(case.graph.joined()):
                return judge_chosen(kit, case)
            checker = case.checker
            written = case.read(solution, needs_proof=True)
            readings = tidy.readings(checker.task, written)
            moved = [fold.spread(checker.task, reading) for reading in readings if checker.task.is_plain]
            verdict = checker.verdict_on_any(list(dict.fromkeys([*readings, *moved])))
            trace.add("verdict", verdict.reason or "verified", errors="" if verdict.passed else verdict.explain())
            return reporting.of_check(case.graph, verdict, case.added_lines)

        def judge_chosen(kit: _Kit, case: Case) -> ProofResult:
            unit = case.graph.as_one()
            attempt, view = self._attempt(kit, case, None, trace), case.graph.view(unit)
            readings = tidy.readings(view, case.read(solution, needs_proof=True, view=view))
            if attempt.accept(unit, (Candidate(reading, "given", by_model=True) for reading in readings)):
                return reporting.of_attempt(attempt)
            assert attempt.judge.refused
            return reporting.of_check(case.graph, attempt.judge.refused, case.added_lines)

        return self._run(task, budget, trace, judge)

    def complete(self, task: Task, draft: Mapping[str, object], budget: Budget, trace: Trace) -> ProofResult:
        """Finish a draft whose proofs may be missing, fail or hold `sorry`, with no model.

        It is a draft for the chosen goals. If some stay open, the result's `reason` lists them with matching lemmas,
        and `draft` is the mended draft.
        """

        def finish(kit: _Kit, case: Case) -> ProofResult:
            unit = case.graph.as_one()
            attempt, view = self._attempt(kit, case, None, trace), case.graph.view(unit)
            written = case.read(draft, needs_proof=False, view=view)
            with attempt.methods.drafts(view, budget) as checker:
                verifier = Verifier(Briefing(checker, self._retrieval(kit), trace), kit.symbolic)
                report = verifier.examine(written)
            unit.best_code = verifier.best_code
            unit.leave("unproved", tuple(goal for goal, _ in report.goals))
            if report.finished and report.submission:
                attempt.accept(unit, iter([Candidate(report.submission, "given", by_model=True)]))
                return reporting.of_attempt(attempt)
            mended = tidy.write_solution(report.submission or written)
            return replace(reporting.of_attempt(attempt), reason=report.describe(), draft=mended)

        return self._run(task, budget, trace, finish)

    def spec(self, wish: Wish, budget: Budget, trace: Trace, *, use_model: bool = True) -> SpecResult:
        """Write a spec, or test the one that the file has."""
        model = self._models.generator if self._models and use_model else None
        try:
            host = self._kit(wish.task.path, wish.task.source, budget).symbolic.host
        except lake.Unbuilt as error:
            return SpecResult(wish.task.id, "invalid", problems=(str(error),))
        with self._cores.task():
            return writing.specify(wish, host, model, budget, trace)

    def search_lemmas(self, query: str, budget: Budget, limit: int = 10) -> list[Lemma]:
        """Lemmas by words, names or symbols: the project's own first, then Lean's, and Mathlib's if it is there."""
        kit = self._kit(None, None, budget)
        own = own_lemmas(kit.toolchain.project, query, (limit + 1) // 2) if kit.toolchain.project else []
        header = "import Mathlib\n" if kit.toolchain.has_module("Mathlib") else ""
        return [*own, *kit.lemmas.search(header, query, budget, limit - len(own))]

    def toolchain_for(self, path: Path | None = None) -> Toolchain:
        """The toolchain that a task at `path` is checked with, installed if need be."""
        with self._lock:
            return projects.find_toolchain(self.project, path)

    def close(self) -> None:
        with self._lock:
            pools, self._workers = self._workers, {}
        for workers in pools.values():
            workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _kit(self, file: Path | None, text: str | None, budget: Budget) -> _Kit:
        """For a text, as if it stood in a file. What it imports is built first."""
        with budget.paused():
            toolchain = self.toolchain_for(file)
        setup = lake.Setup() if text is None else lake.set_up(toolchain, file, text, budget)
        with self._lock:
            workers = self._workers.setdefault(toolchain, Workers(toolchain)).under(setup)
        symbolic = Symbolic(workers, self.memory and self.memory.unshown)
        return _Kit(toolchain, workers, symbolic, Lemmas(symbolic.host))

    def _project_of(self, task: Task) -> Project:
        root = task.path and projects.find_project(self.project, task.path)
        return self._projects.setdefault(root, Project()) if root else Project()

    def _with_importers(self, own: Task, budget: Budget, order: _Order) -> Elsewhere | None:
        """Work on the file together with the modules that say what its code must do, if there are any."""
        try:
            wider = widening.widened(own) if projects.find_project(self.project, own.path) else None
        except InputError as error:
            return Elsewhere({}, fault=str(error))
        if not wider:
            return None
        result, graph = ProofResult(own.id, "timeout", reason="The time ran out."), None
        with at_most(budget, budget.remaining() * _ELSEWHERE_SHARE) as share:
            result, graph = self._solve(wider.task, share, order, is_joined=True)
        if graph and result.goals:
            self._project_of(own).keep(graph)
            return Elsewhere(wider.files, graph)
        return None if result.goals else Elsewhere(wider.files, fault=f"Read together, they fail. {result.reason}")

    def _solve(
        self, task: Task, budget: Budget, order: _Order, elsewhere: Elsewhere | None = None, *, is_joined: bool = False
    ) -> tuple[ProofResult, Graph | None]:
        """The result, and the graph unless the task has no goals."""
        graphs: list[Graph] = []

        def solve(kit: _Kit, case: Case) -> ProofResult:
            graphs.append(case.graph)
            teams = partial(self._team, kit, order) if order.models else None
            attempt = self._attempt(kit, case, teams, order.trace, is_joined=is_joined)
            try:
                if elsewhere:
                    elsewhere.adopt(attempt)
                attempt.run(kit.wait, faster=order.faster)
            except OutOfTime as error:
                return reporting.of_attempt(attempt, str(error))
            except UnavailableError as error:
                if not attempt.judge.passed:
                    raise
                attempt.notes.append(str(error))
            return reporting.of_attempt(attempt)

        result = self._run(task, budget, order.trace, solve, hide_tests=order.hide_tests, searches=True)
        return result, next(iter(graphs), None)

    def _team(self, kit: _Kit, order: _Order, checker: Checker) -> Team:
        assert order.models
        shelf = order.shelves.open(checker.task, faster=order.faster)
        retrieval = self._retrieval(kit)
        return Team(order.models, checker, shelf, kit.symbolic, retrieval, order.trace, efficient=order.faster)

    def _is_current(self, kit: _Kit, task: Task) -> bool:
        """Whether Lake would still set the file up as it did when the work began."""
        with suppress(lake.Unbuilt):
            return (
                not kit.toolchain.project
                or self._kit(task.path, task.source, Budget()).workers.setup == kit.workers.setup
            )
        return False

    def _surveyed(self, task: Task, budget: Budget) -> Task | ProofResult:
        """The task with a hole for each proof that fails, or why there is none to work on."""
        try:
            kit = self._kit(task.path, task.source, budget)
            adapted = kit.toolchain.adapt(task)
            with Checker(kit.workers, adapted, budget) as checker:
                survey = checker.survey()
        except lake.Unbuilt as error:
            return ProofResult(task.id, "invalid", reason=str(error))
        except OutOfTime as error:
            return ProofResult(task.id, "timeout", reason=str(error))
        if not survey.passed:
            return ProofResult(task.id, "invalid", reason=survey.explain())
        move, lines = len(adapted.source) - len(task.source), reporting.added_lines(task, adapted)
        errors = [replace(error, start=error.start - move, line=error.line - lines) for error in survey.errors]
        try:
            surveyed = broken.with_broken(task, errors)
        except InputError as error:
            return ProofResult(task.id, "invalid", reason=f"Only proofs are repaired. {error}")
        return choosing.choose(surveyed, task.wanted) if task.wanted else surveyed

    def _measures(self, task: Task, budget: Budget) -> list[termination.Measure]:
        """Search runs a task's text, so the task must first pass its own checks."""
        if not termination.unmeasured(task):
            return []
        with suppress(OutOfTime, lake.Unbuilt):
            kit = self._kit(task.path, task.source, budget)
            adapted = kit.toolchain.adapt(task).with_room()
            with Checker(kit.workers, adapted, budget, tests=False) as checker:
                if isinstance(opened(task, checker, hide_tests=True), Case):
                    return termination.infer(kit.symbolic.host, task, adapted, budget)
        return []

    def _retrieval(self, kit: _Kit) -> Retrieval:
        return Retrieval(kit.lemmas, self._passages, self.memory)

    def _attempt(self, kit: _Kit, case: Case, teams: Teams | None, trace: Trace, *, is_joined: bool = False) -> Attempt:
        """A joined file is never written, so its lemmas take no names in the project."""
        project = self._project_of(case.checker.task)
        sharing = Sharing(case.checker, None if is_joined else project)
        methods = Methods(case.checker, case.graph, kit.symbolic, self.memory, teams, trace, project, sharing)
        return Attempt(methods, self._cores)

    def _run(
        self,
        given: Task,
        budget: Budget,
        trace: Trace,
        work: Callable[[_Kit, Case], ProofResult],
        *,
        hide_tests: bool = False,
        searches: bool = False,
    ) -> ProofResult:
        try:
            kit = self._kit(given.path, choosing.within_limit(given).source, budget)
        except lake.Unbuilt as error:
            return ProofResult(given.id, "invalid", reason=str(error))
        unreadable = formats.unreadable_to_lean(given.path) if given.path and given.is_plain else ""
        if unreadable and kit.workers.setup.module:
            return ProofResult(given.id, "invalid", reason=unreadable)
        task = kit.toolchain.adapt(replace(given, tests="") if hide_tests else given).with_room()
        trace.add(
            "task", f"{task.id}, on Lean {kit.toolchain.version}", description=task.description, file=task.render()
        )
        with self._cores.task(), Checker(kit.workers, task, budget, tests=not hide_tests) as checker:
            try:
                kit = _warming(kit, task, budget) if searches and task.path else kit
                case = opened(given, checker, hide_tests=hide_tests)
                result = case if isinstance(case, ProofResult) else case.noted(work(kit, case))
                if isinstance(case, Case):
                    kit.wait()
            except OutOfTime as error:
                result = ProofResult(task.id, "timeout", reason=str(error))
        if searches and result.verified and kit.symbolic.host.is_cold():
            kit.symbolic.host.compile_later()
        if kit.workers.shortage:
            result = reporting.short_of_memory(result, kit.workers.shortage)
        if result.goals and not self._is_current(kit, given):
            result = ProofResult(task.id, "unproved", reason=_CHANGED, lesson=result.lesson)
        notes = (*result.notes, unreadable) if unreadable else result.notes
        if task.dropped_imports:
            notes += (f"Checked against core Lean, without {', '.join(task.dropped_imports)}.",)
        if kit.symbolic.host.problem:
            notes += (what_is_missing(kit.symbolic.host.problem, has_search=kit.symbolic.host.ready(budget)),)
        trace.add("result", result.status, reason=result.reason, file=result.text or result.partial_text or "")
        return replace(
            reporting.in_own_lines(result, given, task),
            candidates=result.candidates + checker.checks,
            lean_version=kit.toolchain.version,
            dropped_imports=task.dropped_imports,
            allowed=task.allowed,
            notes=notes,
            model_calls=budget.usage.calls,
            seconds=round(budget.elapsed(), 3),
            trace=str(trace.path),
        )


def _warming(kit: _Kit, task: Task, budget: Budget) -> _Kit:
    """Search reads the user's file on one core while the verdict reads it on another."""
    kit.workers.preface = preface(task)
    if kit.symbolic.host.is_cold():
        return kit

    def read() -> None:
        with suppress(EmotError):
            kit.symbolic.host.messages(imports.header(task.source), budget, _START_SECONDS)

    thread = threading.Thread(target=read, name="pyemot-reading", daemon=True)
    thread.start()
    return replace(kit, wait=thread.join)
