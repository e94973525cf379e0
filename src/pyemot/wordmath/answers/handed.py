"""The answer that a program hands back: its value with the unit and form that it states, or else what it printed."""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from pyemot.wordmath.answers.finding import asked_parts
from pyemot.wordmath.answers.reading import chosen, parts_of, read_value
from pyemot.wordmath.answers.showing import Answer, fixed, magnitude, shown
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.answers.units import NO_UNIT, read_unit
from pyemot.wordmath.answers.values import Formula, Number, Text, Value, from_algebra, rounded
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import words, write
from pyemot.wordmath.sandbox.runner import Run


def handed_back(run: Run, problem: Problem) -> Answer | None:
    try:
        value = _value(run.value, run, problem) if run.value else _printed(run, problem)
        return shown(chosen(value, problem), problem) if value else None
    except (ValueError, TypeError, LookupError, AttributeError, ArithmeticError):  # a program can report anything
        return None


def _value(data: dict[str, Any], run: Run, problem: Problem) -> Value | None:
    if "parts" not in data:
        value = read_value(data["text"], problem) if "text" in data else from_algebra(data)
        if isinstance(value, Formula) and "C" in value.variables and value.text.startswith("C + "):
            value = read_value(f"{value.text[4:]} + C", problem)  # a constant of integration
        return _as_stated(value, run, "number" in data) if isinstance(value, Number) else value
    items = [item for part in data["parts"] if part and (item := _value(part, run, problem))]
    if len(items) < len(data["parts"]):
        return None
    if len(items) < 2:
        return items[0] if items else Text("no solution", ("no", "solution"))
    names, brackets = data.get("names", []), data.get("brackets", "")
    texts = [str(shown(item, problem)) for item in items]
    text = ", ".join(f"{name} = {text}" for name, text in zip(names, texts, strict=True)) if names else ", ".join(texts)
    return parts_of(items, names, f"{brackets[:1]}{text}{brackets[1:]}", problem, brackets)


def _as_stated(number: Number, run: Run, is_value: bool) -> Number:
    """A value does not show whether it was rounded, so one with a few decimals may have been."""
    number, value = replace(number, unit=number.unit or read_unit(plain(run.unit)) or NO_UNIT), number.value
    if is_value and not number.inexact and 10**12 % value.denominator == 0:
        number = replace(number, places=len(write(value).partition(".")[2]))
    if digits := re.match(r"(\d\d?) ?(?:(sig|s\.?f|fig)|dec|d\.?p|place)", run.form):
        places = int(digits[1]) - (magnitude(value) + 1 if digits[2] else 0)
        near = rounded(value, places)
        return replace(
            number, text=fixed(value, places), value=near, form="", places=places, inexact=False, unrounded=value
        )
    exact = value.limit_denominator(10**9) if number.inexact else value
    whole, part = divmod(abs(exact), 1)
    if run.form.startswith("mixed") and whole and part:
        number = replace(number, text=f"{'-' * (value < 0)}{whole} {part}", form="mixed")
    elif run.form.startswith(("fraction", "mixed")) and part and number.form != "exact":
        number = replace(number, text=str(exact), form="fraction")
    elif run.form.startswith("scientific"):
        digits_shown = write(rounded(value / Fraction(10) ** magnitude(value), 9))
        return replace(
            number,
            text=f"{digits_shown} × 10^{magnitude(value)}",
            form="scientific",
            places=9 - magnitude(value),
            unrounded=value,
        )
    elif run.form != "exact":
        return number
    return replace(number, unrounded=value)


def _printed(run: Run, problem: Problem) -> Value | None:
    """Several lines are the parts of one answer, unless the last is plainly the result and the others its working."""
    lines = [line.strip() for line in run.output.splitlines() if line.strip()]
    if len(parts := asked_parts(lines, problem)) > 1:
        lines = parts
    elif len(lines) > 1 and not run.looped:
        label, before = (set(words(re.split(r"[:=\d]", line)[0])) for line in (lines[-1], lines[-2]))
        telling = {"answer", "result", "total", "final", *(word for word in words(problem.goal) if len(word) > 3)}
        if (label - before) & telling or (before and not label):
            lines = lines[-1:]
    value = read_value("; ".join(lines), problem) if lines else None
    return _as_stated(value, run, False) if isinstance(value, Number) else value
