"""Answers of several parts: lists, tuples, labelled parts, a quotient with its remainder, and ratios."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from pyemot.wordmath.answers.answer import Answer, Reader, Value, same
from pyemot.wordmath.answers.forms.quantities import Quantity
from pyemot.wordmath.answers.units import Unit
from pyemot.wordmath.distil import Problem

_MOST_PARTS = 200
_SEPARATOR = re.compile(
    r"[,;] ?(?:and|or) |; ?|, |(?<!\d),|,(?!\d{3}(?!\d))| and | or | with (?=\d+ (?:\w+ )?(?:left|remain))| ?∪ ?| & "
)
_LABEL = re.compile(r"['\"]?([^\W\d][\w' ]{0,40}?)['\"]?(?: ?= ?|: ?| (?:is|are|has|have|gets?|pays?|costs?) )(.+)")
_A_SET = re.compile(r"\b(roots|solutions|zeros|factors|divisors|primes|multiples|solve|(two|three) numbers)\b", re.I)
_UNKNOWN = re.compile(r"(?<![a-zA-Z'])[a-z](?= ?[-+*/^=](?![a-z]{2}))")
_AN_INTERVAL = re.compile(r"[<>≤≥]|\\[lg]eq?\b|\b(interval|inequalit|domain|range)", re.IGNORECASE)
_IN_ORDER = re.compile(r"\b(order|sort|arrange|respectively|first|larger|smaller|ascending|descending)", re.I)


@dataclass(frozen=True)
class Parts(Value):
    """Parts are paired by their `names` where both answers use the same ones, and otherwise by place.

    `free` parts, such as the roots of an equation, are paired in any order. Named parts stand in the question's order.
    Where they may be the `ends` of an interval, `(2, 5)` is not `[2, 5]`.
    """

    items: tuple[Value, ...]
    names: tuple[str, ...]
    free: bool = False
    brackets: str = ""
    ends: bool = False

    def same(self, other: Value) -> bool:
        if not isinstance(other, Parts) or len(self.items) != len(other.items):
            return False
        if self.ends and {self.brackets, other.brackets} == {"()", "[]"}:
            return False
        if self._named and other._named and set(self.names) & set(other.names):
            theirs = dict(zip(other.names, other.items, strict=True))
            pairs = zip(self.names, self.items, strict=True)
            return all(name in theirs and same(item, theirs[name]) for name, item in pairs)
        if self.free and not (self._named or other._named or other.brackets == "()"):
            return _pair_up(self.items, other.items)
        return all(same(*pair) for pair in zip(self.items, other.items, strict=True))

    def joined(self, other: Value) -> Value:
        """The reasoning's is written for people, unless only the program's has names or units."""
        if not isinstance(other, Parts) or other._named:
            return other
        return self if self._named or (self.units() and not other.units()) else other

    def units(self) -> list[Unit]:
        return [unit for item in self.items for unit in item.units()]

    @property
    def _named(self) -> bool:
        return all(self.names) and len(set(self.names)) == len(self.names)


@dataclass(frozen=True)
class Ratio(Value):
    """`4:6` is `2:3` only where a ratio is asked for: a score of 4:6 is no score of 2:3."""

    terms: tuple[Fraction, ...]
    scales: bool

    def same(self, other: Value) -> bool:
        if isinstance(other, Quantity) and self.scales and len(self.terms) == 2 and self.terms[1]:
            return not other.unit and other.figure.value == self.terms[0] / self.terms[1]
        if not isinstance(other, Ratio) or len(self.terms) != len(other.terms):
            return False
        scale = sum(self.terms) / sum(other.terms) if self.scales and any(self.terms) and any(other.terms) else 1
        return self.terms == tuple(term * scale for term in other.terms)

    def joined(self, other: Value) -> Value:
        whole = isinstance(other, Ratio) and all(term.denominator == 1 for term in other.terms)
        return other if isinstance(other, Ratio) and whole and other.terms <= self.terms else self


def ratio(text: str, problem: Problem, read: Reader) -> Ratio | None:
    asked = problem.form == "ratio"
    terms = re.split(r" ?: ?| to " if asked else r" ?: ?", text)
    if len(terms) > 1 and all(re.fullmatch(r"\d{1,30}(\.\d{1,30})?", term) for term in terms):
        return Ratio(tuple(map(Fraction, terms)), asked)
    return None


def listed(text: str, problem: Problem, read: Reader) -> Parts | None:
    """Where several numbers are asked for, `101,103,107` is three of them."""
    if problem.form == "several" and re.fullmatch(r"\d{3}(?:[, ][1-9]\d\d)+", text):
        return _of(re.split(r"[, ]", text), problem, read)
    return None


def remainder(text: str, problem: Problem, read: Reader) -> Parts | None:
    text = re.sub(r"^quotient(?: is|:| =| of)? ", "", text, flags=re.IGNORECASE)
    found = re.fullmatch(
        r"(-?\d+),? ?(?:with |and )?(?:a )?(?:remainder|rem\.?|r)(?: of| is|:| =)? ?(\d+)", text, re.IGNORECASE
    )
    return _of([f"quotient: {found[1]}", f"remainder: {found[2]}"], problem, read) if found else None


def several(text: str, problem: Problem, read: Reader) -> Parts | None:
    if both := re.fullmatch(r"([^±]*)± ?([^±]+)", text):
        return _of([f"{both[1]}{sign}{both[2]}" for sign in "+-"], problem, read, free=True)
    inner = text[1:-1] if (brackets := text[:1] + text[-1:]) in ("()", "[]", "{}") else ""
    if not (inner and _split(inner)):
        inner, brackets = text, ""
    if re.fullmatch(r"(?:-?[\d.]+(?:/\d+)? )+-?[\d.]+(?:/\d+)?", inner):
        pieces = inner.split()
    else:
        pieces = _split(inner.replace(",", ", ") if brackets and ", " not in inner else inner)
    if len(pieces) < 2:
        return None
    return _of(pieces, problem, read, brackets, free=brackets == "{}" or bool(re.search(" or |∪", inner)))


def _of(pieces: Sequence[str], problem: Problem, read: Reader, brackets: str = "", free: bool = False) -> Parts | None:
    if len(pieces) > _MOST_PARTS:
        return None
    items, names = [], []
    for piece in pieces:
        labelled = _LABEL.fullmatch(piece := piece.strip())
        answer = read(labelled[2] if labelled else piece)
        if not (answer and answer.meaning):
            return None
        items.append(answer.meaning)
        names.append(_name(labelled[1] if labelled else _subject(piece, answer)))
    repeated = all(names) and len(set(names)) == 1 and "=" in pieces[0]
    a_system = len(set(_UNKNOWN.findall(problem.question))) > 1
    a_set = bool(_A_SET.search(problem.asking)) and brackets != "()" and not a_system
    ordered = _IN_ORDER.search(problem.asking)
    places = range(len(items)) if ordered else _as_asked(names, problem)
    return Parts(
        tuple(items[place] for place in places),
        tuple(names[place] for place in places),
        free=not ordered and (free or repeated or a_set),
        brackets=brackets,
        ends=len(items) == 2 and bool(_AN_INTERVAL.search(problem.question)),
    )


def _as_asked(names: Sequence[str], problem: Problem) -> Sequence[int]:
    """The order in which an answer without names would give these parts: the question's, or the alphabet's."""
    places = range(len(names))
    for text in (problem.goal, problem.question):
        found = [f" {_name(text)} ".find(f" {name} ") for name in names]
        if all(len(name) > 1 for name in names) and -1 not in found:
            return sorted(places, key=found.__getitem__)
    return sorted(places, key=names.__getitem__) if set(names) <= set("xyz") else places


def _subject(piece: str, answer: Answer) -> str:
    """What a part without a label is about: `23 chickens`, `$5 for adults`, `Tom 12`."""
    if not isinstance(answer.meaning, Quantity):
        return ""
    about = re.search(r" (?:for|to|of|in|on) (\D+)$", piece) or re.match(r"([^\W\d]+(?: [^\W\d]+)*) [-$€£\d]", piece)
    return about[1] if about else re.sub(r"^.*\d|[^\w ]", "", piece)


def _name(label: str) -> str:
    words = re.findall(r"[^\W_]+", label.lower().replace("'s", ""))
    return " ".join(word.removesuffix("s") or word for word in words if word not in ("the", "number", "of", "there"))


def _split(text: str) -> list[str]:
    """At the separators outside brackets. Nothing if the brackets do not close."""
    pieces, start, depth = [], 0, 0
    for position, character in enumerate(text):
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            return []
        if not depth and position >= start and (separator := _SEPARATOR.match(text, position)):
            pieces.append(text[start:position])
            start = separator.end()
    return [*pieces, text[start:]]


def _pair_up(items: Sequence[Value], others: Sequence[Value]) -> bool:
    left = list(others)
    for item in items:
        if (place := next((i for i, other in enumerate(left) if same(item, other)), None)) is None:
            return False
        del left[place]
    return True
