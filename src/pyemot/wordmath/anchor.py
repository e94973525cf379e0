"""Runs a model's program, and judges whether that can count as a check."""

import ast
import re
import textwrap
from collections.abc import Collection
from dataclasses import dataclass, replace
from fractions import Fraction

from pyemot.budget import Budget
from pyemot.wordmath import assumptions, computing, objections
from pyemot.wordmath.answers import Answer, handed_back, named
from pyemot.wordmath.answers.values import Verdict, numbers_in
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.sandbox import runner

_FENCED = re.compile(r"```[ \t]*(\w*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_TO_EVEN = re.compile(r"\b(banker|python|(to|nearest|half)[ -](the )?even)", re.IGNORECASE)
_TIMES_100 = re.compile(r"(?<!\*)\*=? ?100(?:\.0)?(?![\d._])|(?<![\w.])100(?:\.0)? ?\*(?!\*)")


@dataclass(frozen=True)
class Anchored:
    """A program's answer with what it assumes, or its objection, or the `error` that it is sent back with."""

    output: str
    answer: Answer | None = None
    assumptions: tuple[str, ...] = ()
    objection: str = ""
    error: str = ""


def find_program(reply: str) -> str:
    """The reply's first fenced program that gives an answer, or else its first one, or else the whole reply."""
    blocks = [code for language, code in _FENCED.findall(reply) if language.lower() in ("", "py", "python", "python3")]
    answering = [code for code in blocks if re.search(r"print\(|\banswer ?=", code)]
    return textwrap.dedent((answering or blocks or [reply])[0]).strip()


def execute(program: str, problem: Problem, budget: Budget) -> runner.Run:
    inputs = {"form": ""} if _hands_back(program) else {}  # with a form, `answer` counts whatever is printed
    seconds, to_even = min(runner.SECONDS, budget.remaining()), bool(_TO_EVEN.search(problem.question))
    run = runner.run(program, inputs, seconds, budget, halves_to_even=to_even)
    is_percentage = named.asks_for_percentage(problem) and _TIMES_100.search(program)
    return replace(run, unit="%") if is_percentage and not run.unit else run


def anchor(program: str, problem: Problem, told: Collection[Fraction], budget: Budget) -> Anchored:
    """`told` are the numbers of the house rules."""
    bare = replace(problem, options=())  # a changed program's answer need not be among them

    def rerun(code: str) -> Answer | None:
        return None if (other := execute(code, problem, budget)).error else handed_back(other, bare)

    def numbers(code: str) -> list[Fraction] | None:
        return numbers_in(other.meaning) if (other := rerun(code)) else None

    run = execute(program, problem, budget)
    if objection := _objection(program, run, problem.question):
        return Anchored(run.output, objection=objection)
    answer, plain = (None, None) if run.error else (handed_back(run, problem), handed_back(run, bare))
    if not (answer and plain):
        return Anchored(run.output, error=run.error or "The program gives no answer. Store it in `answer`.")
    if re.search(r"\bFalse\b", run.output) and not isinstance(plain.meaning, Verdict) and "False" not in plain.text:
        return Anchored(run.output, error="The program's own check prints False.")
    try:
        if fault := computing.fault(program, numbers_in(plain.meaning), problem, told, numbers):
            return Anchored(run.output, error=fault)
        assumed = assumptions.in_program(program, problem, told, lambda code: rerun(code) not in (None, plain))
    except (SyntaxError, ValueError, RecursionError):  # the sandbox's Python may be newer than this one
        return Anchored(run.output, error="The program is too intricate to be checked. Write it more plainly.")
    return Anchored(run.output, answer, assumed)


def _hands_back(program: str) -> bool:
    try:
        return len(program) <= runner.LONGEST_PROGRAM and computing.hands_back(ast.parse(program))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False


def _objection(program: str, run: runner.Run, question: str) -> str:
    """It may be raised, printed, or written in place of the program. Python's own errors are none."""
    if run.error.startswith("SyntaxError"):
        return objections.in_reasoning(program, question)
    said = run.error.partition(": ")[2] or str((run.value or {}).get("text") or run.output.strip())
    return run.objection or (said[:400] if objections.says_no_answer(said, question) and said[:12] in program else "")
