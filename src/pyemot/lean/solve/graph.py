"""A task as a graph of goals: who works with whom, what each can see, and the file that they add up to."""

import threading
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from pyemot.lean.runtime.outline import Declaration, Outline, Standing
from pyemot.lean.solve.goals import Candidate, Goal, Lemma, Unit, Work
from pyemot.lean.solve.result import GoalStatus
from pyemot.lean.tasks import declarations, holes, imports, lexer, places, projects
from pyemot.lean.tasks.task import Kind, Submission, Task


class Graph:
    """`task` has room above each gap. Several threads may work on it, each on a unit of its own."""

    def __init__(self, task: Task, outline: Outline, *, hide_tests: bool = False) -> None:
        self.task = task
        self.has_tests = bool(outline.tests or task.tests) and not hide_tests
        self._untested = _without(task, outline.tests)
        self._shown = self._untested if hide_tests else task
        goals = {each.name: _goal(task, each) for each in outline.declarations}
        groups = _groups(outline) if task.is_plain else [[each.name for each in outline.declarations if each.specified]]
        units = [Unit([goals[name] for name in group], _has_code(task, goals, group)) for group in groups if group]
        chosen = set(task.chosen or range(len(task.gaps)))
        self.units = [unit for unit in units if chosen & set(unit.gaps)]
        chosen |= {gap for unit in self.units for gap in unit.gaps}
        self.goals = [goal for goal in goals.values() if chosen & set(goal.gaps)]
        self.lemmas: list[Lemma] = []
        self.public: set[str] = set()
        """The lemmas that the modules which import the file may see."""
        self._lock = threading.RLock()

    def is_whole(self, unit: Unit) -> bool:
        return len(unit.gaps) == len(self.task.gaps)

    def declaration(self, goal: Goal) -> str:
        """A goal's own text, with its holes."""
        owner = self._owner(goal.gaps[0])
        return self.task.source[owner.keyword_at : owner.end].strip()

    def joined(self) -> Unit:
        """All the units as one."""
        return Unit([goal for unit in self.units for goal in unit.goals], any(unit.has_code for unit in self.units))

    def as_one(self) -> Unit:
        """Join the units for good, for a solution that someone has written for all of them."""
        self.units = [self.joined()]
        return self.units[0]

    def view(self, unit: Unit) -> Task:
        """A task whose only holes are the unit's. What has been found for the others stands in its text."""
        if self.is_whole(unit) and not self.task.repair:
            return replace(self._shown, holes=tuple(hole for hole in self.task.holes if hole.kind != "above"))
        task = self._shown if unit.has_code else self._untested
        with self._lock:
            others = [work for other in self.units if other is not unit and (work := other.fresh or other.kept)]
            layout = task.layout(self.submission(others))
        spans = [span for span in layout.spans if span.kind in ("code", "proof")]
        gaps = [replace(task.gaps[number], start=spans[number].start, end=spans[number].end) for number in unit.gaps]
        text = layout.text if unit.has_code else layout.text[: places.extent(layout.text, gaps[-1].start)[1]]
        return replace(task, source=text, holes=holes.with_places(text, gaps), chosen=(), settled=(), repair=False)

    def texts(self, unit: Unit, submission: Submission) -> dict[int, str]:
        """What a submission for a unit's view has for each of its gaps."""
        parts = {"code": iter(submission.code), "proof": iter(submission.proof)}
        return {gap: next(parts[self.task.gaps[gap].kind], "") for gap in unit.gaps}

    def former(self, unit: Unit) -> Submission | None:
        """The proofs that failed in a unit's gaps, for its view."""
        texts = tuple(self.task.former(self.task.gaps[gap]) for gap in unit.gaps)
        return Submission(proof=tuple(text or "sorry" for text in texts)) if any(texts) and not unit.has_code else None

    def propose(self, unit: Unit, candidate: Candidate, submission: Submission) -> None:
        """Take in a candidate as `submission`. Its lemmas join the graph, under other names if theirs are taken."""
        gaps = unit.gaps
        helpers, lemmas = declarations.split(submission.helpers), declarations.split(submission.lemmas)
        theorem = next((gap for gap in gaps if self._owner(gap).keyword in lexer.THEOREMS), gaps[0])
        with self._lock:
            self.lemmas = self._needed_by(work for each in self.units for work in (each.fresh, each.kept) if work)
            texts, names = declarations.reconcile([*helpers, *lemmas], self._taken(unit))
            added = [self._add(text, gaps[0], is_helper=True) for text in texts[: len(helpers)]]
            added += [self._add(text, theorem, is_helper=False) for text in texts[len(helpers) :]]
            filled = {gap: lexer.rename(text, names) for gap, text in self.texts(unit, submission).items()}
            unit.fresh = Work(candidate, filled, tuple(added))

    def submission(self, works: Iterable[Work]) -> Submission:
        """The works as one submission."""
        works = list(works)
        result = self.task.submission({gap: text for work in works for gap, text in work.texts.items()})
        is_alone = len(works) == 1 and len(works[0].texts) == len(self.task.gaps)
        for lemma in self._needed_by(works):
            kind: Kind = "above" if not is_alone else "helpers" if lemma.is_helper else "lemmas"
            index = 0 if is_alone else lemma.gaps[0]
            result = result.with_part(kind, index, f"{result.part(kind, index)}\n\n{lemma.text}".strip())
        return result

    def finished(self, submission: Submission) -> Submission:
        """A submission as it is judged and written."""
        in_project = self.task.is_plain and self.task.path and projects.root_of(self.task.path)
        return declarations.of_a_project(self.task, submission, self.public) if in_project else submission

    def part_of(self, work: Work, gaps: Sequence[int]) -> Candidate:
        """What a work has for some of its gaps, as a candidate for a view that has only those."""
        helpers = tuple(lemma for lemma in work.lemmas if lemma.is_helper and lemma.gaps[0] in gaps)
        part = Work(work.candidate, {gap: work.texts[gap] for gap in gaps}, helpers)
        code, proof = (tuple(part.texts[g] for g in gaps if self.task.gaps[g].kind == k) for k in ("code", "proof"))
        needed = self._needed_by([part])
        first, later = ("\n\n".join(each.text for each in needed if each.is_helper == kind) for kind in (True, False))
        return replace(work.candidate, submission=Submission(code, proof, first, later))

    def settle(self, standings: Iterable[Standing]) -> None:
        """Take the status of each goal that has a proof from a verdict that passed. Nothing else says `verified`."""
        by_name = {standing.name: standing for standing in standings}
        for unit in (unit for unit in self.units if unit.kept):
            for goal in unit.goals:
                standing = by_name[goal.name]
                goal.status = "verified" if standing.status == "verified" else "blocked"
                goal.needs, goal.open_goals, goal.reason = standing.needs, (), ""
        proved = self._needed_by(unit.kept for unit in self.units if unit.kept and unit.is_verified)
        for lemma in self.lemmas:
            lemma.status = "verified" if lemma in proved else "blocked"

    def note_lemmas(self, unit: Unit, lemmas: Mapping[str, GoalStatus]) -> None:
        """Take in the lemmas that the agents stated for a unit that stays open. None has had a verdict."""
        line = unit.goals[0].line
        stated = (Lemma(declarations.name_of(text), line, (), status, text=text) for text, status in lemmas.items())
        unit.stated = tuple(stated)

    def added(self) -> list[Lemma]:
        """The lemmas and helpers of the kept works, and those that were stated for the open goals."""
        kept = self._needed_by(unit.kept for unit in self.units if unit.kept)
        return [*kept, *(lemma for unit in self.units if not unit.kept for lemma in unit.stated)]

    def lemmas_of(self, unit: Unit, goal: Goal) -> list[str]:
        """Those of the added lemmas and helpers that a goal's proof or code rests on."""
        own = [Work(work.candidate, {gap: work.texts[gap] for gap in goal.gaps}, ()) for work in [unit.kept] if work]
        return [lemma.name for lemma in self._needed_by(own)]

    def refuted(self) -> frozenset[str]:
        return frozenset(goal.name for goal in self.goals if goal.status == "refuted")

    def lemmas_above(self, unit: Unit) -> frozenset[str]:
        """What the others have added that the unit may use."""
        with self._lock:
            works = (work for other in self.units if other is not unit and (work := other.fresh or other.kept))
            return frozenset(lemma.name for lemma in self._needed_by(works) if lemma.gaps[0] < unit.gaps[0])

    def _owner(self, gap: int) -> lexer.Command:
        return places.owner(self.task.source, self.task.gaps[gap].start)

    def _scope(self, gap: int) -> int:
        return places.scope(self.task.source, self.task.gaps[gap].start)

    def _taken(self, unit: Unit) -> Mapping[str, str]:
        """Names that the unit's view may not have shown, each with the text that could share it."""
        last = self._owner(unit.gaps[-1]).start
        later = [command.name for command in lexer.commands(self.task.source) if command.start > last]
        taken = {} if unit.has_code or self.is_whole(unit) else dict.fromkeys(later, "")
        scope = self._scope(unit.gaps[0])
        return taken | {lemma.name: lemma.text * (self._scope(lemma.gaps[0]) == scope) for lemma in self.lemmas}

    def _add(self, text: str, gap: int, *, is_helper: bool) -> Lemma:
        """A lemma that two goals need stands above the earlier one."""
        name = declarations.name_of(text)
        lemma = next((each for each in self.lemmas if name and each.name == name), None)
        if lemma and lemma.gaps[0] <= gap:
            return lemma
        lemma = lemma or Lemma(name, 0, (), text=text, is_helper=is_helper)
        lemma.gaps, lemma.line = (gap,), places.line_of(self.task.source, self._owner(gap).keyword_at)
        self.lemmas = sorted([*(each for each in self.lemmas if each is not lemma), lemma], key=lambda each: each.gaps)
        return lemma

    def _needed_by(self, works: Iterable[Work]) -> list[Lemma]:
        """The lemmas that came with the works, and those that they name, directly or not."""
        works = list(works)
        brought = {lemma for work in works for lemma in work.lemmas}
        texts = (text for work in works for text in work.texts.values() if self.lemmas)
        named = set[str]().union(*map(lexer.words, texts))
        return declarations.needed(
            self.lemmas,
            named,
            lambda each: each.text,
            lambda each, used: each in brought or each.name.rpartition(".")[2] in used,
        )


