"""Answers that are words: yes or no, digits in another base, and any other text."""

import re
from dataclasses import dataclass
from fractions import Fraction

from pyemot.wordmath.answers.answer import Answer, Reader, Value
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals, write

_LONGEST_TEXT = 200
_NO_ANSWER = re.compile(
    r"\b(?:unknown|none|null|nan|inf|undefined|error|unclear|cannot|can't|unable|insufficient|not (?:enough|possible)"
    r"|as follows)\b|/ ?0(?![\d.])|^\W*$|^<\w.*>$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Verdict(Value):
    """What follows the yes or no counts where both answers go on, or where the question asks for it too."""

    yes: bool
    detail: tuple[Fraction, ...] = ()
    needs_detail: bool = False

    def same(self, other: Value) -> bool:
        if not isinstance(other, Verdict) or self.yes != other.yes:
            return False
        return self.detail == other.detail or not (self.needs_detail or (self.detail and other.detail))

    def joined(self, other: Value) -> Value:
        return other if self.needs_detail else self

    def shown(self, stated: str, problem: Problem) -> Answer:
        return Answer(stated if self.needs_detail and self.detail else "yes" if self.yes else "no", meaning=self)


@dataclass(frozen=True)
class Text(Value):
    """All its words, numbers and signs, in order."""

    tokens: tuple[str, ...]

    def joined(self, other: Value) -> Value:
        return other if len(self.tokens) == 1 == len(self.tokens[0]) else self


@dataclass(frozen=True)
class Digits(Value):
    digits: str

    def joined(self, other: Value) -> Value:
        return other


def verdict(text: str, problem: Problem, read: Reader) -> Verdict | None:
    found = re.fullmatch(r"(?:(yes|true)|no|false)(?:(?:[,.;:!]| -| \(|(?(1) |(?!)))(.*))?", text, re.IGNORECASE)
    if not found or re.search(r"\b(yes|no|true|false)\b[,.]?(?! \w)|^ ?(and|or) ", found[2] or "", re.IGNORECASE):
        return None
    detail = tuple(n.value for n in numerals(found[2] or "") if n.value not in problem.quantities)
    return Verdict(bool(found[1]), detail, problem.form == "several")


def digits(text: str, problem: Problem, read: Reader) -> Digits | None:
    """`0xff`, `FF` and `FF_16` are the same digits."""
    found = re.fullmatch(r"(?:0[xbo])?0*([\da-f]+)(?:_\{?\d+\}?|[₀-₉]+| \(?(?:in )?base \d+\)?)?", text, re.IGNORECASE)
    return Digits(found[1].lower()) if found and problem.form == "digits" else None


def text(text: str, problem: Problem, read: Reader) -> Text | None:
    """Words without a number are no answer to "how many"."""
    open_ended = re.search(r"\b(what|which|write|name|roman)\b", problem.goal, re.IGNORECASE)
    counts = problem.form in ("number", "duration") and not open_ended
    if len(text) > _LONGEST_TEXT or _NO_ANSWER.search(text) or (counts and not re.search(r"\d", text)):
        return None
    if problem.form == "choice":
        text = _without_echo(text, problem)
    if problem.form == "choice" and (option := re.fullmatch(r"(\w+) ([A-Z])", text)):  # Shop B, or just B
        called = {noun.lower() for noun in re.findall(rf"(\w+) {option[2]}\b", problem.question)}
        text = option[2] if called == {option[1].lower()} else text
    tokens = re.findall(r"\d+(?:\.\d+)?|[^\W\d]+|[^\w\s\"'.]", re.sub(r"^an? (?=\w\w)", "", text.lower()))
    return Text(tuple(write(Fraction(t)) if t[0].isdecimal() else t for t in tokens if t != "the"))


def _without_echo(text: str, problem: Problem) -> str:
    """`Bob is older`, in answer to "Who is older?"."""
    asked = re.search(r"\b(?:who|which(?: \w+)?)( (?:is|was|has|\w+s) [^,:?]+)", problem.goal, re.IGNORECASE)
    return text.removesuffix(asked[1]) if asked else text
