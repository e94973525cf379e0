"""Marks someone's answer against a key, or against ours and then never more firmly than ours was checked."""

import re
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from pyemot.errors import InputError
from pyemot.wordmath import objections
from pyemot.wordmath.answers import Answer, Likeness, find_answer, likeness, named, read_answer, with_unit
from pyemot.wordmath.answers.compare import is_in_another_unit, is_reshaped
from pyemot.wordmath.answers.showing import shown
from pyemot.wordmath.answers.spelling import plain
from pyemot.wordmath.answers.values import Formula, Number, Parts, Ratio, Value
from pyemot.wordmath.arithmetic import evaluate, parse
from pyemot.wordmath.distil import LONGEST_QUESTION, Problem, distil
from pyemot.wordmath.numerals import write
from pyemot.wordmath.puzzles import IMPOSSIBLE, Puzzle, recognise
from pyemot.wordmath.solution import UNANSWERED, Solution, as_number

Mark = Literal["right", "wrong", "probably right", "probably wrong", "undecided"]
Judgement = tuple[Mark, str]  # with how the given answer stands to the other, as in "It {differs from} the key"
_CORROBORATED = ("agreed", "refined", "replayed")
_HEDGED: dict[Mark, Mark] = {"right": "probably right", "wrong": "probably wrong"}
_GROUPED_OR_NOT = re.compile(r"(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d)|(?<![\d.,])\d+,\d\d?(?![\d,])")
_OTHER_MARKS = str.maketrans(".,", ",.")
_NO_SOLUTION = re.compile(r"(it is |there is )?(impossible|not possible|unsolvable|no solutions?|none)\.?", re.I)
_BY_LIKENESS: dict[Likeness, Judgement] = {
    Likeness.UNIT_IN_DOUBT: ("undecided", "has the number, but perhaps not the unit, of"),
    Likeness.ROUGH: ("undecided", "is a rough rounding of"),
    Likeness.UNLIKE: ("undecided", "cannot be compared with"),
    Likeness.DIFFERENT: ("wrong", "differs from"),
}
_IN_ANOTHER_FORM: Judgement = ("wrong", "is not in the form that was asked for, unlike")
_IN_ANOTHER_SHAPE: Judgement = ("undecided", "has the value, but not the shape, of")


@dataclass(frozen=True)
class Marking:
    """`expected` is the answer that was given, and `remark` says in a sentence how the mark came about."""

    expected: str
    mark: Mark
    remark: str


def given_answer(given: object, role: str = "answer to mark") -> str:
    """Raises `InputError` for what cannot be an answer."""
    if not isinstance(given, str | int | float | Fraction):
        raise InputError(f"The {role} is text or a number, not {type(given).__name__}.")
    text = str(given).encode(errors="replace").decode().strip()
    if not text:
        raise InputError(f"The {role} is empty.")
    if len(text) > LONGEST_QUESTION:
        raise InputError(f"The {role} is too long: {len(text):,} characters, over {LONGEST_QUESTION:,}.")
    return text


def mark(expected: str, question: str, answer: str, unit: str, status: str, decimal_comma: bool = False) -> Marking:
    """It needs only a solve record's fields, so stored results can be marked without being solved again."""
    if status in UNANSWERED:
        return Marking(expected, "undecided", "No answer was found to compare it with.")
    problem, ours = distil(question), with_unit(answer, unit)
    if status == "verified" and (puzzle := recognise(problem.question)):
        return _of_puzzle(expected, puzzle, answer)
    verdict, relation = _judge(expected, ours, problem, decimal_comma)
    if status not in _CORROBORATED:
        return Marking(expected, "undecided", f"It {relation} {ours}, but that answer is itself unchecked.")
    return Marking(expected, _HEDGED.get(verdict, verdict), f"It {relation} the {status} answer, {ours}.")


def mark_by_key(expected: str, key: str, question: str, decimal_comma: bool = False) -> Marking:
    problem = distil(question)
    if puzzle := recognise(problem.question):
        return _of_puzzle(expected, puzzle, IMPOSSIBLE if _NO_SOLUTION.fullmatch(key) else key)
    verdict, relation = _judge(expected, key, problem, decimal_comma)
    if decimal_comma and _judge(expected, _otherwise(key), problem, decimal_comma)[0] != verdict:
        verdict, relation = "undecided", "matches only one reading of"
    return Marking(expected, verdict, f"It {relation} the key, {key}.")


def score(answer: str, unit: str, status: str, key: str, question: str, decimal_comma: bool = False) -> Marking:
    """Our own answer against a key, which is often a bare number and may say that there is no answer."""
    if status in UNANSWERED:
        right = status == "unanswerable" and objections.says_no_answer(key, question)
        return Marking("", "right" if right else "wrong", f"No answer was given, and the key is {key}.")
    marking = mark_by_key(with_unit(answer, unit), key, question, decimal_comma)
    if marking.mark != "right" and unit and re.fullmatch(r"[-\d., /]+", key):
        marking = mark_by_key(answer, key, question, decimal_comma)
    return replace(marking, expected="")


