"""Code that other modules specify. It is found together with their theorems, and then judged in its own file."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyemot.lean.solve.attempt import Attempt
from pyemot.lean.solve.goals import Goal, Unit
from pyemot.lean.solve.graph import Graph
from pyemot.lean.solve.project import Project, Proof
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.task import Task


@dataclass(frozen=True)
class Elsewhere:
    """What came of the file joined with `files`. Without a `graph`, `fault` says why it could not be worked on."""

    files: dict[Path, str]
    graph: Graph | None = None
    fault: str = ""

    @property
    def modules(self) -> str:
        return ", ".join(file.name for file in self.files) or "the modules that import it"

    def settling(self, task: Task) -> Task:
        """The task, told which of its code holes count as specified."""
        if not self.graph:
            return replace(task, settled=tuple(hole.start for hole in task.code_holes))
        wide = self.graph.task
        worked_on = {wide.gaps[gap].start for unit in self.graph.units for gap in unit.gaps}
        move = wide.source.index(task.source[task.gaps[0].start :]) - task.gaps[0].start
        return replace(task, settled=tuple(hole.start for hole in task.code_holes if hole.start + move in worked_on))

    def adopt(self, attempt: Attempt) -> None:
        """Take over what was verified there. Code that was not is given up, as the file alone asks too little."""
        graph = attempt.graph
        for unit in graph.units:
            if self.graph and (source := self._source_of(unit)) and source.kept and source.is_verified:
                attempt.propose(unit, self.graph.part_of(source.kept, unit.gaps))
                unit.assessments, unit.is_final = source.assessments, True
        attempt.judge.rule()
        for unit in [unit for unit in graph.units if unit.has_code and not unit.kept]:
            graph.units.remove(unit)
            self._give_up(unit)
        if any(unit.has_code for unit in graph.units):
            attempt.notes.append(f"The code was also proved to meet the theorems about it in {self.modules}.")

    def hand_on(self, own: Task, written: str, project: Project) -> tuple[dict[str, Any], ...]:
        """Give the project the other files' proofs, for the code as it is `written`. Returns those goals' records."""
        records, declared = [], {command.name for command in lexer.commands(written)}
        for unit, goal in self._their_goals(own):
            assert self.graph
            text, code = self.graph.declaration(goal), tuple(g.name for g in unit.goals if self._is_code_of(own, g))
            if unit.kept and unit.is_verified:
                helpers = [lemma for lemma in unit.kept.lemmas if lemma.is_helper]
                owner = self.graph.task.gaps[unit.gaps[0]].declaration
                names = {each.name: _as_written(each.name, owner, declared) for each in helpers}
                found = self.graph.part_of(unit.kept, goal.gaps)
                proof = replace(found.submission, helpers="").renamed(names)
                project.expect(text, Proof(replace(found, submission=proof), code))
            file = next((file for file, source in self.files.items() if text in source), None)
            if file:
                line = places.line_of(self.files[file], self.files[file].index(text))
                status = "blocked" if goal.status == "verified" else goal.status
                records.append(
                    {"file": str(file), "name": goal.label, "line": line, "status": status, "needs": [*code]}
                )
        return tuple(records)

    def _their_goals(self, own: Task) -> Iterator[tuple[Unit, Goal]]:
        for unit in self.graph.units if self.graph else ():
            yield from ((unit, goal) for goal in unit.goals if goal.gaps[0] >= len(own.gaps))

    def _is_code_of(self, own: Task, goal: Goal) -> bool:
        assert self.graph
        return any(gap < len(own.gaps) and self.graph.task.gaps[gap].kind == "code" for gap in goal.gaps)

    def _source_of(self, unit: Unit) -> Unit | None:
        return next((each for each in self.graph.units if unit.gaps[0] in each.gaps), None) if self.graph else None

    def _give_up(self, unit: Unit) -> None:
        source = self._source_of(unit)
        left = [goal for goal in source.goals if goal.status != "verified"] if source else []
        why = unit.failure or self.fault or (left[-1].reason if left else "")
        for goal in unit.goals:
            goal.status = left[0].status if left and left[0].status in ("timeout", "unspecified") else "unproved"
            goal.reason = f"The code must also meet any theorem about it in {self.modules}. {why}".strip()
            goal.open_goals = tuple(dict.fromkeys(text for each in left for text in each.open_goals))


def _as_written(helper: str, owner: str, declared: set[str]) -> str:
    """A helper stands above its code, perhaps under its owner's name, or else has become a `where` clause."""
    return next((name for name in (f"{owner}_{helper}", helper) if name in declared), f"{owner}.{helper}")
