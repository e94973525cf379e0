"""Reads one number with its unit: `$1,250`, `96π cm³`, `2 hours 30 minutes`, `7 crates hold 84 bolts`."""

import re
from dataclasses import replace
from fractions import Fraction

from pyemot.wordmath.answers import figures, formulas, named
from pyemot.wordmath.answers.units import NO_UNIT, Unit, convert, read_unit
from pyemot.wordmath.answers.values import Number
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import numerals

_OPENING = r"(?P<sign>[-+] ?|minus |negative )?(?:(?:US)?(?P<currency>[$€£¥₹]|Rs\.?|USD|EUR|GBP|INR) ?)?(?P<late>-)?"
# Near a number, these words make it another one.
_ALTERS = (
    r"\b(?:not|no|never|\w+n't|or|but|except|least|most|than|nearly|almost|plus|minus|half|twice|root|power|squared"
    r"|cubed|divided|remainder|hundreds?|thousands?|millions?|pi|[ap]m|wrong)\b"
)
_DOWN = re.compile(
    r"\b(loss|los[et]|decrease|drop|down|reduction|short|deficit|debt|less|fewer|below|lower|earl|bce?\b)", re.I
)
_NO_NAMES = frozenset("The He She It They There If In On At For After Each His Her Their Then Total So A We".split())  # noqa: SIM905
_UNIT_LETTERS = "mghslLpVWJN"  # any other letter right after a number is a variable
_MIXED = (
    ("year years", "month months"),
    ("week weeks wk", "day days d", "hour hours hr hrs h", "minute minutes min mins m", "second seconds sec secs s"),
    ("yard yards yd", "foot feet ft '", 'inch inches in "'),
    ("stone st", "pound pounds lb lbs", "ounce ounces oz"),
    ("kilometer kilometers kilometres km", "meter meters metre metres m", "centimeter centimeters centimetres cm"),
    ("kilogram kilograms kg", "gram grams g"),
    ("liter liters litre litres l", "milliliter milliliters millilitres ml"),
    ("dollar dollars", "cent cents"),
)


def amount(text: str, problem: Problem) -> Number | None:
    """A number that stands first, and after it nothing but its unit."""
    opening = re.match(_OPENING, text, re.IGNORECASE)
    assert opening
    currency = read_unit((opening["currency"] or "").rstrip(".")) or NO_UNIT
    body, minus = text[opening.end() :], bool((opening["sign"] or "+")[0] != "+" or opening["late"])
    if currency:
        body = re.sub(r"(?<=\.\d\d)p$", "", re.sub(r"(?<=\d)m\b", "M", body))
    if (found := figures.leading(body, problem)) and (unit := _unit(found[1], currency, problem)) is not None:
        number = replace(found[0], unit=unit)
        return replace(number, text=f"-{number.text}", value=-number.value) if minus else number
    parts = re.fullmatch(r"((?:[\d .+*/^()!√π-]|sqrt|pi\b)+)((?<= )[^\W\d].*|[°%].*)?", body)
    if parts and (unit := _unit(f" {parts[2] or ''}".rstrip(), currency, problem)) is not None:
        constant = formulas.read("-" * minus + parts[1].strip())
        return replace(constant, unit=unit) if isinstance(constant, Number) else None
    return None


def mixed(text: str, problem: Problem) -> Number | None:
    """`2 hours and 30 minutes`, `2h35`, `5'9"`."""
    whole = re.sub(r"^(\d+ ?(h|'))( ?\d\d?)$", lambda end: end[0] + ("min" if end[2] == "h" else '"'), text).lower()
    term = r"(\d{1,9}(?:\.\d{1,20})?) ?([a-z]+|['\"])"
    terms = re.findall(term, whole) if re.fullmatch(rf"{term}(?:,? ?(?:and )?{term})+", whole) else []
    for family in _MIXED if terms else ():
        ranks = [next((i for i, names in enumerate(family) if name in names.split()), -1) for _, name in terms]
        if -1 not in ranks and ranks == sorted(set(ranks)):
            first, *others = units = [read_unit(family[rank].split()[0]) or NO_UNIT for rank in ranks]
            sizes = [convert(Fraction(n), unit, first) or 0 for (n, _), unit in zip(terms, units, strict=True)]
            return Number("", Fraction(sum(sizes)), "units", unit=first, also=tuple(others), sentence=text)
    return None


def sentence(text: str, problem: Problem) -> Number | None:
    """Words around one number. Any other number in them must only repeat the question's."""
    found = numerals(text, english=problem.english)
    new = [numeral for numeral in found if numeral.value not in problem.quantities] or found
    titled = re.fullmatch(r"(\w+) \d+", text.casefold())  # Plan 2, but not Amir 120
    if len(new) != 1 or (
        titled and (titled[0] in problem.question.casefold() or text.split()[0] not in problem.question)
    ):
        return None
    opening = re.search(rf"{_OPENING}$", text[: new[0].start], re.IGNORECASE)
    assert opening
    before, rest = text[: opening.start()], text[opening.start() :]
    if before[-1:].strip(" :") or re.search(rf"{_ALTERS}(?: \w+){{0,3}}\W*$|[<>=+*/^]", before, re.IGNORECASE):
        return None
    head, *setting = re.split(r" (?=(?:for|in|on|after|with|at|from|of|to)\b.*\d)", rest, maxsplit=1)
    number = None if re.search(rf"{_ALTERS}|\band\b", "".join(setting)) else amount(head, problem)
    return number and qualified(number, text, problem)


def qualified(number: Number, text: str, problem: Problem) -> Number:
    """With the names and the direction that the text gives it. One that only repeats the goal's is left out."""
    names = [name for name in re.findall(r"\b[A-Z][a-z]+\b", text) if name not in _NO_NAMES]
    down = _DOWN.search(text)
    if down and (" or " in problem.goal or not _DOWN.search(problem.goal)):
        unit = NO_UNIT if _DOWN.match(number.unit.base) else number.unit
        unit = replace(unit, words=frozenset(word for word in unit.words if not _DOWN.match(word)))
        number = replace(number, value=-abs(number.value), unit=unit, direction=down[1].lower(), sentence=text)
    asks_who = re.search(r"(?i)\b(who|which)\b", problem.goal)
    about = tuple(name for name in names if asks_who or re.search(rf"\b{name}\b", problem.question))
    return replace(number, about=about, sentence=text if about and asks_who else number.sentence)


def _unit(rest: str, currency: Unit, problem: Problem) -> Unit | None:
    if re.match(r"(?:st|nd|rd|th)\b", rest):
        return read_unit(rest[2:])
    words = re.sub(r"\bthan\b\D*$|\w+ (?:squared|cubed)", "", rest)
    if re.search(r"\bnot\b|n't\b", problem.goal):  # as in "2 girls were not able to go"
        words = re.sub(r"(?<=\w) (?:not|\w+n't)\b", "", words)
    if re.search(rf"(?<!\^)\d|π|sqrt|^ (?:and|sin|cos|tan|ln|log)\b|{_ALTERS}", words):
        return None
    variable = re.match(r"([^\W\d])(?:\^\d)?$| ([xyzni])(?:\^\d)?$", rest, re.ASCII)
    letters = "" if currency or named.asks_for("formula", problem) else _UNIT_LETTERS
    if variable and (variable[1] or variable[2]) not in letters:
        return None
    if re.match(r"[xyz]{2}|ab\b|sin|cos|tan|ln", rest):
        return None
    return read_unit(re.sub(r"^ (?:more|fewer|less|extra)\b", "", rest), currency.base)
