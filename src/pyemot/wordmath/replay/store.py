"""Stores checked programs as functions of a question's numbers, and replays them inside what was confirmed."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from pyemot.budget import Budget
from pyemot.memory import Entry, Lesson, Memory, Schema
from pyemot.wordmath.answers import Answer, read_answer, read_output
from pyemot.wordmath.answers.answer import with_unit
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write
from pyemot.wordmath.replay.binding import bind, parameterise, wording
from pyemot.wordmath.replay.course import coincidences, order, recording, standing
from pyemot.wordmath.replay.evidence import Instance, instances
from pyemot.wordmath.sandbox import Sandbox
from pyemot.wordmath.sandbox.programs import answer_of, rounds_unasked
from pyemot.wordmath.solution import Outcome

REPLAY = "replay"
_CONFIRMATIONS = 2
_EVERYDAY = {*range(13), 24, 30, 31, 52, 60, 100, 365, 1000}


def replay(problem: Problem, memory: Memory, sandbox: Sandbox, budget: Budget | None = None) -> Outcome | None:
    for entry in _stored(problem, memory):
        schema, asked = entry.schema, Instance.of(problem)
        seen = [instance for instance in instances(schema) if instance.is_like(asked)]
        count = len({instance.numbers for instance in seen})
        if entry.archived or count < _CONFIRMATIONS or _varies_untested(seen, asked):
            continue
        program = bind(schema.program, asked.numbers)
        precedent = _precedent(schema.program, seen, problem, sandbox, budget)
        printed = _printed(program, problem, sandbox, budget) if precedent else None
        if precedent and printed and (answer := _in_unit(printed, precedent.unit, problem)):
            check = (
                f"A stored program, confirmed on {count} instances of this wording, ran on these numbers. "
                f"If it is wrong, retract it with `emot memory forget {schema.id}`."
            )
            return Outcome("replayed", check, answer, program, lesson=Lesson("math", [schema.id], True))
    return None


def study(
    problem: Problem, checked: Outcome, memory: Memory, sandbox: Sandbox, budget: Budget | None = None
) -> tuple[list[Schema], list[str]]:
    """The programs that a checked answer adds or confirms, and the ids of those that it refutes.

    Only agreement at the first attempt adds one. An instance with other roles may ask something else, so refutes none.
    """
    answer = checked.answer
    if answer is None or answer.value is None:
        return [], []
    instance = Instance.of(problem, answer.unit)

    def printed(schema: Schema) -> Answer | None:
        return _printed(bind(schema.program, instance.numbers), problem, sandbox, budget)

    def reproduces(result: Answer | None) -> bool:
        return result is not None and _in_unit(result, instance.unit, problem) == answer

    stored = _stored(problem, memory)
    results = [(entry.schema, printed(entry.schema)) for entry in stored if not entry.forgotten]
    confirmed = [schema for schema, result in results if reproduces(result)]
    refuted = [
        schema.id
        for schema, result in results
        if not (result and result.matches(answer)) and any(seen.is_like(instance) for seen in instances(schema))
    ]
    if not confirmed and checked.status == "agreed" and (function := parameterise(checked.program, problem)):
        fresh = Schema("math", problem.question, REPLAY, program=function, key=wording(problem))
        retracted = {_essence(entry.schema.program) for entry in stored if entry.forgotten}
        confirmed = [fresh] if reproduces(printed(fresh)) and _essence(function) not in retracted else []
    return [replace(schema, evidence=[instance.written()]) for schema in confirmed], refuted


def _stored(problem: Problem, memory: Memory) -> list[Entry]:
    return [entry for entry in memory.lookup("math", wording(problem)) if entry.schema.kind == REPLAY]


def _varies_untested(seen: Sequence[Instance], asked: Instance) -> bool:
    """An everyday number that all instances shared may be in the program by coincidence, as a fact of the world."""
    columns = zip(*(instance.numbers for instance in seen), strict=True)
    return any(
        len(set(column)) == 1 and column[0] in _EVERYDAY and column[0] != number
        for column, number in zip(columns, asked.numbers, strict=True)
    )


def _precedent(
    function: str, seen: Sequence[Instance], problem: Problem, sandbox: Sandbox, budget: Budget | None
) -> Instance | None:
    """The latest confirmed instance whose numbers are in the same order and take the program on the same course."""

    def course(numbers: Sequence[Fraction]) -> tuple[object, set[tuple[str, int, int]]] | None:
        run = sandbox.run(bind(recording(function, problem), numbers), budget=budget)
        result = None if run.error else read_output(run.output.removesuffix(f"{run.last_line}\n"))
        if result is None or result.value is None:
            return None
        return (run.last_line, standing(result.value, numbers, problem)), coincidences(result.value, numbers)

    numbers = Instance.of(problem).numbers
    alike = [instance for instance in reversed(seen) if order(instance.numbers, problem) == order(numbers, problem)]
    if not (alike and (taken := course(numbers))):
        return None
    for instance in alike:
        if (known := course(instance.numbers)) and known[0] == taken[0] and known[1] <= taken[1]:
            return instance
    return None


def _printed(program: str, problem: Problem, sandbox: Sandbox, budget: Budget | None) -> Answer | None:
    run = sandbox.run(program, budget=budget)
    return None if rounds_unasked(run, problem) else answer_of(program, run, problem)


def _in_unit(printed: Answer, unit: str, problem: Problem) -> Answer | None:
    """What is reported when reasoning agrees with a program and gives this unit, which programs seldom print."""
    stated = None if printed.value is None else read_answer(with_unit(write(printed.value), unit), problem)
    return printed.confirmed_by(stated, problem) if stated and printed.matches(stated) else None


def _essence(program: str) -> str:
    """A program apart from what it calls its variables, so that a retracted one does not come back renamed."""
    tree = ast.parse(program)
    variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = list(dict.fromkeys(node.id for node in variables if isinstance(node.ctx, ast.Store)))
    for node in variables:
        node.id = f"v{assigned.index(node.id)}" if node.id in assigned else node.id
    return ast.unparse(tree)
