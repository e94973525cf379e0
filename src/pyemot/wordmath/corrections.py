"""The user's right answer to one question, and what its reason teaches for others."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime
from pyemot.memory import FUNCTION, Entry, Lesson, Memory, Schema
from pyemot.wordmath import following, recall, rules
from pyemot.wordmath.answers import Answer, agree, find_answer, read_answer
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.facts import fact
from pyemot.wordmath.numerals import CARDINALS, numerals, words
from pyemot.wordmath.procedures import choosing, learning
from pyemot.wordmath.procedures.instances import confirmed
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.teaching import LONGEST_SOLUTION

CORRECTION = "correction"  # the kind of schema that holds the user's answer to one question
_ABOUT_THIS_ONE = re.compile(r"\d ?[-+*x×/] ?\d[\d.,]* ?=|^it\b|\b(this|these|here|s?he|his|her|they)\b", re.I)
_ABOUT_ANY = re.compile(r"\b(an?|each|every|per|all|always|our|we|one)\b", re.IGNORECASE)
# A name is set equal to something in which an operator acts on another name.
_FORMULA = re.compile(r"([^=.:]*[^\W\d][^=.:]*)=[^=]*?(?:[-+*×/÷^−][ (]*[^\W\d]|[^\W\d][\d )]*[+*×/÷^−])")
_LOOK_ALIKES = 8


@dataclass(frozen=True)
class Correction:
    """`learned` and `retracted` hold ids. `remark` says in a sentence what was kept."""

    learned: tuple[str, ...]
    retracted: tuple[str, ...]
    remark: str
    trace: str = ""


def correct(proposer: Proposer, memory: Memory, answer: str, because: str) -> Correction:
    problem = proposer.problem
    if recognise(problem.question):
        raise InputError("A puzzle is checked exactly, so there is nothing to correct.")
    if len(because) > LONGEST_SOLUTION:
        raise InputError(f"The reason is too long: {len(because):,} characters, over {LONGEST_SOLUTION:,}.")
    if (right := read_answer(answer, problem)) is None:
        raise InputError(f"{answer!r} cannot be read as an answer.")
    retracted = contradicted(problem, memory, right, proposer.budget)
    for schema_id in retracted:
        memory.forget(schema_id)
    learned: list[Schema]
    if _is_standing_fact(because, problem, right):
        under = facts = [Schema("math", because, origin="user", pinned=True)]
        change, learned = rules.add(memory, Entry(facts[0])), []
        remark = f"The reason states a fact with a number of its own, so it is kept as a house rule. {change.remark}"
        retracted += [*change.replaced, *change.retracted]
    else:
        facts, under = [], list(following.briefed(proposer, memory).rules)
        learned, replaced, remark = _taught(replace(proposer, rules=under), memory, right, because)
        for schema_id in replaced:
            memory.forget(schema_id)
            remark += f" It replaces an earlier one. To have that too, run `emot memory restore {schema_id}`."
        if outdated := [name for each in replaced for name in _worked_by(each, because, memory)]:
            remark += f" The answer that came with the earlier formula no longer holds: {', '.join(outdated)}."
        for schema_id in outdated:
            memory.forget(schema_id)
        retracted += [*replaced, *outdated]
    own = Schema("math", problem.question, CORRECTION, solution=f"The answer is {answer}.", key=_key(problem))
    rests_on = under if facts else following.used(under, "".join(each.program for each in learned), problem)
    learned = [_as_users(each, answer, under) for each in learned] + [_as_users(own, answer, rests_on)]
    memory.put(map(Entry, learned))
    ids, remark = [schema.id for schema in (*facts, *learned)], f"{answer.rstrip('.')}. {remark}".strip()
    gone = tuple(name for name in dict.fromkeys(retracted) if name not in ids)
    return Correction(tuple(ids), gone, f"The answer to this question is now {remark}")


def corrected(problem: Problem, memory: Memory, recalled: Sequence[Schema] = ()) -> Outcome | None:
    """A correction holds for its own question, whatever the model would say. Version 0.1 kept it in an example."""
    examples = [each for each in recalled if each.example == problem.question and each.solution]
    for schema in (*_corrections(problem, memory), *examples):
        if (right := read_answer(str(schema.data.get("answer", "")), problem)) and rules.stands(schema, memory):
            check = f"This is your own correction. To take it back, run `emot memory forget {schema.id}`."
            return Outcome("unchecked", check, right, lesson=Lesson("math", [schema.id], unjudged=[schema.id]))
    return None


def was_corrected(problem: Problem, memory: Memory) -> bool:
    return bool(memory.unshown.lookup("math", _key(problem)))


def contradicted(problem: Problem, memory: Memory, right: Answer, budget: Budget) -> list[str]:
    """The formulas for this wording, and what was learnt from this very question, that give another answer."""
    near = (memory.unshown.recall("math", problem.gist, _LOOK_ALIKES, kind) for kind in ("procedure", FUNCTION))
    found = [entry.schema for entries in (*near, recall.methods(problem.gist, memory.unshown)) for entry in entries]
    schemas = [*(each for each in found if each.example == problem.question), *_corrections(problem, memory)]

    def holds(schema: Schema) -> bool:
        stated = read_answer(str(schema.data.get("answer", "")), problem) or find_answer(schema.solution, problem)
        return agree(stated, right, problem)

    return [*learning.refuted(problem, right, memory, budget), *(each.id for each in schemas if not holds(each))]


def _taught(proposer: Proposer, memory: Memory, right: Answer, because: str) -> tuple[list[Schema], list[str], str]:
    """What is learnt, the ids of what that replaces, and a remark.

    The question is first put to the stored procedures, which shows the one that would have answered it.
    """
    problem, budget = proposer.problem, proposer.budget
    try:
        tried = choosing.apply(proposer, choosing.offered(proposer, memory))
    except OutOfTime:
        tried = None
    tried = tried if tried and tried.answer else None
    instance = confirmed(tried.call, right, problem, budget) if tried else None
    if tried:
        memory.judge(tried.schema.id, instance.written() if instance else "")
        if instance and because in ("", *tried.schema.steps):
            return [], [], f"The procedure {tried.schema.id} gives that answer, and is confirmed by it."
    former = tried.schema if tried and not instance else None
    general = because if _FORMULA.search(because) or not _numbers(because) - {0, 1} else ""
    shown = former if former and former.origin == "user" else None  # what is written from it goes to any model
    hinted = replace(proposer, brief="" if general else because)  # its numbers would be wrong for another question
    new = learning.written(hinted, right, "correction", general, shown)
    earlier = [each.schema for each in recall.methods(problem.gist, memory)] if _defined(general) else []
    replaced = [each.id for each in earlier if _is_redefined(each.steps[0], general)]
    if new and former and (version := learning.refined(new, former, budget)):
        new, replaced = version, list(dict.fromkeys([*replaced, former.id]))
    if new:
        return [new], replaced, "The model wrote a procedure that gives it, for questions of this kind."
    method = Schema("math", f"{general} {problem.gist}", steps=[general], example=problem.question)
    kept = "the reason is kept in words" if general else "it holds for this question alone"
    return [method] * bool(general), replaced, f"The model wrote no procedure that gives it, so {kept}."


def _worked_by(schema_id: str, because: str, memory: Memory) -> list[str]:
    """The correction that brought a formula which the new reason changes."""
    schema = memory.unshown.get(schema_id).schema
    is_changed = schema.is_method and schema.example and _is_redefined(schema.steps[0], because)
    return [each.id for each in _corrections(distil(schema.example), memory)] if is_changed else []


def _is_redefined(earlier: str, reason: str) -> bool:
    return bool(_defined(reason)) and _defined(earlier) == _defined(reason) and earlier != reason


def _as_users(schema: Schema, answer: str, under: Sequence[Schema]) -> Schema:
    data = schema.data | {"answer": answer, rules.UNDER: [rule.id for rule in under]}
    return replace(schema, data=data, origin="user", pinned=True, id="")


def _key(problem: Problem) -> str:
    return "corrected: " + " ".join(problem.question.casefold().rstrip("?. ").split())


def _corrections(problem: Problem, memory: Memory) -> list[Schema]:
    return [entry.schema for entry in memory.unshown.lookup("math", _key(problem)) if not entry.archived]


def _numbers(text: str) -> set[Fraction]:
    """A `two` in a reason's subject, as in "the two ends", is no more a quantity than `both` is."""
    in_words = {Fraction(CARDINALS.get(word, 0)) for word in words(text)} - ({2} & set(fact(text).labels))
    return {numeral.value for numeral in numerals(text)} | in_words


def _defined(reason: str) -> list[str]:
    """The words on the left of a formula."""
    return words(found[1]) if (found := _FORMULA.search(reason)) else []


def _is_standing_fact(because: str, problem: Problem, right: Answer) -> bool:
    """It brings a number, and counts nothing in this question. In doubt it is none, since a rule is told to others."""
    numbers, given = _numbers(because) - {0, 1}, set(problem.quantities) - {1}
    if not numbers or numbers & {*given, right.value} or _ABOUT_THIS_ONE.search(because) or _FORMULA.search(because):
        return False
    steps = {*given, *(step for a, b in product(given, given) if b for step in (a + b, a - b, a * b, a // b))}
    counted = numbers & {step + ends for step in steps for ends in (-1, 0, 1)}
    return bool(_ABOUT_ANY.search(because)) or not (counted or re.match(r"(?i)(there|only|you)\b", because))
