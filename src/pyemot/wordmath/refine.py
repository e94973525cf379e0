"""Consistency-driven refinement: compares reasoning with programs, and spends more only where they differ."""

import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Literal

from pyemot.errors import OutOfTime
from pyemot.memory.schema import Schema
from pyemot.wordmath import standins
from pyemot.wordmath.answers import with_value
from pyemot.wordmath.answers.vouching import mixes_units
from pyemot.wordmath.arithmetic import has_only_plain_slips, passed_over, recompute
from pyemot.wordmath.distil import Problem
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.recall import LESSON
from pyemot.wordmath.sandbox.programs import uses_every_number
from pyemot.wordmath.solution import Outcome, Status

_ESTIMATES = re.compile(r"\b(round(ed|ing)?|nearest|estimate|approximate\w*|roughly|about how|significant)\b", re.I)


class Attempts:
    """The attempts at one question. `made` holds them all, and `retried` says that the first pair was not the last.

    The first program sees no schema, except in the paper's way. So agreement that a shared lesson brings about is
    `refined`, and never `agreed`.
    """

    def __init__(self, proposer: Proposer, schemas: Sequence[Schema]) -> None:
        self.proposer, self.schemas = proposer, schemas
        self.made: list[Candidate] = []
        self.retried = False
        self._shared = [schema for schema in schemas if schema.kind == LESSON or proposer.settings.paper]

    def settle(self) -> Outcome:
        proposer, paper = self.proposer, self.proposer.settings.paper
        reasoning, program = self.made = self._pair(0, (), self._shared if paper else ())
        alone = "a program from the same brief" if paper else "an independent program"
        if agreed := self._consensus("agreed", f"The reasoning and {alone} agree."):
            return agreed
        if not proposer.settings.refine:
            return _best_guess([program, reasoning], proposer)
        if reasoning.doubtful and reasoning in _allies(program, [reasoning]):
            return unsettled([program, reasoning])
        if reasoning.answer and program.answer:
            differed = f"The reasoning ({reasoning.answer}) and the program ({program.answer}) differed"
        elif proposer.small:
            differed = "The first reasoning and program did not both give an answer"
        else:
            return unsettled([program, reasoning])

        proposer.trace.add("refine", f"{differed}.")
        self.made = [_recomputed(reasoning, proposer), program]
        if mended := self._consensus("refined", f"{differed}, and agree once the reasoning's sums are recomputed."):
            return mended
        self.retried = True
        for fresh in self._further(reasoning, program):
            as_said = _consensus(proposer.problem, [*self.made[1:], *fresh], "refined", "")
            self.made += fresh if as_said else [_recomputed(each, proposer) for each in fresh]
            if found := self._consensus("refined", f"{differed}; on a further attempt the two kinds agree."):
                return found
        # A small model's later attempts had more room, or a lesson.
        return _best_guess(self.made[2:] + self.made[:2] if proposer.small else self.made, proposer)

    def _consensus(self, status: Status, check: str) -> Outcome | None:
        return _consensus(self.proposer.problem, self.made, status, check)

    def _further(self, *first: Candidate) -> Iterator[list[Candidate]]:
        """A strong model reviews the first pair. A small one starts afresh, and is asked for one thing at a time."""
        for sample in range(1, self.proposer.settings.rounds + 1):
            if not self.proposer.small:
                yield self._pair(sample, first, self._shared)
                continue
            taught = sample == 1 and any(schema.kind == LESSON for schema in self._shared)
            if taught and not self.proposer.settings.paper:
                yield [self._program(0, (), self._shared)]
            yield [self._afresh(sample, balked=not first[0].answer)]
            if sample == 1 and not self._shared:
                yield [_in_time("program", self.proposer.program_freely)]
            elif not taught:
                yield [self._program(sample, (), self._shared)]

    def _afresh(self, sample: int, balked: bool) -> Candidate:
        proposer = self.proposer
        if sample == 1 and not standins.stand_ins(proposer):
            return _in_time("reasoning", lambda: proposer.reason_freely(self._shared))
        return _in_time("reasoning", lambda: standins.reason(proposer, self._shared, sample, (), balked))

    def _program(self, sample: int, disputed: Sequence[Candidate], schemas: Sequence[Schema]) -> Candidate:
        return _in_time("program", lambda: self.proposer.program(sample, disputed, schemas))

    def _pair(self, sample: int, disputed: Sequence[Candidate], shared: Sequence[Schema]) -> list[Candidate]:
        """A piece of reasoning and a program, asked for side by side."""
        proposer = self.proposer
        with ThreadPoolExecutor(1) as pool:
            program = pool.submit(self._program, sample, disputed, shared)
            try:
                reasoning = _in_time(
                    "reasoning", lambda: standins.reason(proposer, self.schemas, sample, disputed, False)
                )
                return [reasoning, program.result()]
            except KeyboardInterrupt:
                proposer.budget.cancel()  # or the pool would wait for the other call
                raise


