"""Answers a known wording with new numbers from a stored formula, inside what was confirmed and with no model."""

import re
from collections.abc import Sequence
from fractions import Fraction

from pyemot.budget import Budget
from pyemot.memory import Entry, Memory
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write
from pyemot.wordmath.procedures.formula import course
from pyemot.wordmath.procedures.function import Call, Function, read_function
from pyemot.wordmath.procedures.instances import instances, result
from pyemot.wordmath.procedures.wording import roles, wording
from pyemot.wordmath.solution import Outcome

_CONFIRMATIONS = 2
# Arithmetic that goes round, as on a clock or in a common multiple, can hide a modulus that is none of the values.
_GOES_ROUND = re.compile(
    r"\b(?:\w*clock|[ap]\.?m|what (?:time|hour|day|date|month)|when|bearing|compass|heading|rotat\w+|again|same time"
    r"|multiples?|divi[ds][oi]\w+|factors?|gc[df]|hcf|lcm|remainder|primes?|digits?)\b",
    re.IGNORECASE,
)


def replay(problem: Problem, memory: Memory, budget: Budget) -> Outcome | None:
    for entry, call in (
        formulas(problem, memory) if problem.english and not _GOES_ROUND.search(problem.question) else ()
    ):
        schema = entry.schema
        alike = [instance for instance in instances(schema) if instance.roles == roles(problem)]
        seen = [numbers for each in alike if (numbers := Call(call.function, each.arguments).numbers())]
        if entry.archived or len(seen) < _CONFIRMATIONS or not _is_covered(call.function, seen, problem):
            continue
        check = (
            f"A stored formula, confirmed on {len(seen)} instances of this wording, ran on these numbers. "
            f"If it is wrong, retract it with `emot memory forget {schema.id}`."
        )
        return Outcome("replayed", check, result(call, problem, budget, alike[-1].unit), call.program, used=[schema])
    return None


def formulas(problem: Problem, memory: Memory) -> list[tuple[Entry, Call]]:
    """Those stored for this wording, archived ones too, each with its call on the question's numbers."""
    found, numbers = [], _numbers(problem)
    for entry in memory.unshown.lookup("math", wording(problem)):
        function = read_function(entry.schema.program)
        is_as_written = any(instance.roles is not None for instance in instances(entry.schema))
        if function and len(function.required) == len(numbers) and course(function, numbers):
            call = Call(function, dict(zip(function.required, map(write, numbers), strict=True)))
            found += [(entry, call)] * (is_as_written or not entry.schema.example)
    return found


def roles_in(call: Call, problem: Problem) -> str | None:
    """None unless the call takes the question's numbers as they are written, in their order."""
    return roles(problem) if call.numbers() == _numbers(problem) else None


def _numbers(problem: Problem) -> list[Fraction]:
    return [numeral.value for numeral in problem.written]


def _is_covered(function: Function, seen: Sequence[list[Fraction]], problem: Problem) -> bool:
    """Whether the values are in the order of a confirmed instance, and keep all that the confirmed ones share.

    A number that never varied must stay: it may be in the formula by coincidence, as a fact of the world.
    """
    asked = _numbers(problem)
    if any(len(set(column)) == 1 and number not in column for number, *column in zip(asked, *seen, strict=True)):
        return False
    new, *known = (course(function, numbers, problem.spelled) for numbers in (asked, *seen))
    alike = [old for old in known if old and new and old.order() == new.order()]
    return bool(new and alike and set.intersection(*(old.multiples() for old in alike)) <= new.multiples())
