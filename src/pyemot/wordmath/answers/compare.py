"""The one comparison of two values. Agreement, marks and benchmark scores all rest on it."""

import cmath
import math
import re
from collections.abc import Sequence
from enum import IntEnum
from fractions import Fraction
from typing import Protocol

from pyemot.wordmath.answers import named
from pyemot.wordmath.answers.units import convert, is_noun
from pyemot.wordmath.answers.values import (
    Choice,
    Formula,
    Moment,
    Number,
    Parts,
    Ratio,
    Region,
    Text,
    Value,
    Verdict,
    rounded,
)
from pyemot.wordmath.distil import Problem

_A_SET = re.compile(
    r"^(?!.*\b(?:order|sort))(?:.*\b(?:roots|solutions|zeros|factors|divisors|primes|\w+values)\b|solve[^=]*=[^=]*$)"
)


class Likeness(IntEnum):
    """How a value stands to the one that it is compared with, from best to worst."""

    SAME = 0
    ROUNDED = 1  # it is the other, rounded to two decimals or more
    FINER = 2  # the other is this one, so rounded
    UNIT_IN_DOUBT = 3  # the numbers are the same, and nothing confirms the unit
    ROUGH = 4  # it is the other, rounded further
    UNLIKE = 5  # they cannot be compared, or only on one of two readings
    DIFFERENT = 6


class _Meant(Protocol):
    @property
    def meaning(self) -> Value: ...


def agree(one: _Meant | None, other: _Meant | None, problem: Problem) -> bool:
    """Whether two answers confirm each other. Where the task is to reshape a formula, the shapes count too."""
    if one is None or other is None or likeness(one.meaning, other.meaning, problem) > Likeness.UNIT_IN_DOUBT:
        return False
    return not is_reshaped(one.meaning, other.meaning, problem)


def likeness(given: Value, other: Value, problem: Problem) -> Likeness:
    match given, other:
        case Number(), Number():
            return _of_numbers(given, other, problem)
        case Parts(), Parts():
            return _of_parts(given, other, problem)
        case Formula(), Formula():
            return _of_formulas(given, other, problem)
        case Moment(), Moment():
            return _of_moments(given, other)
        case Choice(), Choice():
            return _if(given.letter == other.letter)
        case Verdict(), Verdict():
            wanted = (given.detail and other.detail) or re.search(r"\band (how|what|by)\b", problem.goal)
            return _if(given.yes == other.yes and (given.detail == other.detail or not wanted))
        case Ratio(), Ratio() if len(given.terms) == len(other.terms):
            scales = re.search(r"(?i)\b(ratio|odds)\b", problem.question) and any(given.terms) and any(other.terms)
            scale = sum(given.terms) / sum(other.terms) if scales else 1
            return _if(given.terms == tuple(term * scale for term in other.terms))
        case (Region(), Region() | Parts()) | (Parts(), Region()):
            mine, theirs = _intervals(given), _intervals(other)
            pairs = zip(mine, theirs, strict=True) if len(mine) == len(theirs) else None
            return _if(
                pairs is not None and all(a[0] == b[0] and all(map(math.isclose, a[1:], b[1:])) for a, b in pairs)
            )
        case (Formula(solved=Value() as value), Number() as number) | (
            Number() as number,
            Formula(solved=Value() as value),
        ):
            return likeness(value, number, problem)
    one, another = _tokens(given), _tokens(other)
    if one == another and one:
        return Likeness.SAME
    if isinstance(given, Text) and isinstance(other, Text):
        brief = len(one + another) <= 4 and not (set(one) <= set(another) or set(another) <= set(one))
        return Likeness.DIFFERENT if brief or sorted(one) == sorted(another) else Likeness.UNLIKE
    return Likeness.DIFFERENT if _is_mathematical(given) and _is_mathematical(other) else Likeness.UNLIKE


def is_reshaped(one: Value, other: Value, problem: Problem) -> bool:
    """To expand or factorise keeps the value, so there another shape may be the task left undone."""
    if isinstance(one, Formula) and isinstance(other, Formula) and named.asks_for("formula", problem):
        return _shape(one.text) != _shape(other.text)
    if isinstance(one, Number) and isinstance(other, Number) and one.form == other.form == "calculation":
        return _factors(one.text) != _factors(other.text)
    return False


def is_in_another_unit(number: Number, reference: Number) -> bool:
    """For two that are alike: their figures are further apart than a rounding would put them."""
    return abs(number.value - reference.value) * 50 > abs(reference.value)


