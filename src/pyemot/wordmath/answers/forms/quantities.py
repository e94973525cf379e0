"""One number, with or without a unit: a count, a measure, money or a percentage."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction

from pyemot.wordmath.answers import figures, formulas, rounding
from pyemot.wordmath.answers.answer import Answer, Reader, Value
from pyemot.wordmath.answers.figures import Figure
from pyemot.wordmath.answers.qualifiers import DIRECTION, DIRECTIONS, alters_after
from pyemot.wordmath.answers.units import NO_UNIT, Unit, convert, read_unit
from pyemot.wordmath.distil import Problem

_OPENING = re.compile(
    r"(?P<sign>[-+] ?|minus |negative )?(?:(?:US)?(?P<currency>[$€£¥₹]|Rs\.?|USD|EUR|GBP|INR) ?)?(?P<late>-)?", re.I
)
_DIRECTED = re.compile(
    rf"(?:an? |net )*(?P<before>{DIRECTION.pattern})(?: of| by| is|:| =)? (?P<amount>.+)"
    rf"|(?P<first>.+?) \(?(?P<after>{DIRECTION.pattern})\)?(?P<rest> [^\d]+)?",
    re.IGNORECASE,
)
_AS_FRACTION = re.compile(r"\b(?:what|as a|simplest|lowest) (?:fraction|terms)|\bthe chance\b", re.IGNORECASE)
_SUM = r"(?:cost|price|balance|interest|payment|bill|salary|fee|fare|wage)"
# A word of the clause that asks. Past any of these, the money is only a condition: "what is the rate to earn $50?"
_IN_CLAUSE = r"(?:(?:have|has|need) to |(?!(?:to|if|that|which|who|when|where|rate|number)\b)[^ ,]+ )"
_ASKS_MONEY = re.compile(
    rf"\bhow much money|\bwhat (?:(?:selling|sale|list) )?(?:price|fee|fare) (?!increase|rise|cut|drop|change|index)"
    rf"|\bwhat (?:is|was|will be|would be) (?:the|his|her|their|its|my|our) (?:\w+ )?{_SUM}"
    r"(?: (?:of|before|after)\b|\?)|\b(?:how much|what) (?:do|does|did|will|would) [^,]* cost\?"
    rf"|\b(?:how much|what) (?:do|does|did|will|would|should|must|is|was) {_IN_CLAUSE}*?"
    r"(?:cost|pay|earn|owe|worth|charge|sell \w+ for)\b",
    re.IGNORECASE,
)
_UNIT_LETTERS = "mghslLpVWJ"  # any other letter right after a number is a variable
_MIXED = (
    ("year years", "month months"),
    ("week weeks wk", "day days d", "hour hours hr hrs h", "minute minutes min mins m", "second seconds sec secs s"),
    ("yard yards yd", "foot feet ft '", 'inch inches in "'),
    ("stone st", "pound pounds lb lbs", "ounce ounces oz"),
    ("kilometer kilometers kilometres km", "meter meters metre metres m", "centimeter centimeters centimetres cm"),
    ("kilogram kilograms kg", "gram grams g"),
    ("liter liters litre litres l", "milliliter milliliters millilitres ml"),
    ("gallon gallons gal", "quart quarts qt", "pint pints pt", "cup cups"),
    ("dollar dollars", "cent cents"),
)


@dataclass(frozen=True)
class Quantity(Value):
    """`step` is the rounding that the question asks for.

    `words` is how it was said, where one bare number would not say it all: `2 hours 30 minutes`, `a loss of $50`.
    `also` are the other units that it was said in.
    """

    figure: Figure
    unit: Unit = NO_UNIT
    step: Fraction | None = None
    words: str = ""
    also: tuple[Unit, ...] = ()

    def same(self, other: Value) -> bool:
        if not isinstance(other, Quantity):
            return False
        return any(self._stands_for(value, other.figure.inexact) for value in self._readings(other))

    def joined(self, other: Value) -> Value:
        if not isinstance(other, Quantity):
            return other  # such as the time of day whose hour this is
        if self.also and other.also:
            return self
        if other.words and not (self.unit and other.also):
            return other
        if self.unit or not other.unit:
            return self
        value = min(other._readings(self), key=lambda value: abs(value - other.figure.value))
        return replace(other, figure=self.figure if value == self.figure.value else replace(self.figure, value=value))

    def units(self) -> list[Unit]:
        """`2 hours 30 minutes` equals a bare number only through a conversion, which checks its units."""
        return [self.unit] if self.unit and not self.also else []

    def shown(self, stated: str, problem: Problem) -> Answer:
        if self.words:
            return Answer(self.words, meaning=self)
        unit = self.unit or _implied_money(problem)
        text, value = rounding.written(self.figure, self.step, money=unit.money)
        if _AS_FRACTION.search(problem.asking) and value.denominator < 1000 and not (unit.money or unit.base == "%"):
            text = str(value)
        return Answer(text, self.figure.value, unit.text, self, value)

    def _readings(self, other: "Quantity") -> list[Fraction]:
        """What the other may be in this one's unit. Beside a percentage, a bare number below 1 is the share."""
        value = other.figure.value
        if self.unit and other.unit:
            return [converted] if (converted := convert(value, other.unit, self.unit)) is not None else []
        if self.unit.base == "%":
            return [100 * value] if abs(value) < 1 else [value]
        if other.unit.base == "%":
            return [value / 100] if abs(self.figure.value) < 1 else [value]
        return [value, *filter(None, (convert(value, unit, self.unit) for unit in self.also))]

    def _stands_for(self, exact: Fraction, inexact: bool) -> bool:
        """Whether this is the exact value, or that value rounded: as asked, or to two or more decimals."""
        mine = self.figure
        if mine.value == exact or (self.step and mine.value and mine.value == rounding.rounded(exact, self.step)):
            return True
        if (mine.inexact or inexact) and abs(exact) < 10**300 and formulas.close(float(exact), mine.value):
            return abs(exact - mine.value) < Fraction(1, 100)
        gap = abs(mine.value - exact)
        return mine.places >= 2 and gap <= Fraction(1, 2 * 10**mine.places) and 50 * gap < abs(mine.value)


