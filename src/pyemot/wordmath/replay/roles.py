"""Says who a question's pronouns may mean, which its wording with the names blanked does not."""

import re

from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import NUMBER_WORDS, words
from pyemot.wordmath.replay.binding import ACTS, names

_PRONOUN = re.compile(r"\b(?:(he|him|his|himself)|(she|her|hers|herself))\b", re.IGNORECASE)
_OPENERS = frozenset(
    words("a after an at before each every for how if in it last on the then there this today what when yesterday")
)
_PERSON = re.compile(
    r"\b(?:\w*(?:man|boy|girl|friend|mate|son|daughter|mother|father)|mom|mum|dad|grand\w+|aunt|uncle|niece|nephew|wife"
    r"|husband|cousin|twin|baby|child|kid|lady|guy|king|queen|\w+(?:ess|ist|ian|ent|ant|[eo]r)|dog|cat|pet|\w+['’]s)\b"
    rf"|\b(?:a|an|the|another|one|\d+) (?:\w+ )?\w+ (?:{ACTS})\b"
)
_NOT_A_PERSON = re.compile(r"\b(?:f?or|per|her|after|over|under|number|percent|cent|went|spent|less)\b")


def roles(problem: Problem) -> str:
    """The same for two questions of one wording only if each pronoun means the same one of its people in both.

    A first pronoun that can only mean the one person named fixes that person's gender, so name and gender may change
    together. Otherwise the genders must stay, and with a second person in the question so must the names.
    """
    pronouns = list(_PRONOUN.finditer(problem.question))
    if not pronouns:
        return ""
    genders = ["he" if pronoun[1] else "she" for pronoun in pronouns]
    named = names(problem)
    opening = problem.question[: pronouns[0].start()]
    if len(named) > 1 or _has_someone_else(opening, named):
        return " ".join([*named, *genders])
    if named and named[0] in opening and not re.search(r"\b(?:a|an|the|another|one|1)\b", _without_rates(opening)):
        return " ".join("same" if gender == genders[0] else "other" for gender in genders)
    return " ".join(genders)


def _has_someone_else(text: str, named: list[str]) -> bool:
    for name in named:
        text = re.sub(rf"\b{name}\b(?:['’]s\b)?", "⟨⟩", text)
    capitalised = {word.lower() for word in re.findall(r"\b[A-Z]\w*", text)}
    return bool(capitalised - _OPENERS - NUMBER_WORDS.keys() or _PERSON.search(_NOT_A_PERSON.sub("", text.lower())))


def _without_rates(text: str) -> str:
    return re.sub(r"\ban? (?:second|minute|hour|day|week|month|year)\b", "", text.lower())
