"""What a mistake teaches, once refinement has mended it, a key has shown it or the user corrects it."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product

from pyemot.errors import InputError, OutOfTime
from pyemot.memory import Entry, Lesson, Memory, Schema
from pyemot.wordmath import replay, rules
from pyemot.wordmath.answers import Answer, agree, find_answer, read_answer
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.marking import score
from pyemot.wordmath.numerals import CARDINALS, numerals, words
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.recall import LESSON
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.teaching import LONGEST_SOLUTION

CORRECTION = "correction"  # the kind of schema that holds the user's answer to one question
_ABOUT_THIS_ONE = re.compile(r"\d ?[-+*x×/] ?\d[\d.,]* ?=|^it\b|\b(this|these|here|s?he|his|her|they)\b", re.I)
_ABOUT_ANY = re.compile(r"\b(an?|each|every|per|all|always|our|we|one)\b", re.IGNORECASE)
_OFF_BY_ONE = re.compile(r"\b(than|add|plus|subtract|minus|extra)\b|[-+−] ?1\b", re.IGNORECASE)
_LOOK_ALIKES = 8


@dataclass(frozen=True)
class Correction:
    """`learned` and `retracted` hold ids. `remark` says in a sentence what was kept."""

    learned: tuple[str, ...]
    retracted: tuple[str, ...]
    remark: str
    trace: str = ""


def lesson_schema(problem: Problem, reasoning: str, program: str, because: str = "") -> Schema:
    """The steps are the general procedure. The question and its working show it once."""
    steps = [*filter(None, [because]), *_formulas(program, problem)]
    description = f"{because} {problem.gist}".strip()
    return Schema("math", description, LESSON, steps, problem.question, reasoning[-LONGEST_SOLUTION:], program)


def correct(proposer: Proposer, memory: Memory, answer: str, because: str) -> Correction:
    problem = proposer.problem
    if recognise(problem.question):
        raise InputError("A puzzle is checked exactly, so there is nothing to correct.")
    if len(because) > LONGEST_SOLUTION:
        raise InputError(f"The reason is too long: {len(because):,} characters, over {LONGEST_SOLUTION:,}.")
    if (right := read_answer(answer, problem)) is None:
        raise InputError(f"{answer!r} cannot be read as an answer.")
    reason = [Schema("math", because, origin="user", pinned=True)] if because else []
    retracted, change = _contradicted(problem, memory, right), rules.Change()
    for schema_id in retracted:
        memory.forget(schema_id)
    if is_fact := _is_standing_fact(because, problem, right):
        change = rules.add(memory, Entry(reason[0]))
    told = rules.bearing_on(problem, memory)
    if is_fact:
        learned, under = [], reason
        remark = f"The reason states a fact with a number of its own, so it is kept as a house rule. {change.remark}"
    else:
        reasoning, program = _worked_out(replace(proposer, rules=[*told, *reason]), right, because)
        general = "" if _counts(because) else because  # its numbers would be wrong for another question
        learned = [lesson_schema(problem, reasoning, program, general)] * bool(reasoning or program or general)
        under, remark = rules.used(told, program or reasoning, problem), _remark(reasoning or program, general)
    learned.append(Schema("math", problem.question, CORRECTION, solution=f"The answer is {answer}.", key=_key(problem)))
    data = {"answer": answer, rules.UNDER: list(dict.fromkeys(rule.id for rule in under))}
    learned = [replace(schema, data=data, origin="user", pinned=True, id="") for schema in learned]
    memory.put(map(Entry, learned))
    ids = tuple(schema.id for schema in (*reason * is_fact, *learned))
    remark = f"The answer to this question is now {answer.rstrip('.')}. {remark}".strip()
    return Correction(ids, (*retracted, *change.replaced, *change.retracted), remark)


def corrected(problem: Problem, memory: Memory, recalled: Sequence[Schema] = ()) -> Outcome | None:
    """A correction holds for its own question, whatever the model would say. So does the lesson that it left."""
    for schema in (*_corrections(problem, memory), *(each for each in recalled if each.example == problem.question)):
        if (right := read_answer(str(schema.data.get("answer", "")), problem)) and rules.stands(schema, memory):
            check = f"This is your own correction. To take it back, run `emot memory forget {schema.id}`."
            return Outcome("unchecked", check, right, lesson=Lesson("math", [schema.id]))
    return None


def scored(outcome: Outcome, key: str, proposer: Proposer, memory: Memory, made: Sequence[Candidate] = ()) -> Outcome:
    """A miss against the key teaches a working that reaches it, and nothing of the answer that missed."""
    problem, lesson = proposer.problem, outcome.lesson
    if not (key and lesson and (right := read_answer(key, problem))):
        return outcome
    ours = outcome.answer or Answer("")
    if (mark := score(ours.text, ours.unit, outcome.status, key, problem.question).mark) == "right":
        return replace(outcome, lesson=replace(lesson, success=True))
    missed = Lesson("math", lesson.recalled)
    if mark == "wrong":
        texts = {each.source: each.text for each in made if _reaches(each, right, problem)}
        working = (texts.get("reasoning", ""), texts.get("program", "")) if texts else _worked_out(proposer, right, "")
        learned = [lesson_schema(problem, *working)] if any(working) and not proposer.rules else []
        retracted = [
            name for name in _contradicted(problem, memory, right) if memory.unshown.get(name).schema.origin != "user"
        ]
        missed = replace(missed, learned=learned, retracted=retracted)
    return replace(outcome, lesson=missed)


def _key(problem: Problem) -> str:
    return "corrected: " + " ".join(problem.question.casefold().rstrip("?. ").split())


def _corrections(problem: Problem, memory: Memory) -> list[Schema]:
    return [entry.schema for entry in memory.unshown.lookup("math", _key(problem)) if not entry.archived]


def _numbers(text: str) -> set[Fraction]:
    return {numeral.value for numeral in numerals(text)} | {Fraction(CARDINALS.get(word, 0)) for word in words(text)}


def _counts(because: str) -> bool:
    """Whether a reason has a number, other than the 1 by which one quantity is always off from another."""
    has_one = "one" in words(because) or any(numerals(because))
    return bool(_numbers(because) - {0, 1}) or (has_one and not _OFF_BY_ONE.search(because))


def _is_standing_fact(because: str, problem: Problem, right: Answer) -> bool:
    """It brings a number, and counts nothing in this question. In doubt it is none, since a rule is told to others."""
    numbers, given = _numbers(because) - {0, 1}, set(problem.quantities) - {1}
    if not numbers or numbers & {*given, right.value} or _ABOUT_THIS_ONE.search(because):
        return False
    steps = {*given, *(step for a, b in product(given, given) if b for step in (a + b, a - b, a * b, a // b))}
    counted = numbers & {step + ends for step in steps for ends in (-1, 0, 1)}
    return bool(_ABOUT_ANY.search(because)) or not (counted or re.match(r"(?i)(there|only|you)\b", because))


def _worked_out(proposer: Proposer, right: Answer, because: str) -> tuple[str, str]:
    """A piece of reasoning and a program that reach the answer. Either may be missing.

    Only a model that misses it is told the answer. Its reasoning may then just assert that, so it is kept only if a
    program that follows it computes the same.
    """
    reasoning = program = ""
    problem, told = proposer.problem, replace(proposer, brief=f"(The right answer is {right}. Show why. {because})")
    with suppress(OutOfTime):
        for asked in (proposer, told):
            steps = reasoning or (tried.text if _reaches(tried := asked.reason(), right, problem) else "")
            worked = [lesson_schema(problem, steps, "")] if steps else []
            if not program and _reaches(tried := proposer.program(int(asked is told), schemas=worked), right, problem):
                program = tried.text
            reasoning = steps if asked is proposer or program else reasoning
            if reasoning and program:
                break
    return reasoning, program


def _remark(working: str, because: str) -> str:
    if working:
        return "The model reached that answer, and its working is kept as a lesson."
    kept = "the reason is kept as a lesson" if because else "it holds for this question alone"
    return f"The model did not reach that answer, so {kept}."


def _reaches(candidate: Candidate, answer: Answer, problem: Problem) -> bool:
    return agree(candidate.answer, answer, problem) and not candidate.assumptions


def _contradicted(problem: Problem, memory: Memory, right: Answer) -> list[str]:
    """The stored programs for this wording, and the solutions of this very question, that give another answer."""
    _, programs = replay.study(problem, Outcome("refined", "", right), memory)
    near = [
        each
        for kind in ("procedure", LESSON)
        for each in memory.unshown.recall("math", problem.gist, _LOOK_ALIKES, kind)
    ]
    solutions = [entry.schema for entry in near if entry.schema.example == problem.question]

    def holds(schema: Schema) -> bool:
        stated = read_answer(str(schema.data.get("answer", "")), problem) or find_answer(schema.solution, problem)
        return agree(stated, right, problem)

    return [*programs, *(each.id for each in (*solutions, *_corrections(problem, memory)) if not holds(each))]


def _formulas(program: str, problem: Problem) -> list[str]:
    """A program's lines without the instance: no line that only names a value, and `given` for those that remain."""
    values = {numeral.value for numeral in problem.written}
    lines = []
    for statement in ast.parse(program).body:
        if isinstance(statement, ast.Import | ast.ImportFrom) or isinstance(
            getattr(statement, "value", None), ast.Constant
        ):
            continue
        line = ast.unparse(statement)
        for numeral in reversed(numerals(line)):
            if numeral.value in values and not re.match(r"\w", line[numeral.start - 1 : numeral.start]):
                line = f"{line[: numeral.start]}given{line[numeral.end :]}"
        lines.append(line)
    return lines
