"""A puzzle's rules, and the exact check of a solution or of the claim that there is none."""

import ast
from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import combinations, product

from pyemot.budget import Budget
from pyemot.wordmath.arithmetic import OPERATORS, evaluate, parse

IMPOSSIBLE = "impossible"


@dataclass(frozen=True)
class Puzzle:
    """Use every number exactly once, with brackets and the operators allowed, to make the target."""

    numbers: tuple[int, ...]
    target: int
    operators: str = "+-*/"

    def fault(self, expression: str) -> str:
        """What is wrong with a solution; empty if nothing is."""
        try:
            tree = parse(expression)
            value = evaluate(tree)
        except ValueError as error:
            return str(error)
        except ZeroDivisionError:
            return "it divides by zero"
        nodes = list(ast.walk(tree))
        if Counter(node.value for node in nodes if isinstance(node, ast.Constant)) != Counter(self.numbers):
            return f"it does not use each of {', '.join(map(str, self.numbers))} exactly once"
        if any(OPERATORS[type(node.op)][0] not in self.operators for node in nodes if isinstance(node, ast.BinOp)):
            return f"it uses an operator other than {' '.join(self.operators)}"
        return "" if value == self.target else f"it equals {value}, not {self.target}"

    def solvable(self, budget: Budget | None = None) -> bool:
        """By exhaustion, in a way of its own, so that a schema's claim of impossibility is not taken on trust."""
        operations = [function for symbol, function in OPERATORS.values() if symbol in self.operators]
        divide = OPERATORS[ast.Div][1]
        check = (budget or Budget()).check

        @cache
        def values(numbers: tuple[int, ...]) -> frozenset[Fraction]:
            if len(numbers) == 1:
                return frozenset([Fraction(numbers[0])])
            parts = {part for size in range(1, len(numbers)) for part in combinations(numbers, size)}
            found: set[Fraction] = set()
            for part in parts:
                others = values(tuple(sorted((Counter(numbers) - Counter(part)).elements())))
                for left, operation in product(values(part), operations):
                    check()
                    found.update(operation(left, right) for right in others if right or operation is not divide)
            return frozenset(found)

        return self.target in values(tuple(sorted(self.numbers)))
