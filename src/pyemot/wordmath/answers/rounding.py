"""The rounding that a question asks for, and how a number is written."""

import math
import re
from fractions import Fraction

from pyemot.wordmath.answers.figures import Figure
from pyemot.wordmath.answers.units import Unit, read_unit
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import CARDINALS, SCALES, write

_CENT = Fraction(1, 100)
_NEAREST = {word: Fraction(size) for word, size in (SCALES | {"ten": 10, "whole": 1, "integer": 1}).items()}
_NEAREST |= {"tenth": Fraction(1, 10), "hundredth": _CENT, "thousandth": Fraction(1, 1000)}
_COUNT = rf"(\d\d?|{'|'.join(CARDINALS)})"
# Rounding that is about something else than the final answer, or that goes one way.
_OTHER_ROUNDING = re.compile(r"\b(?:round\w* (?:\w+ ){0,2}(?:up|down|each|every|both)|if|before|then|estimate)\b")
_MOST_EXACT_PLACES = 12
_LARGEST_DENOMINATOR = 10**6
_PLACES = 6


def rounded(value: Fraction, step: Fraction) -> Fraction:
    """Halves go away from zero."""
    return math.floor(abs(value) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)


def asked_step(problem: Problem, value: Fraction, unit: Unit) -> Fraction | None:
    """What the answer is to be a multiple of, if the question says so."""
    asking = problem.asking.lower()
    if _OTHER_ROUNDING.search(asking) or ("percent" in asking and unit.base != "%" and abs(value) < 1):
        return None
    if found := re.search(rf"\b{_COUNT} ?(?:decimal|d\.?p\b|(sig|s\.?f\b))", asking):
        count = CARDINALS[found[1]] if found[1] in CARDINALS else int(found[1])
        return Fraction(10) ** (_magnitude(value) + 1 - count if found[2] else -count)
    if not (
        found := re.search(r"\bnearest (?:whole (?!number))?([a-z]+|\d[\d,.]*\d|\d)(?: of an? (\w+)| (\w+))?", asking)
    ):
        return None
    word, of, after = found.groups()
    if word[0].isdigit():
        return Fraction(word) or None if re.fullmatch(r"\d{1,9}(\.\d{1,9})?", word) and not after else None
    if word in ("cent", "penny"):
        return Fraction(1) if unit.base in ("cent", "pence") else _CENT
    named = read_unit(of or word) if of or word not in _NEAREST else None
    if (named and named.base != (unit.base or named.base)) or (after in _NEAREST and word in SCALES | {"ten": 0}):
        return None
    return _NEAREST.get(word) or (Fraction(1) if named and named.base == unit.base else None)


def written(figure: Figure, step: Fraction | None, *, money: bool) -> tuple[str, Fraction]:
    """The text, and the value that it stands for. It is exact where that is short and no rounding is called for."""
    value = figure.value
    if step and (near := rounded(value, step)):
        places = len(write(step).partition(".")[2])
        return _fixed(near, places if money or near != value or figure.places else 0), near
    if money and value.denominator > 1 and (abs(value) >= 1 or (value / _CENT).denominator == 1):
        near = rounded(value, _CENT)
        return _fixed(near, 2), near
    text = write(value)
    long = value.denominator > _LARGEST_DENOMINATOR and not 0 < len(text.partition(".")[2]) <= _MOST_EXACT_PLACES
    if value.denominator > 1 and (long or figure.inexact) and abs(value) > Fraction(1, 10**40):
        near = rounded(value, Fraction(10) ** (min(_magnitude(value) + 1, 0) - _PLACES))
        return write(near), near if abs(near - value) * 10**12 < abs(value) else value
    return text, value


def _fixed(value: Fraction, places: int) -> str:
    whole, _, decimals = write(value).partition(".")
    return f"{whole}.{decimals.ljust(places, '0')}".rstrip(".")


def _magnitude(value: Fraction) -> int:
    """The power of ten of its first digit."""
    guess = len(str(abs(value.numerator))) - len(str(value.denominator))
    return guess if abs(value) >= Fraction(10) ** guess else guess - 1
