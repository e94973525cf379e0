"""Takes a solution apart into goals. Each lemma is checked, tested, mended and searched by itself."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from pyemot.lean.runtime.slices import at_most
from pyemot.lean.solve.agents import sketch
from pyemot.lean.solve.agents.briefing import Briefing
from pyemot.lean.solve.agents.findings import Finding, explained
from pyemot.lean.solve.agents.shelf import Shelf
from pyemot.lean.solve.retrieval.lemmas import target_of
from pyemot.lean.solve.steps import cutting
from pyemot.lean.solve.symbolic import Counterexample, Symbolic
from pyemot.lean.tasks import declarations, lexer
from pyemot.lean.tasks.task import Submission

_TEST_SECONDS = 10.0
_SEARCH_SECONDS = 15.0
_AGAIN_SECONDS = 6.0
"""For a goal that search has failed on, and that only has new lemmas above it."""
_SHARE = 1 / 4
"""Of the time that is left, the most that one search gets."""
_MOST_GOALS = 4
_LEMMAS_FOR_A_GOAL = 6
_LONGEST_GOAL = 1500


class Review:
    """The goals of one solution. Each sees those above it as statements alone, so a check costs only its own proof."""

    def __init__(self, briefing: Briefing, symbolic: Symbolic, shelf: Shelf) -> None:
        self.briefing, self.checker, self.symbolic, self.shelf = briefing, briefing.checker, symbolic, shelf
        self.task, self.budget = briefing.task, briefing.budget
        self.findings: list[Finding] = []
        self._code = Submission()
        self._names: set[str] = set()
        self._known: dict[object, tuple[list[str], Finding]] = {}
        """The last finding on each text, with the statements that stood above it."""

    def run(self, written: Submission) -> tuple[Submission, tuple[Finding, ...]]:
        """The solution as mended, and how its goals stand. Its code must have passed a draft."""
        self._code, self.findings = sketch.code_of(written), []
        self.shelf.keep(written)
        stated = {sketch.name_of(block): block for block in sketch.blocks(written.lemmas)}
        shelved = self.shelf.beside({*stated, *map(sketch.name_of, sketch.blocks(written.helpers))})
        self._names = {*stated, *shelved, *(command.name for command in lexer.commands(self.task.source))}
        for name, text in sketch.in_order(shelved | stated).items():
            if name in stated:
                self._record(self._settled(Finding(name, (text,))))
            elif self._holds(goal := Finding(name, (text,))):
                self._record(replace(goal, status="proved"))
        for goal in self._theorems(written):
            self._record(self._settled(goal))
        proofs = {hole: text for each in self.findings for hole, text in zip(each.holes, each.texts, strict=False)}
        lemmas = "\n\n".join(each.texts[0] for each in self.findings if not each.holes)
        mended = replace(self._code, proof=tuple(proofs[hole] for hole in sorted(proofs)), lemmas=lemmas)
        self.shelf.keep(mended)
        return mended, tuple(self.findings)

    def run_on_helpers(self, helpers: str) -> tuple[str, tuple[Finding, ...]]:
        """The same for the declarations above the code, where the code itself needs proofs."""
        self._code, self.findings = Submission(), []
        stated = {sketch.name_of(block): block for block in sketch.blocks(helpers)}
        self._names = {*stated, *(command.name for command in lexer.commands(self.task.source))}
        for name, text in stated.items():
            self._record(self._settled(Finding(name, (text,))))
        return "\n\n".join(each.texts[0] for each in self.findings), tuple(self.findings)

    @property
    def context(self) -> Submission:
        """The code and the statements of the last solution. All of it has passed the guard."""
        return replace(self._code, lemmas="\n\n".join(self._statements()))

    def _theorems(self, written: Submission) -> Iterator[Finding]:
        names = [hole.declaration or "example" for hole in self.task.proof_holes]
        for name in dict.fromkeys(names):
            holes = tuple(index for index, other in enumerate(names) if other == name)
            yield Finding(name, tuple(written.part("proof", hole) or "sorry" for hole in holes), holes)

    def _record(self, finding: Finding) -> None:
        if finding.is_closed:
            waiting = {each.name for each in self._used_by(finding) if not each.is_closed}
            finding = replace(finding, status="blocked" if waiting else "proved", needs=tuple(sorted(waiting)))
            if not finding.holes:
                self.shelf.add(finding.texts[0])
        self._known[self._code, finding.holes, finding.texts] = (self._statements(), finding)
        self.findings.append(finding)

    def _settled(self, goal: Finding) -> Finding:
        above, before = self._known.get((self._code, goal.holes, goal.texts), (None, None))
        if before and above == self._statements():
            return before
        for texts in [goal.texts, *((text,) for text in ([] if goal.holes else self.shelf.proofs_of(goal.texts[0])))]:
            if self._holds(replace(goal, texts=texts)):
                return replace(goal, texts=texts, status="proved")
        goal = self._tested(goal)
        used = lexer.words("\n".join(goal.texts))
        unusable = [each.name for each in self.findings if each.status == "misstated" and each.name in used]
        if unusable and goal.status == "open":
            return replace(goal, problem=f"Its proof was not checked, since it uses `{unusable[0]}`.")
        if goal.status == "open":
            goal = self._worked_on(replace(goal, cuts=before.cuts if before else ()), is_new=not before)
        self.briefing.trace.add("goal", f"{goal.name}: {'closed' if goal.is_closed else goal.status}")
        return goal

    def _holds(self, goal: Finding) -> bool:
        above, before = self._known.get((self._code, goal.holes, goal.texts), (None, None))
        if before and above == self._statements():
            return before.is_closed
        return not sketch.has_gap(*goal.texts) and self.checker.draft(self._placed(goal)).passed

    def _tested(self, goal: Finding) -> Finding:
        """A lemma's statement must compile, and stand up to tests. The task's own were tested with the code."""
        if goal.holes or not sketch.is_theorem(goal.texts[0]):
            return goal
        alone = self._placed(replace(goal, texts=(sketch.assumed(goal.texts[0]),)))
        if not (draft := self.checker.draft(alone)).passed:
            return replace(goal, status="misstated", problem=explained(draft, most=1))
        found = None
        with at_most(self.budget, min(_TEST_SECONDS, self.budget.remaining() * _SHARE)) as share:
            text = sketch.through_lemmas(self.task, alone)
            found = self.symbolic.refute_theorem(text, goal.name, share, thorough=False)
        if found and found.confirmed:
            return replace(goal, status="false", problem=f"It fails{at(found)}.")
        if found and not found.sampled:
            return replace(goal, problem=f"A test suggests that it fails{at(found)}.")
        return goal

    def _worked_on(self, goal: Finding, *, is_new: bool) -> Finding:
        """Cut out what fails, and search at the gaps. Failing that, search with none of the author's steps."""
        draft, cuts = cutting.isolate(self.checker, self.checker.draft(self._placed(goal)))
        goal = replace(goal, cuts=tuple(cuts[:_MOST_GOALS]) or goal.cuts)
        seconds = _SEARCH_SECONDS if is_new else _AGAIN_SECONDS
        if draft.passed:
            goal = self._with_goals(self._taken(goal, draft.submission))
            if sketch.has_gap(*goal.texts) and (better := self._searched(goal, seconds)):
                goal = self._with_goals(better)
            if not sketch.has_gap(*goal.texts):
                return replace(goal, status="proved", problem="", cuts=())
        else:
            goal = replace(goal, problem=f"{goal.problem}\n{explained(draft)}".strip())
        bare = _bare(goal)
        if bare and (found := self._searched(bare, seconds, whole=True)):
            return replace(found, status="proved", problem="", cuts=(), goals=())
        return goal

    def _with_goals(self, goal: Finding) -> Finding:
        if not sketch.has_gap(*goal.texts):
            return replace(goal, goals=())
        submission, goals = cutting.open_goals(self.checker, self._placed(goal))
        premises = self.briefing.retrieval.lemmas.premises(self.task, submission, self.budget, _LEMMAS_FOR_A_GOAL)
        shown = [
            (text[-_LONGEST_GOAL:], tuple(premises.get(target_of(text), ())) if number < _MOST_GOALS else ())
            for number, text in enumerate(goals)
        ]
        return replace(self._taken(goal, submission), goals=tuple(shown))

    def _searched(self, goal: Finding, seconds: float, *, whole: bool = False) -> Finding | None:
        """The goal with some gaps closed, or with `whole` all of them. Search never sees what is false."""
        if any(each.status == "false" for each in self._used_by(goal, silent=False)):
            return None
        false = {each.name for each in self.findings if each.status == "false"}
        sound = [each for each in self._usable() if not false & {each.name, *each.needs}]
        above = [each.texts[0] if each.status == "proved" else sketch.assumed(each.texts[0]) for each in sound]
        given = closed = self._placed(goal, above)
        with at_most(self.budget, min(seconds, self.budget.remaining() * _SHARE)) as share:
            closed = self.symbolic.fill_gaps(self.task, given, share)
        found = self._taken(goal, closed)
        if found.texts == goal.texts or (whole and sketch.has_gap(*found.texts)):
            return None
        added = sketch.blocks(closed.lemmas)[len(above) : None if goal.holes else -1]
        added, names = declarations.reconcile(added, dict.fromkeys(self._names, ""))
        found = replace(found, texts=tuple(lexer.rename(text, names) for text in found.texts))
        if not self.checker.draft(self._placed(found, [*self._statements(), *added])).passed:
            return None
        for text in added:
            self._names.add(sketch.name_of(text))
            self._record(Finding(sketch.name_of(text), (text,), status="proved"))
        return found

    def _usable(self) -> list[Finding]:
        """The lemmas that a later goal can name. A false one is among them, so that what rests on it stays whole."""
        lemmas = (each for each in self.findings if not each.holes and each.status != "misstated")
        return [each for each in lemmas if each.is_closed or sketch.is_theorem(each.texts[0])]

    def _statements(self) -> list[str]:
        return [sketch.assumed(each.texts[0]) for each in self._usable()]

    def _used_by(self, goal: Finding, *, silent: bool = True) -> list[Finding]:
        lemmas = {each.texts[0]: each for each in self._usable()}
        return [lemmas[text] for text in sketch.needed(lemmas, goal.texts, silent=silent)]

    def _placed(self, goal: Finding, above: Sequence[str] | None = None) -> Submission:
        """A submission in which nothing but this goal is to be proved."""
        own = dict(zip(goal.holes, goal.texts, strict=False))
        proofs = tuple(own.get(hole, sketch.ASSUMED) for hole in range(len(self.task.proof_holes)))
        lemmas = [*(self._statements() if above is None else above), *(() if goal.holes else goal.texts)]
        return replace(self._code, proof=proofs, lemmas="\n\n".join(lemmas))

    def _taken(self, goal: Finding, placed: Submission) -> Finding:
        proofs = tuple(placed.part("proof", hole) for hole in goal.holes)
        return replace(goal, texts=proofs or (sketch.blocks(placed.lemmas)[-1],))


def at(found: Counterexample) -> str:
    inputs = ", ".join(f"{name} = {value}" for name, value in found.inputs.items())
    return (f" for {inputs}" if inputs else "") + (f", where the code gives {found.output}" if found.output else "")


def _bare(goal: Finding) -> Finding | None:
    """The goal with none of its author's steps, unless it had none."""
    if not goal.holes and not sketch.is_theorem(goal.texts[0]):
        return None
    texts = ("sorry",) * len(goal.holes) or (f"{goal.statement} := by\n  sorry",)
    return replace(goal, texts=texts) if replace(goal, cuts=()).was_attempted else None
