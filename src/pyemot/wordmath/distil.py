"""Distils a question by rule into its quantities, constraints, goal and form of answer."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from pyemot.errors import InputError
from pyemot.wordmath.numerals import Numeral, numerals, spelled, words, write

LONGEST_QUESTION = 4000  # characters
Form = Literal["number", "choice", "time", "ratio"]

_ENGLISH = frozenset(words("the is are of and what who how why many much you does did if for with each it"))
# Common words of other languages that are written in Latin letters.
_FOREIGN = frozenset(
    words(
        "der die das und ist wie viele viel ein eine el los las que y un una es cuantos de le les et est combien une "
        "na ya wa kwa ni je ngapi gani il di che quanti um uma quantos het een hoeveel"
    )
)
_MATHEMATICAL = re.compile(
    r"\b(sum|product|difference|quotient|remainder|prime|factor|divis|divid|multipl|subtract|plus|minus|square|cube"
    r"|root|percent|fraction|average|probabilit|integer|digit|even|odd|angle|area|perimeter|volume|equation|ratio\b"
    r"|calculat|comput(e|ing)\b|solve|evaluate|convert|round|fibonacci|sqrt)"
)
_MEASURE = re.compile(
    r"\bhow (many|much|long|far|old|tall|fast|big)\b|\bwhat (time|number|day)\b|\b(total|cost|price|number)\b"
)
_UNIT = re.compile(
    r"\b(second|minute|hour|day|week|month|year|inch|f[oe]+t|yard|mile|\w*met(er|re)|\w*gram|ounce|pound|\w*lit(er|re)"
    r"|gallon|cup|cent|dollar|degree|\w*byte)(e?s)?\b"
)
_FORMS: dict[Form, str] = {
    "time": r"\b(what time|when (will|did|does|should|is))\b",
    "ratio": r"\b(what|find|write)\b.*\bratio\b",
    "number": r"\b(how|what (?!day|colou?r|month)\w+|calculate|find)\b",
    "choice": r"\bwhat (day|colou?r|month)\b|(^|, )((\w+ )?(who|whose|which)|is|are|does|do|did|can|will|was)\b",
}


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
    goal = next((sentence for sentence in reversed(sentences) if sentence.endswith(("?", "？"))), sentences[-1])
    problem = Problem(
        question,
        written=tuple(numerals(question, english=english)),
        spelled=tuple(spelled(question)) if english else (),
        constraints=tuple(sentence for sentence in sentences if sentence is not goal),
        goal=goal,
        form=next((form for form, cue in _FORMS.items() if re.search(cue, goal.lower())), "number"),
        english=english,
    )
    if not _is_mathematical(problem):
        raise NotAWordProblem(
            "This does not look like a mathematical word problem: it has no quantities to calculate with."
        )
    return problem


def _is_english(text: str) -> bool:
    """A text with no sign of another language, such as a bare sum, is read as English."""
    found = words(text)
    foreign = sum(word in _FOREIGN or (not word.isascii() and word != "π") for word in found)
    return foreign <= sum(word in _ENGLISH for word in found)


def _is_mathematical(problem: Problem) -> bool:
    """Words of other languages cannot be judged, so there the model gets the question."""
    text = problem.question.lower()
    if not problem.english or len(problem.quantities) >= 2:
        return True
    if problem.quantities:
        return bool(_MATHEMATICAL.search(text) or _MEASURE.search(text) or re.search(r"\d[!²³]|[√=]", text))
    asks = _MEASURE.search(text) or re.search(r"\b(small|larg|least|great)", text)
    return bool(asks and (_MATHEMATICAL.search(text) or len(_UNIT.findall(text)) >= 2))
