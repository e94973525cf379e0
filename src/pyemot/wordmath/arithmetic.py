"""Exact arithmetic on the host: evaluates plain expressions, and recomputes the steps of a piece of reasoning."""

import ast
import math
import operator
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from fractions import Fraction

from pyemot.wordmath.answers import Answer
from pyemot.wordmath.numerals import numerals, write

OPERATORS: dict[type[ast.operator], tuple[str, Callable[[Fraction, Fraction], Fraction]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
}
CALCULATOR_NOTE = re.compile(r"<<[^<>]*>>")  # as in 2 * 250 = <<2*250=500>>500
_LONGEST_EXPRESSION = 300
_LONGEST_LINE = 1000  # characters; the search for equations is quadratic in it
_NUMBER = r"\d+(?:\.\d+)?"
_OPERAND = rf"\(* ?{_NUMBER}%?(?: ?\))*"
_UNITS = re.compile(r"(?<=\d)(?:[ /](?!(?:of|and|or|is|so|to|times|plus|minus)\b)[A-Za-z]{2,}){1,3}(?= ?[-+*/=])")
_REMARK = re.compile(r"(?<=\d)(?: [a-z]{2,})? \([A-Za-z][A-Za-z' ]{2,}\)(?= [-+*/=] )")
_SHARE_OF = re.compile(rf"(\d%|\d/\d+) of (?={_NUMBER} ?=)")
# What may stand before a sum that is only part of a step. After "half of" it is a part; after "a total of" it is not.
_PART_OF_MORE = re.compile(r"(?:[-+*/^)%\d]|(?<!\btotal)(?<!\bsum)(?<!\bcost)(?<!\bprofit) of) ?$")
_LEFT_SIDE = rf"(?<![\w.:/^])({_OPERAND}(?: ?[-+*/] ?{_OPERAND})+) ?= ?"
_EQUATION = re.compile(rf"{_LEFT_SIDE}(-?{_NUMBER})(?![\d%]|\.\d|:\d| ?[-+*/^(] ?[\d(]| \d)")
_EARLIER_FORM = re.compile(rf"{_LEFT_SIDE}$")
_CONTINUED = re.compile(r"^([A-Za-z][A-Za-z ]{0,40}=)(.*)\n\1(?= ?\$?-?[\d.,]+ *$)", re.MULTILINE)


def parse(expression: str) -> ast.expr:
    """Raises `ValueError` unless the text is an expression of modest length."""
    text = re.sub(r"(?<=[\d)]) ?[×x·] ?(?=[\d(])", "*", expression).replace("÷", "/").replace("−", "-").strip()
    try:
        if len(text) <= _LONGEST_EXPRESSION:
            return ast.parse(text, mode="eval").body
    except SyntaxError:
        pass
    raise ValueError("it is not an arithmetic expression")


def evaluate(node: ast.expr, replacements: Mapping[Fraction, Fraction] | None = None) -> Fraction:
    """Only numbers and the four operators. Raises `ValueError` or `ZeroDivisionError`."""
    match node:
        case ast.Constant(value=int(number) | float(number)) if not isinstance(number, bool):
            value = Fraction(repr(number))
            return (replacements or {}).get(value, value)
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)][1](evaluate(left, replacements), evaluate(right, replacements))
    raise ValueError("it holds more than numbers, brackets and + - * /")


def recompute(
    reasoning: str, answer: Answer, given: Collection[Fraction], real: Mapping[Fraction, Fraction] | None = None
) -> Answer | None:
    """The answer that the reasoning's own steps lead to, where a slip in one of them changed it.

    A wrong result is replaced wherever a later step uses it, unless the question gives that number too. So is each
    stand-in that `real` holds the true number for.
    """
    corrected = dict(real or {})
    for expression, result in _equations(reasoning):
        stated = Fraction(result)
        try:
            node = parse(expression)
            as_written = evaluate(node)
            true = evaluate(node, {abs(old): new for old, new in corrected.items() if old not in given})
        except (ValueError, ZeroDivisionError):
            continue
        if true == stated or (true == as_written and _is_rounding(true, stated, len(result.partition(".")[2]))):
            corrected.pop(stated, None)
        else:
            corrected[stated] = true
    return Answer.of(corrected[answer.value]) if answer.value in corrected else None


def follows(reasoning: str, answer: Answer, given: Collection[Fraction]) -> bool:
    """Whether the reasoning's steps lead to its answer from the given numbers alone."""
    results: set[Fraction] = set()
    for expression, result in _equations(reasoning):
        if all(numeral.value in given or numeral.value in results for numeral in numerals(expression)):
            results.add(Fraction(result))
    return answer.value in results


def _is_rounding(true: Fraction, stated: Fraction, places: int) -> bool:
    scaled = true * 10**places
    return stated * 10**places in (math.floor(scaled), math.ceil(scaled))


def _equations(reasoning: str) -> list[tuple[str, str]]:
    """Steps of the form `arithmetic = number`. One that is the tail of something longer, such as algebra, is left."""
    equations = []
    for line in _CONTINUED.sub(r"\1\2 =", reasoning).splitlines():
        if len(line) > _LONGEST_LINE:
            continue
        line = CALCULATOR_NOTE.sub("", line)
        for numeral in reversed(numerals(line)):
            line = line[: numeral.start] + write(numeral.value) + line[numeral.end :]
        line = re.sub(r"\\times|\\cdot|×|(?<=[\d\w)]) x (?=[$\d(])", " * ", line).replace("÷", "/")
        line = _UNITS.sub("", re.sub(r" +", " ", re.sub(r"\\?[$€£]|^\s*[-*] ", "", line)))
        line = _SHARE_OF.sub(r"\1 * ", _REMARK.sub("", line))
        for match in _EQUATION.finditer(line):
            before = line[: match.start()]
            if not _PART_OF_MORE.search(before):
                equations.append((_fullest(before, _plain(match[1])), match[2]))
    return equations


def _fullest(before: str, expression: str) -> str:
    """In `48 - 48 / 3 = 48 - 16 = 32` it is the first form that shows where the numbers come from."""
    earlier = _EARLIER_FORM.search(before)
    if earlier and not _PART_OF_MORE.search(before[: earlier.start()]):
        with suppress(ValueError, ZeroDivisionError):
            if evaluate(parse(fuller := _plain(earlier[1]))) == evaluate(parse(expression)):
                return fuller
    return expression


def _plain(expression: str) -> str:
    if expression.count("(") > expression.count(")"):  # the step stands in a bracketed remark
        expression = expression.removeprefix("(")
    if " / " in expression:
        expression = re.sub(r"(?<![\d.])(\d+/\d+)(?![\d.])", r"(\1)", expression)
    return re.sub(rf"({_NUMBER})%", r"(\1/100)", expression)
