"""A question that leans on earlier ones, such as "And if there are 50?"."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pyemot.errors import InputError
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.numerals import UNIT_WORD, numerals
from pyemot.wordmath.puzzles import recognise
from pyemot.wordmath.solution import Outcome

MOST_EARLIER = 8
_TURN = "Now, following on from that: "
_SUPPOSES = re.compile(r"\W*(?:\w+\W+){0,2}?(?:what if|if|what about|how about|suppose|with|for)\b(.*\d.*)", re.S)
_ASKS_ANEW = re.compile(rf"\b(how|what|who|which|when|find|give|round|express|nearest|places?|in {UNIT_WORD})\b")


def follow_up(earlier: Sequence[str], question: str) -> Problem:
    """The questions as one problem. Earlier answers are left out, since a wrong one would be agreed on again.

    A question that only supposes other numbers asks what the one before it asked.
    """
    if len(earlier) > MOST_EARLIER:
        raise InputError(f"A question can follow up at most {MOST_EARLIER} others.")
    if any(recognise(text) for text in earlier):
        raise InputError("A puzzle cannot be followed up. Give the new one whole.")
    told = " Then: ".join(f'"{" ".join(text.split())}"' for text in earlier)
    opening, question = f"Earlier: {told}. {_TURN}", " ".join(question.split())
    # Without their question marks, the earlier questions are not taken for parts of this one.
    problem = replace(distil(re.sub("[?？]", ".", opening) + question), question=opening + question)
    if recognise(problem.question):
        raise InputError("A puzzle cannot follow up a question. Give it by itself.")
    supposed = _SUPPOSES.fullmatch(question.lower())
    if not supposed or _ASKS_ANEW.search(supposed[1]):
        return replace(problem, goal=question)
    before = follow_up(earlier[:-1], earlier[-1]) if len(earlier) > 1 else distil(earlier[0])
    return replace(problem, goal=before.goal)


def heeding(outcome: Outcome, question: str, problem: Problem) -> Outcome:
    """Agreement counts only if the program has the follow-up's numbers. A model may just solve the old question."""
    if not outcome.is_agreement:
        return outcome
    used = {numeral.value for numeral in numerals(outcome.program)}
    for numeral in numerals(question, english=problem.english):
        share = numeral.value / 100
        if not used & {numeral.value, share, 1 + share, 1 - share}:
            check = f"The program does not use {numeral.text}, so it may have answered the earlier question."
            return replace(outcome, status="unchecked", check=check)
    return outcome
