"""The instances that confirmed a procedure, as the memory keeps them, and running a procedure on one."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass

from pydantic import TypeAdapter, ValidationError

from pyemot.budget import Budget
from pyemot.memory import Schema
from pyemot.wordmath.anchor import execute
from pyemot.wordmath.answers import Answer, agree, handed_back, read_answer
from pyemot.wordmath.answers.showing import shown
from pyemot.wordmath.answers.units import NO_UNIT, read_unit
from pyemot.wordmath.answers.values import Number, rounded
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.procedures.formula import course
from pyemot.wordmath.procedures.function import Call


@dataclass(frozen=True)
class Instance:
    """It holds no question. `unit` is that of the function's result.

    `roles` is None unless the question had the procedure's own wording, and its numbers were the arguments.
    """

    arguments: Mapping[str, str]
    answer: str = ""
    unit: str = ""
    roles: str | None = None

    def written(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)


_INSTANCE = TypeAdapter(Instance)


def instances(schema: Schema) -> list[Instance]:
    """Evidence that cannot be read, as may come from an edited export, confirms nothing."""
    found = {}
    for line in schema.evidence:
        with suppress(ValidationError):
            instance = _INSTANCE.validate_json(line)
            found[*instance.arguments.values(), instance.roles] = instance
    return list(found.values())


def result(call: Call, problem: Problem, budget: Budget, unit: str = "") -> Answer | None:
    """A formula is worked out here, and anything else in the sandbox."""
    if (numbers := call.numbers()) and (taken := course(call.function, numbers)):
        return shown(Number("", taken.result, unit=read_unit(unit) or NO_UNIT), problem)
    run = execute(call.program + f"\nunit = {unit!r}" * bool(unit), problem, budget)
    return None if run.error else handed_back(run, problem)


def gives(own: Answer | None, answer: Answer, problem: Problem) -> bool:
    """A known answer of 0.07 may be 0.0658, rounded, though two attempts would not agree so."""
    places = answer.meaning.places if isinstance(answer.meaning, Number) else 0
    is_rounded = own and own.value is not None and places > 1 and rounded(own.value, places) == answer.value != 0
    return agree(own, answer, problem) or bool(own and is_rounded and own.unit in ("", answer.unit))


def confirmed(call: Call, answer: Answer, problem: Problem, budget: Budget) -> Instance | None:
    """The instance, if the call gives this answer. A result of 0.2 gives 20%, but is not itself a percentage."""
    units = dict.fromkeys(("", answer.unit))  # a function has no unit of its own, so a result of 20 may be 20% too
    results = (result(call, problem, budget, unit) for unit in units)
    if not (own := next((each for each in results if gives(each, answer, problem)), None)):
        return None
    is_alike = (
        own.value is not None and answer.value is not None and abs(own.value - answer.value) * 5 <= abs(own.value)
    )
    return Instance(call.arguments, str(answer), answer.unit if is_alike else "")


def holds(call: Call, answer: str, budget: Budget) -> Instance | None:
    right = read_answer(answer)
    return confirmed(call, right, Problem(""), budget) if right else None