def _if(same: bool) -> Likeness:
    return Likeness.SAME if same else Likeness.DIFFERENT


def _of_numbers(given: Number, other: Number, problem: Problem) -> Likeness:
    fewer, more = sorted((given.about, other.about), key=len)
    if fewer != tuple(name for name in more if name in fewer):
        return Likeness.UNLIKE if given.value == other.value else Likeness.DIFFERENT
    if more and not fewer and re.search(r"(?i)\b(who|which)\b", problem.goal):
        return Likeness.UNLIKE
    if given.unit and other.unit:
        there, back = convert(given.value, given.unit, other.unit), convert(other.value, other.unit, given.unit)
        if there is not None and back is not None:
            return _of_figures(given, back, other, there)
        rate = given.unit.base == other.unit.base and not (given.unit.per and other.unit.per)
        asked = rate and all(per in problem.goal.lower() for per in (*given.unit.per, *other.unit.per))
        if (asked and (given.unit.per or other.unit.per)) or (is_noun(given.unit) and is_noun(other.unit)):
            return max(_of_figures(given, other.value, other, given.value), Likeness.UNIT_IN_DOUBT)
        return Likeness.DIFFERENT
    if not (given.unit or other.unit):
        return _of_figures(given, other.value, other, given.value)
    with_unit, bare = (given, other) if given.unit else (other, given)

    def at(scale: Fraction) -> Likeness:
        """If one of the bare number is `scale` of the unit."""
        scale = scale if with_unit is given else 1 / scale
        return _of_figures(given, other.value * scale, other, given.value / scale)

    unit, plainly = with_unit.unit, at(Fraction(1))
    if unit.base == "%":
        if abs(bare.value) < 1 or not named.asks_for_percentage(problem):
            return min(at(Fraction(100)), max(plainly, Likeness.UNLIKE))
        return plainly
    asked_for = named.asked_units(unit, problem)
    rivals = asked_for[:1] or [*with_unit.also, *named.given_units(unit, problem)]
    converted = [at(scale) for rival in rivals if (scale := convert(Fraction(1), rival, unit)) and scale != 1]
    if asked_for and converted:
        return converted[0]
    if named.is_vouched(unit, problem) or with_unit.also:
        return min([plainly, *converted])
    doubted = max(plainly, Likeness.UNIT_IN_DOUBT)
    if doubted == Likeness.DIFFERENT and with_unit is given and not rivals and not is_noun(unit) and not unit.money:
        return Likeness.UNLIKE  # there is no unit to convert it to
    return min([doubted, *(max(each, Likeness.UNIT_IN_DOUBT if len(rivals) > 1 else each) for each in converted)])


def _of_figures(given: Number, theirs: Fraction, other: Number, mine: Fraction) -> Likeness:
    """`theirs` is the other's value in the given one's unit, and `mine` the reverse."""
    gap = abs(given.value - theirs)
    if not gap or ((given.inexact or other.inexact) and gap * 10**12 <= abs(theirs) and gap < Fraction(1, 100)):
        return Likeness.SAME
    for one, value, another, level in ((given, theirs, other, Likeness.ROUNDED), (other, mine, given, Likeness.FINER)):
        if another.unrounded is not None and another.value:  # the program rounded, and this was rounded otherwise
            unrounded = another.unrounded * value / another.value
            if one.value == unrounded or _is_rounding(one, unrounded):
                return level
        if _is_rounding(one, value):
            return level
    near = given.value and given.value == rounded(theirs, given.places) and not given.form
    return Likeness.ROUGH if near and (given.places or given.unit.base == "%") else Likeness.DIFFERENT


def _is_rounding(number: Number, value: Fraction) -> bool:
    gap, decimals = abs(number.value - value), number.places >= 2 or number.form == "scientific"
    return decimals and 2 * gap <= Fraction(10) ** -number.places and 50 * gap < abs(number.value)


def _of_parts(given: Parts, other: Parts, problem: Problem) -> Likeness:
    if len(given.items) != len(other.items):
        return Likeness.DIFFERENT
    if {given.brackets, other.brackets} == {"()", "[]"} and re.search(r"[<>≤≥]|\\[lg]e|interval", problem.question):
        return Likeness.UNLIKE
    theirs: Sequence[Value] = other.items
    if set(given.names) & set(other.names):
        if set(given.names) != set(other.names):
            return Likeness.UNLIKE
        theirs = [other.items[other.names.index(name)] for name in given.names]
    elif not (given.names or other.names) and _is_free(given, other, problem):
        left, theirs = list(other.items), []
        for item in given.items:
            nearest = min(range(len(left)), key=lambda at: likeness(item, left[at], problem))
            theirs = [*theirs, left.pop(nearest)]
    return max((likeness(a, b, problem) for a, b in zip(given.items, theirs, strict=True)), default=Likeness.SAME)


