"""Where procedures come from, what confirms one, and how one that is contradicted is refined."""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from pyemot.budget import Budget
from pyemot.errors import OutOfTime
from pyemot.memory import FUNCTION, Memory, Schema
from pyemot.templates import render
from pyemot.wordmath.answers import Answer, agree
from pyemot.wordmath.answers.values import Text
from pyemot.wordmath.computing import forms, spellings
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.facts import terms
from pyemot.wordmath.numerals import numerals, spelled
from pyemot.wordmath.procedures import replay
from pyemot.wordmath.procedures.choosing import SOURCE, is_alike
from pyemot.wordmath.procedures.formula import as_formula
from pyemot.wordmath.procedures.function import Call, literals, read_function
from pyemot.wordmath.procedures.instances import Instance, confirmed, gives, holds, instances, result
from pyemot.wordmath.procedures.lifting import figures, in_full, lifted
from pyemot.wordmath.procedures.wording import roles, wording
from pyemot.wordmath.proposer import Candidate, Proposer

_LOOK_ALIKES = 8
_TRIES = 2
_IN_ANY_FORMULA = frozenset(map(Fraction, (0, 1, 2, 12, 60, 100)))


def procedure(
    program: str, answer: Answer, problem: Problem, budget: Budget, source: str, why: str = ""
) -> Schema | None:
    """The program as a procedure, if that still gives the answer. `why` is the user's reason."""
    call = lifted(program, problem, why)
    if not call or not (instance := confirmed(call, answer, problem, budget)):
        return None
    description = f"{why} {problem.gist}".strip()
    data = {SOURCE: source, "answer": str(answer)}
    schema = Schema("math", description, FUNCTION, [why] * bool(why), problem.question, str(call), call.function.source)
    return replace(schema, evidence=[instance.written()], data=data)


def study(
    problem: Problem, answer: Answer, new: Schema | None, memory: Memory, budget: Budget, *, replayable: bool = False
) -> tuple[dict[str, str], list[Schema]]:
    """A known answer as evidence for each stored procedure that it confirms, and the `new` one if that is needed.

    A procedure of the same structure, for a like question, is the same procedure in other words.
    """
    found = {
        entry.schema.id: Instance(call.arguments, str(answer), answer.unit, roles(problem)).written()
        for entry, call in replay.formulas(problem, memory)
        if not entry.forgotten and result(call, problem, budget, answer.unit) == answer
    }
    if found or not new or not (function := read_function(new.program)):
        return found, []
    call, key = Call(function, (instance := instances(new)[0]).arguments), wording(problem)
    retracted = [each.schema for each in memory.unshown.lookup("math", key) if each.forgotten]
    if any(_as_call_of(schema, call) and _order(schema) == _order(new) for schema in retracted):
        return {}, []
    for entry in memory.recall("math", problem.gist, _LOOK_ALIKES, FUNCTION):
        if is_alike(entry, problem) and not found and (same := _as_call_of(entry.schema, call)):
            found[entry.schema.id] = replace(instance, arguments=same.arguments).written()
    if replayable:
        is_exact = result(call, problem, budget, answer.unit) == answer
        instance = replace(instance, roles=replay.roles_in(call, problem) if is_exact else None)
        new = replace(new, evidence=[instance.written()], key=key, id="")
    return found, [] if found and instance.roles is None else [new]


def refuted(problem: Problem, answer: Answer, memory: Memory, budget: Budget) -> list[str]:
    """The formulas for this wording that give another answer. With other roles, it may ask another thing."""
    return [
        entry.schema.id
        for entry, call in replay.formulas(problem, memory)
        if not entry.forgotten
        and any(instance.roles == roles(problem) for instance in instances(entry.schema))
        and not agree(result(call, problem, budget, answer.unit), answer, problem)
    ]


def written(
    proposer: Proposer, right: Answer, source: str, why: str = "", former: Schema | None = None
) -> Schema | None:
    """Has the model write a function that gives the right answer, from the reason or else from that answer.

    A second try is told what the first gave, and shown the `former` procedure that this question contradicts.
    """
    problem, failed = proposer.problem, Candidate("program")
    asking = replace(proposer, rules=[*proposer.rules, Schema("math", why)] if why else proposer.rules)
    old = read_function(former.program) if former else None
    allowed = _IN_ANY_FORMULA.union(*map(spellings, asking.told), literals(*old.body) if old else ())
    grammar = render("wordmath/prompts/function.gbnf")
    with suppress(OutOfTime):
        for again in range(_TRIES if figures(problem) and not isinstance(right.meaning, Text) else 0):
            told = right if again or not why else None
            tried = asking.run(
                asking.ask("function", grammar=grammar, right=told, former=again and former, failed=failed)
            )
            call, fault = lifted(tried.text, problem), f"It gives {tried.said}."
            if call and not gives(tried.answer, right, problem):
                call = in_full(call, problem)
            if gives(tried.answer, right, problem) or (call and confirmed(call, right, problem, proposer.budget)):
                fault = "It must take the question's numbers, and make up no others."
                is_honest = call and (_invents_nothing(call, problem, allowed) if told else not tried.assumptions)
                is_general = call and not (literals(*call.function.body) - allowed) & _particular(proposer, right)
                if call and is_honest and is_general and _is_for(call, f"{problem.question} {why}"):
                    return procedure(call.program, right, problem, proposer.budget, source, why)
            elif proposer.small and not (tried.error or former):
                break  # it would write the same again
            failed = replace(tried, error=tried.error or fault)
    return None


def refined(new: Schema, former: Schema, budget: Budget) -> Schema | None:
    """The new procedure as the next version of the former, with those of its instances that it keeps.

    None if it has another name and misses one of them: then the former may only have been chosen wrongly.
    """
    function, old, before = read_function(new.program), read_function(former.program), instances(former)
    if not (function and old):
        return None
    fitting = [each for each in before if set(function.required) <= set(each.arguments) <= set(function.parameters)]
    kept = [held.written() for each in fitting if (held := holds(Call(function, each.arguments), each.answer, budget))]
    if function.name != old.name and len(kept) < max(len(before), 1):
        return None
    return replace(new, evidence=[*kept, *new.evidence], data=new.data | {"refines": former.id})


def _invents_nothing(call: Call, problem: Problem, allowed: frozenset[Fraction]) -> bool:
    """A model that knows the answer can reach it with any constant."""
    return literals(ast.parse(call.program)) <= allowed | forms(problem)


def _is_for(call: Call, asked: str) -> bool:
    """It reads an argument, and is no copy of the prompt's example.

    It need compute nothing: that a number stays as it is may be the very lesson.
    """
    function = call.function
    names = {node.id for each in function.body for node in ast.walk(each) if isinstance(node, ast.Name)}
    return bool(names & {*function.required}) and bool(terms(f"{function.summary} {call}") & terms(asked))


def _particular(proposer: Proposer, right: Answer) -> set[Fraction | None]:
    """The numbers of this one question, of the hint for it and of its answer."""
    hinted = [*(numeral.value for numeral in numerals(proposer.brief)), *spelled(proposer.brief)]
    return {right.value, *hinted, *(value for figure in figures(proposer.problem) for value in figure.values)}


def _as_call_of(schema: Schema, call: Call) -> Call | None:
    other = read_function(schema.program)
    return (call.of(other) or as_formula(call, other)) if other else None


def _order(schema: Schema) -> Sequence[int]:
    """Tells `a - b` from `b - a`, which have one structure."""
    function = read_function(schema.program)
    return [function.parameters.index(name) for name in function.structure()[1]] if function else []
