"""Exact arithmetic on the host, for expressions of numbers and the four operators."""

import ast
import operator
import re
from collections.abc import Callable
from fractions import Fraction

OPERATORS: dict[type[ast.operator], tuple[str, Callable[[Fraction, Fraction], Fraction]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
}
_LONGEST_EXPRESSION = 300


def parse(expression: str) -> ast.expr:
    """Raises `ValueError` unless the text is an expression of modest length."""
    text = re.sub(r"(?<=[\d)]) ?[×x·] ?(?=[\d(])", "*", expression).replace("÷", "/").replace("−", "-").strip()
    try:
        if len(text) <= _LONGEST_EXPRESSION:
            return ast.parse(text, mode="eval").body
    except SyntaxError:
        pass
    raise ValueError("it is not an arithmetic expression")


def evaluate(node: ast.expr) -> Fraction:
    """Only numbers and the four operators. Raises `ValueError` or `ZeroDivisionError`."""
    match node:
        case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
            return Fraction(repr(number))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)][1](evaluate(left), evaluate(right))
    raise ValueError("it holds more than numbers, brackets and + - * /")
