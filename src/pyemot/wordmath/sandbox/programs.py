"""Takes the program from a reply, and judges whether running it can count as a check."""

import ast
import re
import textwrap
from fractions import Fraction
from itertools import pairwise

from pyemot.wordmath.answers import Answer, read_output
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals, write
from pyemot.wordmath.sandbox.exact import literal_value
from pyemot.wordmath.sandbox.runner import Run

_FENCED = re.compile(r"```[ \t]*(\w*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_WORK = (ast.BinOp, ast.AugAssign, ast.Compare, ast.For, ast.While, ast.comprehension)
_TO_EVEN = re.compile(r"\b(banker|python|(to|nearest|half)[ -](the )?even)", re.IGNORECASE)
_TIMES_100 = re.compile(r"(?<!\*)\*=? ?100(?:\.0)?(?![\d._])|(?<![\w.])100(?:\.0)? ?\*(?!\*)")
_NO_WORK = {"print", "int", "float", "str", "Fraction"}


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


def objection(program: str, run: Run, problem: Problem) -> str:
    """Why a program that ran proves nothing: it repeats a figure, solves another question, or leaves a tie to luck."""
    nodes = list(ast.walk(ast.parse(program)))
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    if not (calls - _NO_WORK or any(isinstance(node, _WORK) for node in nodes)):
        return "The program states a result without computing it."
    if problem.written and not _constants(program) & {form for q in problem.quantities for form in _forms(q)}:
        return "The program uses none of the question's numbers."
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
