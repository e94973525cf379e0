"""Takes the program from a reply, and judges whether running it can count as a check."""

import ast
import re
import textwrap
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

from pyemot.wordmath import computing
from pyemot.wordmath.answers import Answer, read_output
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals, write
from pyemot.wordmath.sandbox.exact import literal_value
from pyemot.wordmath.sandbox.runner import Run

_FENCED = re.compile(r"```[ \t]*(\w*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_TO_EVEN = re.compile(r"\b(banker|python|(to|nearest|half)[ -](the )?even)", re.IGNORECASE)
_TIMES_100 = re.compile(r"(?<!\*)\*=? ?100(?:\.0)?(?![\d._])|(?<![\w.])100(?:\.0)? ?\*(?!\*)")


def find_program(reply: str) -> str:
    """The reply's first fenced program that prints, or else its first one, or else the whole reply."""
    blocks = [code for language, code in _FENCED.findall(reply) if language.lower() in ("", "py", "python", "python3")]
    printing = [code for code in blocks if "print(" in code]
    return textwrap.dedent((printing or blocks or [reply])[0]).strip()


def answer_of(program: str, run: Run, problem: Problem) -> Answer | None:
    """A bare 0.5 may be the share that is 50%, but not where the program has already made it a percentage."""
    answer = None if run.error else read_output(run.output, problem)
    if answer is None or answer.value is None or answer.unit or abs(answer.value) >= 1:
        return answer
    scaled = "percent" in problem.asking.lower() and _TIMES_100.search(program)
    return read_output(f"{write(answer.value)}%", problem) if scaled else answer


def objection(program: str, run: Run, problem: Problem, execute: Callable[[str], Run]) -> str:
    """Why a program that ran proves nothing: it only states its answer, refutes it, or leaves a tie to luck."""

    def numbers(run: Run) -> list[Fraction] | None:
        answer = answer_of(program, run, problem)
        return None if answer is None else [] if answer.value is None else [answer.value]

    if computing.fails_own_check(run.output):
        return "The program's own check prints False."
    if fault := computing.fault(program, numbers(run) or [], problem, lambda other: numbers(execute(other))):
        return fault
    if rounds_unasked(run, problem):
        return "The program rounds an exact half down, as Python does. To round it up, use math.floor(x + 0.5)."
    return ""


def rounds_unasked(run: Run, problem: Problem) -> bool:
    """People round a half up, unless the question says otherwise."""
    return run.half_to_even and not _TO_EVEN.search(problem.question)


def uses_every_number(program: str, problem: Problem) -> bool:
    """Of those in digits. `3/4` may stand in the program as 0.75."""
    used, written = _constants(program), problem.written
    shares = {
        numeral
        for top, bottom in pairwise(written)
        if problem.question[top.end : bottom.start] == "/" and bottom.value and top.value / bottom.value in used
        for numeral in (top, bottom)
    }
    return all(numeral.value == 1 or numeral in shares or used & _forms(numeral.value) for numeral in written)


def _forms(number: Fraction) -> set[Fraction]:
    return {number, number + 1, number / 100, 1 + number / 100, 1 - number / 100}


def _constants(program: str) -> set[Fraction | None]:
    used: set[Fraction | None] = set()
    for node in ast.walk(ast.parse(program)):
        if isinstance(node, ast.Constant):
            used.add(literal_value(program, node))
            used.update(n.value for n in numerals(node.value if isinstance(node.value, str) else ""))
    return used
