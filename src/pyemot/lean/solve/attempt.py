"""The loop for one task: cheap attempts on every goal, then dear ones on what is left, each round with its verdict."""

import math
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress

from pyemot.budget import Budget
from pyemot.errors import OutOfTime, UnavailableError
from pyemot.lean.runtime.slices import Overtime, at_most
from pyemot.lean.solve import recollection
from pyemot.lean.solve.cores import Cores
from pyemot.lean.solve.goals import Candidate, Unit
from pyemot.lean.solve.judge import Judge
from pyemot.lean.solve.methods import Methods
from pyemot.lean.solve.symbolic import Request
from pyemot.lean.solve.symbolic.assessment import is_faster
from pyemot.lean.tasks.task import Submission
from pyemot.memory import Lesson

Step = Callable[[Unit, Budget, float], None]
"""Work on a unit, with the round's budget and the seconds that are this unit's fair part of it."""
_QUICK_SECONDS = 2.0
_SEARCH_SHARE = 1 / 2
_MOST_SEARCH_SECONDS = 30.0
"""What search gets for a goal before a model is asked. Without a model it gets all the time."""
_FIRST_ROUND_SHARE = 2 / 3
"""A goal may need the lemmas that an open one above it will bring, so time is left for a second search."""
_MENDING_SHARE = 1 / 2
_TESTING_SHARE = 1 / 4
_LEAST_SECONDS = 3.0
_LONG_FILE_LINES = 1000
_MOST_RESERVED = 1 / 3


