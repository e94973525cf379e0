"""Reads the words after a number as its unit, and converts between units. Pint is loaded only to convert."""

import re
import threading
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache
from typing import Any

from pyemot.wordmath.numerals import UNIT_WORD

# Each currency's spellings, and those of its hundredth part.
_CURRENCIES = {
    "$": ("dollar usd buck", "cent ¢"),
    "€": ("euro eur", ""),
    "£": ("gbp", "pence p"),
    "¥": ("yen jpy", ""),
    "₹": ("rupee rs inr", "paise"),
}
_MONEY = {
    spelling: (sign, worth)
    for sign, (whole, part) in _CURRENCIES.items()
    for spellings, worth in ((f"{sign} {whole}", Fraction(1)), (part, Fraction(1, 100)))
    for spelling in spellings.split()
}
_PHRASES = (
    (r"^(?:°|deg(?:rees?)?\b) ?(?:c|celsius|centigrade)\b|^(?:celsius|centigrade)\b", "degC"),
    (r"^(?:°|deg(?:rees?)?\b) ?(?:f|fahrenheit)\b|^fahrenheit\b", "degF"),
    (r"^°|^deg\b", "degree "),
    (r"^per ?cent\b", "%"),
    (r"^'", "foot "),
    (r"\bft\b", "foot"),
    (r"\b((?:kilo|mega)?watt)[ -]hours?\b", r"\1hour"),
    (r'^(?:"|in$)', "inch "),
    (r"\b(?:square|sq\.?) ([^\W\d]+)|\b([^\W\d]+) squared\b", r"\1\2^2"),
    (r"\b(?:cubic|cu\.?) ([^\W\d]+)|\b([^\W\d]+) cubed\b", r"\1\2^3"),
    (r"\b(?:fluid|fl\.?) (?:ounces?|oz)\b", "floz"),
    (r" ?/ ?|(?<=\S) (?:an?|each|every) (?=\w)|^(?:an?|each|every) (?=\w)", " per "),
    (r"^mph\b", "mile per hour"),
    (r"^(?:kph|kmph|kmh)\b", "km per hour"),
)
_SINGULARS = {"feet": "foot", "people": "person", "children": "child", "men": "man", "women": "woman"}
_TERM = r"(?:[^\W\d]+|[$€£¥₹¢%])(?:\^[23])?"
# Words that add nothing to a number, and words after which the rest only says what the number is about.
_FILLER = r"(?:left(?: over)?|remaining|remain|total|altogether|overall|each|apiece|exactly|approximately|now|only)"
_ABOUT = re.compile(
    r"(?:^|\s)(?:in|on|at|for|to|from|with|by|of|after|before|than|that|are|is|were|was|will|would|can|has|have|had"
    r"|as|during|over|when|if|old|long|tall|wide|high|deep|away|rounded|and|or|but|which|who|do|did|does|not)(?: .*)?$"
)
# A plural ends the unit, unless a rate, a scale or a bearing follows.
_AFTER_PLURAL = re.compile(
    r"(?:(?<=[a-z][^su\W]s)|(?<=feet)|(?<=men)|(?<=people)|(?<=children)) (?!(?:per|an?|each|every|[CF]|celsius"
    r"|fahrenheit|centigrade|squared|cubed|(?:north|south|east|west)\w*|right|\w+wards?|\w*clockwise)\b|/).*",
    re.IGNORECASE,
)
_MONTHS = {"month": 1, "year": 12, "decade": 120, "century": 1200}  # they have no fixed length in days
_PINT = threading.Lock()


@dataclass(frozen=True)
class Unit:
    """In `km north per day`, `base` is km, `words` holds north and `per` is day. `text` is how it is shown."""

    text: str = ""
    base: str = ""
    per: tuple[str, ...] = ()
    words: frozenset[str] = frozenset()

    def __bool__(self) -> bool:
        return bool(self.base)

    @property
    def money(self) -> bool:
        """Whether it is a currency's whole unit, which is shown to the cent."""
        return self.base in _CURRENCIES and self.base != "¥"


NO_UNIT = Unit()


