"""Tells a slip of arithmetic from a step that does more than it writes down.

`17 * 23 = 381` is a slip. `250 * 12 = 3 litres` and `50 / 12 = 5 vans` are not: they also convert, or round. To
"correct" those would make the reasoning agree with a program that forgot to.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator
from fractions import Fraction
from itertools import combinations

from pyemot.wordmath.numerals import write

# Factors between everyday units.
_FACTORS = [Fraction(n) for n in "2 3 4 7 8 10 12 14 16 24 30 36 52 60 100 365 1000 1760 3600 5280".split()]  # noqa: SIM905
_NEAR_FACTORS = [Fraction(n) for n in ("1.609", "1.094", "1.057", "1.852", "1.151", "1.8", "1.2", "1.024", "1.102")]
_SAYS_MORE = re.compile(
    r"\b(round|remainder|left over|about|approx|rough|nearest|estimat|clock|[ap]\.?m\b|convert|mod\b|base \d|binary"
    r"|inclu|exclu|tax|tip|discount|whole|full)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_TIME_OF_DAY = re.compile(r"(?<![\d.])([12]?\d)(?:\.|(?=\d\d))([0-5]\d?)(?![\d.])")  # 8.45 or 845
_MOST_OPERANDS = 8
_UNWRITTEN = (1, 2)  # a question can give these with no number: "and her mother", "a couple"

Evaluator = Callable[[str], Fraction | None]


def is_slip(expression: str, result: str, line: str, given: Collection[Fraction], evaluate: Evaluator) -> bool:
    """A slip lands near the true result, and nothing else explains it. In doubt it is none: that costs one more try."""
    stated, true = Fraction(result), evaluate(expression)
    if not true or not Fraction(1, 2) < stated / true < 2 or _SAYS_MORE.search(line):
        return False
    if true.denominator > 1 and (stated.denominator == 1 or is_rounding(true, result)):
        return False
    if re.search(r"[-+] ?\([\d.]+/100\)(?! ?\*)", expression):  # 80 + 25% is a quarter more than 80
        return False
    if abs(stated - true) == 1 and re.search(r"[-/] ?[\d.]+$", expression):  # counts the posts, not the gaps
        return False
    if _is_round_figure(true, stated, given) or _is_on_a_clock(expression, true, stated):
        return False
    if any(abs(stated - true * f) * 200 < abs(stated) for f in _both_ways(_NEAR_FACTORS) if _converts(line)):
        return False
    unused = set(given) - {Fraction(number) for number in _NUMBER.findall(expression)}
    others = (*map(evaluate, _other_readings(expression)), *_with_more(true, unused))
    return not any(other == stated or (other and "." in result and is_rounding(other, result)) for other in others)


def is_plain_slip(expression: str, result: str, line: str, given: Collection[Fraction], evaluate: Evaluator) -> bool:
    """A slip that also looks like one, and that no number explains, even one which the step has already used."""
    true = evaluate(expression)
    if not (true and is_slip(expression, result, line, given, evaluate) and _looks_like(write(true), result)):
        return False
    operands = list(_NUMBER.finditer(expression))[:_MOST_OPERANDS]
    recounted = (  # one ticket is free, or the host eats too
        evaluate(f"{expression[: number.start()]}({number[0]}{sign}1){expression[number.end() :]}")
        for number in (operands if "*" in expression else ())
        for sign in "+-"
    )
    known = {*given, *(Fraction(number[0]) for number in operands)}
    addends = {*_UNWRITTEN, *(a + b for a, b in combinations(known, 2))}
    stated = Fraction(result)
    return abs(stated - true) not in addends and stated not in {*recounted, *_with_more(true, known)}


def _looks_like(true: str, result: str) -> bool:
    """A slip spoils one digit, or in a long calculation the middle ones."""
    if len(true) != len(result) or true.find(".") != result.find("."):
        return False
    wrong = sum(a != b for a, b in zip(true, result, strict=True))
    return wrong == 1 or (true[0] == result[0] and true[-1] == result[-1] != "0")


def is_purposeful(true: Fraction, result: str) -> bool:
    """Whether the result is plainly the true one made whole, put in another unit, or read off a clock."""
    stated = Fraction(result)
    whole = stated.denominator == 1 and is_rounding(true, result)
    return (
        whole or stated / true in _both_ways([Fraction(n) for n in (60, 100, 1000)]) or stated in (true % 12, true % 24)
    )


def is_rounding(true: Fraction, result: str) -> bool:
    """Whether the result is the true one, rounded up or down to the decimals that it shows."""
    scale = 10 ** len(result.partition(".")[2])
    return Fraction(result) * scale in (math.floor(true * scale), math.ceil(true * scale))


def _is_round_figure(true: Fraction, stated: Fraction, given: Collection[Fraction]) -> bool:
    """Made up to whole packs of a size that the question gives."""
    return any(stated % step == 0 and abs(stated - true) < step for step in given if step)


def _is_on_a_clock(expression: str, true: Fraction, stated: Fraction) -> bool:
    """`930 + 45 = 1015`, `1.45 + 0.30 = 2.15` and `150 / 60 = 2.30` all carry at 60."""
    carried = not re.search(r"[*/]", expression) and abs(stated - true) in (40, 80, Fraction(2, 5), Fraction(4, 5))
    return carried or (true % 1 > 0 and abs(stated - (true // 1 + true % 1 * Fraction(3, 5))) < Fraction(1, 100))


def _converts(line: str) -> bool:
    return bool(
        re.search(r"(?i)\b(km|kilo|mi|met|m\b|yard|lit|quart|gallon|knot|kph|mph|degree|ton|[kmg]b|\w*byte)|°", line)
    )


def _other_readings(expression: str) -> Iterator[str]:
    """With times of day for numbers, with one operand in another unit, or with brackets that were left out."""
    if not re.search(r"[*/]", expression):
        minutes = _TIME_OF_DAY.sub(lambda time: str(60 * int(time[1]) + int(time[2].ljust(2, "0"))), expression)
        yield from (minutes, f"({minutes})/60")
    numbers = list(_NUMBER.finditer(expression))[:_MOST_OPERANDS]
    for number in numbers if re.search(r"[-+]", expression) else ():
        for factor in _both_ways(_FACTORS):
            yield f"{expression[: number.start()]}({number[0]}*{factor}){expression[number.end() :]}"
    for first, last in combinations(numbers, 2):
        yield f"{expression[: first.start()]}({expression[first.start() : last.end()]}){expression[last.end() :]}"


def _with_more(true: Fraction, given: Collection[Fraction]) -> Iterator[Fraction]:
    """After one more operation, with a number of the question: a fee, a rate of exchange, a percentage."""
    yield from (true + 32, (true - 32) * Fraction(5, 9), true * Fraction(9, 5) + 32)
    for number in filter(None, given):
        factors = [number, number / 100, *(1 + sign * share for share in _shares(number) for sign in (1, -1))]
        yield from (true + number, true - number, number - true)
        yield from (true * factor for factor in _both_ways(factors))


def _shares(number: Fraction) -> tuple[Fraction, ...]:
    """`0.2 more`, `20% more`, `a fifth more`."""
    return number, number / 100, 1 / number


def _both_ways(factors: Collection[Fraction]) -> list[Fraction]:
    return [each for factor in factors if factor for each in (factor, 1 / factor)]
