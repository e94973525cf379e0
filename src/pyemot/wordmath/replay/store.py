"""Stores checked formulas as functions of a question's numbers, and replays them inside what was confirmed."""

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from pyemot.memory import Entry, Lesson, Memory, Schema
from pyemot.wordmath.answers import Answer, agree
from pyemot.wordmath.answers.showing import shown
from pyemot.wordmath.answers.units import NO_UNIT, read_unit
from pyemot.wordmath.answers.values import Number
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.replay.evidence import Instance, instances
from pyemot.wordmath.replay.formula import bind, course, essence, parameterise
from pyemot.wordmath.replay.wording import wording
from pyemot.wordmath.solution import Outcome

REPLAY = "replay"
_CONFIRMATIONS = 2
# Arithmetic that goes round, as on a clock or in a common multiple, can hide a modulus that is none of the values.
_GOES_ROUND = re.compile(
    r"\b(?:\w*clock|[ap]\.?m|what (?:time|hour|day|date|month)|when|bearing|compass|heading|rotat\w+|again|same time"
    r"|multiples?|divi[ds][oi]\w+|factors?|gc[df]|hcf|lcm|remainder|primes?|digits?)\b",
    re.IGNORECASE,
)


def replay(problem: Problem, memory: Memory) -> Outcome | None:
    asked = Instance.of(problem)
    for entry in _stored(problem, memory) if problem.english and not _GOES_ROUND.search(problem.question) else ():
        schema = entry.schema
        seen = [instance for instance in instances(schema) if instance.is_like(asked)]
        count = len({instance.numbers for instance in seen})
        if entry.archived or count < _CONFIRMATIONS or not _is_covered(schema.program, seen, asked, problem):
            continue
        if answer := _answer(schema.program, replace(asked, unit=seen[-1].unit), problem):
            check = (
                f"A stored formula, confirmed on {count} instances of this wording, ran on these numbers. "
                f"If it is wrong, retract it with `emot memory forget {schema.id}`."
            )
            program = bind(schema.program, asked.numbers)
            return Outcome("replayed", check, answer, program, lesson=Lesson("math", [schema.id], True))
    return None


def study(problem: Problem, checked: Outcome, memory: Memory) -> tuple[list[Schema], list[str]]:
    """The formulas that a checked answer adds or confirms, and the ids of those that it refutes.

    Only agreement at the first attempt adds one. An instance with other roles may ask something else, so refutes none.
    """
    answer = checked.answer
    if answer is None or answer.value is None:
        return [], []
    instance, stored = Instance.of(problem, answer.unit), _stored(problem, memory)
    results = [(e.schema, _answer(e.schema.program, instance, problem)) for e in stored if not e.forgotten]
    confirmed = [schema for schema, result in results if result == answer]
    refuted = [
        schema.id
        for schema, result in results
        if result and not agree(result, answer, problem) and any(seen.is_like(instance) for seen in instances(schema))
    ]
    if not confirmed and checked.status == "agreed" and (function := parameterise(checked.program, instance.numbers)):
        retracted = {essence(entry.schema.program) for entry in stored if entry.forgotten}
        if _answer(function, instance, problem) == answer and essence(function) not in retracted:
            confirmed = [Schema("math", problem.question, REPLAY, program=function, key=wording(problem))]
    return [replace(schema, evidence=[instance.written()]) for schema in confirmed], refuted


def _stored(problem: Problem, memory: Memory) -> list[Entry]:
    return [entry for entry in memory.unshown.lookup("math", wording(problem)) if entry.schema.kind == REPLAY]


def _is_covered(function: str, seen: Sequence[Instance], asked: Instance, problem: Problem) -> bool:
    """Whether the values are in the order of a confirmed instance, and keep all that the confirmed ones share.

    A number that never varied must stay: it may be in the formula by coincidence, as a fact of the world.
    """
    columns: zip[tuple[Fraction, ...]] = zip(*(instance.numbers for instance in seen), strict=True)
    if any(
        len(set(column)) == 1 and number not in column for column, number in zip(columns, asked.numbers, strict=True)
    ):
        return False
    new, *known = (course(function, instance.numbers, problem.spelled) for instance in (asked, *seen))
    alike = [old for old in known if old and new and old.order() == new.order()]
    return bool(new and alike and set.intersection(*(old.multiples() for old in alike)) <= new.multiples())


def _answer(function: str, instance: Instance, problem: Problem) -> Answer | None:
    taken = course(function, instance.numbers)
    return shown(Number("", taken.result, unit=read_unit(instance.unit) or NO_UNIT), problem) if taken else None