def read_unit(text: str, currency: str = "") -> Unit | None:
    """None if the text is more than words. `currency` is a sign that stood before the number."""
    shown = re.sub(r"^-(?=[a-z]{2})", "", text.strip())
    if shown != "in":
        shown = _AFTER_PLURAL.sub("", _ABOUT.sub("", shown)).rstrip(",")
    shown = re.sub(rf"(?:^| ){_FILLER}(?: {_FILLER})*$", "", shown).strip()
    spelt = shown
    for pattern, replacement in _PHRASES:
        spelt = re.sub(pattern, replacement, spelt, flags=re.IGNORECASE)
    head, *pers = [re.sub(r"(?<=\w)[-'.&](?=[^\W\d]|$)|&", " ", part).split() for part in f" {spelt} ".split(" per ")]
    if not all(pers) or not all(re.fullmatch(_TERM, word) for part in (head, *pers) for word in part):
        return None if not shown.isalpha() and re.search(r"[\d\x21-\x40\[-`{-~±√π∞]", shown) else Unit(shown, shown)
    terms, per = [_singular(word) for word in head], tuple(_singular(part[0]) for part in pers)
    if terms and (known := _MONEY.get(terms[0].lower())) and known[1] == 1:
        currency, terms, shown = currency or known[0], terms[1:], shown.partition(" ")[2]
    if currency:
        codes = re.findall(r"\b(?:US|CA|AU|NZ|SG|HK)D\b", text)
        name = " ".join([currency, *(code for code in codes if code != "USD")])
        return Unit(" per ".join([name, *map(" ".join, pers)]), currency, per, frozenset([*terms, *codes]))
    if not terms:
        return NO_UNIT
    shown = re.sub(r"^per ?cent\b", "%", shown).replace("^2", "²").replace("^3", "³")
    side = re.findall(r"\b(?:left|right)\b", text)
    return Unit(shown, terms[0], per, frozenset([*terms[1:], *side]))


def convert(value: Fraction, unit: Unit, to: Unit) -> Fraction | None:
    """None where the units are of different kinds. A rate that only one of them spells out is taken as understood."""
    mine, theirs = unit.words | {unit.base}, to.words | {to.base}
    nested = unit.words <= to.words or to.words <= unit.words
    if unit.base != to.base and (unit.base in to.words or to.base in unit.words):  # red apples, and apples
        nouns = (mine <= theirs or theirs <= mine) and not any(map(is_measure, (unit.base, to.base)))
        return value if nouns else None
    if not nested or any(map(_is_plain_measure, unit.words ^ to.words)):  # newton metres are no newtons
        return None
    if (scaled := _rescale(value, unit.base, to.base)) is None:
        return None
    if len(unit.per) != len(to.per):
        return None if is_measure(unit.base) or (unit.per and to.per) else scaled
    for one, other in zip(unit.per, to.per, strict=True):
        if not (size := _rescale(Fraction(1), one, other)):
            return None
        scaled /= size
    return scaled


def is_measure(term: str) -> bool:
    return term not in _MONEY and _pint_unit(term) is not None


def is_noun(unit: Unit) -> bool:
    """Whether it only names what is counted."""
    return unit.base not in (*_MONEY, "%") and not is_measure(unit.base)


def _is_plain_measure(word: str) -> bool:
    return bool(re.fullmatch(UNIT_WORD, word))


def _singular(word: str) -> str:
    """Symbols keep their case, which tells mW from MW."""
    name, raised, power = word.partition("^")
    if name.lower() in ("ml", "km", "kg", "cm", "rs") or (len(name) > 3 and name not in ("degC", "degF")):
        name = name.lower()
    if len(name) > 2:
        name = _SINGULARS.get(name) or re.sub(r"(?<=[^aeiou])(?:ies|ie)$", "y", name)
        name = re.sub(r"(?:(?<=x)|(?<=[cs]h)|(?<=ss))es$|(?<![su])s$", "", name)
    return name + raised + power


def _rescale(value: Fraction, term: str, to: str) -> Fraction | None:
    if term == to or ("degree" in (term, to) and {term, to} & {"degC", "degF"}):
        return value
    if {term, to} == {"pound", "£"}:
        return value
    if term in _MONEY or to in _MONEY:
        (sign, worth), (other, size) = _MONEY.get(term, ("", 1)), _MONEY.get(to, ("", 1))
        return value * worth / size if sign == other else None
    if term in _MONTHS or to in _MONTHS:
        months = [_MONTHS.get({"yr": "year"}.get(name, name)) for name in (term, to)]
        return value * months[0] / months[1] if months[0] and months[1] else None
    source, target = _pint_unit(term), _pint_unit(to)
    if source is None or target is None:
        return None
    with _PINT:
        registry = _registry()
        if registry.get_root_units(source, False)[1] != registry.get_root_units(target, False)[1]:
            return None
        try:
            return Fraction(registry.Quantity(value, source).to(target).magnitude)
        except (TypeError, ArithmeticError):
            return None


@lru_cache(maxsize=1024)
def _pint_unit(term: str) -> Any:
    """Pint only ever sees one word of letters, so it has nothing to evaluate."""
    name, _, power = term.partition("^")
    if not (name.isascii() and name.isalpha()):
        return None
    with _PINT:
        registry = _registry()
        found = registry.parse_unit_name({"calory": "calorie"}.get(name, name))
        return registry.Unit(registry.get_name("".join(found[0][:2]))) ** int(power or 1) if found else None


@cache
def _registry() -> Any:
    import pint

    return pint.UnitRegistry(non_int_type=Fraction)