def preface(task: Task) -> str:
    """What stands before the first goal, without the imports."""
    layout = task.layout()
    spans = [span for span in layout.spans if span.kind in ("code", "proof")]
    end = places.above(layout.text, spans[min(task.chosen, default=0)].start) if spans else 0
    return imports.without_header(layout.text[:end])


def with_kinds(task: Task, outline: Outline) -> Task:
    """The task with Lean's word on which holes are proofs."""
    facts = {fact.index: fact.is_proof for declaration in outline.declarations for fact in declaration.holes}
    known = (
        replace(hole, kind="proof" if facts[index] else "code") if index in facts else hole
        for index, hole in enumerate(task.holes)
    )
    return replace(task, holes=tuple(known)) if task.format == "file" else task


def _goal(task: Task, declaration: Declaration) -> Goal:
    gaps = tuple(task.gaps.index(task.holes[fact.index]) for fact in declaration.holes)
    line = places.line_of(task.source, places.owner(task.source, task.gaps[gaps[0]].start).keyword_at)
    goal = Goal(declaration.name, line, gaps, mentions=declaration.uses)
    if not declaration.specified:
        goal.status, goal.reason = "unspecified", "No theorem or type says what this code must do."
    return goal


def _has_code(task: Task, goals: Mapping[str, Goal], names: list[str]) -> bool:
    return any(task.gaps[gap].kind == "code" for name in names for gap in goals[name].gaps)


def _groups(outline: Outline) -> list[list[str]]:
    """Each declaration alone, but for missing code, which goes with everything that rests on it."""
    workable = [each for each in outline.declarations if each.specified]
    group = {each.name: {each.name} for each in workable}
    for code in (each for each in workable if not all(fact.is_proof for fact in each.holes)):
        users = [each.name for each in workable if code.name in (*each.mentions, *each.uses)]
        joined = set().union(*(group[name] for name in (code.name, *users)))
        group |= dict.fromkeys(joined, joined)
    ordered = (tuple(each.name for each in workable if each.name in members) for members in group.values())
    return [list(names) for names in dict.fromkeys(ordered)]


def _without(task: Task, tests: Iterable[tuple[int, int]]) -> Task:
    """Blank out the file's own tests, given by their places in its rendering. Every position stays what it was."""
    source, spans = task.source, list(zip(task.holes, task.layout().spans, strict=True))
    for start, end in tests:
        move = next((hole.end - span.end for hole, span in reversed(spans) if span.end <= start), 0)
        blank = "".join(character if character == "\n" else " " for character in source[start + move : end + move])
        source = source[: start + move] + blank + source[end + move :]
    return replace(task, source=source, tests="")
