"""What a set of attempts comes to, and which status that earns."""

import ast
import math
import re
from collections.abc import Sequence
from dataclasses import replace

from pyemot.wordmath import assumptions, computing, objections
from pyemot.wordmath.answers import Answer, agree, confirmed
from pyemot.wordmath.answers.values import Text
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.numerals import write
from pyemot.wordmath.proposer import Candidate
from pyemot.wordmath.solution import Outcome, Status
from pyemot.wordmath.substitution import put_back

_UNWIELDY_DIGITS = 5


def consensus(problem: Problem, candidates: Sequence[Candidate], status: Status, check: str) -> Outcome | None:
    """An answer that a reasoning and a program share, if it outnumbers all that the other attempts say.

    A dispute is not settled by supposing something, even if that is no number.
    """
    said = [candidate for candidate in candidates if candidate.answer or candidate.objection]
    for program in reversed([candidate for candidate in said if candidate.source == "program"]):
        allies = _allies(program, said, problem)
        reasoning = next((ally for ally in allies if ally.source == "reasoning"), None)
        if 2 * len(allies) > len(said) and program.answer and reasoning and reasoning.answer:
            answer, unit = confirmed(program.answer, reasoning.answer, problem)
            check += f" Nothing confirms the unit ({unit}), so it is left out." * bool(unit)
            supposed = assumptions.admitted("\n".join(ally.text for ally in allies)) if status == "refined" else ()
            outcome = Outcome(status, check, answer, program.text, reasoning.text, _assumptions(allies) or supposed)
            return _vetted(outcome, answer, problem)
    return None


def unsettled(problem: Problem, candidates: Sequence[Candidate], *, small: bool = False) -> Outcome:
    """The most common answer, and on a tie the earliest, as what it is. An objection that stands comes first.

    A small model's program cannot object, so that it gives an answer shows nothing.
    """
    answered = [candidate for candidate in candidates if candidate.answer]
    objector = max((each for each in candidates if each.objection), key=lambda each: each.source, default=None)
    if objector and (small or not any(_shows_wrong(each, objector.objection, problem) for each in answered)):
        return unanswerable(objector)
    if torn := next((candidate for candidate in candidates if candidate.readings), None):
        both = Answer(torn.readings, meaning=Text(torn.readings, tuple(torn.readings.split())))
        return _of(torn, Outcome("unchecked", "The question has two readings, and the answer gives both.", both))
    faults = "; ".join(dict.fromkeys(f"{c.source}: {c.error.rstrip('.')}" for c in candidates if c.error))
    if not answered:
        return Outcome("failed", f"No answer was found ({faults}).")
    best = max(answered, key=lambda candidate: len(_allies(candidate, answered, problem)))
    allies = _allies(best, answered, problem)
    if others := dict.fromkeys(candidate.said for candidate in answered if candidate not in allies):
        check = f"The attempts disagree, so this may be wrong. Other answers were: {', '.join(others)}."
    else:
        check = f"Only the {best.source} gave an answer, and nothing confirms it{f' ({faults})' if faults else ''}."
    assumed = _assumptions(allies)
    outcome = _of(best, Outcome("unchecked", check + _listed(assumed), best.answer, assumptions=assumed))
    return despite(objector, outcome) if objector else outcome


def unanswerable(objector: Candidate) -> Outcome:
    check = f"The question cannot be answered as it stands: {objector.objection.rstrip('.')}."
    return _of(objector, Outcome("unanswerable", check))


def despite(objector: Candidate, outcome: Outcome) -> Outcome:
    check = f"{outcome.check} The {objector.source} objected: {objector.objection.rstrip('.')}."
    return replace(outcome, status="unchecked", check=check)


def by_trust(problem: Problem, candidates: Sequence[Candidate], *, small: bool) -> list[Candidate]:
    """A program is the better guess, unless it stops short of a last rounding or conversion that the reasoning makes.

    A small model reasons better than it programs, unless the numbers are long or the answer is no number, as when
    things are sorted or tracked. Its later attempts had more room. From whole numbers, its fractions are mostly wrong.
    """
    values = {each: each.answer.value if each.answer else None for each in candidates}
    is_long = any(len(write(n.value).replace(".", "").strip("0")) >= _UNWIELDY_DIGITS for n in problem.written)
    if not small or is_long or all(value is None for value in values.values()):
        reasoned = {value for each, value in values.items() if value and each.source == "reasoning"}

        def unfinished(program: Candidate) -> bool:
            value = values[program] or 0
            further = {math.floor(value), math.ceil(value), value % 12, value / 60, value / 100, value / 1000}
            return bool((further - {value}) & reasoned)

        return sorted(candidates, key=lambda each: 1 if each.source == "reasoning" else 2 * unfinished(each))
    whole = all(quantity.denominator == 1 for quantity in problem.quantities)

    def doubt(candidate: Candidate) -> tuple[bool, bool]:
        value = values[candidate]
        return whole and value is not None and (value < 0 or value.denominator > 1), candidate.source == "program"

    return sorted([*candidates[2:], *candidates[:2]], key=doubt)


def _vetted(outcome: Outcome, answer: Answer, problem: Problem) -> Outcome:
    """Two attempts can agree on a made-up fact, on a count below zero, or on what the equations refuse."""
    holds, equations = put_back(answer, problem)
    doubt = _listed(outcome.assumptions)
    if answer.value is not None and answer.value < 0 and re.search(r"(?i)\bhow many\b(?! degrees)", problem.goal):
        doubt += " A count cannot be below zero, so the question may be at odds with itself."
    if holds is False:
        doubt += f" Put back into {equations}, it does not hold."
    if doubt:
        return replace(outcome, status="unchecked", check=f"The attempts agree, but that is no check.{doubt}")
    if holds:
        return replace(outcome, check=f"{outcome.check} Put back into {equations}, it holds.")
    if any(isinstance(statement, ast.Assert) for statement in ast.parse(outcome.program).body):
        return replace(outcome, check=f"{outcome.check} The program put it back into the conditions, as it read them.")
    return outcome


def _shows_wrong(candidate: Candidate, objection: str, problem: Problem) -> bool:
    """Nothing is missing if a program gets the answer from all of the question's numbers, and from no others."""
    is_clean = candidate.source == "program" and not (candidate.assumptions or assumptions.admitted(candidate.text))
    return is_clean and objections.is_about_a_gap(objection) and computing.uses_every_number(candidate.text, problem)


def _allies(candidate: Candidate, candidates: Sequence[Candidate], problem: Problem) -> list[Candidate]:
    return [
        other
        for other in candidates
        if other.answer and (other is candidate or agree(other.answer, candidate.answer, problem))
    ]


def _assumptions(candidates: Sequence[Candidate]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(fact for candidate in candidates for fact in candidate.assumptions))


def _listed(assumed: Sequence[str]) -> str:
    return f" It rests on what nobody gave: {'; '.join(a.rstrip('.') for a in assumed)}." if assumed else ""


def _of(candidate: Candidate, outcome: Outcome) -> Outcome:
    is_program = candidate.source == "program"
    return replace(outcome, program=candidate.text * is_program, reasoning=candidate.text * (not is_program))
