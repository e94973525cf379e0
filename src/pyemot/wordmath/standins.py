"""Lets a small model reason with easy numbers in place of unwieldy ones, then redoes its steps with the real ones."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction

from pyemot.memory.schema import Schema
from pyemot.wordmath.answers import with_value
from pyemot.wordmath.arithmetic import follows, recompute
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.numerals import write
from pyemot.wordmath.proposer import Candidate, Proposer

_UNWIELDY, _UNWIELDY_DIGITS = 10_000, 5
_EASY = [Fraction(digits * 10**power) for power in range(1, 10) for digits in (24, 42, 84)]  # they have many divisors
_TINY = [Fraction(value) for value in (6, 8, 9, 14, 16, 18, 22, 26)]  # none converts an everyday unit
_NEEDS_THE_NUMBER = re.compile(
    r"\b(digits?|primes?|remainder|divisible|divisors?|factors?|multiples?|mod(ulo)?|odd|even|nearest|round(ed)?"
    r"|roots?|squared?|cubed?|power|estimate|approximate\w*|roughly|significant)\b",
    re.IGNORECASE,
)


def stand_ins(proposer: Proposer) -> dict[Fraction, Fraction]:
    """A stand-in for each unwieldy number, such that all the numbers keep their order; or none at all."""
    problem = proposer.problem
    if proposer.brief or not (proposer.small and problem.english and problem.form in ("number", "duration")):
        return {}
    if _NEEDS_THE_NUMBER.search(problem.question):
        return {}
    unwieldy = {numeral.value for numeral in problem.written if _is_unwieldy(numeral.value)}
    chosen: dict[Fraction, Fraction] = {}
    below = Fraction(0)
    for value in sorted(set(problem.quantities)):
        if value in unwieldy:
            easy = next((easy for easy in _EASY if 2 * below < easy < value), None)
            if easy is None:
                return {}
            chosen[value] = easy
        below = chosen.get(value, value)
    return chosen


def has_unwieldy_numbers(problem: Problem) -> bool:
    return any(_is_unwieldy(numeral.value) for numeral in problem.written)


def reason(
    proposer: Proposer, schemas: Sequence[Schema], sample: int, disputed: Sequence[Candidate], tiny: bool
) -> Candidate:
    """The proposer's reasoning. Its answer is always to the real question.

    `tiny` stand-ins give up the numbers' order, for a model that balked at a step that goes below zero.
    """
    if not (chosen := stand_ins(proposer)):
        return proposer.reason(schemas, sample, disputed)
    if tiny:
        free = [value for value in _TINY if value not in proposer.problem.quantities]
        chosen |= dict(zip(chosen, free, strict=False))
    eased = replace(proposer, problem=_eased(proposer.problem, chosen)).reason(schemas, sample, disputed)
    if not eased.answer:
        return eased

    problem, stated = proposer.problem, eased.answer.value
    real, given = {easy: value for value, easy in chosen.items()}, problem.quantities
    lost = Candidate("reasoning", error="its steps could not be redone with the question's own numbers")
    if stated is None:
        return lost
    value = recompute(eased.text, stated, given, real)
    unslipped = recompute(eased.text, stated, given)
    if value is None or value == unslipped:
        return eased if follows(eased.text, stated, set(given) - chosen.keys()) else lost
    answer = with_value(eased.answer, value, problem)
    swaps = " and ".join(f"{write(easy)} stands in for {write(number)}" for easy, number in real.items())
    note = f"Here {swaps}. With the real numbers these steps give {answer}."
    proposer.trace.add("stand-ins", note)
    # The stand-in divided evenly, so the model never had to say which way a count is rounded.
    doubtful = stated.denominator == 1 < value.denominator and _counts(problem)
    text = f"{eased.text}\n({note})"
    return replace(eased, answer=answer, text=text, exact=True, mended=unslipped is not None, doubtful=doubtful)


def _counts(problem: Problem) -> bool:
    goal = problem.goal.lower()
    return "how many" in goal and (not problem.unit or bool(re.search(r"\b(day|week|month|year|full|whole)", goal)))


def _is_unwieldy(value: Fraction) -> bool:
    return value >= _UNWIELDY and len(write(value).replace(".", "").strip("0")) >= _UNWIELDY_DIGITS


def _eased(problem: Problem, chosen: Mapping[Fraction, Fraction]) -> Problem:
    question = problem.question
    for numeral in reversed(problem.written):
        if numeral.value in chosen:
            question = question[: numeral.start] + write(chosen[numeral.value]) + question[numeral.end :]
    return distil(question)
