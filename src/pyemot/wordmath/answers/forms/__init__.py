"""The forms of answer. To add one, write its `Value` and a function that reads it, and list the function here."""

from collections.abc import Callable

from pyemot.wordmath.answers.answer import Reader, Value
from pyemot.wordmath.answers.forms import algebra, calendar, intervals, parts, quantities, sentences, wording
from pyemot.wordmath.distil import Problem

# Each takes the whole text or declines it. The first that takes it decides, and the last takes any short text.
FORMS: tuple[Callable[[str, Problem, Reader], Value | None], ...] = (
    wording.verdict,
    wording.digits,
    calendar.date,
    calendar.clock,
    calendar.stopwatch,
    parts.ratio,
    parts.listed,
    parts.remainder,
    algebra.asked_for,
    intervals.interval,
    quantities.mixed,
    quantities.quantity,
    algebra.expression,
    parts.several,
    sentences.sentence,
    wording.text,
)
