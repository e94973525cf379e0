"""Keeps a program's decimals and divisions exact, so that 0.1 + 0.2 is 0.3 and no cent is lost."""

import ast
import decimal
import math
import operator
import re
from collections.abc import Callable
from fractions import Fraction
from typing import Any, Self

_MOST_BITS = 40_000  # enough for interest that is compounded daily for some years
halves_to_even = False


class Exact(float):
    """A float that remembers the fraction which it stands for. Any library takes it as the float that it is."""

    fraction: Fraction

    def __new__(cls, value: Any) -> Self:
        fraction = Fraction(value)
        try:
            number = super().__new__(cls, fraction)
        except OverflowError:
            number = super().__new__(cls, math.inf if fraction > 0 else -math.inf)
        number.fraction = fraction
        return number

    def as_integer_ratio(self) -> tuple[int, int]:
        return self.fraction.as_integer_ratio()

    def is_integer(self) -> bool:
        return self.fraction.denominator == 1

    def __hash__(self) -> int:
        return hash(self.fraction)

    def __index__(self) -> int:
        if not self.is_integer():
            raise TypeError(f"{self} cannot be interpreted as an integer")
        return self.fraction.numerator

    def __round__(self, places: Any = None) -> Any:
        near = _rounded(self.fraction, places or 0)
        return int(near) if places is None else Exact(near)

    def __format__(self, spec: str) -> str:
        if found := re.search(r"\.(\d+)([f%])$", spec):
            return format(_rounded(self.fraction, int(found[1]) + 2 * (found[2] == "%")), spec)
        return super().__format__(spec)


def _kept(value: Any) -> Any:
    if not isinstance(value, Fraction):
        return tuple(Exact(each) for each in value) if isinstance(value, tuple) else value
    return Exact(value) if value.denominator.bit_length() <= _MOST_BITS else float(value)


def _power(base: Fraction, exponent: Fraction) -> Any:
    size = max(abs(base.numerator), base.denominator).bit_length()
    if exponent.denominator == 1 and size * abs(exponent) <= _MOST_BITS:
        return base**exponent
    result = float(base) ** float(exponent)
    if isinstance(result, float) and exponent.denominator <= 12 and abs(exponent) <= 12:
        root = Fraction(result).limit_denominator(10**4)
        if root**exponent.denominator == base**exponent.numerator:
            return root
    return result


def _binary(name: str, apply: Callable[[Any, Any], Any], *, reflected: bool = False) -> None:
    def method(self: Exact, other: Any) -> Any:
        if not isinstance(other, Exact | int | Fraction | decimal.Decimal):
            return getattr(float, name)(self, other)
        theirs = other.fraction if isinstance(other, Exact) else Fraction(other)
        return _kept(apply(theirs, self.fraction) if reflected else apply(self.fraction, theirs))

    setattr(Exact, name, method)


def _unary(name: str) -> None:
    setattr(Exact, name, lambda self: _kept(getattr(self.fraction, name)()))


_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    **{name: getattr(operator, name) for name in ("add", "sub", "mul", "truediv", "mod")},
    **{"floordiv": lambda a, b: Fraction(a // b), "divmod": divmod, "pow": _power},
}
for _name, _apply in _OPERATIONS.items():
    _binary(f"__{_name}__", _apply)
    _binary(f"__r{_name}__", _apply, reflected=True)
for _name in ("eq", "ne", "lt", "le", "gt", "ge"):
    _binary(f"__{_name}__", getattr(operator, _name))
for _name in ("neg", "pos", "abs", "int", "trunc", "floor", "ceil"):
    _unary(f"__{_name}__")


def _rounded(value: Fraction, places: int) -> Fraction:
    """People round a half away from zero."""
    if halves_to_even:
        return round(value, places)
    step = Fraction(10) ** -places
    return math.floor(abs(value) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)


def _round(number: Any, ndigits: int | None = None) -> Any:
    if isinstance(number, int | Fraction) or getattr(number, "is_Rational", False):
        near = _rounded(Fraction(number), ndigits or 0)
        if ndigits is None or isinstance(number, int):
            return int(near)
        return near if isinstance(number, Fraction) else Exact(near)
    return round(number, ndigits)


def _divide(a: Any, b: Any) -> Any:
    return Exact(Fraction(a, b)) if isinstance(a, int) and isinstance(b, int) and b else a / b


def _float(value: Any = 0) -> float:
    number = float(value)
    exact = isinstance(value, Exact | int | str | Fraction | decimal.Decimal) or getattr(value, "is_Rational", False)
    return Exact(value) if exact and math.isfinite(number) else number


NAMES = {"__exact__": Exact, "__divide__": _divide, "__float__": _float, "round": _round}


class Rewrite(ast.NodeTransformer):
    """Makes a program call `NAMES` wherever it would make a float."""

    def __init__(self, source: str) -> None:
        self._source = source

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float) or not math.isfinite(node.value):
            return node
        return _call("__exact__", ast.Constant(ast.get_source_segment(self._source, node) or repr(node.value)))

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        return _call("__divide__", node.left, node.right) if isinstance(node.op, ast.Div) else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div):
            return node
        if not isinstance(node.target, ast.Name):
            node.value = _call("__divide__", node.value, ast.Constant(1))
            return node
        before = ast.Name(node.target.id, ast.Load())
        return ast.copy_location(ast.Assign([node.target], _call("__divide__", before, node.value)), node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        return _call("__float__", *node.args) if isinstance(node.func, ast.Name) and node.func.id == "float" else node


def _call(name: str, *args: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(args), [])
