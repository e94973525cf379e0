"""The three agents on one task: write, verify, repair goal by goal, and plan when that stalls."""

from collections.abc import Generator as Stream
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents import sketch
from pyemot.lean.solve.agents.briefing import Briefing, Start
from pyemot.lean.solve.agents.findings import Report
from pyemot.lean.solve.agents.generator import Generator
from pyemot.lean.solve.agents.lookups import Lookups
from pyemot.lean.solve.agents.planner import Planner
from pyemot.lean.solve.agents.shelf import Shelf
from pyemot.lean.solve.agents.verifier import Verifier
from pyemot.lean.solve.retrieval import Retrieval
from pyemot.lean.solve.symbolic import Symbolic
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson, Schema
from pyemot.models import Model
from pyemot.trace import Trace

PLANS = 4
REPAIRS = 3
"""Rounds in a row that bring no progress, after which a plan is given up."""
_MOST_ROUNDS = 30
_MOST_OFFERED = 8
_MOST_QUESTIONS = 3
"""Replies in a row that only look things up, and are not held against a plan."""
_NOT_PASSED = "It failed the final check."
_NOT_FASTER = "It was not kept. Its steps must grow more slowly with the input than those of the slow code."


@dataclass(frozen=True)
class Models:
    """A planner that is named plans first. Only a verifier that is named is asked why a plan failed."""

    generator: Model
    planner: Model | None = None
    verifier: Model | None = None