def with_value(answer: Answer, value: Fraction, problem: Problem) -> Answer:
    """Another number in the same unit."""
    unit = answer.meaning.unit if isinstance(answer.meaning, Quantity) else NO_UNIT
    return _in_asked_unit(Quantity(Figure(value), unit), problem).shown("", problem)


def quantity(text: str, problem: Problem, read: Reader) -> Quantity | None:
    """A direction that merely repeats the question's ("how much did he lose?") leaves the number as it is."""
    if problem.form == "choice" and re.search(r" (?:is|are|was|were|has|does|can|cannot|will|\w+n't) ", text):
        return None  # 91 is not prime
    if not (found := _DIRECTED.fullmatch(text)) or re.search(
        r"\b(?:or|and|\w+ed|\w+ing) (?:up|down|above|below)\b", text
    ):
        return _in_asked_unit(amount, problem) if (amount := _amount(text, problem)) else None
    word, rest = found["before"] or found["after"], found["rest"] or ""
    if alters_after(rest) or DIRECTION.search(rest):
        return None
    noun = rest if found["first"] and not re.search(r"[^\W\d]", found["first"]) and "zero" not in rest else ""
    if not (amount := _amount(found["amount"] or found["first"] + noun, problem)):
        return None
    amount = _in_asked_unit(amount, problem)
    down, up = next(pair for pair in DIRECTIONS if re.fullmatch("|".join(pair), word, re.IGNORECASE))
    falls = bool(re.fullmatch(down, word, re.IGNORECASE))
    said, opposite = (
        bool(re.search(rf"\b(?:{words})\b", problem.goal, re.I)) for words in ((down, up) if falls else (up, down))
    )
    if not opposite and (said or not falls):
        return amount
    value = -abs(amount.figure.value) if falls else amount.figure.value
    return replace(amount, figure=replace(amount.figure, value=value), words=text)


