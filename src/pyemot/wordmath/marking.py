"""Marks someone's answer against ours, and never more firmly than ours was checked."""

import re
from dataclasses import asdict, dataclass
from fractions import Fraction
from typing import Literal

from pyemot.errors import InputError
from pyemot.wordmath.answers import Answer, find_answer, read_answer, with_unit
from pyemot.wordmath.answers.forms.algebra import Expression
from pyemot.wordmath.answers.forms.quantities import Quantity
from pyemot.wordmath.answers.forms.wording import Text
from pyemot.wordmath.answers.rounding import rounded
from pyemot.wordmath.answers.units import convert, is_measure
from pyemot.wordmath.arithmetic import evaluate, parse
from pyemot.wordmath.distil import LONGEST_QUESTION, Problem, distil
from pyemot.wordmath.puzzles import IMPOSSIBLE, Puzzle, recognise

Mark = Literal["right", "wrong", "probably right", "probably wrong", "undecided"]
_CORROBORATED = ("agreed", "refined", "replayed")
_GROUPED_OR_NOT = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d)|(?<![\d.,])\d+,\d\d?(?![\d,])")
_OTHER_MARKS = str.maketrans(".,", ",.")
_NO_SOLUTION = re.compile(r"(it is |there is )?(impossible|not possible|unsolvable|no solutions?|none)\.?", re.I)


@dataclass(frozen=True)
class Marking:
    """`expected` is the answer that was given, and `remark` says in a sentence how the mark came about."""

    expected: str
    mark: Mark
    remark: str

    def record(self) -> dict[str, str]:
        return asdict(self)


def given_answer(expect: object) -> str:
    """Raises `InputError` for what cannot be an answer."""
    if not isinstance(expect, str | int | float | Fraction):
        raise InputError(f"The answer to mark is text or a number, not {type(expect).__name__}.")
    text = str(expect).encode(errors="replace").decode().strip()
    if not text:
        raise InputError("The answer to mark is empty.")
    if len(text) > LONGEST_QUESTION:
        raise InputError(f"The answer to mark is too long: {len(text):,} characters, over {LONGEST_QUESTION:,}.")
    return text


def read_given(expected: str, problem: Problem) -> Answer | None:
    """It may come with its working."""
    worked = "\n" in expected or re.search(r"(?i)\banswer\b|####|\\boxed", expected)
    return (find_answer if worked else read_answer)(expected, problem)


def mark(expected: str, question: str, answer: str, unit: str, status: str, decimal_comma: bool = False) -> Marking:
    """It needs only a solve record's fields, so stored results can be marked without being solved again."""
    if status == "failed":
        return Marking(expected, "undecided", "No answer was found to compare it with.")
    problem, ours = distil(question), with_unit(answer, unit)
    if status == "verified" and (puzzle := recognise(problem.question)):
        return _of_puzzle(expected, puzzle, answer)
    theirs, found = read_given(expected, problem), read_answer(ours, problem)
    if not (theirs and found):
        return Marking(expected, "undecided", f"It could not be read as an answer, to compare it with {ours}.")
    same = theirs.matches(found)
    if status not in _CORROBORATED:
        relation = "matches" if same else "differs from"
        return Marking(expected, "undecided", f"It {relation} {ours}, but that answer is itself unchecked.")
    if same and theirs.unit == "%" != found.unit and theirs.value == found.value:
        return Marking(expected, "undecided", f"The {status} answer is {ours}, which is not given as a percentage.")
    other = read_given(expected.translate(_OTHER_MARKS), problem) if _GROUPED_OR_NOT.search(expected) else None
    if other and other.matches(found) != same and (not same or decimal_comma):
        return Marking(expected, "undecided", f"The {status} answer is {ours}, and this is {theirs} or {other}.")
    if same and _is_reshaped(theirs, found, problem):
        return Marking(expected, "undecided", f"It equals the {status} answer, {ours}, but is in another shape.")
    if same:
        return Marking(expected, "probably right", f"It matches the {status} answer, {ours}.")
    if doubt := _doubt(theirs, found, problem):
        return Marking(expected, "undecided", f"The {status} answer is {ours}, and {doubt}.")
    return Marking(expected, "probably wrong", f"It differs from the {status} answer, {ours}.")


def _of_puzzle(expected: str, puzzle: Puzzle, answer: str) -> Marking:
    """A puzzle has many solutions, so the given one is checked by itself."""
    if _NO_SOLUTION.fullmatch(expected):
        if answer == IMPOSSIBLE:
            return Marking(expected, "right", "Two exhaustive searches find no solution.")
        return Marking(expected, "wrong", f"There is a solution: {answer}.")
    expression = re.sub(rf"^{puzzle.target} ?=|= ?{puzzle.target}\.?$", "", expected)
    try:
        evaluate(parse(expression))
    except ValueError:
        return Marking(expected, "undecided", "It could not be read as an expression with + - * / and brackets.")
    except ZeroDivisionError:
        pass
    if fault := puzzle.fault(expression):
        return Marking(expected, "wrong", f"Checked exactly: {fault}.")
    return Marking(expected, "right", f"Checked exactly: it keeps the rules and equals {puzzle.target}.")


def _is_reshaped(theirs: Answer, ours: Answer, problem: Problem) -> bool:
    """To expand, factorise or simplify keeps the value, so there an equal expression may be the task left undone."""
    if not isinstance(ours.meaning, Expression) or not re.search(r"(?i)expand|factor|simplif", problem.goal):
        return False
    given, found = ((text.count("("), len(re.findall(r"[\w)] ?[-+]", text))) for text in (theirs.text, ours.text))
    return given != found


def _doubt(theirs: Answer, ours: Answer, problem: Problem) -> str:
    """Why two answers that do not match may still mean the same."""
    given, found = theirs.meaning, ours.meaning
    if isinstance(given, Text) and isinstance(found, Text) and problem.form == "choice":
        overlap = set(given.tokens) <= set(found.tokens) or set(found.tokens) <= set(given.tokens)
        return "one only says more than the other" if overlap or len(given.tokens + found.tokens) > 4 else ""
    if type(given) is not type(found) or isinstance(given, Text):
        return "the two are not in forms that can be compared"
    if not (isinstance(given, Quantity) and isinstance(found, Quantity)):
        return ""
    value: Fraction | None = found.figure.value
    if given.unit and found.unit:
        value = convert(found.figure.value, found.unit, given.unit)
        if value is None:
            return "the two differ only in their units' names" if given.figure.value == found.figure.value else ""
    elif given.unit and not problem.unit and (is_measure(given.unit.base) or given.unit.base == "cent"):
        return "it has no unit to convert this one to"
    elif "%" in (given.unit.base, found.unit.base) and given.figure.value == found.figure.value:
        return "it is not clear which of the two is a percentage"
    elif given.unit.base == "%" and abs(found.figure.value) < 1:
        value = 100 * found.figure.value
    coarse = value is not None and (given.figure.places or given.unit.base == "%") and not found.step
    if coarse and value and rounded(value, Fraction(1, 10**given.figure.places)) == given.figure.value:
        return "this one is that, rounded further than the question allows for"
    return ""
