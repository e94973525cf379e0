"""Puts an answer back into the equations that its question states."""

import re

from pyemot.wordmath.answers import Answer, formulas
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.answers.values import Number, Parts, Value
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.sandbox import runner

_VARIABLES = r"(?<![a-zA-Z'])(?!if|is|of|in|to|or|by|on|at|so|as)[a-z]{1,2}(?![a-zA-Z])"
_SIDE = rf"(?:\.(?=\d)|[\d +*/^()√π|-]|sqrt|{_VARIABLES})+"
_EQUATION = re.compile(rf"(?<![^\s:,.])({_SIDE})=({_SIDE})(?=$|[,.;?]|(?<= )[a-zA-Z]{{2}})")
_MOST = 6


def put_back(answer: Answer, problem: Problem) -> tuple[bool | None, str]:
    """Whether it satisfies them, and which they are. None where there are none, or it is not for their unknowns."""
    found = [f"{left.strip()} = {right.strip()}" for left, right in _EQUATION.findall(plain(problem.question))]
    equations = {text: code for text in found[:_MOST] if re.search("[a-z]", text) and (code := formulas.spelt(text))}
    unknowns = {name for code in equations.values() for name in re.findall(r"\b[a-z]\b", code)}
    solutions = _solutions(answer.meaning, unknowns, problem) if unknowns else []
    verdicts = [runner.algebra("holds", code, values) for values in solutions[:_MOST] for code in equations.values()]
    if not verdicts or None in verdicts or (not all(verdicts) and re.search(r"\.\d", answer.text)):  # it may be rounded
        return None, ""
    return all(verdicts), " and ".join(equations)


def _solutions(value: Value, unknowns: set[str], problem: Problem) -> list[dict[str, str]]:
    items, names = (value.items, value.names) if isinstance(value, Parts) else ((value,), ())
    numbers = [f"{item.value}" for item in items if isinstance(item, Number)]
    if len(numbers) < len(items):
        return []
    if set(names) == unknowns:
        return [dict(zip(names, numbers, strict=True))]
    unknown = min(unknowns)
    meant = re.match(rf"(?i)solve\b[^=]*=[^=?]*$|.*\b(?:find|what is|value of) \$?{unknown}\$?[?.]$", problem.goal)
    return [{unknown: number} for number in numbers] if len(unknowns) == 1 and meant and not names else []
