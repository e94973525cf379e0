"""Whether the question bears out a unit that only one of two agreeing answers gives."""

import re

from pyemot.wordmath.answers.units import Unit
from pyemot.wordmath.distil import Problem

# Each kind's units, and each unit's spellings, in the singular.
_KINDS = {
    "length": "mm|millimet(?:er|re) cm|centimet(?:er|re) m|met(?:er|re) km|kilomet(?:er|re)|kph inch foot|feet|ft"
    " yard|yd mile|mi|mph",
    "time": "millisecond s|sec|second min|minute h|hr|hour|hourly|[mk]ph day|daily week|weekly month|monthly"
    " year|yr|yearly|annual|annually",
    "mass": "mg|milligram g|gram kg|kilo|kilogram tonne ton ounce|oz pound|lb",
    "volume": "ml|millilit(?:er|re) l|lit(?:er|re) gallon|gal quart pint cup teaspoon|tsp tablespoon|tbsp",
    "money": r"\$|dollar|usd cent|¢ €|euro|eur £|gbp pence|p ¥|yen ₹|rupee|rs",
    "temperature": "degc|celsius|°c degf|fahrenheit|°f kelvin",
    "data": "byte kb|kilobyte mb|megabyte gb|gigabyte tb|terabyte",
}
_UNITS = [(kind, spellings) for kind, units in _KINDS.items() for spellings in units.split()]
# The shapes of unit that a goal can be answered in. The first cue that it holds decides.
_GOALS: dict[str, tuple[str, ...]] = {
    r"\b(percent\w*|fraction|ratio|probability|chance)\b": (),
    r"\b(speed|how fast|velocity)\b": ("length per",),
    r"\b(what|find|calculate)( is| was| will be)? (the|its)( \w+)? area\b": ("length^2",),
    r"\b(what|find|calculate)( is| was| will be)? (the|its)( \w+)? volume\b": ("length^3", "volume"),
    r"\bhow (far|tall|high|wide|deep)\b|\b(perimeter|circumference)\?": ("length",),
    r"\bhow (old|much time)\b": ("time",),
    r"\bhow long\b": ("time", "length"),
    r"\bhow much money\b|\b(cost|price|profit)\?": ("money", "money per"),
    r"\bweighs?\?": ("mass",),
}
_VERB = r"(?:do|does|did|is|are|was|were|will|would|can|could|should|must|ha[sd]|have|in|on|at|remain|left)\b"
_COUNTED = re.compile(rf"\bhow many(?: more| fewer| less)?((?: (?!{_VERB})[^ ?]+)*)")
_POWERS = {"2": r"area|square|\bsq\b|²|\^2|surface", "3": r"volume|cub(ic|e)|³|\^3|capacity|hold"}


def is_vouched(unit: Unit, problem: Problem) -> bool:
    """A unit is borne out if the question asks for it, or names it and no other of its kind."""
    base, question = unit.base.lower().partition("^")[0], problem.question.lower()
    goal = problem.goal.lower() if problem.form in ("number", "duration") else ""  # parts may be of any kinds
    counted = found[1] if (found := _COUNTED.search(goal)) else ""
    named, known = _named(question), _known(base)
    if base == "%":
        return not counted or "percent" in goal
    rates = _named(problem.asking) - {known}
    if not all(_stands_alone(per.lower(), named) or (rates and _stands_alone(per.lower(), rates)) for per in unit.per):
        return False
    if known and known in _named(problem.unit):
        return True
    if counted:
        return any(_mentions(counted, word) for word in (base, *unit.words))
    shapes = next((shapes for cue, shapes in _GOALS.items() if re.search(cue, goal)), None)
    if known:
        return _has_shape(unit, known[0], shapes, question) and _stands_alone(base, named)
    if base == "degree":
        return bool(re.search(r"°|degree|angle", question))
    return not goal or (shapes is None and _mentions(question, base))


def mixes_units(problem: Problem) -> bool:
    """Whether the question names two units of one kind, and so may call for a conversion."""
    named = _named(problem.question)
    return len({kind for kind, _ in named}) < len(named)


def _has_shape(unit: Unit, kind: str, shapes: tuple[str, ...] | None, question: str) -> bool:
    """An area is not in metres, nor a speed in miles."""
    _, raised, power = unit.base.partition("^")
    if power and not re.search(_POWERS.get(power, r"\^"), question):
        return False
    return shapes is None or f"{kind}{raised}{power}{' per' * bool(unit.per)}" in shapes


def _stands_alone(term: str, named: set[tuple[str, str]]) -> bool:
    """Whether nothing else of its kind could be meant. What is no measure, as in `per box`, has no rival."""
    known = _known(term)
    return not (known and named) or {unit for unit in named if unit[0] == known[0]} == {known}


def _known(term: str) -> tuple[str, str] | None:
    return next((unit for unit in _UNITS if re.fullmatch(unit[1], term)), None)


def _named(text: str) -> set[tuple[str, str]]:
    """A single letter is a unit only after a number or a slash, and `second` is none after `the`."""
    text = re.sub(r"(?:°|\bdegrees? ) ?([cf])\b", r" deg\1", text.lower())
    text = re.sub(r"\b(?:the|his|her|its|their) second\b|\b(?:per|nearest) cent\b", " ", text)
    terms = re.findall(r"[$€£¥₹¢]|[a-z]{2,}|(?:(?<=[\d/])|(?<=\d ))[a-z]\b", text)
    return {unit for unit in _UNITS for term in set(terms) if re.fullmatch(rf"(?:{unit[1]})(?:(?<=\w\w)e?s)?", term)}


def _mentions(text: str, noun: str) -> bool:
    """In the singular or the plural."""
    stem = {"person": "pe(?:rson|ople)", "man": "m[ae]n", "woman": "wom[ae]n"}.get(noun)
    return bool(re.search(stem or re.escape(re.sub(r"(?<=\w\w)(?:y|fe?)$", "", noun.lower())), text.lower()))
