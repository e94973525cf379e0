"""Runs one program, and reports its output and the value that it hands back."""

import ast
import datetime
import decimal
import io
import sys
import traceback
from collections import Counter
from collections.abc import Iterator, Mapping, Set
from contextlib import redirect_stderr, redirect_stdout
from fractions import Fraction
from typing import Any

import sympy
from sympy.core.sympify import converter

from pyemot.wordmath.sandbox.inside import algebra, exact

OUTPUT_CHARACTERS = 64 * 2**10
_MOST_PARTS = 1000
_FILE = "<program>"

converter[exact.Exact] = lambda number: sympy.Rational(*number.as_integer_ratio())


class Unanswerable(Exception):
    """A program raises it to say what the question lacks."""


class _Output(io.StringIO):
    def write(self, text: str) -> int:
        if self.tell() + len(text) > OUTPUT_CHARACTERS:
            raise MemoryError(f"the program printed more than {OUTPUT_CHARACTERS:,} characters")
        return super().write(text)


def run(program: str, inputs: dict[str, Any], halves_to_even: bool) -> dict[str, Any]:
    """The fields of a `Run`."""
    exact.halves_to_even = halves_to_even
    decimal.getcontext().rounding = decimal.ROUND_HALF_EVEN if halves_to_even else decimal.ROUND_HALF_UP
    output = _Output()
    places: Counter[int] = Counter()
    printed: list[tuple[int, tuple[Any, ...]]] = []

    def noting_print(*values: Any, **options: Any) -> None:
        print(*values, **options)
        if values:
            places[line := sys._getframe(1).f_lineno] += 1
            printed[:] = [(line, values)]

    names = {"__name__": "__main__", "print": noting_print, "Unanswerable": Unanswerable} | exact.NAMES | inputs
    try:
        tree = ast.parse(program)
        _keep_last_value(tree)
        code = compile(ast.fix_missing_locations(exact.Rewrite(program).visit(tree)), _FILE, "exec")
        with redirect_stdout(output), redirect_stderr(_Output()):
            try:
                exec(code, names)
            except SystemExit as leaving:
                if leaving.code:
                    raise
        report = {name: names[name] for name in ("unit", "form") if isinstance(names.get(name), str)}
        if "answer" in names and (report or not printed):
            report["value"] = _plain(names["answer"])
        elif not printed:
            report["value"] = _plain(names.get("__last__"))
        elif places.total() == 1 == len(printed[0][1]) and not isinstance(printed[0][1][0], str):
            report["value"] = _plain(printed[0][1][0])
        return report | {"output": output.getvalue(), "looped": bool(printed) and places[printed[0][0]] > 1}
    except BaseException as error:
        message = traceback.format_exception_only(error)[-1].strip()[:500]
        objection = {"objection": str(error)[:500]} if type(error).__name__ == "Unanswerable" else {}
        return objection | {"output": output.getvalue(), "error": message}


def _keep_last_value(tree: ast.Module) -> None:
    """That is the answer of a program that names none and prints none."""
    match tree.body[-1:]:
        case [ast.Expr(value)]:
            tree.body.pop()
        case [ast.Assign([target, *_]) | ast.AugAssign(target) | ast.AnnAssign(target)]:
            value = ast.parse(ast.unparse(target), mode="eval").body
        case _:
            return
    tree.body.append(ast.Assign([ast.Name("__last__", ast.Store())], value))


def _plain(value: Any) -> dict[str, Any] | None:
    match value:
        case None:
            return None
        case bool() | sympy.logic.boolalg.BooleanAtom():
            return {"text": str(value)}
        case Fraction() | sympy.Rational() if 1 < value.denominator < 10**30:
            return {"number": [hex(part) for part in (value.numerator, value.denominator)], "written": str(value)}
        case exact.Exact() | int() | Fraction() | decimal.Decimal() | sympy.Rational():
            return {"number": [hex(part) for part in Fraction(value).as_integer_ratio()]}
        case float() | sympy.Float():
            return {"number": [hex(part) for part in float(value).as_integer_ratio()], "inexact": True}
        case datetime.timedelta():
            days = not (value.seconds or value.microseconds)
            return {"text": f"{value.days} days" if days else f"{value.total_seconds() / 60} minutes"}
        case Mapping():
            return {"parts": [_plain(each) for each in value.values()], "names": list(map(str, value))}
        case sympy.MatrixBase():
            return _plain(tuple(value) if 1 in value.shape else value.tolist())
        case list() | tuple() | range() | Set() | Iterator() | sympy.Tuple() | sympy.FiniteSet():
            if len(items := list(value)) > _MOST_PARTS:
                raise ValueError(f"the answer has more than {_MOST_PARTS:,} parts")
            free = isinstance(value, Set | sympy.FiniteSet)
            brackets = "{}" if free else "()" if isinstance(value, tuple | sympy.Tuple) else "[]"
            return {"parts": [_plain(each) for each in items], "brackets": brackets}
        case complex() | sympy.Basic():
            return algebra.describe(sympy.sympify(value))
    return {"text": str(value)[:OUTPUT_CHARACTERS]}
