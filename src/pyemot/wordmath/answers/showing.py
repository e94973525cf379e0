"""Shows a value as a person would give it, and chooses the spelling for one that two attempts share."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from pyemot.wordmath.answers import named
from pyemot.wordmath.answers.compare import Likeness, is_in_another_unit, likeness
from pyemot.wordmath.answers.units import NO_UNIT, convert
from pyemot.wordmath.answers.values import MOST_BITS, Choice, Moment, Number, Parts, Text, Value, rounded
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write

_MOST_EXACT_PLACES = 12
_LARGEST_DENOMINATOR = 10**6
_PLACES = 6


@dataclass(frozen=True)
class Answer:
    """`text` is the whole answer. Where that is one number, it is bare, and `value` and `unit` are set."""

    text: str
    value: Fraction | None = None
    unit: str = ""
    meaning: Value = field(default=Text("", ()), compare=False)

    def __str__(self) -> str:
        return with_unit(self.text, self.unit)


def with_unit(text: str, unit: str) -> str:
    """`$3.50`, `25%`, `-7 °C`, `$12 per hour`."""
    sign, _, per = unit.partition(" ")
    if sign in ("$", "€", "£", "¥", "₹"):
        return f"{'-' * text.startswith('-')}{sign}{text.removeprefix('-')} {per}".strip()
    return f"{text}{unit}" if sign in ("", "%", "°", "p") else f"{text} {unit}"


def shown(value: Value, problem: Problem) -> Answer:
    if isinstance(value, Choice):
        return Answer(value.text, shown(value.option, problem).value, meaning=value)
    if not isinstance(value, Number) or value.sentence:
        return Answer(value.sentence if isinstance(value, Number) else value.text, meaning=value)
    if value.form:
        return Answer(value.text, value.value, value.unit.text, value)
    return Answer(*_decimal(value), value.unit.text, value)


def confirmed(program: Answer, reasoning: Answer, problem: Problem) -> tuple[Answer, str]:
    """The answer to report for two that agree, and a unit of theirs that is left out since nothing confirms it."""
    ours, theirs = program.meaning, reasoning.meaning
    in_doubt = likeness(theirs, ours, problem) == Likeness.UNIT_IN_DOUBT
    if isinstance(ours, Moment):
        dated = "day" in ours.fields and "YY" not in problem.question
        return program if dated else reasoning, ""
    if isinstance(ours, Parts) and isinstance(theirs, Parts):
        return program if in_doubt or (ours.names and not theirs.names and not theirs.free) else reasoning, ""
    if not (isinstance(ours, Number) and isinstance(theirs, Number)):
        return program if isinstance(ours, Text) and len(ours.text) < len(theirs.text) > 20 else reasoning, ""
    if theirs.direction or (theirs.also and (not ours.unit or len(named.asked_units(theirs.unit, problem)) > 1)):
        return reasoning, ""
    number = _spelling(ours, theirs, problem)
    if in_doubt and not is_in_another_unit(theirs, ours):
        return shown(replace(number, unit=NO_UNIT), problem), (theirs.unit or ours.unit).text
    return shown(number, problem), ""


def _spelling(ours: Number, theirs: Number, problem: Problem) -> Number:
    """The program's number, as the reasoning wrote it if that is how it was asked for, with the unit of either."""
    if is_in_another_unit(theirs, ours):
        asked = named.asked_units(theirs.unit or ours.unit, problem)
        values = [
            convert(each.value, each.unit, asked[0]) if each.unit else each.value for each in (theirs, ours) if asked
        ]
        for number, value in zip((theirs, ours), values, strict=False):
            if value == number.value and number.unit:
                return number
        if values and values[1] is not None:
            spelt = re.search(rf"(?i)\b{re.escape(asked[0].text)}e?s\b", problem.goal)
            return Number("", values[1], unit=replace(asked[0], text=spelt[0]) if spelt else asked[0])
        return ours if ours.unit else theirs
    unit = theirs.unit if theirs.unit and not theirs.also else ours.unit
    if ours.sentence:
        return ours
    is_short = "/" not in write(theirs.value) and not theirs.inexact
    asked_for = named.asks_for(theirs.form, problem) or theirs.form == ours.form
    if theirs.form and not theirs.also and (asked_for or (not is_short and theirs.form != "calculation")):
        exact = ours.unrounded is None or theirs.form != "fraction" or asked_for
        return replace(theirs if exact else ours, unit=unit)
    if ours.unrounded is not None or (ours.form and named.asks_for(ours.form, problem)):
        return replace(ours, unit=unit)
    if (
        theirs.places
        and not (theirs.form or theirs.inexact)
        and (ours.value.denominator > 1 or named.asks_for("", problem))
    ):
        return replace(theirs, unit=unit, unrounded=ours.value)
    return replace(ours, unit=unit, form="", places=0)


def _decimal(number: Number) -> tuple[str, Fraction]:
    """The text, and the value that it stands for. It is exact where that is short."""
    value = number.value
    if number.unit.money and value.denominator > 1 and (abs(value) >= 1 or (100 * value).denominator == 1):
        return fixed(value, 2), rounded(value, 2)
    if number.places > 0 and not number.inexact and (value.denominator > 1 or number.unrounded is not None):
        return fixed(value, number.places), value
    huge = value.denominator.bit_length() + value.numerator.bit_length() > MOST_BITS and value.denominator > 1
    long = value.denominator > _LARGEST_DENOMINATOR and 10**_MOST_EXACT_PLACES % value.denominator
    if value.denominator > 1 and (huge or long or number.inexact):
        near = rounded(value, _PLACES - min(magnitude(value) + 1, 0))
        return write(near), near if abs(near - value) * 10**12 < abs(value) else value
    return write(value), value


def fixed(value: Fraction, places: int) -> str:
    whole, _, decimals = write(rounded(value, places)).partition(".")
    return re.sub(r"\.$", "", f"{whole}.{decimals.ljust(places, '0')}")


def magnitude(value: Fraction) -> int:
    """The power of ten of its first digit."""
    guess = int((abs(value.numerator).bit_length() - value.denominator.bit_length()) * 0.30103) + 1
    while value and abs(value) < Fraction(10) ** guess:
        guess -= 1
    return guess