def mixed(text: str, problem: Problem, read: Reader) -> Quantity | None:
    """`2 hours and 30 minutes`, `2h35`, `5'9"`."""
    text = re.sub(r"^(\d+ ?(h|'))( ?\d\d?)$", lambda end: end[0] + ("min" if end[2] == "h" else '"'), stated := text)
    term = r"(\d{1,9}(?:\.\d{1,20})?) ?([a-z]+|['\"])"
    if not re.fullmatch(rf"{term}(?:,? ?(?:and )?{term})+", text.lower()):
        return None
    terms = re.findall(term, text.lower())
    for family in _MIXED:
        ranks = [next((i for i, names in enumerate(family) if name in names.split()), -1) for _, name in terms]
        if -1 not in ranks and ranks == sorted(set(ranks)):
            units = [read_unit(family[rank].split()[0]) or NO_UNIT for rank in ranks]
            sizes = [convert(Fraction(n), unit, units[0]) or 0 for (n, _), unit in zip(terms, units, strict=True)]
            total = Quantity(Figure(Fraction(sum(sizes))), units[0], words=stated, also=tuple(units[1:]))
            return replace(total, words="", also=()) if total.unit.money else _in_asked_unit(total, problem)
    return None


def _amount(text: str, problem: Problem) -> Quantity | None:
    opening = _OPENING.match(text)
    assert opening
    currency = read_unit((opening["currency"] or "").rstrip(".")) or NO_UNIT
    body, sign = text[opening.end() :], -1 if (opening["sign"] or "+")[0] != "+" or opening["late"] else 1
    body = re.sub(r"(?<=\d)m\b", "M", body) if currency else body
    for found, factor in ((figures.leading(body, problem), sign), (figures.worked_out("-" * (sign < 0) + body), 1)):
        if found and (unit := _unit(found[1], currency, problem)) is not None:
            return Quantity(replace(found[0], value=factor * found[0].value), unit)
    return None


def _unit(rest: str, currency: Unit, problem: Problem) -> Unit | None:
    if re.match(r"(?:st|nd|rd|th)\b", rest):
        return read_unit(rest[2:])
    if re.search(r"(?<!\^)\d|π|sqrt", rest) or alters_after(rest):
        return None
    variable = re.match(r"([a-zA-Z])(?:\^\d)?$| ([xyzn])(?:\^\d)?$", rest)
    if variable and (currency or (variable[1] or variable[2]) not in _UNIT_LETTERS):
        return None
    return None if re.match(r"[xyz]{2}", rest) else read_unit(rest, currency.base)


def _in_asked_unit(amount: Quantity, problem: Problem) -> Quantity:
    """A bare number is in the unit that the question names, so any other is brought into it."""
    asked = read_unit(problem.unit) or (_only_currency(problem) if amount.unit.small_change else NO_UNIT)
    if amount.unit and asked and (amount.unit.base != asked.base or amount.also):
        asked = replace(asked, per=amount.unit.per, text=" per ".join([asked.text, *amount.unit.per]))
        if (value := convert(amount.figure.value, amount.unit, asked)) is not None:
            unchanged = value == amount.figure.value and not amount.also
            amount = amount if unchanged else Quantity(Figure(value, inexact=amount.figure.inexact), asked)
    return replace(amount, step=rounding.asked_step(problem, amount.figure.value, amount.unit or asked))


def _implied_money(problem: Problem) -> Unit:
    """The question's only currency, where it plainly asks for a sum of money."""
    asks = _ASKS_MONEY.search(problem.goal)
    other = re.search(r"\b(?:percent\w*|fraction|ratio|times)\b", problem.question, re.IGNORECASE)
    return _only_currency(problem) if asks and not (other or problem.unit) else NO_UNIT


def _only_currency(problem: Problem) -> Unit:
    """None where the question also speaks of small change, which a bare number may then be in."""
    signs = set(re.findall(r"[$€£₹]", problem.question))
    change = re.search(r"\b(?:cents?|pence|penn(?:y|ies)|paise)\b|¢|\dp\b", problem.question, re.IGNORECASE)
    return read_unit(signs.pop()) or NO_UNIT if len(signs) == 1 and not change else NO_UNIT
