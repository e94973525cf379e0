"""What an answer can be. These are plain data; compare.py says which are the same."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from pyemot.wordmath.answers.units import NO_UNIT, Unit

Form = Literal["", "fraction", "mixed", "scientific", "exact", "calculation", "units"]
MOST_BITS = 13_000  # Python writes no longer number


@dataclass(frozen=True)
class Value:
    """`text` is how it was written. A number's leaves out its unit."""

    text: str


@dataclass(frozen=True)
class Number(Value):
    """`places` are the decimals that it shows, and an `inexact` one went through floats.

    `unrounded` is set where a program named a form, and `also` holds the further units of `2 hours 30 minutes`.
    `about` are the names that it was stated for, and `direction` a word such as `loss`; then `sentence` says it all.
    A `reducible` one has a simpler spelling in its own form, as `6/8`, `2√50` and `73 × 10^4` have.
    """

    value: Fraction
    form: Form = ""
    places: int = 0
    inexact: bool = False
    unrounded: Fraction | None = None
    unit: Unit = NO_UNIT
    also: tuple[Unit, ...] = ()
    about: tuple[str, ...] = ()
    direction: str = ""
    sentence: str = ""
    reducible: bool = False


@dataclass(frozen=True)
class Formula(Value):
    """An expression, a complex number or an equation, known by its values at fixed points.

    `solved` is the right side of an equation such as `y = 2x + 3`.
    """

    variables: tuple[str, ...]
    samples: tuple[complex | None, ...]
    equation: bool = False
    solved: Value | None = None


@dataclass(frozen=True)
class Parts(Value):
    """A list, a tuple, a matrix's rows or labelled parts. `free` ones, such as a set's, come in any order."""

    items: tuple[Value, ...]
    names: tuple[str, ...] = ()
    free: bool = False
    brackets: str = ""


@dataclass(frozen=True)
class Ratio(Value):
    terms: tuple[Fraction, ...]


@dataclass(frozen=True)
class Region(Value):
    """Intervals in rising order: each its brackets and its two ends."""

    intervals: tuple[tuple[str, float, float], ...]


@dataclass(frozen=True)
class Moment(Value):
    """Those of `year`, `month`, `day`, `weekday` and `second` (of the day) that were given."""

    fields: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Verdict(Value):
    """Yes or no, and the numbers that followed it."""

    yes: bool
    detail: tuple[Fraction, ...] = ()


@dataclass(frozen=True)
class Choice(Value):
    letter: str
    option: Value


@dataclass(frozen=True)
class Text(Value):
    tokens: tuple[str, ...]


def from_algebra(data: Mapping[str, Any]) -> Number | Formula:
    """A number or a formula as the sandbox describes it. Raises `ValueError` for one that is too large."""
    written = str(data.get("written", ""))
    if "number" in data:
        value = Fraction(*(int(part, 16) for part in data["number"]))
        if abs(math.trunc(value)).bit_length() > MOST_BITS:
            raise ValueError("too large")
        inexact = bool(data.get("inexact"))
        form: Form = "" if not written or value.denominator == 1 else "exact" if inexact else "fraction"
        return Number(written, value, form, inexact=inexact)
    samples = tuple(sample and complex(*sample) for sample in data["samples"])
    solved = from_algebra(data["solved"]) if "written" in (data.get("solved") or {}) else None
    return Formula(written, tuple(map(str, data["variables"])), samples, bool(data.get("equation")), solved)


def numbers_in(value: Value) -> list[Fraction]:
    """Those that would change with the question's. A formula stands for its value at one point."""
    match value:
        case Number():
            return [value.value if value.unrounded is None else value.unrounded]
        case Parts():
            return [number for item in value.items for number in numbers_in(item)]
        case Formula():
            return [Fraction(abs(sample)) for sample in value.samples[:1] if sample]
    return []


def rounded(value: Fraction, places: int) -> Fraction:
    """Halves go away from zero."""
    step = Fraction(10) ** -places
    return math.floor(abs(value) / step + Fraction(1, 2)) * step * (-1 if value < 0 else 1)
