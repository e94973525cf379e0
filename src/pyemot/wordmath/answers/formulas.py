"""Evaluates a formula that a model wrote. Nothing is executed, and no step may grow past a fixed size."""

import ast
import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction

from pyemot.wordmath.numerals import LONGEST_NUMBER

Real = Fraction | float
_LONGEST = 200  # characters
_MOST_BITS = 3 * LONGEST_NUMBER
_LARGEST_FACTORIAL = 1000


def _factorial(value: Real) -> Real:
    if value != int(value) or value > _LARGEST_FACTORIAL:
        raise ValueError("no factorial")
    return Fraction(math.factorial(int(value)))


_FUNCTIONS: dict[str, Callable[[Real], Real]] = {
    "sqrt": math.sqrt,
    "sin": math.sin,
    "cos": math.cos,
    "tan": math.tan,
    "exp": math.exp,
    "ln": math.log,
    "abs": lambda value: value if value >= 0 else -value,
    "factorial": _factorial,
}
_TOKEN = re.compile(rf"{'|'.join(_FUNCTIONS)}|pi|\d+(?:\.\d+)?|\*\*|\S")


def parse(text: str) -> ast.expr | None:
    """Understands `3x^2`, `2(x + 1)`, `5√2` and `10!`. A variable is one letter, and at most two stand together."""
    if len(text) > _LONGEST or re.search(r"[\d.] +-?[\d.]|[^\w\s.+*/^()!√π|-]|_", text):
        return None
    if re.search(r"[^\W\dπ]{3}", re.sub("|".join([*_FUNCTIONS, "pi"]), " ", text)):
        return None
    if re.search(r"(?:^| )(?:or|to|in|of|by|at|is|on|as|if|no)(?: |$)", text):
        return None
    text = re.sub(r"(√|sqrt |sin |cos |tan |ln ) ?(\d+(?:\.\d+)?(?![a-z])|[a-z]\b)", r"\1(\2)", text)
    text = re.sub(r"\|([^|]+)\|", r"abs(\1)", re.sub(r"(\d+)!", r"factorial(\1)", text))
    code = ""
    for token in _TOKEN.findall(text.replace("√", "sqrt").replace("π", "pi").replace("^", "**")):
        follows_operand = re.search(r"[\w)]$", code) and not code.endswith(tuple(_FUNCTIONS))
        code += f"*{token}" if follows_operand and re.match(r"[\w(]", token) else token
    try:
        tree = ast.parse(code, mode="eval").body
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return None
    return tree


def variables(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - {*_FUNCTIONS, "pi"}


def value_at(tree: ast.expr, point: Mapping[str, Fraction]) -> Real | None:
    """A fraction where it is exact. None where the formula is undefined, or too large."""
    try:
        return _evaluate(tree, point)
    except (ValueError, ArithmeticError, KeyError):
        return None


def close(one: Real, other: Real) -> bool:
    """Equal, apart from what floats lose."""
    if isinstance(one, Fraction) and isinstance(other, Fraction):
        return one == other
    return abs(Fraction(one) - Fraction(other)) * 10**12 <= abs(Fraction(one))


def _evaluate(node: ast.expr, point: Mapping[str, Fraction]) -> Real:
    value = _step(node, point)
    if _bits(value) > _MOST_BITS or (isinstance(value, float) and not math.isfinite(value)):
        raise OverflowError
    return value


def _step(node: ast.expr, point: Mapping[str, Fraction]) -> Real:
    match node:
        case ast.Constant(value=int(number)):
            return Fraction(number)
        case ast.Constant(value=float(number)):
            return Fraction(repr(number))
        case ast.Name(id=name):
            return math.pi if name == "pi" else point[name]
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return _evaluate(operand, point) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.Call(ast.Name(id=name), [argument]):
            return _FUNCTIONS[name](_evaluate(argument, point))
        case ast.BinOp(left, operator, right):
            return _combine(_evaluate(left, point), operator, _evaluate(right, point))
    raise ValueError("no formula")


def _combine(left: Real, operator: ast.operator, right: Real) -> Real:
    match operator:
        case ast.Add():
            return left + right
        case ast.Sub():
            return left - right
        case ast.Mult():
            return left * right
        case ast.Div():
            return left / right
        case ast.Pow() if isinstance(left, Fraction) and isinstance(right, Fraction) and right.denominator == 1:
            if _bits(left) * abs(right) > _MOST_BITS:
                raise OverflowError
            return left**right.numerator
        case ast.Pow():
            return math.pow(left, right)
    raise ValueError("no formula")


def _bits(value: Real) -> int:
    return max(value.numerator.bit_length(), value.denominator.bit_length()) if isinstance(value, Fraction) else 0
