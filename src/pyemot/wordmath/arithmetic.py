"""Exact arithmetic on the host: evaluates plain expressions, and recomputes the steps of a piece of reasoning."""

import ast
import operator
import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from fractions import Fraction

from pyemot.wordmath.numerals import numerals, write
from pyemot.wordmath.slips import is_plain_slip, is_purposeful, is_rounding, is_slip

OPERATORS: dict[type[ast.operator], tuple[str, Callable[[Fraction, Fraction], Fraction]]] = {
    ast.Add: ("+", operator.add),
    ast.Sub: ("-", operator.sub),
    ast.Mult: ("*", operator.mul),
    ast.Div: ("/", operator.truediv),
}
CALCULATOR_NOTE = re.compile(r"<<[^<>]*>>")  # as in 2 * 250 = <<2*250=500>>500
_EVERYDAY = (7, 12, 24, 60, 100, 1000)  # a later step may mean these as facts of the world
_LARGEST = 10**300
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
    reasoning: str, answer: Fraction, given: Collection[Fraction], real: Mapping[Fraction, Fraction] | None = None
) -> Fraction | None:
    """The answer that the reasoning's own steps lead to, where a slip in one of them changed it.

    A wrong result is replaced wherever a later step uses it, unless the question gives that number too. So is each
    stand-in that `real` holds the true number for. A step that converts, rounds or does more than it shows cannot be
    redone with other numbers, and then there is no answer.
    """
    corrected: dict[Fraction, Fraction | None] = dict(real or {})  # None: it changes, but nobody knows to what
    seen = {*given, *corrected}
    for expression, result, line in _equations(reasoning):
        stated, written = Fraction(result), _value(expression)
        if written is None:
            continue
        used = {n.value: corrected[n.value] for n in numerals(expression) if n.value in corrected.keys() - set(given)}
        sound = not used.keys() & set(_EVERYDAY) and all(new is not None for new in used.values())
        true = _value(expression, {old: new for old, new in used.items() if new is not None}) if sound else None
        shortened = "." in result and is_rounding(written, result) and not re.search(r"round|nearest", line)
        if written != stated and not is_slip(expression, result, line, {*given, *(real or ())}, _value):
            true = stated if not used else true if shortened else None
        if stated in seen and corrected.get(stated, stated) != true:  # one number now has two meanings
            corrected[stated] = None
        elif true != stated:
            corrected[stated] = true
        seen.add(stated)
    return corrected.get(answer)


def has_only_plain_slips(reasoning: str, given: Collection[Fraction]) -> bool:
    """Whether each step that would be mended can hardly be anything but a slip."""
    known = set(given)
    for expression, result, line in _equations(reasoning):
        mended = _value(expression) != Fraction(result) and is_slip(expression, result, line, given, _value)
        if mended and not is_plain_slip(expression, result, line, known, _value):
            return False
        known.add(Fraction(result))
    return True


def passed_over(reasoning: str) -> set[Fraction]:
    """The results that the reasoning went on to round or convert within a step: 3000, for `250 * 12 = 3 litres`."""
    return {
        written
        for expression, result, _ in _equations(reasoning)
        if (written := _value(expression)) and written != Fraction(result) and is_purposeful(written, result)
    }


def follows(reasoning: str, answer: Fraction, given: Collection[Fraction]) -> bool:
    """Whether the reasoning's steps lead to its answer from the given numbers alone."""
    results: set[Fraction] = set()
    for expression, result, _ in _equations(reasoning):
        if all(numeral.value in given or numeral.value in results for numeral in numerals(expression)):
            results.add(Fraction(result))
    return answer in results


def _value(expression: str, replacements: Mapping[Fraction, Fraction] | None = None) -> Fraction | None:
    with suppress(ValueError, ZeroDivisionError):
        value = evaluate(parse(expression), replacements)
        return value if max(abs(value.numerator), value.denominator) < _LARGEST else None
    return None


def _equations(reasoning: str) -> list[tuple[str, str, str]]:
    """Steps of the form `arithmetic = number`, each with its line. The tail of something longer is left."""
    equations = []
    for written in _CONTINUED.sub(r"\1\2 =", reasoning).splitlines():
        if len(written) > _LONGEST_LINE:
            continue
        line = CALCULATOR_NOTE.sub("", written)
        for numeral in reversed(numerals(line)):
            line = line[: numeral.start] + write(numeral.value) + line[numeral.end :]
        line = re.sub(r"\\times|\\cdot|×|(?<=[\d\w)]) x (?=[$\d(])", " * ", line).replace("÷", "/")
        line = _UNITS.sub("", re.sub(r" +", " ", re.sub(r"\\?[$€£]|^\s*[-*] ", "", line)))
        line = _SHARE_OF.sub(r"\1 * ", _REMARK.sub("", re.sub("[−–]", "-", line)))
        for match in _EQUATION.finditer(line):
            before = line[: match.start()]
            if not _PART_OF_MORE.search(before):
                equations.append((_fullest(before, _plain(match[1])), match[2], written))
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
