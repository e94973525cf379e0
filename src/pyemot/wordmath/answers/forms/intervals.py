"""Ranges and inequalities: `12-20 days`, `x < -4`, `2 < x <= 5`, `[2, 5)`, `at least 3`."""

import re
from dataclasses import dataclass, replace

from pyemot.wordmath.answers.answer import Reader, Value, same
from pyemot.wordmath.answers.forms.parts import Parts
from pyemot.wordmath.answers.forms.quantities import Quantity, quantity
from pyemot.wordmath.answers.units import Unit
from pyemot.wordmath.distil import Problem

_VARIABLE = r"(?P<variable>[a-zA-Z])"
_LOW, _HIGH = r"(?P<low>[^<>=,;]+?)", r"(?P<high>[^<>=,;]+?)"
_SPELLINGS = (
    rf"{_LOW} ?<(?P<from>=?) ?{_VARIABLE} ?<(?P<to>=?) ?{_HIGH}",
    rf"{_HIGH} ?>(?P<to>=?) ?{_VARIABLE} ?>(?P<from>=?) ?{_LOW}",
    rf"{_VARIABLE} ?>(?P<from>=?) ?{_LOW} and (?P=variable) ?<(?P<to>=?) ?{_HIGH}",
    rf"{_VARIABLE}? ?<(?P<to>=?) ?{_HIGH}",
    rf"{_VARIABLE}? ?>(?P<from>=?) ?{_LOW}",
    rf"{_LOW} ?<(?P<from>=?) ?{_VARIABLE}",
    rf"{_HIGH} ?>(?P<to>=?) ?{_VARIABLE}",
    rf"(?:{_VARIABLE} ?(?:∈| in) ?)?(?:\(|(?P<from>\[)){_LOW}, ?{_HIGH}(?:\)|(?P<to>\]))",
    r"(?P<from>(?P<to>between ))(?P<low>.+?) and (?P<high>.+)",
    r"(?P<from>(?P<to>from |(?=.)))(?P<low>.+?)(?: to |(?<=[\d%]) ?- ?(?=[$€£]?\d))(?P<high>.+)",
)
_IN_WORDS = (
    (r"\b(?:is )?(?:at least|no (?:less|fewer) than|greater than or equal to) |^(?=.* or more$)", ">= "),
    (r"\b(?:is )?(?:at most|no more than|up to|less than or equal to) |^(?=.* or (?:less|fewer)$)", "<= "),
    (r"^(\w )?(?:is )?(?:more than|greater than|over|above) ", r"\1> "),
    (r"^(\w )?(?:is )?(?:less than|fewer than|under|below) ", r"\1< "),
    (r" or (?:more|less|fewer)$", ""),
)
_ASKS_FOR_BOUND = {">=": r"least|minimum|fewest|smallest|needs?|must", "<=": r"most|maximum|greatest|largest"}


@dataclass(frozen=True)
class Interval(Value):
    """An end that is None is infinite."""

    low: Quantity | None
    high: Quantity | None
    closed: tuple[bool, bool]
    variable: str = ""

    def same(self, other: Value) -> bool:
        if isinstance(other, Parts) and len(other.items) == 2 and other.brackets in ("()", "[]", ""):
            closed = other.brackets != "()" or not self.variable  # a program prints a range as a pair
            other = replace(self, closed=(closed, closed)) if self._has_ends(*other.items) else other
        if not isinstance(other, Interval) or self.closed != other.closed:
            return False
        return len({self.variable, other.variable} - {""}) <= 1 and self._has_ends(other.low, other.high)

    def joined(self, other: Value) -> Value:
        return other if isinstance(other, Interval) else self

    def units(self) -> list[Unit]:
        return [unit for end in (self.low, self.high) if end for unit in end.units()]

    def _has_ends(self, *ends: Value | None) -> bool:
        return all(same(a, b) if a and b else a is b for a, b in zip((self.low, self.high), ends, strict=True))


def interval(text: str, problem: Problem, read: Reader) -> Value | None:
    """Where the question asks for the bound ("the least number"), `at least 5` is 5."""
    for pattern, replacement in _IN_WORDS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    if (cue := _ASKS_FOR_BOUND.get(text[:2])) and re.search(rf"\b({cue})\b", problem.goal, re.IGNORECASE):
        return quantity(text[2:].strip(), problem, read)
    if re.fullmatch(r"\([^∞]*\)|\[.*\]|\d+-\d+/\d+.*", text) and not re.search(r"inf|∞", text):
        return None  # a pair, or a mixed number
    for spelling in _SPELLINGS:
        if (found := re.fullmatch(spelling, text, re.IGNORECASE)) and (value := _of(found.groupdict(), problem, read)):
            return value
    return None


def _of(fields: dict[str, str | None], problem: Problem, read: Reader) -> Interval | None:
    ends: list[Quantity | None] = []
    for name, infinite in (("low", r"-(∞|inf(inity)?)"), ("high", r"\+?(∞|inf(inity)?)")):
        if not (text := fields.get(name)) or re.fullmatch(infinite, text):
            ends.append(None)
        elif end := quantity(text, problem, read):
            ends.append(end)
        else:
            return None
    low, high = ends
    is_range = fields.get("from") is not None and "variable" not in fields
    if low and high:
        low = replace(low, unit=low.unit or high.unit)
        if is_range and low.unit.base == high.unit.base and low.figure.value >= high.figure.value:
            return None
    closed = (bool(low and (is_range or fields.get("from"))), bool(high and (is_range or fields.get("to"))))
    return Interval(low, high, closed, fields.get("variable") or "")
