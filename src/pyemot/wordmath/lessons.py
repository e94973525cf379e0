"""What a mistake teaches, once refinement has mended it, an expected answer has settled it or the user corrects it."""

import ast
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from pyemot.errors import InputError, OutOfTime
from pyemot.memory import Entry, Memory, Schema
from pyemot.wordmath import replay
from pyemot.wordmath.answers import Answer, find_answer, read_answer
from pyemot.wordmath.arithmetic import follows
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.recall import LESSON, house_rules
from pyemot.wordmath.solution import Outcome
from pyemot.wordmath.teaching import LONGEST_SOLUTION

_LOOK_ALIKES = 8
_UNWRITTEN = (Fraction(1), Fraction(2))  # as in "one more" and "both"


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


def settled_by(expected: Answer, problem: Problem, attempts: Sequence[Candidate]) -> list[Schema]:
    """An expected answer may be a pupil's. It teaches only where the model, which never saw it, got there too."""
    texts = {each.source: each.text for each in attempts if _reaches(each, expected)}
    return [lesson_schema(problem, texts.get("reasoning", ""), texts.get("program", ""))] if texts else []


def correct(proposer: Proposer, memory: Memory, answer: str, because: str) -> Correction:
    problem = proposer.problem
    if recognise(problem.question):
        raise InputError("A puzzle is checked exactly, so there is nothing to correct.")
    if len(because) > LONGEST_SOLUTION:
        raise InputError(f"The reason is too long: {len(because):,} characters, over {LONGEST_SOLUTION:,}.")
    if (right := read_answer(answer, problem)) is None:
        raise InputError(f"{answer!r} cannot be read as an answer.")
    reason = [Schema("math", because, origin="user", pinned=True)] if because else []
    if _is_house_rule(because, problem, right):
        learned, remark = reason, "The reason brings a number of its own, so it is kept as a house rule."
    else:
        told = replace(proposer, rules=[*house_rules(problem, memory), *reason])
        reasoning, program = _worked_out(told, right, because)
        lesson = lesson_schema(problem, reasoning, program, because)
        lesson = replace(lesson, data={"answer": str(right)}, origin="user", pinned=True, id="")
        learned, remark = [lesson] * bool(reasoning or program or because), _remark(reasoning or program, because)
    retracted = _contradicted(proposer, memory, right)
    for schema_id in retracted:
        memory.forget(schema_id)
    memory.put(map(Entry, learned))
    return Correction(tuple(schema.id for schema in learned), tuple(retracted), remark)


def deferring(outcome: Outcome, problem: Problem, schemas: Sequence[Schema]) -> Outcome:
    """The model may repeat its mistake on the very question that was corrected. Then the user's answer stands."""
    for schema in schemas:
        if (right := _corrected_to(schema, problem)) and not (outcome.answer and outcome.answer.matches(right)):
            model = f"The model gave {outcome.answer or 'no answer'}"
            return Outcome("unchecked", f"This is your own correction ({schema.id}). {model}.", right)
    return outcome


def _corrected_to(schema: Schema, problem: Problem) -> Answer | None:
    same = schema.kind == LESSON and schema.example == problem.question
    return read_answer(str(schema.data.get("answer", "")), problem) if same else None


def _is_house_rule(because: str, problem: Problem, right: Answer) -> bool:
    """A sum in the reason only works this instance out, and so does the answer itself."""
    own = {numeral.value for numeral in numerals(because)} - {*problem.quantities, 0, 1}
    return bool(own) and right.value not in own and not re.search(r"\d ?[-+*x×/] ?\d[\d.,]* ?=", because)


def _worked_out(proposer: Proposer, right: Answer, because: str) -> tuple[str, str]:
    """A piece of reasoning and a program that reach the answer. Either may be missing.

    Only a model that misses it is told the answer, and then its steps must lead there from the question's numbers.
    """
    reasoning = program = ""
    problem, told = proposer.problem, replace(proposer, brief=f"(The right answer is {right}. Show why. {because})")
    given = {*problem.quantities, *_UNWRITTEN}
    try:
        for asked, sample in ((proposer, 0), (told, 0), (told, 1)):
            if not reasoning and _reaches(tried := asked.reason(sample=sample), right):
                derived = right.value is not None and follows(tried.text, right.value, given)
                reasoning = tried.text if asked is proposer or derived else ""
            worked = [lesson_schema(problem, reasoning, "")] if reasoning else []
            if not program and _reaches(tried := proposer.program(int(asked is told) + sample, schemas=worked), right):
                program = tried.text
    except OutOfTime:
        pass
    return reasoning, program


def _remark(working: str, because: str) -> str:
    if working:
        return "The model reached that answer, and its working is kept as a lesson."
    missed = "The model did not reach that answer"
    return f"{missed}, so only the reason is kept." if because else f"{missed}, so nothing is kept. Give a reason."


def _reaches(candidate: Candidate, answer: Answer) -> bool:
    return bool(candidate.answer and not candidate.exact and candidate.answer.matches(answer))


def _contradicted(proposer: Proposer, memory: Memory, right: Answer) -> list[str]:
    """The stored programs for this wording, and the solutions of this very question, that give another answer."""
    problem = proposer.problem
    _, programs = replay.study(problem, Outcome("refined", "", right), memory, proposer.sandbox, proposer.budget)
    near = [each for kind in ("procedure", LESSON) for each in memory.recall("math", problem.gist, _LOOK_ALIKES, kind)]
    solutions = [entry.schema for entry in near if entry.schema.example == problem.question]

    def holds(schema: Schema) -> bool:
        stated = _corrected_to(schema, problem) or find_answer(schema.solution, problem)
        return bool(stated and stated.matches(right))

    return [*programs, *(schema.id for schema in solutions if not holds(schema))]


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
