"""A sentence that states one quantity: `He has 18 eggs left`, `In 3 hours it goes 180 km`."""

import re

from pyemot.wordmath.answers.answer import Reader, Value
from pyemot.wordmath.answers.forms.intervals import interval
from pyemot.wordmath.answers.forms.quantities import mixed, quantity
from pyemot.wordmath.answers.qualifiers import DIRECTION, alters_after, alters_before
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import Numeral, numerals, spelled, words

_START = re.compile(r"(?<!\S)(?:[-+]?(?:[$€£¥₹] ?)?-?\.?\d|(?:at (?:least|most)|(?:no )?\w+ than|up to|between) )")
_ASKS_FOR_AMOUNT = re.compile(
    r"\bhow (?!do|can|should|will|would)|\bwhat(?! should| do| can)"
    r"|\b(?:calculate|find|compute|determine|work out|give)\b",
    re.IGNORECASE,
)
_NAMING = re.compile(r"(?!Total|Only|Just)[A-Z][a-z]+ |.*day,? the ")  # Spring 2024, Monday the 5th
_NEAR = 4  # words
_STEM = 4  # letters by which a word is known again in the question


def sentence(text: str, problem: Problem, read: Reader) -> Value | None:
    """Every other number in it must repeat one of the question's, with the word that goes with it."""
    if problem.form in ("choice", "several", "time", "expression", "digits"):
        return None
    if not _ASKS_FOR_AMOUNT.search(problem.goal) and problem.goal and problem.english:
        return None
    found = numerals(text)
    given = [n for n in found if _repeats(n, text, problem)]
    for numeral in reversed(given if any(n.value not in problem.quantities for n in found) else []):
        text = f"{text[: numeral.start].rstrip('$€£')}some{text[numeral.end :].lstrip('%')}"
    if not (start := _START.search(text)):
        return None
    lead, rest = text[: start.start()], re.sub(r",? some .*|(?<=\D), (?=\D+$).*", _aside, text[start.start() :])
    if not re.fullmatch(r"[^\d<>=+*/^√±()\\]*", lead) or alters_before(lead) or _NAMING.fullmatch(lead):
        return None
    if not set(spelled(lead)) <= set(problem.quantities):
        return None
    if len(directions := DIRECTION.findall(" ".join(lead.split()[-_NEAR:]))) > 1:
        return None
    rest = f"{directions[0]} of {rest}" if directions else rest
    return next(filter(None, (form(rest, problem, read) for form in (mixed, interval, quantity))), None)


def _aside(words_after: re.Match[str]) -> str:
    """Words after the quantity are left out, unless they bear on it."""
    aside = words_after[0]
    return aside if re.search(r"\d", aside) or alters_after(aside) or DIRECTION.search(aside) else ""


def _repeats(numeral: Numeral, text: str, problem: Problem) -> bool:
    after = _next_word(text[numeral.end :])
    return bool(after) and any(
        given.value == numeral.value and _next_word(problem.question[given.end :]) == after for given in problem.written
    )


def _next_word(text: str) -> str:
    if text.startswith("%"):
        return "%"
    return words(text)[0].removesuffix("s")[:_STEM] if re.match(r"[ -][^\W\d_]", text) else ""