class Attempt:
    """What is known so far stays in the graph, because the deadline can end `run` anywhere."""

    def __init__(self, methods: Methods, cores: Cores) -> None:
        self.methods, self.cores = methods, cores
        self.graph, self.budget, self.notes = methods.graph, methods.checker.budget, methods.notes
        self.judge = Judge(methods.checker, self.graph, methods.trace)

    def run(self, before_search: Callable[[], None], *, faster: bool = False) -> None:
        """`before_search` waits until search has read the file."""
        self._recall_the_whole()
        self._try_stock_tactics()
        if self._open():
            before_search()
            self.methods.symbolic.host.ready(self.budget)  # Compiled once, before the units share the cores.
        self._round(self._try_cheaply, self._open(), self.budget)
        if "native" in self.graph.task.allowed:
            self._round(self._try_natively, [unit for unit in self._open() if not unit.has_code], self.budget)
        if not self._fails_its_tests():
            with at_most(self.budget, self._search_seconds()) as searching:
                while units := self._worth_searching(searching):
                    self._round(self._search, units, searching)
            self._round(self._ask, self._left() if self.methods.teams else [], self.budget)
        self._assess()
        if faster:
            self._speed_up()

    def accept(self, unit: Unit, candidates: Iterator[Candidate]) -> bool:
        """Put the first candidate forward. A unit alone has its verdict at once, and so may try the next."""
        try:
            for candidate in candidates:
                self.propose(unit, candidate)
                if len(self.graph.units) == 1:
                    self.judge.rule()
                if unit.fresh or (unit.kept and unit.kept.candidate is candidate):
                    return True
            return False
        finally:
            if isinstance(candidates, Generator):
                candidates.close()

    def propose(self, unit: Unit, candidate: Candidate) -> None:
        """Enter a candidate in the graph, with only those of its lemmas that the project lacks."""
        submission = self.methods.citing(unit, candidate.submission, Overtime(self.budget))
        if submission.lemmas or submission.helpers:
            submission, public = self.methods.sharing.named(self.graph.view(unit), submission, Overtime(self.budget))
            self.graph.public |= public
        self.graph.propose(unit, candidate, submission)

    def lesson(self) -> Lesson:
        """One step of corrosion, with what worked reinforced and kept."""
        kept = [(unit, unit.kept.candidate) for unit in self.graph.units if unit.kept and unit.is_verified]
        if not kept:
            return Lesson("lean", self.methods.shown_examples)
        learned = [schema for _, candidate in kept for schema in candidate.lesson.learned]
        for unit, new in kept:
            if new.method != "memory" and not new.is_stock:
                by, slow = "model" if new.by_model else "search", any(each.slow for each in unit.assessments)
                learned.append(recollection.schema_of(self.methods.shape(unit), new.submission, by=by, slow=slow))
        recalled = dict.fromkeys(name for _, candidate in kept for name in candidate.lesson.recalled)
        lessons, schemas = [candidate.lesson for _, candidate in kept], {each.id: each for each in learned}
        helped = {name for lesson in lessons for name in lesson.recalled if name not in lesson.harmful}
        idle = [name for name in recalled if name not in helped]
        return Lesson("lean", list(recalled), success=True, learned=list(schemas.values()), harmful=idle)

    def _round(self, step: Step, units: list[Unit], budget: Budget) -> None:
        """Work on the units side by side. However that ends, what was found gets its verdict."""
        is_alone = len(self.graph.units) == 1
        reserve = 0 if is_alone else min(self.judge.reserve, self.budget.remaining() * _MOST_RESERVED)
        try:
            with at_most(budget, self.budget.remaining() - reserve) as working:
                self.cores.each(units, lambda unit, left: self._timed(step, unit, left, working), working)
        except (OutOfTime, UnavailableError):
            self.judge.rule()
            raise
        self.judge.rule()

    def _timed(self, step: Step, unit: Unit, left: int, budget: Budget) -> None:
        started = self.budget.elapsed()
        try:
            with suppress(OutOfTime):
                budget.check()
                step(unit, budget, budget.remaining() / math.ceil(left / self.cores.share))
        finally:
            for goal in unit.goals:
                goal.seconds += self.budget.elapsed() - started

    def _open(self) -> list[Unit]:
        return [unit for unit in self.graph.units if unit.is_open]

    def _left(self) -> list[Unit]:
        """The open units, and those whose proof rests on something false."""
        false = self.graph.refuted()
        return [unit for unit in self.graph.units if unit.is_open or any(false & set(g.needs) for g in unit.goals)]

    def _recall_the_whole(self) -> None:
        """The memory may know a file of several goals as one task."""
        units = self.graph.units
        whole = self.graph.joined()
        if len(units) > 1 and self.graph.is_whole(whole) and all(unit.is_open for unit in units):
            self.graph.units = [whole]
            try:
                self.accept(whole, self.methods.recalled(whole, self.budget))
            finally:
                self.graph.units = [whole] if whole.kept else units

    def _try_stock_tactics(self) -> None:
        """Lean's own tactics run in the process that has read the file. That pays where search is slow to start."""
        units = [unit for unit in self._open() if not unit.has_code and len(unit.gaps) == 1]
        units = [unit for unit in units if not self.graph.former(unit)]
        is_large = len(self.graph.units) > 1 or self.graph.task.source.count("\n") > _LONG_FILE_LINES
        if units and (is_large or self.methods.symbolic.host.is_cold()):
            seconds = self.budget.remaining() * _TESTING_SHARE
            found = self.methods.checker.stock([unit.gaps[0] for unit in units], seconds)
            for unit in (unit for unit in units if unit.gaps[0] in found):
                self.propose(unit, Candidate(Submission(proof=(found[unit.gaps[0]],)), "search", is_stock=True))

    def _try_cheaply(self, unit: Unit, budget: Budget, seconds: float) -> None:
        if self.accept(unit, self.methods.carried(unit, budget)) or not unit.is_open:
            return
        former = self.graph.former(unit)
        if (not former and self.accept(unit, self.methods.recalled(unit, budget))) or unit.has_code:
            return
        self.methods.refute(unit, budget, budget.remaining() / 2)
        if unit.is_open and former:
            self.accept(unit, self.methods.mended(unit, former, budget, seconds * _MENDING_SHARE))
        if unit.is_open and former:
            self.accept(unit, self.methods.recalled(unit, budget))
        if unit.is_open and len(self.graph.units) > 1:
            request = Request(_QUICK_SECONDS * len(unit.gaps), "quick", self.graph.refuted())
            self.accept(unit, self.methods.searched(unit, budget, request))

    def _try_natively(self, unit: Unit, budget: Budget, seconds: float) -> None:
        """A quick proof with the standard axioms is the better one."""
        if len(self.graph.units) == 1:
            self.accept(unit, self.methods.searched(unit, budget, Request(_QUICK_SECONDS, "quick")))
        with at_most(budget, seconds * _MENDING_SHARE) as share:
            if unit.is_open:
                self.accept(unit, self.methods.natively(unit, share))

    def _fails_its_tests(self) -> bool:
        """Given code that fails the file's own tests needs no proof."""
        if self.judge.passed or self.graph.task.code_holes or not self._open() or not self.graph.has_tests:
            return False
        draft = self.methods.checker.own_tests()
        for unit in self._open() if draft.stage in ("code", "tests") else ():
            unit.failure = draft.explain(1)
            unit.leave("unproved", ())
        return draft.stage in ("code", "tests")

    def _search_seconds(self) -> float:
        if not self.methods.teams:
            return self.budget.remaining()
        turns = max(1, math.ceil(len(self._open()) / self.cores.share))
        return min(self.budget.remaining() * _SEARCH_SHARE, _MOST_SEARCH_SECONDS * turns)

    def _worth_searching(self, budget: Budget) -> list[Unit]:
        """Those with something new to use, or with much more time than they had. The blocked wait for a first round."""
        is_first = any(unit.searched_with is None for unit in self._open())
        if not is_first and budget.remaining() < _LEAST_SECONDS + self.judge.reserve:
            return []
        units = self._open() if is_first else [*self._detours(), *self._open()]
        seconds = budget.remaining() / max(1, math.ceil(len(units) / self.cores.share))
        chosen = []
        for unit in units:
            is_hurried = unit.has("timeout") and 0 < 2 * unit.searched_for < seconds
            if is_hurried or unit.searched_with != self._means(unit):
                unit.searched_with = self._means(unit)
                chosen.append(unit)
        return chosen

    def _detours(self) -> Iterator[Unit]:
        """Blocked units that might be proved without the goals that stay open."""
        for unit in self.graph.units:
            needs = {name for goal in unit.goals for name in goal.needs}
            unavoidable = {name for goal in unit.goals for name in goal.mentions}
            if unit.has("blocked") and not unit.has_code and not needs & unavoidable:
                unit.avoid |= needs
                yield unit

    def _means(self, unit: Unit) -> object:
        return () if unit.has_code else (self.graph.lemmas_above(unit), unit.avoid)

    def _search(self, unit: Unit, budget: Budget, seconds: float) -> None:
        """A statement that resists its first search is tested again, on larger values."""
        is_first = not unit.searched_for
        may_gain = any(other.gaps < unit.gaps for other in self._open()) and not unit.has_code
        share = seconds * _FIRST_ROUND_SHARE if is_first and may_gain else seconds
        unit.searched_with, unit.searched_for = self._means(unit), max(share, 2 * unit.searched_for)
        request = Request(share, "thorough", unit.avoid | self.graph.refuted())
        self.accept(unit, self.methods.searched(unit, budget, request))
        if is_first and unit.is_open and not unit.has_code:
            self.methods.refute(unit, budget, seconds * _TESTING_SHARE, thorough=True)

    def _ask(self, unit: Unit, budget: Budget, seconds: float) -> None:
        with at_most(budget, seconds) as share:
            self.accept(unit, self.methods.written(unit, share))

    def _assess(self) -> None:
        """Verified code stays verified if there is no time left to measure it."""
        with suppress(OutOfTime):
            for unit in self.graph.units:
                if unit.has_code and unit.kept and unit.is_verified and not unit.is_final:
                    unit.assessments = self.methods.assessed(unit, unit.kept.candidate, self.budget)

    def _speed_up(self) -> None:
        """Whatever goes wrong here, the solutions that are already verified stand."""

        def is_from_search(unit: Unit) -> bool:
            return unit.has_code and unit.is_verified and bool(unit.kept and not unit.kept.candidate.by_model)

        def rewrite(unit: Unit, budget: Budget, seconds: float) -> None:
            def measuring_faster(share: Budget) -> Iterator[Candidate]:
                for candidate in self.methods.written(unit, share, faster=True):
                    measured[unit] = self.methods.assessed(unit, candidate, share)
                    if is_faster(measured[unit], unit.assessments):
                        yield candidate

            with at_most(budget, seconds) as share:
                self.accept(unit, measuring_faster(share))

        units = [unit for unit in self.graph.units if is_from_search(unit) and not unit.is_final]
        measured = {unit: unit.assessments for unit in units}
        try:
            self._round(rewrite, units, self.budget)
        except UnavailableError as error:
            self.notes.append(str(error))
        except OutOfTime:
            pass
        for unit in units:
            if is_from_search(unit):
                self.notes.append("No rewrite was proved and measured faster, so the first implementation is kept.")
            else:
                unit.assessments = measured[unit]
                self.notes.append("A model rewrote the code. It is proved, and it measured faster.")
