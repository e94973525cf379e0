"""Reads a short statement of an answer, whole."""

import re
from dataclasses import replace
from decimal import Context, Decimal
from functools import partial

from pyemot.wordmath.answers.answer import Answer
from pyemot.wordmath.answers.figures import in_digits
from pyemot.wordmath.answers.forms import FORMS
from pyemot.wordmath.answers.forms.algebra import Expression
from pyemot.wordmath.answers.qualifiers import DIRECTION, alters_after
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.distil import Form, Problem
from pyemot.wordmath.numerals import LONGEST_NUMBER, numerals

ANY = Problem("")
_LONGEST = 1000  # characters, apart from one bare number
_DEEPEST = 3  # lists within lists
_DIGITS = 30
_EXPLANATION = re.compile(r"(?<=\S),? \(?(?:because|since|which (?:is|means)|as (?:shown|calculated)|obtained)\b.*")
_SETTING = re.compile(r"(?<=[\w%])(?: (?:for|in|on|after|with|at|from|of(?= \D)|to(?= \D))|, (?:the|including)) [^=]*$")
_HEDGE = re.compile(r"^(?:(?:approximately|approx\.?|about|around|roughly|exactly|equal to) |[≈=] ?)+", re.IGNORECASE)
_NAME = re.compile(r"(?!^A )\b[A-Z][a-z]*\b")
_NO_NAMES = set("The He She It They There If In On At For After Each His Her Their Then Total".split())  # noqa: SIM905
_EQUALS = re.compile(r"(?<![<>!])=|≈")
_ALGEBRA = re.compile(r"\d[a-z]\b(?<![mghl])|(?<![\w'/])[a-z]\b ?[-+*/^]|[-+*^] ?[a-z]\b")


def read_answer(stated: str, problem: Problem = ANY) -> Answer | None:
    """`$1,250.00`, `x < -3`, `12 apples`, `4:30 pm`. The question settles what the text alone leaves open."""
    if len(stated) > (LONGEST_NUMBER if re.fullmatch(r"-?[\d,./]+", stated.strip(" .")) else _LONGEST):
        return _long_fraction(stated, problem)
    answer = _read(text := _without_setting(_without_explanation(plain(stated)), problem), problem, 0)
    if answer and isinstance(answer.meaning, Expression) and re.fullmatch(r"[a-z] ?=[^=]+", text):
        return replace(answer, text=text)
    return replace(answer, about=_about(text, problem)) if answer and answer.value is not None else answer


def _about(text: str, problem: Problem) -> tuple[str, ...]:
    """The question's unknown, or its names, as they occur in the statement."""
    if unknown := re.fullmatch(r"([b-z]) ?=[^,;]*", text):
        return (unknown[1],) if re.search(rf"(?<![a-zA-Z']){unknown[1]}\b", problem.question) else ()
    names = set(_NAME.findall(problem.question)) - _NO_NAMES
    return tuple(dict.fromkeys(name for name in _NAME.findall(text) if name in names))


def _read(text: str, problem: Problem, depth: int) -> Answer | None:
    if depth > _DEEPEST:
        return None
    text = _HEDGE.sub("", _without_working(_without_remark(text)))
    text = re.sub(r"^\[([^,\[\]]+)\]$|^'([^']*)'$", r"\1\2", text).strip()
    part = partial(_read, problem=replace(problem, form=_form_of_parts(problem)), depth=depth + 1)
    spelt = text if problem.form == "choice" and " " in text else in_digits(text)
    for form in FORMS if text else ():
        if meaning := form(spelt, problem, part):
            return meaning.shown(text, problem)
    return None


def _without_explanation(text: str) -> str:
    """`18, because 9 * 2 = 18`. In `the price, which is lower, is 11` the answer is still to come."""
    found = _EXPLANATION.search(text)
    return text if not found or re.search(r", is ", found[0]) else text[: found.start()]


def _without_setting(text: str, problem: Problem) -> str:
    """`$8 for the 3 tickets`, where one amount is asked for and the words only repeat the question's numbers."""
    if problem.form not in ("number", "duration") or not re.search(r"\bhow (many|much|long)\b", problem.goal, re.I):
        return text
    given = problem.quantities
    new = [numeral for numeral in numerals(text) if numeral.value not in given]
    found = _SETTING.search(text, new[-1].end) if new else None
    if not found or alters_after(found[0]) or DIRECTION.search(found[0]) or not re.search(r"\d|^,", found[0]):
        return text
    if re.search(r"(?:and|,) [$€£]\d|(?:and|,) \d\S* (?:\w+ )?(?:for|to|in|on)\b", found[0]):  # a second part
        return text
    return text[: found.start()]


def _without_remark(text: str) -> str:
    """`42 (6 rows of 7)`. A remark that bears on the value, as in `50 (loss)`, stays."""
    found = re.fullmatch(r"([^()]*[\w%]) \(([^()]*)\)", text)
    if not found or not re.search(r"[a-z]{2}|[=%≈]|^[\d./]+$", found[2], re.IGNORECASE):
        return text
    bears = alters_after(found[2]) or DIRECTION.search(found[2]) or re.search(r"\b(next|previous) day", found[2])
    if bears and "round" not in found[2] and len(found[2].split()) <= 3:
        return f"{found[1]} {found[2]}"
    return found[1]


def _without_working(text: str) -> str:
    """What follows `Total:`, `x =` or `6 * 7 =`. An equation, or several labelled parts, stay whole."""
    text = re.sub(r"^\([a-z](?:, ?[a-z])+\) ?= ?|^[a-z] (?:in|∈) ?(?=\{)", "", text)
    sides = re.split(rf"{_EQUALS.pattern}|(?<=[^\W\d]):(?!//)|(?<=\)): ", text)
    if len(sides) == 1 or re.search(r"(?:[,;] |\b(?:and|or)\b).*\d|[<>]", text[len(sides[0]) :]):
        return text
    if _ALGEBRA.search(sides[-2]) or text.startswith("{") or re.match(r"(?i)(yes|no)\b", text):
        return text
    if len(directions := DIRECTION.findall(sides[0])) == 1 and len(sides[0].split()) <= 2:
        return f"{directions[0]} of {sides[-1].strip()}"
    return sides[-1].strip()


def _form_of_parts(problem: Problem) -> Form:
    return "part" if problem.form in ("several", "choice") else problem.form


def _long_fraction(stated: str, problem: Problem) -> Answer | None:
    """An exact program prints compound interest as a fraction of thousands of digits."""
    digits = rf"\d{{1,{LONGEST_NUMBER}}}"
    found = re.fullmatch(rf"(\D{{0,100}})({digits})/(?!0)({digits})(\D{{0,100}})", stated.strip())
    if not found or abs(len(found[2]) - len(found[3])) > _DIGITS:
        return None
    decimal = Context(prec=2 * _DIGITS).divide(Decimal(found[2]), Decimal(found[3]))
    return read_answer(f"{found[1]}{decimal:f}{found[4]}", problem)
