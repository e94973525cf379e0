"""Answers a known question with new numbers from a stored program, without a model.

A checked program is stored as a function of the question's numbers, under the question's wording. It is replayed once
it has reproduced the checked answers of two different instances, and only for a result of a shape seen among them.
"""

import ast
import re
from dataclasses import replace
from fractions import Fraction

from pyemot.memory import Entry, Lesson, Memory, Schema
from pyemot.wordmath.answers import read_answer, read_output
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write
from pyemot.wordmath.replay.binding import bind, parameterise, wording
from pyemot.wordmath.sandbox import Sandbox
from pyemot.wordmath.solution import Outcome

REPLAY = "replay"
_CONFIRMATIONS = 2
_EVERYDAY = {str(number) for number in (*range(13), 24, 30, 31, 52, 60, 100, 365, 1000)}
_ROUNDS = re.compile(r"//|\b(?:int|round|floor|ceil)\(")


def replay(problem: Problem, memory: Memory, sandbox: Sandbox) -> Outcome | None:
    for entry in _stored(problem, memory):
        schema = entry.schema
        if entry.archived or len(schema.evidence) < _CONFIRMATIONS or _varies_untested(schema, problem):
            continue
        program = bind(schema.program, problem)
        value = _value(program, sandbox)
        if value is not None and _shape(program, value, sandbox) in {seen.split()[0] for seen in schema.evidence}:
            check = (
                f"A stored program, confirmed on {len(schema.evidence)} instances of this wording, ran on these "
                f"numbers. If it is wrong, retract it with `emot memory forget {schema.id}`."
            )
            answer = read_answer(write(value), problem)
            return Outcome("replayed", check, answer, program, lesson=Lesson("math", [schema.id], True))
    return None


def study(problem: Problem, checked: Outcome, memory: Memory, sandbox: Sandbox) -> tuple[list[Schema], list[str]]:
    """The programs that a checked answer adds or confirms, and the ids of those that it refutes.

    Only agreement at the first attempt adds one.
    """
    value = checked.answer.value if checked.answer else None
    if value is None:
        return [], []

    def confirmed(schema: Schema) -> Schema | None:
        program = bind(schema.program, problem)
        if _value(program, sandbox) != value:
            return None
        numbers = " ".join(write(numeral.value) for numeral in problem.written)
        return replace(schema, evidence=[f"{_shape(program, value, sandbox)} {numbers}"])

    stored = _stored(problem, memory)
    verdicts = {entry.schema.id: confirmed(entry.schema) for entry in stored if not entry.forgotten}
    learned = [schema for schema in verdicts.values() if schema]
    if not learned and checked.status == "agreed" and (function := parameterise(checked.program, problem)):
        fresh = confirmed(Schema("math", problem.question, REPLAY, program=function, key=wording(problem)))
        retracted = {_essence(entry.schema.program) for entry in stored if entry.forgotten}
        learned = [fresh] if fresh and _essence(function) not in retracted else []
    return learned, [schema_id for schema_id, schema in verdicts.items() if schema is None]


def _stored(problem: Problem, memory: Memory) -> list[Entry]:
    return [entry for entry in memory.lookup("math", wording(problem)) if entry.schema.kind == REPLAY]


def _varies_untested(schema: Schema, problem: Problem) -> bool:
    """An everyday number that all instances shared may be in the program by coincidence, as a fact of the world."""
    columns = zip(*(seen.split()[1:] for seen in schema.evidence), strict=False)
    return any(
        len(set(seen)) == 1 and seen[0] in _EVERYDAY and seen[0] != write(numeral.value)
        for seen, numeral in zip(columns, problem.written, strict=False)
    )


def _value(program: str, sandbox: Sandbox) -> Fraction | None:
    run = sandbox.run(program)
    answer = None if run.error else read_output(run.output)
    return answer.value if answer else None


def _shape(program: str, value: Fraction, sandbox: Sandbox) -> str:
    """Instances that all came out whole, or positive, say nothing of how the wording treats the other cases."""
    shape = "negative" if value < 0 else "whole" if value.denominator == 1 else "fractional"
    if _ROUNDS.search(program):
        unrounded = re.sub(r"\b(?:math\.)?(?:int|round|floor|ceil)\(", "(lambda x, *_: x)(", program.replace("//", "/"))
        return shape if _value(unrounded, sandbox) == value else f"{shape},rounded"
    return shape


def _essence(program: str) -> str:
    """A program apart from what it calls its variables, so that a retracted one does not come back renamed."""
    tree = ast.parse(program)
    variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = list(dict.fromkeys(node.id for node in variables if isinstance(node.ctx, ast.Store)))
    for node in variables:
        node.id = f"v{assigned.index(node.id)}" if node.id in assigned else node.id
    return ast.unparse(tree)