class Team:
    """`report` is on the latest attempt, and `shelf` holds the lemmas that any attempt has proved."""

    def __init__(
        self,
        models: Models,
        checker: Checker,
        shelf: Shelf,
        symbolic: Symbolic,
        retrieval: Retrieval,
        trace: Trace,
        *,
        efficient: bool = False,
    ) -> None:
        self.models, self.shelf, self.efficient = models, shelf, efficient
        self.briefing = Briefing(checker, retrieval, trace)
        self.planner = Planner(models.planner or models.generator, self.briefing)
        self.generator = Generator(models.generator, self.briefing)
        self.verifier = Verifier(self.briefing, symbolic, shelf)
        self.lookups = Lookups(self.briefing, symbolic, self.verifier.review)
        self.report: Report | None = None
        self._found: Submission | None = None
        self._must_be_faster = False

    @property
    def best_code(self) -> Submission | None:
        return self.verifier.best_code

    @property
    def last_failure(self) -> str:
        return self.report.summary if self.report else ""

    @property
    def open_goals(self) -> tuple[str, ...]:
        return tuple(goal for goal, _ in self.report.goals) if self.report else ()

    @property
    def recalled(self) -> list[str]:
        return self.briefing.recalled

    def solve(
        self, found: Submission, failure: str, open_goals: tuple[str, ...], *, faster: bool = False
    ) -> Iterator[Submission]:
        """Submissions that pass the verifier. With `faster`, what was `found` is proved, and is to be beaten."""
        start = Start(
            None if sketch.is_blank(found) else found, open_goals, failure, faster, self.efficient, self._offered()
        )
        self._found = None if self.efficient else start.found
        self._must_be_faster = faster
        if start.faster and start.found:
            self.planner.rule_out_code(start.found)
        if self.shelf.attempt:
            self.briefing.trace.add("recall", f"an unfinished proof, with {len(self.shelf.lemmas)} lemmas")
            yield from self._examine(self.shelf.attempt)
        self.briefing.gather(start)
        for number in range(1, PLANS + 1):
            plan = self.planner.plan(self.verifier.review.findings) if number > 1 or self.models.planner else ""
            self.lookups.resolve(plan)
            yield from self._pursue(plan)
            if self.report and number < PLANS:
                critic = self.models.verifier
                self.planner.note_failure(
                    self.report, self.verifier.diagnose(critic, plan, self.report) if critic else ""
                )

    def lesson(self, submission: Submission) -> Lesson:
        """Reinforce the examples that were shown, and keep this solution as one."""
        task, briefing = self.briefing.task, self.briefing
        solution = sketch.unmarked(task.render(submission)).strip()
        example = Schema("lean", briefing.query, "example", self.planner.current.splitlines(), solution=solution)
        learned = [replace(example, evidence=[task.id])] if briefing.can_embed else []
        return Lesson("lean", briefing.recalled, learned=learned)

    def _offered(self) -> tuple[str, ...]:
        """Put on the shelf those lemmas of other goals that are about this one's definitions, and that hold here."""
        around = self.briefing.surroundings
        names = {each.short_name for each in around.definitions} - {""}
        taken = {each.command.name for each in around.own} | set(self.shelf.beside(set()))
        free = [lemma for lemma in self.shelf.common if sketch.name_of(lemma) not in taken]
        offered: dict[str, str] = {}
        for lemma in [lemma for lemma in free if names & lexer.words(sketch.statement(lemma))][-_MOST_OFFERED:]:
            more = {sketch.name_of(each): each for each in (*sketch.needed(free, [lemma], silent=False), lemma)}
            if self.briefing.checker.draft(Submission(lemmas="\n\n".join((offered | more).values()))).passed:
                offered |= more
        self.shelf.lemmas += offered.values()
        return tuple(map(sketch.statement, offered.values()))

    def _pursue(self, plan: str) -> Iterator[Submission]:
        """Repair while the open goals get fewer. Where goals taken alone bring nothing, the whole is shown again."""
        fewest, stalls, one_by_one = float("inf"), 0, not plan
        for number in range(_MOST_ROUNDS):
            before = self.report
            one_by_one = one_by_one and _can_go_alone(before)
            if one_by_one:
                yield from self._prove_each()
            elif not (yield from self._write(plan, is_new_plan=bool(plan) and not number)):
                return
            assert self.report
            has_advanced = self.report.distance < fewest or _has_closed_a_lemma(before, self.report)
            fewest, stalls = min(fewest, self.report.distance), 0 if has_advanced else stalls + bool(number)
            is_first = not before or not before.findings
            one_by_one = (has_advanced or not one_by_one) and not (is_first and _has_several_slips(self.report))
            if stalls >= REPAIRS:
                return

    def _write(self, plan: str, *, is_new_plan: bool) -> Stream[Submission, None, bool]:
        """One round on the whole task. It gives False for an attempt that was made before."""
        report = self.report or Report(None)
        keep = [] if is_new_plan else [each.name for each in report.unsettled if each.status == "open"]
        for _ in range(1 + _MOST_QUESTIONS):
            reply = self.generator.write(plan, self.report, self.lookups.answers, is_new_plan=is_new_plan)
            written = self.generator.read(reply, report.submission or self._found, keep)
            if not isinstance(written, str) or not self.lookups.answer(reply.text):
                break
        if isinstance(written, str):
            self.report = replace(report, problem=f"{written}\n{report.problem.removeprefix(written).strip()}".strip())
        elif objection := self.planner.objection(written):
            self.report = replace(report, problem=f"{objection}\n{report.problem}".strip())
            return False
        else:
            yield from self._examine(written)
            self.lookups.answer(reply.text)
        return True

    def _prove_each(self) -> Iterator[Submission]:
        assert self.report
        with closing(self.generator.prove_each(self.report, self.lookups.answers)) as replies:
            for goal, reply in replies:
                assert self.report.submission
                if merged := self.generator.merge(goal, reply, self.report.submission):
                    yield from self._examine(merged)
                self.lookups.answer(reply.text)

    def _examine(self, written: Submission) -> Iterator[Submission]:
        self.report = report = self.verifier.examine(written)
        if report.finished and report.submission:
            self.shelf.keep(report.submission, is_finished=True)
            yield report.submission
            self.shelf.is_finished = False
            self.report = Report(report.submission, _NOT_FASTER if self._must_be_faster else _NOT_PASSED)
        self.lookups.suggest(report)


def _can_go_alone(report: Report | None) -> bool:
    """Lemmas that are only open need nothing of each other. A false one calls for another sketch."""
    goals = report.unsettled if report and not report.is_about_helpers else []
    return all(goal.status == "open" for goal in goals) and any(not goal.holes for goal in goals)


def _has_several_slips(report: Report) -> bool:
    """The failed steps of a first attempt are mostly small, so one call may mend them all."""
    return len(report.unsettled) > 1 and any(goal.was_attempted for goal in report.unsettled)


def _has_closed_a_lemma(before: Report | None, after: Report) -> bool:
    """Splitting a goal makes more of them, and is progress all the same."""
    were_open = {goal.name for goal in before.unsettled} if before else set()
    return any(goal.is_closed and goal.name in were_open for goal in after.findings)
