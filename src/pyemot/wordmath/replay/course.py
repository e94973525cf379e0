"""What a stored program has been confirmed for: an order among its inputs, and a course that it takes on them."""

import ast
import math
import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import combinations, count, permutations

from pyemot.wordmath.distil import Problem
from pyemot.wordmath.sandbox.exact import print_result

_CURRENCIES = tuple("$€£¥₹")
_ROUNDING = {"int", "round", "floor", "ceil", "trunc"}
_CHOOSING = {"min", "max", "sorted"}
_CAPPED = re.compile(r"\b(holds?|capacity|at (most|least)|up to|maximum|minimum|limit|cap(ped)?)\b", re.IGNORECASE)
_BEFORE_THRESHOLD = re.compile(
    r"\b(over|above|under|below|beyond|past|than|exceed\w*|reach\w*|least|most|up to|first|after) [$€£¥₹]?$", re.I
)
_AFTER_THRESHOLD = re.compile(r"%?( \w+)? (or|and) (more|less|fewer|over|above|under|below|up)\b", re.IGNORECASE)
# Where counting starts again.
_DIALS = {r"clock|\b[ap]\.?m\b|what (time|hour)": (12, 24), r"bearing|compass|heading|rotat": (360,)}


def order(numbers: Sequence[Fraction], problem: Problem) -> list[object]:
    """How an instance's numbers compare with each other, with zero and with those in words, and which are whole.

    A wording may hide a threshold, or a rule for a part of a unit, that no confirming instance met. Prices have none
    of the second kind.
    """
    pairs = combinations([*numbers, *problem.spelled, Fraction(0)], 2)
    priced = [problem.question[: numeral.start].endswith(_CURRENCIES) for numeral in problem.written]
    whole = [is_price or number.denominator == 1 for number, is_price in zip(numbers, priced, strict=True)]
    return [*((a > b) - (a < b) for a, b in pairs), *whole]


def standing(result: Fraction, numbers: Sequence[Fraction], problem: Problem) -> list[bool]:
    """Whether a result is negative, is whole, and passes each limit that the wording may set."""
    limits: list[Fraction | int] = [
        *(numbers if _CAPPED.search(problem.question) else ()),
        *(turn for cue, turns in _DIALS.items() if re.search(cue, problem.question, re.IGNORECASE) for turn in turns),
    ]
    return [result < 0, result.denominator == 1, *(result > limit for limit in limits)]


def coincidences(result: Fraction, numbers: Sequence[Fraction]) -> set[tuple[str, int, int]]:
    """The other ways in which two of the numbers give this result. `25 - 18` is also what is left of 25 in eighteens.

    An instance cannot tell its program from those, so it confirms the program only where they still give the same.
    """
    found = set()
    for (i, a), (j, b) in permutations(enumerate(numbers), 2):
        others = {"mod": a % b, "floor": a // b, "ceil": math.ceil(a / b)} if b else {}
        if a.denominator == b.denominator == 1:
            others |= {"gcd": math.gcd(int(a), int(b))}
        found |= {(name, i, j) for name, value in others.items() if value == result}
    return found


def recording(function: str, problem: Problem) -> str:
    """The program, with a last line of output that is the same for two inputs only if it takes the same course.

    That is the same signs, branches, choices and directions of rounding, and the same divisions coming out whole. What
    is subtracted must also compare alike with every earlier result: `a + b - c` hides the sign of `b - c`. So must
    every result with each number that the wording makes a threshold, as in "orders over $200".
    """
    tree = ast.parse(function)
    print_result(tree)
    tree = ast.fix_missing_locations(_Recording().visit(tree))
    thresholds = ", ".join(
        f"n{place}"
        for place, numeral in enumerate(problem.written, 1)
        if _BEFORE_THRESHOLD.search(problem.question[: numeral.start])
        or _AFTER_THRESHOLD.match(problem.question, numeral.end)
    )
    return f"import course as _course\n{ast.unparse(tree)}\n_course.report({thresholds})"


class _Recording(ast.NodeTransformer):
    """Routes each step through sandbox/modules/course.monty."""

    def __init__(self) -> None:
        self._places = count()

    def _noted(self, function: str, *args: ast.expr) -> ast.Call:
        return ast.Call(ast.Attribute(ast.Name("_course"), function), [ast.Constant(next(self._places)), *args], [])

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        apply = _function(ast.BinOp(ast.Name("a"), node.op, ast.Name("b")))
        return self._noted("calculate", ast.Constant(type(node.op).__name__), node.left, node.right, apply)

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        return ast.Assign([node.target], self.visit_BinOp(ast.BinOp(_parsed(node.target), node.op, node.value)))

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        links: list[ast.expr] = [
            self._noted("compare", left, right, _function(ast.Compare(ast.Name("a"), [op], [ast.Name("b")])))
            for left, op, right in zip([node.left, *node.comparators], node.ops, node.comparators, strict=False)
        ]
        return links[0] if len(links) == 1 else ast.BoolOp(ast.And(), links)

    def visit_If(self, node: ast.If | ast.IfExp | ast.While) -> ast.AST:
        self.generic_visit(node)
        node.test = self._noted("test", node.test)
        return node

    visit_IfExp = visit_While = visit_If

    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.body.insert(0, ast.Expr(self._noted("test", ast.Constant(True))))
        return node

    def visit_Subscript(self, node: ast.Subscript) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.slice, ast.Slice | ast.Tuple):
            node.slice = self._noted("index", node.slice)
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = ast.unparse(node.func).removeprefix("math.")
        if name in _ROUNDING | _CHOOSING and node.args:
            noted = self._noted("rounded" if name in _ROUNDING else "choose", node.func, *node.args)
            node.func, node.args = noted.func, noted.args
        elif name == "divmod" and len(node.args) == 2:
            return self._noted("calculate", ast.Constant("Mod"), *node.args, node.func)
        return node


def _parsed(node: ast.expr) -> ast.expr:
    return ast.parse(ast.unparse(node), mode="eval").body


def _function(body: ast.expr) -> ast.expr:
    return ast.parse(f"lambda a, b: {ast.unparse(body)}", mode="eval").body