def _in_time(source: Literal["reasoning", "program"], work: Callable[[], Candidate]) -> Candidate:
    try:
        return work()
    except OutOfTime:
        return Candidate(source, error="the time budget ran out")


def unsettled(candidates: Sequence[Candidate]) -> Outcome:
    """The most common answer, and on a tie the earliest, labelled as what it is."""
    answered = [candidate for candidate in candidates if candidate.answer]
    faults = "; ".join(dict.fromkeys(f"{c.source}: {c.error.rstrip('.')}" for c in candidates if c.error))
    if not answered:
        return Outcome("failed", f"No answer was found ({faults}).")
    best = max(answered, key=lambda candidate: len(_allies(candidate, answered)))
    if best.doubtful or any(ally.doubtful for ally in _allies(best, answered)):
        check = "It counts things and yet is no whole number, so it may need rounding."
    elif len({ally.source for ally in _allies(best, answered) if ally.mended or ally.source == "program"}) > 1:
        check = "A program gives it, but the reasoning does so only once its sums are recomputed, so it may be wrong."
    elif len({candidate.source for candidate in answered}) > 1:
        others = ", ".join(
            dict.fromkeys(str(c.answer) for c in answered if c.answer and c not in _allies(best, answered))
        )
        check = f"The attempts disagree, so this may be wrong. Other answers were: {others}."
    else:
        check = f"Only the {best.source} gave an answer, and nothing confirms it{f' ({faults})' if faults else ''}."
    texts = {best.source: best.text}
    return Outcome("unchecked", check, best.answer, texts.get("program", ""), texts.get("reasoning", ""))


def _best_guess(candidates: Sequence[Candidate], proposer: Proposer) -> Outcome:
    """A small model reasons better than it programs, unless numbers are long.

    From whole numbers its fractions are mostly mistakes.
    """
    if not proposer.small:  # a strong model's program is the better guess, unless it stops short of a last conversion
        unfinished = {value for c in candidates if c.source == "reasoning" for value in passed_over(c.text)}
        return unsettled(sorted(candidates, key=lambda c: bool(c.answer and c.answer.value in unfinished)))
    if standins.has_unwieldy_numbers(proposer.problem):
        return unsettled(sorted(candidates, key=lambda candidate: candidate.source != "program"))
    whole = all(quantity.denominator == 1 for quantity in proposer.problem.quantities)

    def doubt(candidate: Candidate) -> tuple[bool, bool]:
        value = candidate.answer.value if candidate.answer else None
        return whole and value is not None and (value < 0 or value.denominator > 1), candidate.source == "program"

    return unsettled(sorted(candidates, key=doubt))


def _consensus(problem: Problem, candidates: Sequence[Candidate], status: Status, check: str) -> Outcome | None:
    """An answer that a reasoning and a program share, if it outnumbers all others together. The program's is exact."""
    said = [candidate for candidate in candidates if candidate.answer and not candidate.mended]
    for program in reversed([candidate for candidate in candidates if candidate.source == "program"]):
        allies = _allies(program, candidates)
        rivals = sum(other not in allies for other in said)
        reasoning = next((ally for ally in allies if _confirms(ally, program, problem)), None)
        if len(allies) > rivals and program.answer and reasoning and reasoning.answer:
            answer = program.answer.confirmed_by(reasoning.answer, problem)
            if (unit := reasoning.answer.unit or program.answer.unit) and answer.value is not None and not answer.unit:
                check += f" Only one of them gave a unit ({unit}), and that is not confirmed."
            return Outcome(status, check, answer, program.text, reasoning.text)
    return None


def _confirms(ally: Candidate, program: Candidate, problem: Problem) -> bool:
    """The model never said a mended answer. It counts only where both cannot well have left out the same step."""
    if ally.source != "reasoning" or ally.doubtful:
        return False
    return not ally.mended or (
        uses_every_number(program.text, problem)
        and not mixes_units(problem)
        and has_only_plain_slips(ally.text, problem.quantities)
    )


def _allies(candidate: Candidate, candidates: Sequence[Candidate]) -> list[Candidate]:
    answer = candidate.answer
    return [other for other in candidates if answer and other.answer and answer.matches(other.answer)]


def _recomputed(reasoning: Candidate, proposer: Proposer) -> Candidate:
    """A whole answer never becomes a fraction so: its last step may have needed a rounding that it did not show."""
    problem, stated = proposer.problem, reasoning.answer
    if reasoning.source == "program" or reasoning.exact:
        return reasoning
    if not stated or stated.value is None or problem.form not in ("number", "duration"):
        return reasoning
    value = None if _ESTIMATES.search(problem.question) else recompute(reasoning.text, stated.value, problem.quantities)
    if value is None or value * stated.value <= 0 or (stated.value.denominator == 1 < value.denominator):
        return reasoning
    answer = with_value(stated, value, problem)
    note = f"Recomputed exactly, these steps give {answer}, not {stated}."
    proposer.trace.add("recompute", note)
    return replace(reasoning, answer=answer, text=f"{reasoning.text}\n({note})", exact=True, mended=True)
