"""Code that other modules specify. It is found together with their theorems, and then judged in its own file."""

from dataclasses import dataclass, replace

from pyemot.lean.solve.attempt import Attempt
from pyemot.lean.solve.goals import Unit
from pyemot.lean.solve.graph import Graph
from pyemot.lean.tasks.task import Task


@dataclass(frozen=True)
class Elsewhere:
    """What came of the file joined with `modules`. Without a `graph`, `fault` says why it could not be worked on."""

    modules: str
    graph: Graph | None = None
    fault: str = ""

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
                graph.propose(unit, self.graph.part_of(source.kept, unit.gaps))
                unit.assessments, unit.is_final = source.assessments, True
        attempt.judge.rule()
        for unit in [unit for unit in graph.units if unit.has_code and not unit.kept]:
            graph.units.remove(unit)
            self._give_up(unit)
        if any(unit.has_code for unit in graph.units):
            attempt.notes.append(f"The code was also proved to meet the theorems about it in {self.modules}.")

    def _source_of(self, unit: Unit) -> Unit | None:
        return next((each for each in self.graph.units if unit.gaps[0] in each.gaps), None) if self.graph else None

    def _give_up(self, unit: Unit) -> None:
        source = self._source_of(unit)
        left = [goal for goal in source.goals if goal.status != "verified"] if source else []
        why = unit.failure or self.fault or (left[-1].reason if left else "")
        for goal in unit.goals:
            goal.status = left[0].status if left and left[0].status in ("timeout", "unspecified") else "unproved"
            goal.reason = f"The code must also meet what {self.modules} says of it. {why}".strip()
            goal.open_goals = tuple(dict.fromkeys(text for each in left for text in each.open_goals))
