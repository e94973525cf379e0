"""The only functions that are replayed: formulas of + - * / in which each of the question's numbers takes part.

A formula has no branch, loop or rounding. So where a wording hides a condition that the formula lacks (a cap, a
threshold, a part of a bus), that condition compares two of the formula's values, or asks whether one divides another.
`order` and `multiples` give all such facts, and a formula is replayed only where they are as they were when it was
confirmed.
"""

import ast
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations

from pyemot.wordmath.arithmetic import OPERATORS
from pyemot.wordmath.procedures.function import Call, Function, literals

_MOST_VALUES = 60
_MOST_BITS = 4000
_UNRELATED = [Fraction(prime, 997) for prime in (104729, 1299709, 7919, 15485863, 541)]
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


def course(function: Function, numbers: Sequence[Fraction], also: Sequence[Fraction] = ()) -> Course | None:
    """None unless the function is a formula that is defined on these numbers. `also` join its values."""
    values = [*numbers, *also]
    names = {name: (number, {name}) for name, number in zip(function.required, numbers, strict=False)}

    def step(node: ast.expr) -> tuple[Fraction, set[str]]:
        """The value, and the parameters that went into it."""
        match node:
            case ast.Name(name):
                return names[name]
            case ast.BinOp(left, operator, right):
                (a, from_a), (b, from_b) = step(left), step(right)
                value, used = OPERATORS[type(operator)][1](a, b), from_a | from_b
            case ast.Constant():
                value, used = literals(node).pop(), set()
            case _:
                raise ValueError
        if len(values) > _MOST_VALUES or max(abs(value.numerator), value.denominator).bit_length() > _MOST_BITS:
            raise ValueError
        values.append(value)
        return value, used

    with suppress(ValueError, LookupError, ZeroDivisionError, RecursionError):
        names |= {name: step(ast.parse(text, mode="eval").body) for name, text in function.defaults.items()}
        for statement in function.body:
            match statement:
                case ast.Assign([ast.Name("unit")], ast.Constant(str())) | ast.Import():
                    pass
                case ast.Assign([ast.Name(name)], value):
                    names[name] = step(value)
                case ast.AugAssign(ast.Name(name), operator, value):
                    names[name] = step(ast.BinOp(ast.Name(name), operator, value))
                case ast.Return(ast.expr() as value):
                    result, used = step(value)
                    return Course(tuple(values), result) if len(used) == len(numbers) else None
                case _:
                    break
    return None


def as_formula(call: Call, other: Function) -> Call | None:
    """The same call of another formula that is equal to it by algebra, as its value on unrelated numbers shows."""
    names = call.function.required
    if len(other.required) != len(names) or len(names) > len(_UNRELATED) or not call.numbers():
        return None
    probe = dict(zip(names, _UNRELATED, strict=False))
    if mine := course(call.function, list(probe.values())):
        for order in permutations(names):
            if (theirs := course(other, [probe[name] for name in order])) and theirs.result == mine.result:
                return Call(other, {new: call.arguments[old] for new, old in zip(other.required, order, strict=True)})
    return None
