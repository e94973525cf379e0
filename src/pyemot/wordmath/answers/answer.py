"""An answer, and what every form of answer can do."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction

from pyemot.wordmath.answers.units import Unit
from pyemot.wordmath.answers.vouching import is_vouched
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write


class Value:
    """What an answer means. Each form of answer is a frozen dataclass below this one."""

    def same(self, other: "Value") -> bool:
        """It is asked both ways round, so a form that can equal another says so in one place only."""
        return self == other

    def joined(self, other: "Value") -> "Value":
        """What to report when this, a program's value, is the same as `other`, the reasoning's."""
        return self

    def units(self) -> list[Unit]:
        """Those that would be taken on trust if the same value came without any."""
        return []

    def shown(self, stated: str, problem: Problem) -> "Answer":
        return Answer(stated, meaning=self)


@dataclass(frozen=True)
class Answer:
    """`text` is the whole answer. Where that is one number, it is bare, and `value` and `unit` are set.

    `value` is exact, and `rounded` is what the text says where that differs. `meaning` is what answers are compared by.
    `about` holds the names or the unknown that a number was stated for: `Ann owes Bob $2`, `y = 2`. `longer` is a
    second reading, of all the lines that a program printed.
    """

    text: str
    value: Fraction | None = None
    unit: str = ""
    meaning: Value | None = field(default=None, compare=False)
    rounded: Fraction | None = field(default=None, compare=False)
    about: tuple[str, ...] = field(default=(), compare=False)
    longer: "Answer | None" = field(default=None, compare=False)

    @classmethod
    def of(cls, value: Fraction) -> "Answer":
        return cls(write(value), value)

    def __str__(self) -> str:
        return with_unit(self.text, self.unit)

    def matches(self, other: "Answer") -> bool:
        return self._pair(other) is not None

    def confirmed_by(self, reasoning: "Answer", problem: Problem) -> "Answer":
        """A program's answer, with what only the matching reasoning says, such as its unit.

        Where one side alone gives a unit and the question does not bear it out, the other side's answer is reported.
        """
        mine, theirs = self._pair(reasoning) or (self, self)
        if mine.meaning is None or theirs.meaning is None:
            return mine
        joined = mine.meaning.joined(theirs.meaning)
        for bare in (mine.meaning, theirs.meaning):
            if not bare.units() and not all(is_vouched(unit, problem) for unit in joined.units()):
                joined = bare
        return joined.shown(theirs.text if joined is theirs.meaning else mine.text, problem)

    def _pair(self, other: "Answer") -> "tuple[Answer, Answer] | None":
        pairs = ((self, other), (self.longer, other), (self, other.longer))
        return next(((a, b) for a, b in pairs if a and b and _same(a, b)), None)


Reader = Callable[[str], Answer | None]
"""Reads a part of an answer, in whatever form it has."""


def same(one: Value, other: Value) -> bool:
    return one.same(other) or other.same(one)


def with_unit(text: str, unit: str) -> str:
    """`$3.50`, `25%`, `-7 °C`, `$12 per hour`."""
    sign, _, per = unit.partition(" ")
    if sign in ("$", "€", "£", "¥", "₹"):
        return f"{'-' * text.startswith('-')}{sign}{text.removeprefix('-')} {per}".strip()
    return f"{text}{unit}" if sign in ("", "%", "°") else f"{text} {unit}"


def _same(one: Answer, other: Answer) -> bool:
    fewer, more = sorted((one.about, other.about), key=len)
    if fewer != tuple(name for name in more if name in fewer):
        return False
    if one.meaning is None or other.meaning is None:
        return one.text == other.text if one.value is None else one.value == other.value
    return same(one.meaning, other.meaning)
