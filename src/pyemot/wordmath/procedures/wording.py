"""Says when two questions have the same wording."""

import re

from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import NUMBER_WORDS

# A capitalised word counts as a name only where it does what people do in word problems.
_ACTS = (
    "has|had|buys|bought|sells|sold|earns|earned|makes|made|gives|gave|gets|got|wants|needs|pays|paid|spends|spent|owns"
    "|reads|runs|ran|walks|walked|drives|drove|bakes|baked|eats|ate|saves|saved|works|worked|picks|picked|packs|packed"
    "|plants|planted|collects|collected|finds|found|orders|ordered|rides|swims|shares|uses|takes|puts|fills|cycles"
)
_NAME = re.compile(rf"\b([A-Z][a-z]+)(?=['’]s\b| (?:{_ACTS})\b)|\b(?:does|did|will|than|gives|gave) ([A-Z][a-z]+)\b")
_NOT_A_NAME = re.compile(
    r"he|she|it|they|we|you|each|every\w*|some\w*|any\w*|no\w*(?:body|one|thing)|none|neither|either|both|all|another"
    r"|who|what|which|that|this|there|then|also|only|never|let|\w*day|tomorrow|january|february|march|april|may|june"
    r"|july|august|september|october|november|december|celsius|fahrenheit|kelvin"
)
_PRONOUN = re.compile(r"\b(?:(he|him|his|himself)|(she|her|hers|herself))\b", re.IGNORECASE)


def wording(problem: Problem) -> str:
    """The question with its numbers blanked and its names numbered: the key that its programs are stored under."""
    text = problem.question.replace("⟨", "<")
    for numeral in reversed(problem.written):
        text = f"{text[: numeral.start]}⟨n⟩{text[numeral.end :]}"
    people = _names(problem)
    for place, name in enumerate(people):
        text = re.sub(rf"\b{name}\b", f"⟨{place}⟩", text)
    if len(people) == 1:  # `roles` tells these apart
        text = re.sub(r"\b(?:[Hh]e|[Ss]he)\b", "⟨they⟩", re.sub(r"\b[Hh](?:is|er|im)\b", "⟨their⟩", text))
    return " ".join(text.split())


def roles(problem: Problem) -> str:
    """Whom a pronoun means depends on the names, so in a question that has one, names and pronouns may not change."""
    genders = ["he" if pronoun[1] else "she" for pronoun in _PRONOUN.finditer(problem.question)]
    return " ".join([*_names(problem), *genders]) if genders else ""


def _names(problem: Problem) -> list[str]:
    found = {a or b for a, b in _NAME.findall(problem.question)} if problem.english else set()
    people = [name for name in found if not _NOT_A_NAME.fullmatch(name.lower()) and name.lower() not in NUMBER_WORDS]
    return sorted(people, key=lambda name: (problem.question.index(name), name))
