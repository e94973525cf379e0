"""Takes the program from a reply, and judges whether running it can count as a check."""

import ast
import re
import textwrap
from fractions import Fraction

from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals
from pyemot.wordmath.sandbox.exact import literal_value

_FENCED = re.compile(r"```[ \t]*(\w*)[^\n]*\n(.*?)(?:```|\Z)", re.DOTALL)
_WORK = (ast.BinOp, ast.AugAssign, ast.Compare, ast.For, ast.While, ast.comprehension)
_NO_WORK = {"print", "int", "float", "str", "Fraction"}


def find_program(reply: str) -> str:
    """The reply's first fenced program that prints, or else its first one, or else the whole reply."""
    blocks = [code for language, code in _FENCED.findall(reply) if language.lower() in ("", "py", "python", "python3")]
    printing = [code for code in blocks if "print(" in code]
    return textwrap.dedent((printing or blocks or [reply])[0]).strip()


def objection(program: str, problem: Problem) -> str:
    """Why a program that ran proves nothing, if so: it merely repeats a figure, or it solves another question."""
    nodes = list(ast.walk(ast.parse(program)))
    calls = {ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call)}
    if not (calls - _NO_WORK or any(isinstance(node, _WORK) for node in nodes)):
        return "The program states a result without computing it."

    used: set[Fraction | None] = set()
    for node in nodes:
        if isinstance(node, ast.Constant):
            used.add(literal_value(program, node))
            used.update(n.value for n in numerals(node.value if isinstance(node.value, str) else ""))
    forms = {form for q in problem.quantities for form in (q, q + 1, q / 100, 1 + q / 100, 1 - q / 100)}
    if problem.written and not used & forms:
        return "The program uses none of the question's numbers."
    return ""
