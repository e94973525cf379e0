"""A house rule as its words show it: what it is about, what it says of that, and how it stands to another."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache

from pyemot.wordmath.numerals import CARDINALS, numerals, spelled, words

_COMMON = frozenset(
    words("""a an the and or are is be for our has have its per any all was with that this from each every they their
    there than then when what how many much more less do does into only always of to in on at by we it as now one ltd
    inc co will""")
)
_EQUALS = "is|are|has|have|holds?|contains?|means?|equals?|counts? as"
_VERB = re.compile(
    rf"\b(?:({_EQUALS})|(get|cost|take|pay|weigh|earn|charge|last|need|use|receive|sell|work|attract|carry)s?)\b|([=:])\s",
    re.IGNORECASE,
)
_TERM = re.compile(r"[$€£¥₹%]|[^\W\d_][^\W_]*(?:-?\d[^\W_]*)*")
_NAME = re.compile(
    r"(?<=[a-z,] )[A-Z][\w-]*|^[A-Z][\w-]*(?= (?:[A-Z&]|is an? |gets|pays|earns|works))|\b[^\W\d]+-?\d\w*"
)


@dataclass(frozen=True)
class Fact:
    """In "Trade customers get 10% off", the `subject` is trade and customer, and `said` is % and off.

    `labels` are numbers in the subject, as in "Plan 2". `verb` is empty where no verb was recognised.
    `figures` counts all the numbers that it states, a `one` too.
    """

    subject: frozenset[str]
    verb: str
    said: frozenset[str]
    labels: tuple[Fraction, ...]
    numbers: tuple[Fraction, ...]
    names: frozenset[str]
    figures: int

    @property
    def terms(self) -> frozenset[str]:
        return self.subject | self.said

    def replaces(self, other: "Fact") -> bool:
        """It says the same of the same thing, with another number."""
        same = (self.subject, self.verb, self.said, self.labels) == (
            other.subject,
            other.verb,
            other.said,
            other.labels,
        )
        return (
            same and bool(self.verb) and len(self.numbers) == len(other.numbers) == 1 and self.numbers != other.numbers
        )

    def may_conflict(self, other: "Fact") -> bool:
        if self.labels != other.labels:
            return False
        if not (self.numbers or other.numbers):
            kinds = self.said & other.said and self.said - other.said and other.said - self.said
            return bool(kinds or "not" in self.said ^ other.said) and self.subject == other.subject
        nested = self.terms <= other.terms or other.terms <= self.terms
        alike = nested or (self.subject == other.subject and self.said & other.said and self.verb == other.verb)
        return bool(alike and self.numbers and other.numbers) and set(self.numbers) != set(other.numbers)


@lru_cache(maxsize=8192)
def fact(rule: str) -> Fact:
    verb = _VERB.search(rule)
    number = re.search(r"(?<![\w-])[$€£¥₹]?\d", rule)
    start, end = verb.span() if verb else (number.start(),) * 2 if number else (len(rule),) * 2
    subject, said = terms(rule[:start]), terms(rule[end:])
    name = "" if not verb else "is" if verb[1] or verb[3] else verb[2].lower()
    names = terms(" ".join(_NAME.findall(rule[:start])))
    numbers = _numbers(rule[end:])
    figures = len(numbers) + words(rule[end:]).count("one")
    return Fact(subject or said, name, said, _numbers(rule[:start]), numbers, names, figures)


def terms(text: str) -> frozenset[str]:
    """The words that carry meaning, without their endings, and the signs of money and percentages."""
    found = (word for word in _TERM.findall(text.lower()) if word not in _COMMON and word not in CARDINALS)
    singular = (re.sub(r"(?<=\w\w[^s])s$", "", word) for word in found if word != "s")
    return frozenset(re.sub(r"(?<=\w{3})(?:ie|ied|y|ing|ed|e)$", "", word) for word in singular)


def _numbers(text: str) -> tuple[Fraction, ...]:
    """Not those of a code such as KX-200."""
    bare = re.sub(r"\b[^\W\d]+-?\d\w*|\b[Oo]ne\b", " ", text)
    return (*(numeral.value for numeral in numerals(bare)), *spelled(bare))
