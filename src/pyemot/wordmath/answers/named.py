"""The units and forms that a question names. They settle what a bare number means, and what a mark must insist on."""

import re

from pyemot.wordmath.answers.units import NO_UNIT, Unit, read_unit
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import CARDINALS

# Each kind's units, and each unit's spellings, in the singular.
_KINDS = (
    "mm|millimet(?:er|re) cm|centimet(?:er|re) m|met(?:er|re) km|kilomet(?:er|re)|kph inch foot|feet|ft yard|yd"
    " mile|mi|mph",
    "millisecond second|s|sec minute|min hour|h|hr|[mk]ph day week month year|yr",
    "mg|milligram g|gram kg|kilo|kilogram tonne ton ounce|oz pound|lb",
    "ml|millilit(?:er|re) l|lit(?:er|re) gallon|gal quart pint cup teaspoon|tsp tablespoon|tbsp",
    r"dollar|\$|usd cent|¢ €|euro|eur £|gbp pence|p ¥|yen ₹|rupee|rs",
    "byte kb|kilobyte mb|megabyte gb|gigabyte tb|terabyte",
)
_UNITS = [(kind, spellings) for kind, units in enumerate(_KINDS) for spellings in units.split()]
# A unit after any of these says how much there is of something. Anywhere else in the goal, it is the one asked for.
_COUNTED = rf"(?:\d|/|\b(?:an?|each|every|per|the|that|this|next|last|{'|'.join(CARDINALS)})\b)[ -]?"
_FORMS = {
    "": r"decimal|\bround\w* (?:\S+ ){0,4}?(?:to|up|down|off)\b|nearest|significant|\b[ds]\.?[pf]\b",
    "fraction": r"fraction|lowest terms|simplest|simplif",
    "lowest": r"lowest terms|simplest|simplif",
    "mixed": r"mixed",
    "scientific": r"scientific|standard form",
    "exact": r"exact|surd|radical|terms of",
    "calculation": r"factor|product of|power of|index",
    "formula": r"factor|expand|simplif|complet\w+ the square",
    "solved": r"\bform\b|subject|terms of",
}


def asks_for(form: str, problem: Problem) -> bool:
    return bool(re.search(_FORMS.get(form, "(?!)"), problem.question, re.IGNORECASE))


def asks_for_percentage(problem: Problem) -> bool:
    return bool(re.search(r"(?<!\d)(?<!\d )(?:per ?cent|%)", problem.goal, re.IGNORECASE))


def asked_units(unit: Unit, problem: Problem) -> list[Unit]:
    """Those of this unit's kind that the goal names without counting them."""
    goal = re.sub(
        rf"{_COUNTED}(?:square |cubic )?[a-z]+|[$€£¥₹]\d", " ", problem.goal.lower().replace("nearest cent", "")
    )
    return _rivals(unit, goal)


def given_units(unit: Unit, problem: Problem) -> list[Unit]:
    return _rivals(unit, problem.question)


def is_vouched(unit: Unit, problem: Problem) -> bool:
    """Whether the question bears out a unit that only one attempt gives: it asks for it, or names it and no rival."""
    question, goal = problem.question.lower(), problem.goal.lower()
    base, _, power = unit.base.lower().partition("^")
    if not (known := _known(base)):
        counted = re.search(r"\bhow many (.*?)(?: (?:do|does|did|is|are|w\w+|can|ha\w+|in|on)\b|$)", goal)
        stem = "deg|°|angle" if base.startswith("deg") else re.escape(re.sub(r"(?<=\w\w)(?:y|fe?)$", "", base))
        return base == "%" or bool(re.search(stem, counted[1] if counted else question))
    wanted = {"2": r"\b(its|the) area", "3": r"\b(its|the) volume"}
    if known[0] == 0 and any(re.search(cue, goal) and power != raised for raised, cue in wanted.items()):
        return False
    rivals = asked_units(unit, problem)[:1] or given_units(unit, problem)
    rates = all(_known(per) in (None, *_named(question)) for per in unit.per)
    return rates and [_known(rival.base.partition("^")[0]) for rival in rivals] == [known]


def _rivals(unit: Unit, text: str) -> list[Unit]:
    base, raised, power = unit.base.partition("^")
    kind = (_known(base) or (-1, ""))[0]
    found = [spellings.partition("|")[0] + raised + power for other, spellings in _named(text) if other == kind]
    return [read_unit(" per ".join([name, *unit.per])) or NO_UNIT for name in found]


def _known(term: str) -> tuple[int, str] | None:
    return next((unit for unit in _UNITS if re.fullmatch(unit[1], term.lower())), None)


def _named(text: str) -> list[tuple[int, str]]:
    """In the text's order. A single letter is a unit only after a number or a slash, and `the second` is none."""
    text = re.sub(r"\b(?:the|his|her|its|their) second\b|\b(?:per|nearest) cent\b", " ", text.lower())
    terms = re.findall(r"[$€£¥₹¢]|[a-z]{2,}|(?:(?<=[\d/])|(?<=\d ))[a-z]\b", text)
    found = (unit for term in terms for unit in _UNITS if re.fullmatch(rf"(?:{unit[1]})(?:(?<=\w\w)e?s)?", term))
    return list(dict.fromkeys(found))
