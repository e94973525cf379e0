"""Gives a `termination_by` to each definition that has only a `decreasing_by` with a hole."""

from dataclasses import dataclass, replace

from pyemot.budget import Budget
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.solve.symbolic.calls import MEASURE, MeasureRequest
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Task

_SECONDS = 15.0
_CLAUSES = frozenset({"termination_by", "decreasing_by"})


@dataclass(frozen=True)
class Measure:
    """A line to insert at `start` in a task's source, for the sake of the hole at `hole`."""

    start: int
    text: str
    hole: int


def unmeasured(task: Task) -> list[tuple[int, int]]:
    """Where each such `decreasing_by` starts its line, and where its first hole is."""
    found: dict[int, int] = {}
    for gap in [task.gaps[number] for number in task.chosen] or task.gaps:
        start = places.owner(task.source, gap.start).keyword_at
        clauses = [token for token in lexer.tokens(task.source[start : gap.start]) if token.text in _CLAUSES]
        last = [token.text for token in clauses[-2:]]
        is_bare = last[-1:] == ["decreasing_by"] and "termination_by" not in last
        if is_bare and gap.tactic and lexer.starts_line(task.source, start + clauses[-1].start):
            found.setdefault(start + clauses[-1].start, gap.start)
    return list(found.items())


def infer(host: Host, task: Task, adapted: Task, budget: Budget) -> list[Measure]:
    """Measures for `task`, which Lean reads as `adapted`. They pass tests, and their proof is left to the hole."""
    measures, move = [], len(adapted.source) - len(task.source)
    for start, hole in unmeasured(task) if host.ready(budget) else ():
        text = adapted.source[: places.extent(adapted.source, hole + move)[1]]
        lines = text[start + move :].count("\n") + 1
        indent = " " * lexer.column(task.source, start)
        asked = MeasureRequest(function=full_name(task.source, hole), lines=lines, indented=bool(indent))
        reports = host.reports(MEASURE, f"{text}\n{MEASURE.text()}\n", [asked], budget, _SECONDS)
        if reports and (measure := reports[-1]["measure"]):
            measures.append(Measure(start, f"termination_by {' '.join(measure.split())}\n{indent}", hole))
    return measures


def inserted(task: Task, measures: list[Measure]) -> Task:
    for measure in reversed(measures):
        task = task.edited(measure.start, measure.start, measure.text)
    return task


def restored(result: ProofResult, task: Task, measures: list[Measure]) -> ProofResult:
    """The result in the lines and positions of `task`. A measure is written only together with its proof."""
    for measure in reversed(measures):
        earlier = measures[: measures.index(measure)]
        move = sum(len(other.text) for other in earlier)
        start, line = measure.start + move, places.line_of(task.source, measure.start) + len(earlier)
        width = len(measure.text)
        edits = [(a - width, b - width, text) if a > start else (a, b, text) for a, b, text in result.edits]
        if any(a == measure.hole + move for a, _, _ in edits):
            edits.append((start, start, measure.text))
        goals = tuple(goal | {"line": goal["line"] - (goal["line"] > line)} for goal in result.goals)
        result = replace(result, goals=goals, edits=tuple(sorted(edits, key=lambda edit: edit[:2])))
    clauses = (f"The proof of termination is for `{measure.text.strip()}`." for measure in measures)
    return replace(result, notes=(*result.notes, *clauses))