def _is_free(one: Parts, other: Parts, problem: Problem) -> bool:
    """A collection of points comes in any order too, which the rows of a matrix do not."""
    points = any(all(isinstance(item, Parts) and item.brackets == "()" for item in each.items) for each in (one, other))
    a_set = _A_SET.search(problem.goal.lower()) and "()" not in (one.brackets, other.brackets)
    return one.free or other.free or points or bool(a_set)


def _of_formulas(given: Formula, other: Formula, problem: Problem) -> Likeness:
    if given.equation != other.equation:
        one, another = (each.solved if each.equation else each for each in (given, other))
        return likeness(one, another, problem) if one and another else Likeness.UNLIKE
    pairs = [(a, b) for a, b in zip(given.samples, other.samples, strict=False) if a is not None and b is not None]
    if 2 * len(pairs) < len(given.samples) or not pairs:
        return Likeness.SAME if _tokens(given) == _tokens(other) else Likeness.UNLIKE
    scale = pairs[0][0] / pairs[0][1] if given.equation and all(pairs[0]) else 1
    if all(cmath.isclose(a, scale * b, rel_tol=1e-10, abs_tol=1e-25) for a, b in pairs):
        return Likeness.SAME
    renamed = len(given.variables) == len(other.variables) and given.variables != other.variables
    return Likeness.UNLIKE if renamed else Likeness.DIFFERENT


def _of_moments(given: Moment, other: Moment) -> Likeness:
    """A year or a weekday may be left out. `4/7/2027` may have its day first."""
    mine, theirs = given.fields, other.fields
    shared = mine.keys() & theirs.keys()
    if not shared or (mine.keys() ^ theirs.keys()) - {"year", "weekday"}:
        return Likeness.UNLIKE
    differing = {name for name in shared if mine[name] != theirs[name]}
    swapped = differing - {"weekday"} == {"month", "day"} and (mine["day"], mine["month"]) == (
        theirs["month"],
        theirs["day"],
    )
    halves = differing == {"second"} and abs(mine["second"] - theirs["second"]) == 12 * 3600
    open_to_it = any(re.fullmatch(r"[1-9]\d?:\d\d|\d\d?[-/.]\d\d?[-/.]\d+", each.text) for each in (given, other))
    return Likeness.UNLIKE if (swapped or halves) and open_to_it else _if(not differing)


def _intervals(value: Value) -> Sequence[tuple[str, float, float]]:
    match value:
        case Region():
            return value.intervals
        case Parts(items=(Number(value=low), Number(value=high))) if max(abs(low), abs(high)) < 10**300:
            return [(value.brackets, float(low), float(high))]
    return []


def _is_mathematical(value: Value) -> bool:
    """`2.5 or 3` is none, since it may be a doubt, and nor is `2,5`, which may be a decimal."""
    if isinstance(value, Parts):
        return all(map(_is_mathematical, value.items)) and not re.fullmatch(r"[^=]* or [^=]*|\d+,\d+", value.text)
    return isinstance(value, Number | Formula | Choice)


def _tokens(value: Value) -> tuple[str, ...]:
    match value:
        case Text():
            return value.tokens
        case Parts():
            return tuple(token for item in value.items for token in _tokens(item))
        case Number():
            return tuple(re.findall(r"[\d.]+|[^\W\d]+|\S", f"{value.text or value.value}{value.unit.text}".lower()))
    return tuple(re.findall(r"[\d.]+|[^\W\d]+|[^\s*]", value.text.lower()))


def _shape(text: str) -> tuple[list[list[str]], int]:
    """The numbers of each sum in brackets, and how many terms there are."""
    text = re.sub(r"\^\(?-\d+\)?|^[a-z] ?= ?", "", text)
    sums = [sorted(re.findall(r"[\d.]+", each)) for each in re.findall(r"\([^()]*[\w)] ?[-+][^()]*\)", text)]
    return sorted(sums), len(re.findall(r"[\w)] ?[-+]", text))


def _factors(text: str) -> set[str]:
    return set(re.findall(r"(?<![\d^])\d+", text))
