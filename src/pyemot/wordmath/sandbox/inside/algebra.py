"""Turns sympy's values, and formulas in text, into plain data. Parsing evaluates the text, so it is only done here."""

import cmath
import random
import re
from typing import Any

import sympy
from sympy.parsing import sympy_parser

_POINTS = 12
_DIGITS = 30
_RULES = (
    *sympy_parser.standard_transformations,
    sympy_parser.convert_xor,
    sympy_parser.implicit_multiplication,
    sympy_parser.implicit_application,
    sympy_parser.function_exponentiation,
    sympy_parser.rationalize,
)


def read(text: str) -> dict[str, Any] | None:
    """`text` has a space between any two names, and no name but a function's, `pi`, or a variable's."""
    try:
        sides = [_parse(side) for side in text.split("=")]
        return describe(sympy.Eq(*sides, evaluate=False) if len(sides) > 1 else sides[0])
    except Exception:  # sympy fails in many ways on what is no formula
        return None


def holds(equation: str, values: dict[str, str]) -> bool | None:
    """None where the values leave it open."""
    try:
        left, right = map(_parse, equation.split("="))
        gap = (left - right).subs({_parse(name): _parse(value) for name, value in values.items()})
        return None if gap.free_symbols else bool(gap.is_finite and abs(gap.evalf(_DIGITS)) < 1e-12)
    except Exception:
        return None


def describe(value: Any) -> dict[str, Any] | None:
    """A formula is known by its values at fixed points. For an equation they are those of one side less the other."""
    if isinstance(value, sympy.Eq):
        solved = describe(value.rhs) if value.lhs.is_Symbol and value.lhs not in value.rhs.free_symbols else None
        written = f"{_written(value.lhs)} = {_written(value.rhs)}"
        return _sampled(value.lhs - value.rhs) | {"written": written, "equation": True, "solved": solved}
    if isinstance(value, sympy.core.relational.Relational | sympy.And | sympy.Or):
        value = value.as_set()
    if isinstance(value, sympy.Set):
        return {"text": _set(value)}
    if not isinstance(value, sympy.Expr) or value.has(sympy.nan, sympy.zoo):
        return None
    if value.is_infinite:
        return {"text": _written(value)}
    if not value.free_symbols and (number := value if value.is_Rational else value.evalf(_DIGITS, chop=True)).is_real:
        ratio = [hex(part) for part in sympy.Rational(number).as_numer_denom()]
        return {"number": ratio, "inexact": not value.is_Rational, "written": _written(value)}
    return _sampled(value) | {"written": _written(value if value.free_symbols else value.expand())}


def _parse(text: str) -> Any:
    names = {name: sympy.Symbol(name) for name in re.findall(r"\b[^\W\d](?:_\w+)?\b", text)}
    names |= {"e": sympy.E, "i": sympy.I, "ln": sympy.log, "abs": sympy.Abs}
    names |= {f"arc{name}": getattr(sympy, f"a{name}") for name in ("sin", "cos", "tan")}
    return sympy_parser.parse_expr(text, names, _RULES)


def _sampled(value: Any) -> dict[str, Any]:
    samples: list[list[float] | None] = []
    for point in range(_POINTS):
        at = {}
        for symbol in value.free_symbols:
            size = random.Random(f"{symbol} {point}").uniform(0.3, 4)
            at[symbol] = sympy.Float(size if point % 2 or point < _POINTS / 2 else -size, _DIGITS)
        try:
            number = complex(value.xreplace(at).evalf(_DIGITS))
            samples.append([number.real, number.imag] if cmath.isfinite(number) else None)
        except (TypeError, ValueError, ArithmeticError):
            samples.append(None)
    return {"samples": samples, "variables": sorted(map(str, value.free_symbols))}


def _set(value: Any) -> str:
    if isinstance(value, sympy.Union):
        return " ∪ ".join(map(_set, value.args))
    if isinstance(value, sympy.Interval):
        ends = f"{_written(value.start)}, {_written(value.end)}"
        return f"{'(' if value.left_open else '['}{ends}{')' if value.right_open else ']'}"
    return "no solution" if value.is_empty else _written(value)


def _written(value: Any) -> str:
    """As a person would write it: `96π`, `3 - √7`, `2x^2 + 3x`."""
    text = re.sub(r"sqrt\((\w+)\)", r"√\1", str(value)).replace("**", "^")
    for name, sign in {"sqrt": "√", "pi": "π", "I": "i", "E": "e", "oo": "∞", "log": "ln", "Abs": "abs"}.items():
        text = re.sub(rf"\b{name}\b", sign, text)
    return re.sub(r"(?<![\^/√\d.])(\d+)\*(?=[^\d-])", r"\1", text).replace(")*(", ")(")
