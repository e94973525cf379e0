"""What can be tried on one unit: the memory, a search for a counterexample, symbolic search and the agents."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from pyemot.budget import Budget
from pyemot.errors import PromptError
from pyemot.lean.runtime.slices import at_most
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve import mending, recollection
from pyemot.lean.solve.agents import Team
from pyemot.lean.solve.goals import Candidate, Goal, Unit
from pyemot.lean.solve.graph import Graph
from pyemot.lean.solve.judge import ViewChecker
from pyemot.lean.solve.project import Project
from pyemot.lean.solve.result import GoalStatus
from pyemot.lean.solve.retrieval import Lemmas
from pyemot.lean.solve.sharing import Sharing
from pyemot.lean.solve.symbolic import Found, Request, Symbolic
from pyemot.lean.solve.symbolic.assessment import Assessment
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Lesson, Memory
from pyemot.trace import Trace

Teams = Callable[[Checker], Team]
_REPLAY_SECONDS = 2.0
_SAME_SHAPE_SECONDS = 20.0
_NATIVE_SECONDS = 10.0
_MOST_NEAR = 30
_AS_A_GOAL: dict[str, GoalStatus] = {
    "proved": "blocked", "blocked": "blocked", "open": "unproved", "misstated": "unproved", "false": "refuted",
}  # fmt: skip
"""A lemma that passed only a draft waits for its goal's verdict."""
_EXAMPLE_NAME = "this_example"


