"""Answers have types: each is read whole, compared by its value, and shown as a person would give it."""

from pyemot.wordmath.answers.answer import Answer, with_unit
from pyemot.wordmath.answers.finding import find_answer, own_part, read_output
from pyemot.wordmath.answers.forms.quantities import with_value
from pyemot.wordmath.answers.reading import read_answer

__all__ = ["Answer", "find_answer", "own_part", "read_answer", "read_output", "with_unit", "with_value"]