def keyed(question: str, key: str, method: str) -> Solution:
    """What stands for a solution where the key makes one needless."""
    answer = _read(key, distil(question))
    check = "This is your key. No model was asked."
    solution = Solution("", question, answer.text if answer else key, as_number(answer), "unchecked", check)
    return replace(solution, unit=answer.unit if answer else "", method=method)


def marked(solution: Solution, expected: str, key: str, decimal_comma: bool = False) -> Solution:
    """With someone's answer, that is marked. With a key alone, ours is."""
    ours = solution.answer, solution.unit, solution.status
    if expected and key:
        marking = mark_by_key(expected, key, solution.question, decimal_comma)
    elif expected:
        marking = mark(expected, solution.question, *ours, decimal_comma)
    else:
        marking = score(*ours, key, solution.question, decimal_comma)
    return replace(solution, expected=expected, key=key, mark=marking.mark, remark=marking.remark)


def _read(text: str, problem: Problem) -> Answer | None:
    """It may come with its working."""
    worked = "\n" in text or re.search(r"(?i)\banswer\b|####|\\boxed", text)
    return (find_answer if worked else read_answer)(text, problem)


def _otherwise(text: str) -> str:
    """With the other decimal mark, where a number in it can be read both ways."""
    return text.translate(_OTHER_MARKS) if _GROUPED_OR_NOT.search(text) else text


def _judge(given: str, right: str, problem: Problem, decimal_comma: bool) -> Judgement:
    if objections.says_no_answer(right, problem.question):
        return ("right", "matches") if objections.says_no_answer(given, problem.question) else ("wrong", "differs from")
    reference, usual, other = (_read(text, problem) for text in (right, given, _otherwise(given)))
    if not (reference and usual):
        return "undecided", "could not be read, to compare it with"
    judgement, second = (_of_values(each.meaning, reference.meaning, problem) for each in (usual, other or usual))
    if (judgement[0] == "right") != (second[0] == "right") and (decimal_comma or judgement[0] != "right"):
        return "undecided", "has a comma or a point that can be read in two ways, of which only one matches"
    return judgement


def _of_values(given: Value, right: Value, problem: Problem) -> Judgement:
    level = likeness(given, right, problem)
    return _BY_LIKENESS.get(level) or _of_form(given, right, level, problem) or ("right", "matches")


def _of_form(given: Value, right: Value, level: Likeness, problem: Problem) -> Judgement | None:
    """What is amiss with how a right value is given."""
    match given, right:
        case Parts(), Parts():
            pairs = ((a, b, likeness(a, b, problem)) for a in given.items for b in right.items)
            return next(filter(None, (_of_form(*pair, problem) for pair in pairs if pair[2] not in _BY_LIKENESS)), None)
        case Formula(), Formula() if is_reshaped(given, right, problem):
            plainly = _is_copied(given, problem) or ("(" in given.text) != ("(" in right.text)
            return _IN_ANOTHER_FORM if plainly else _IN_ANOTHER_SHAPE
        case Formula(equation=True, solved=None), Formula(solved=Value()) if named.asks_for("solved", problem):
            return _IN_ANOTHER_FORM
        case Ratio(), Ratio() if named.asks_for("lowest", problem) and given.terms != right.terms:
            return _IN_ANOTHER_FORM
        case Number(), Number():
            return _of_spelling(given, right, problem) or _of_rounding(given, right, level, problem)
    return None


def _of_spelling(given: Number, right: Number, problem: Problem) -> Judgement | None:
    """To hand back the question's own spelling leaves undone a task of rewriting it."""
    copied, lowest = _is_copied(given, problem), named.asks_for("lowest", problem)
    if is_reshaped(given, right, problem) or given.form == "calculation" != right.form:
        return _IN_ANOTHER_FORM if copied or right.form else ("undecided", "is a calculation that comes to")
    is_asked = named.asks_for(right.form, problem)
    if given.form != right.form and is_asked and (copied or not named.asks_for(given.form, problem)):
        return _IN_ANOTHER_FORM
    if given.reducible and not right.reducible:
        if lowest or (is_asked and given.form == "scientific"):
            return _IN_ANOTHER_FORM
        if given.form == "exact":
            return _IN_ANOTHER_SHAPE
    if is_in_another_unit(given, right):
        is_percentage = right.unit.base == "%" and named.asks_for_percentage(problem)
        if is_percentage or (copied and named.asked_units(right.unit, problem)):
            return _IN_ANOTHER_FORM
    return None


def _of_rounding(given: Number, right: Number, level: Likeness, problem: Problem) -> Judgement | None:
    is_asked = named.asks_for("", problem)
    if level != Likeness.SAME and is_asked:
        return "wrong", "is not rounded as was asked, unlike"
    if is_asked and given.value == right.value and given.places < right.places and not right.unit.money:
        # A pupil may have left them out, or a spreadsheet.
        return "undecided", "has the value, but not the last zeros, of"
    if level == Likeness.ROUNDED and not right.inexact and "/" not in write(right.value):
        return "undecided", "is a rounding of"
    return None


def _is_copied(given: Value, problem: Problem) -> bool:
    text, question = (plain(each).replace(" ", "") for each in (str(shown(given, problem)), problem.question))
    return bool(re.search(rf"(?<![\d.]){re.escape(text)}(?!\d)", question))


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