class Methods:
    """Each yields candidates, and notes in the unit why it has no more. None of them verifies anything."""

    def __init__(
        self,
        checker: Checker,
        graph: Graph,
        symbolic: Symbolic,
        memory: Memory | None,
        teams: Teams | None,
        trace: Trace,
        project: Project,
        sharing: Sharing,
    ) -> None:
        self.checker, self.graph, self.symbolic, self.memory = checker, graph, symbolic, memory
        self.teams, self.trace, self.project = teams, trace, project
        self.sharing = sharing
        self.notes: list[str] = []
        self.shown_examples: list[str] = []
        self._assessed: dict[tuple[Unit, tuple[str, ...], str], tuple[Assessment, ...]] = {}

    def shape(self, unit: Unit) -> recollection.Shape:
        return recollection.Shape(self.graph.view(unit), alone=not self.graph.is_whole(unit))

    def citing(self, unit: Unit, submission: Submission, budget: Budget) -> Submission:
        """The submission without the lemmas that the project has already, if it works with those."""
        if not submission.lemmas:
            return submission
        view = self.graph.view(unit)
        if (shorter := self.sharing.citing(view, submission)) != submission:
            with self.drafts(view, budget) as checker:
                return shorter if checker.draft(shorter).complete else submission
        return submission

    def carried(self, unit: Unit, budget: Budget) -> Iterator[Candidate]:
        """What the project's graph has for the unit. A proof about code that is not written yet must wait for it."""
        if not (proof := self.project.proof_of(self.graph, unit)):
            return
        if waiting := tuple(filter(self.project.is_unwritten, proof.code)):
            unit.draft, unit.dead_end = proof.candidate.submission, "Its code is not written."
            for goal in unit.goals:
                goal.status, goal.needs, goal.mentions = "blocked", waiting, (*goal.mentions, *waiting)
            return
        submission = self.citing(unit, proof.candidate.submission, budget)
        with self.drafts(self.graph.view(unit), budget) as checker:
            draft = checker.draft(submission, tests=unit.has_code)
        self.trace.add("recall", f"{unit.name}: its proof from earlier in this run: {draft.reason or 'it fits'}")
        if draft.complete and not self._evades(unit, submission, budget):
            yield Candidate(submission, proof.candidate.method, proof.candidate.by_model)

    def recalled(self, unit: Unit, budget: Budget) -> Iterator[Candidate]:
        shape = self.shape(unit)
        memory = self.memory and self.memory.for_reuse(ends_task=self.graph.is_whole(unit))
        for found in recollection.recall(memory, shape) if memory else ():
            schema = found.entry.schema
            seconds = _SAME_SHAPE_SECONDS if found.likeness == 1 else _REPLAY_SECONDS
            with self.drafts(shape.task, budget) as checker:
                draft = checker.draft(self.citing(unit, found.submission, budget), tests=True, seconds=seconds)
            self.trace.add(
                "recall", f"{unit.name}: {schema.id}, {found.likeness:.0%} alike: {draft.reason or 'it fits'}"
            )
            if draft.complete and not self._evades(unit, found.submission, budget):
                seen = replace(schema, evidence=[recollection.source(shape.task, found.submission)])
                lesson = Lesson("lean", [schema.id], learned=[seen])
                yield Candidate(found.submission, "memory", found.by_model, lesson)

    def refute(self, unit: Unit, budget: Budget, seconds: float, *, thorough: bool = False) -> None:
        """Statements about given code are tested. Only a counterexample that Lean confirms settles one."""
        view = self.graph.view(unit)
        for goal in unit.goals:
            found = None
            with at_most(budget, seconds) as share:
                if statement := _statement(view, unit, goal):
                    found = self.symbolic.refute_theorem(*statement, share, thorough=thorough)
            if found and found.confirmed:
                goal.status, goal.open_goals = "refuted", ()
                goal.reason, goal.counterexample = found.reason(goal.label), found.record()
                self.trace.add("refute", goal.reason, proof=found.lean)
            elif found and not found.sampled:
                self.notes.append(f"A test suggests that {goal.label} fails{found.where}. Lean did not confirm it.")
        if unit.is_open and not thorough:
            with at_most(budget, seconds) as share:
                unit.dead_end = self.symbolic.false_step(view, share)

    def mended(self, unit: Unit, former: Submission, budget: Budget, seconds: float) -> Iterator[Candidate]:
        view = self.graph.view(unit)
        with at_most(budget, seconds) as share, self.drafts(view, share) as checker:
            if kept := mending.with_gaps(checker, former, partial(self._names_near, view, share)):
                request = Request(seconds, "thorough", self.graph.refuted(), plans=kept[1])
                found = self.symbolic.prove(view, kept[0], share, request)
                unit.tried, unit.mended = unit.tried + found.tried, found.submission
                self.trace.add(
                    "repair",
                    f"{unit.name}: {'mended' if found.proved else 'goals stay open'}",
                    file=view.render(found.submission),
                )
                if found.proved:
                    yield Candidate(found.submission, "repair", lesson=self.symbolic.lesson(found))

    def natively(self, unit: Unit, budget: Budget) -> Iterator[Candidate]:
        """The tactics that trust the compiler, for a user who does."""
        view = self.graph.view(unit)
        names = [each.name for each in lexer.commands(view.source) if each.keyword in ("def", "abbrev") and each.name]
        used = recollection.Shape(view, alone=True).declared
        unfolding = f"simp only [{', '.join(name for name in names if name in used)}] at *"
        with self.drafts(view, budget) as checker:
            for proof in ("bv_decide", f"intros\n{unfolding}\nbv_decide", "native_decide"):
                submission = Submission(proof=(proof,) * len(view.proof_holes))
                if checker.draft(submission, seconds=_NATIVE_SECONDS).complete:
                    yield Candidate(submission, "search")

    def searched(self, unit: Unit, budget: Budget, request: Request) -> Iterator[Candidate]:
        view = self.graph.view(unit)
        if unit.has_code:
            with at_most(budget, request.seconds) as share:
                unit.leave("timeout")
                yield from self._synthesized(unit, view, share)
            return
        found = self.symbolic.prove(view, unit.partial, budget, request)
        unit.tried += found.tried
        unit.partial = Submission() if found.proved else found.submission
        unit.leave("unproved" if found.exhausted and request.effort == "thorough" else "timeout", found.open_goals)
        if found.proved:
            yield self._candidate(unit, view, found)
        else:
            self.trace.add("search", f"{unit.name}: no proof from the {request.effort} search")

    def written(self, unit: Unit, budget: Budget, *, faster: bool = False) -> Iterator[Candidate]:
        assert self.teams
        found = unit.partial if unit.partial.code else unit.best_code or unit.mended or unit.partial
        known = unit.kept.candidate.submission if faster and unit.kept else found
        stuck = tuple(dict.fromkeys(text for goal in unit.goals for text in goal.open_goals))
        with self.drafts(self.graph.view(unit), budget) as checker:
            team = self.teams(checker)
            unit.leave("timeout")
            try:
                for submission in team.solve(known, unit.failure, stuck, faster=faster):
                    lesson = team.lesson(submission)
                    lesson = replace(lesson, learned=[*lesson.learned, *self.symbolic.habits_in(submission)])
                    yield Candidate(submission, "model", by_model=True, lesson=lesson)
                unit.leave("unproved")
            except PromptError as error:  # other goals' prompts may do, so it must not end the task
                self.notes.append(str(error))
                unit.leave("unproved")
            finally:
                unit.best_code = team.best_code or unit.best_code
                unit.draft = team.shelf.attempt
                lemmas = (each for each in team.verifier.review.findings if not each.holes)
                self.graph.note_lemmas(unit, {each.texts[0]: _AS_A_GOAL[each.status] for each in lemmas})
                for goal in unit.goals if team.open_goals and not unit.kept else ():
                    goal.open_goals = team.open_goals
                unit.failure = team.last_failure or unit.failure
                self.shown_examples += team.recalled

    def assessed(self, unit: Unit, candidate: Candidate, budget: Budget) -> tuple[Assessment, ...]:
        found = self._assess(unit, candidate.submission, budget)
        for each in found:
            steps = ", ".join(map(str, each.steps)) or "none could be counted"
            self.trace.add("measure", f"{each.function}: steps as the inputs double: {steps}")
        return found

    @contextmanager
    def drafts(self, view: Task, budget: Budget) -> Iterator[Checker]:
        with ViewChecker(self.checker.workers, view, budget, tests=self.checker.tests) as checker:
            try:
                yield checker
            finally:
                self.checker.checks += checker.checks

    def _names_near(self, view: Task, budget: Budget, name: str) -> Iterator[str]:
        """Where a theorem that is gone may have gone: among the file's own, then among the imported ones."""
        earlier = (each for each in lexer.commands(view.source)[:-1] if each.keyword in lexer.THEOREMS)
        yield from mending.likest(name, (full_name(view.source, each.start) for each in earlier))
        imported = Lemmas(self.symbolic.host).search(self.checker.header, name, budget, _MOST_NEAR)
        yield from mending.likest(name, (lemma.name for lemma in imported))

    def _assess(self, unit: Unit, submission: Submission, budget: Budget) -> tuple[Assessment, ...]:
        key = (unit, submission.code, submission.helpers)
        if key not in self._assessed:
            self._assessed[key] = self.symbolic.assess(self.graph.view(unit), submission, budget)
        return self._assessed[key]

    def _evades(self, unit: Unit, submission: Submission, budget: Budget) -> bool:
        """Whether code meets a weak spec by computing nothing. Its hole is then unspecified."""
        evading = [each for each in self._assess(unit, submission, budget) if each.evades] if unit.has_code else []
        for each in evading:
            goal = next((goal for goal in unit.goals if goal.name == each.function), unit.goals[0])
            goal.status, goal.reason = "unspecified", each.choice()
            self.trace.add("measure", goal.reason)
        return bool(evading)

    def _synthesized(self, unit: Unit, view: Task, budget: Budget) -> Iterator[Candidate]:
        """Code that fails its tests is passed over, which the verdict on a unit alone sees for itself."""
        exhausted = True
        with self.drafts(view, budget) as checker:
            for found in self.symbolic.synthesize(view, budget):
                unit.tried, exhausted = found.tried, exhausted and (found.proved or found.exhausted)
                if not found.proved:
                    code = replace(found.submission, proof=(), lemmas="")
                    self.trace.add("search", f"{unit.name}: found code, but no proof", file=view.render(code))
                    if not unit.best_code and checker.draft(code, tests=True).passed:
                        unit.best_code, unit.partial = code, found.submission
                        unit.leave("timeout", found.open_goals)
                elif self._evades(unit, found.submission, budget):
                    unit.best_code, unit.partial = None, Submission()
                    unit.leave("unproved", ())
                    return
                elif len(self.graph.units) == 1 or checker.draft(found.submission, tests=True).passed:
                    yield self._candidate(unit, view, found)
        unit.leave("unproved" if exhausted and self.symbolic.has_time(budget) else "timeout")

    def _candidate(self, unit: Unit, view: Task, found: Found) -> Candidate:
        self.trace.add(
            "search", f"{unit.name}: found a proof", by=", ".join(found.schemas), file=view.render(found.submission)
        )
        return Candidate(found.submission, "search", lesson=self.symbolic.lesson(found))


def _statement(view: Task, unit: Unit, goal: Goal) -> tuple[str, str] | None:
    """The view up to one theorem, and a name by which to test it. A definition has no statement."""
    layout = view.layout()
    gap = [span for span in layout.spans if span.kind == "proof"][unit.gaps.index(goal.gaps[-1])]
    owner, text = places.owner(layout.text, gap.start), layout.text[: places.extent(layout.text, gap.start)[1]]
    if owner.keyword == "example":
        rest = text[owner.keyword_at :].removeprefix("example")
        return f"{text[: owner.keyword_at]}theorem {_EXAMPLE_NAME}{rest}", _EXAMPLE_NAME
    return (text, goal.name) if owner.keyword in lexer.THEOREMS else None
