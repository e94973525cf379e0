"""Expressions in variables. Two are the same if they have the same value at each of some points."""

import random
import re
from dataclasses import dataclass
from fractions import Fraction

from pyemot.wordmath.answers import formulas
from pyemot.wordmath.answers.answer import Reader, Value
from pyemot.wordmath.answers.forms.quantities import Quantity, quantity
from pyemot.wordmath.distil import Problem

_POINTS = 24
_LEAST_DEFINED = 4


@dataclass(frozen=True)
class Expression(Value):
    """Its values at the points, with None where it has none."""

    values: tuple[formulas.Real | None, ...]

    def same(self, other: Value) -> bool:
        if not isinstance(other, Expression):
            return False
        pairs = zip(self.values, other.values, strict=True)
        return all(a is b if a is None or b is None else formulas.close(a, b) for a, b in pairs)

    def joined(self, other: Value) -> Value:
        """The reasoning's has the shape that was asked for, such as factors."""
        return other


@dataclass(frozen=True)
class Factors(Value):
    """A product that is itself the answer, so `4 * 6` is not `2^3 * 3`."""

    factors: tuple[int, ...]

    def joined(self, other: Value) -> Value:
        return other


def asked_for(text: str, problem: Problem, read: Reader) -> Value | None:
    """Where the question wants an expression, `5m` is no length, and `5√2` is not written as 7.07."""
    if problem.form != "expression":
        return None
    factored = re.search(r"factor|product of", problem.asking, re.IGNORECASE)
    if factored and re.fullmatch(r"\d{1,20}(\^\d\d?)?( ?\* ?\d{1,20}(\^\d\d?)?)*", text):
        powers = re.findall(r"(\d+)(?:\^(\d+))?", text)
        return Factors(tuple(sorted(int(base) for base, power in powers for _ in range(int(power or 1)))))
    if found := expression(text, problem, read):
        return found
    if re.search(r"[√π^]|sqrt|pi\b", text) and (amount := quantity(text, problem, read)):
        return Quantity(amount.figure, amount.unit, words=text)
    return None


def expression(text: str, problem: Problem, read: Reader) -> Expression | None:
    wordy = re.search(r"[a-z]{2}", text, re.IGNORECASE) and not re.search(r"[+*/^(-]|\d[a-z]|(sin|cos|tan|ln) ", text)
    tree = None if wordy or (problem.form != "expression" and text.isalpha()) else formulas.parse(text)
    if tree is None or not (names := formulas.variables(tree)):
        return None
    values = tuple(formulas.value_at(tree, {name: _at(name, n) for name in names}) for n in range(_POINTS))
    return Expression(values) if sum(value is not None for value in values) >= _LEAST_DEFINED else None


def _at(name: str, point: int) -> Fraction:
    """Small and large values of both signs, none of them special."""
    draw = random.Random(f"{name} {point}")
    return Fraction(draw.randint(1, 10**4) * draw.choice((1, 1, -1)), (10007, 1009, 53)[point % 3])
