"""Distils a question by rule into its quantities, constraints, goal and form of answer."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pyemot.errors import InputError
from pyemot.wordmath.numerals import Numeral, numerals, spelled, words, write
from pyemot.wordmath.topics import UNIT_WORD, is_mathematical

LONGEST_QUESTION = 4000  # characters
Form = Literal["number", "choice", "time", "duration", "ratio", "expression", "digits", "several", "part"]

_ENGLISH = frozenset(words("the is are of and what who how why many much you does did if for with each it"))
# Common words of other languages that are written in Latin letters.
_FOREIGN = frozenset(
    words(
        "der die das und ist wie viele viel ein eine el los las que y un una es cuantos de le les et est combien une "
        "na ya wa kwa ni je ngapi gani il di che quanti um uma quantos het een hoeveel"
    )
)
_WH = r"(?:how (?:many|much|long|far|old)|what|who|which|when)"
# The first cue that the goal holds decides.
_FORMS: dict[Form, str] = {
    "digits": r"\b(in|to|into|as) (base[ -](?!10|ten)\w+|binary|hex(adecimal)?|octal)\b"
    r"(?!.*\b(decimal|base[ -](10|ten)))",
    "expression": r"\b(simplif(y|ied)|expand|factori[sz]\w+|^factor|expression|in terms of|derivative|differentiate"
    r"|integral|integrate|scientific notation|exact (form|value)|as (a|the) product of)\b",
    "several": rf"(\b{_WH}\b|^(is|are|does|do|did|can|will)\b).*\band (by )?{_WH}\b|^list\b|^solve\b|\brespectively\b"
    r"|\b(what are|find( all)?) (the |all )?(\w+ )?(numbers|roots|solutions|factors|divisors|primes|integers|ages)\b"
    r"|\bhow many of each\b|\bquotient and\b",
    "time": r"\b(what time|when (will|did|does|should|is))\b",
    "ratio": r"\b(what|find|write)\b.*\b(ratio|odds)\b",
    "duration": r"\bhow (long|much time)\b",
    "number": r"\b(how|what (?!day|colou?r|month)\w+|calculate|find)\b",
    "choice": r"\bwhat (day|colou?r|month)\b|(^|, )((\w+ )?(who|whose|which)|is|are|does|do|did|can|will|was)\b",
}
_MOMENTS = {
    "clock": r"\bwhat time\b|\d:\d\d|\d ?[ap]\.?m\b|\b(o'clock|noon|midday|midnight)\b",
    "date": r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*\.? \d|\d[-/.]\d\d?[-/.]\d"
    r"|\b(date|(mon|tues|wednes|thurs|fri|satur|sun)?days?)\b"
    r"|\d(st|nd|rd|th)? (of )?(january|february|march|april|may|june|july|august|\w+ber)\b",
}
_POWER = r"(?:square |cubic )?"
_ASKED_UNIT = (
    rf"\bhow many (?:more |fewer |total )?({_POWER}{UNIT_WORD})(?!-| and {UNIT_WORD}| (?:celsius|fahrenheit))",
    rf"(?:^|,|\(|\banswer|\bis it|\bthat|\b(?:time|length|distance|area|volume|weight|cost)) ?"
    rf"\bin ({_POWER}{UNIT_WORD})"
    rf"(?! and {UNIT_WORD}| (?:celsius|fahrenheit))",
    rf"\bin ({_POWER}{UNIT_WORD})(?<=s)[?.]",
    rf"\bnearest (?:whole |\w+ of an? )?(?!cent\b)({_POWER}{UNIT_WORD})",
)


class NotAWordProblem(InputError):
    """The text asks for no calculation."""


@dataclass(frozen=True)
class Problem:
    """`written` are the numbers in digits, in order. `spelled` are those in English words."""

    question: str
    written: tuple[Numeral, ...] = ()
    spelled: tuple[Fraction, ...] = ()
    constraints: tuple[str, ...] = ()
    goal: str = ""
    form: Form = "number"
    english: bool = True

    @property
    def quantities(self) -> list[Fraction]:
        return [*(numeral.value for numeral in self.written), *self.spelled]

    @property
    def asking(self) -> str:
        """The goal with any instruction about the answer, such as "Round to one decimal place"."""
        instructions = (each for each in self.constraints if re.search(r"(?i)^round\b|\banswer|^(give|express)", each))
        return " ".join([self.goal, *instructions])

    @property
    def unit(self) -> str:
        """The unit that the answer is asked for in, if the question names just one."""
        asking = self.asking.lower()
        found = next(filter(None, (re.search(cue, asking) for cue in _ASKED_UNIT)), None)
        return found[1] if found and self.form in ("number", "duration") else ""

    @property
    def moment(self) -> str:
        """`clock` or `date`, where a time is asked for and the question speaks of only one of the two."""
        kinds = [kind for kind, cue in _MOMENTS.items() if re.search(cue, self.question.lower())]
        return kinds[0] if self.form == "time" and len(kinds) == 1 else ""

    @property
    def readings(self) -> list[str]:
        """How to read digits and separators that a model trained on English could misread."""
        foreign = [] if self.english else [n for n in self.written if n.text != write(n.value)]
        return list(dict.fromkeys(f"{numeral.text} means {write(numeral.value)}" for numeral in foreign))

    @property
    def gist(self) -> str:
        """The question without its digits, which say nothing about the method: what schemas are recalled by."""
        return re.sub(r"\d[\d,.]*\d|\d", "n", self.question) if self.goal else self.question


def distil(question: str) -> Problem:
    """Raises `InputError` for a text that is empty, too long or no word problem."""
    if len(question) > LONGEST_QUESTION:
        raise InputError(f"The question is too long: {len(question):,} characters, over {LONGEST_QUESTION:,}.")
    question = question.encode(errors="replace").decode().strip()
    if not question:
        raise InputError("The question is empty.")

    english = _is_english(question)
    sentences = re.split(r"(?<!\bMr\.)(?<!\bMrs\.)(?<!\bMs\.)(?<!\bDr\.)(?<=[.!?।])\s+|(?<=[。？！])(?=.)", question)
    asked = [sentence for sentence in sentences if sentence.endswith(("?", "？"))]
    told = [
        sentence for sentence in sentences if not re.match(r"Round (your|the answer|to)|(Give|Express) your", sentence)
    ]
    goal = (asked or told or sentences)[-1]
    twice = len(asked) > 1 and all(re.search(rf"\b{_WH}\b", each.lower()) for each in asked[-2:])
    problem = Problem(
        question,
        written=tuple(numerals(question, english=english)),
        spelled=tuple(spelled(question)) if english else (),
        constraints=tuple(sentence for sentence in sentences if sentence is not goal),
        goal=goal,
        form="several"
        if twice
        else next((form for form, cue in _FORMS.items() if re.search(cue, goal.lower())), "number"),
        english=english,
    )
    # Words of other languages cannot be judged, so there the model gets the question.
    if english and not is_mathematical(question, len(problem.quantities)):
        raise NotAWordProblem(
            "This does not look like a mathematical word problem: it has no quantities to calculate with."
        )
    return problem


def _is_english(text: str) -> bool:
    """A text with no sign of another language, such as a bare sum, is read as English."""
    found = words(text)
    foreign = sum(word in _FOREIGN or (not word.isascii() and word != "π") for word in found)
    return foreign <= sum(word in _ENGLISH for word in found)
