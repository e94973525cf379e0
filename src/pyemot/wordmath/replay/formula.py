"""The only programs that are replayed: formulas of + - * / in which each of the question's numbers takes part.

A formula has no branch, loop or rounding. So where a wording hides a condition that the formula lacks (a cap, a
threshold, a part of a bus), that condition compares two of the formula's values, or asks whether one divides another.
`order` and `multiples` give all such facts, and a formula is replayed only where they are as they were when it was
confirmed.
"""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

from pyemot.wordmath.arithmetic import OPERATORS
from pyemot.wordmath.numerals import write

_MOST_VALUES = 60
_MOST_BITS = 4000
_STEPS = [Fraction(1, 10**places) for places in range(5)]  # what an answer may be asked to be a multiple of


@dataclass(frozen=True)
class Course:
    """Every value of a formula on one instance: the numbers given, its constants and each step's result."""

    values: tuple[Fraction, ...]
    result: Fraction

    def order(self) -> list[int]:
        return [(a > b) - (a < b) for a, b in combinations([Fraction(0), *self.values], 2)]

    def multiples(self) -> set[tuple[int, int]]:
        pairs = permutations(enumerate([*_STEPS, *self.values]), 2)
        return {(i, j) for (i, a), (j, b) in pairs if b and a % b == 0}


def parameterise(program: str, numbers: Sequence[Fraction]) -> str | None:
    """The program with `n1`, `n2`, … for the question's numbers, if that is a formula of them all."""

    class Parameters(ast.NodeTransformer):
        def visit_Constant(self, node: ast.Constant) -> ast.expr:
            value = _number(node)
            return ast.Name(f"n{numbers.index(value) + 1}") if value is not None and value in numbers else node

    function = ast.unparse(Parameters().visit(ast.parse(program)))
    return function if numbers and course(function, numbers) else None


def bind(function: str, numbers: Sequence[Fraction]) -> str:
    """A whole program: an instance's numbers, then the stored function of them."""
    return "".join(f"n{place} = {write(number)}\n" for place, number in enumerate(numbers, 1)) + function


def course(function: str, numbers: Sequence[Fraction], also: Sequence[Fraction] = ()) -> Course | None:
    """None unless the function is a formula that is defined on these numbers. `also` join its values."""
    values = [*numbers, *also]
    names = {f"n{place}": (number, {place}) for place, number in enumerate(numbers, 1)}
    parameters = set(names)

    def step(node: ast.expr) -> tuple[Fraction, set[int]]:
        """The value, and the places of the numbers that went into it."""
        match node:
            case ast.Name(name):
                return names[name]
            case ast.BinOp(left, operator, right):
                (a, from_a), (b, from_b) = step(left), step(right)
                value, used = OPERATORS[type(operator)][1](a, b), from_a | from_b
            case ast.Constant() if (constant := _number(node)) is not None:
                value, used = constant, set()
            case _:
                raise ValueError
        if len(values) > _MOST_VALUES or max(abs(value.numerator), value.denominator).bit_length() > _MOST_BITS:
            raise ValueError
        values.append(value)
        return value, used

    try:
        results: list[tuple[Fraction, set[int]]] = []
        printed: list[tuple[Fraction, set[int]]] = []
        for statement in ast.parse(function).body:
            match statement:
                case ast.Assign([ast.Name("unit")], ast.Constant(str())) | ast.Import():
                    pass
                case ast.Assign([ast.Name(name)], value) if name not in parameters:
                    names[name] = step(value)
                    results.append(names.get("answer", names[name]))
                case ast.AugAssign(ast.Name(name), operator, value) if name not in parameters:
                    names[name] = step(ast.BinOp(ast.Name(name), operator, value))
                    results.append(names.get("answer", names[name]))
                case ast.Expr(ast.Call(ast.Name("print"), [value], [])) if not printed:
                    printed.append(step(value))
                case _:
                    return None
        result, used = (printed or results)[-1]
    except (SyntaxError, ValueError, LookupError, ZeroDivisionError, RecursionError):
        return None
    return Course(tuple(values), result) if len(used) == len(numbers) else None


def essence(function: str) -> str:
    """A formula apart from what it calls its variables, so that a retracted one does not come back renamed."""
    tree = ast.parse(function)
    variables = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    assigned = list(dict.fromkeys(node.id for node in variables if isinstance(node.ctx, ast.Store)))
    for node in variables:
        node.id = f"v{assigned.index(node.id)}" if node.id in assigned else node.id
    return ast.unparse(tree)


def _number(node: ast.Constant) -> Fraction | None:
    is_number = type(node.value) in (int, float) and repr(node.value) != "inf"
    return Fraction(repr(node.value)) if is_number else None
