"""Answers are values: each is read or handed back whole, compared by one function, and shown in the form asked for."""

from pyemot.wordmath.answers.compare import Likeness, agree, likeness
from pyemot.wordmath.answers.finding import find_answer, own_part
from pyemot.wordmath.answers.handed import handed_back
from pyemot.wordmath.answers.reading import read_answer
from pyemot.wordmath.answers.showing import Answer, confirmed, with_unit

__all__ = [
    "Answer",
    "Likeness",
    "agree",
    "confirmed",
    "find_answer",
    "handed_back",
    "likeness",
    "own_part",
    "read_answer",
    "with_unit",
]
