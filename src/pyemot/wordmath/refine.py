"""Consistency-driven refinement: compares reasoning with programs, and spends more only where they differ."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from pyemot.errors import OutOfTime
from pyemot.memory.schema import Schema
from pyemot.wordmath import following, verdicts
from pyemot.wordmath.objections import is_a_clash
from pyemot.wordmath.proposer import Candidate, Proposer
from pyemot.wordmath.solution import Outcome


class Attempts:
    """The attempts at one question. `made` holds them all.

    The first program sees no schema, except in the paper's way. So agreement that a method of the user's brings about
    is `refined`, and never `agreed`.
    """

    def __init__(self, proposer: Proposer, schemas: Sequence[Schema]) -> None:
        self.proposer, self.schemas = proposer, schemas
        self.made: list[Candidate] = []
        self._shared = [schema for schema in schemas if schema.is_method or proposer.settings.paper]
        self._objected = threading.Event()

    def settle(self) -> Outcome:
        proposer, problem, paper = self.proposer, self.proposer.problem, self.proposer.settings.paper
        reasoning, program = self.made = self._pair(0, (), self._shared if paper else ())
        alone = "a program from the same brief" if paper else "an independent program"
        first = verdicts.consensus(problem, self.made, "agreed", f"The reasoning and {alone} agree.")
        if first and not following.is_hasty(program.text, proposer):
            return first
        if proposer.settings.refine and self._is_worth_another_look(reasoning, program):
            differed = f"The reasoning ({reasoning.said}) and the program ({program.said}) differed"
            differed = "The first program left out a number of the question" if first else differed
            proposer.trace.add("refine", f"{differed}.")
            for fresh in self._further(reasoning, program):
                self.made += fresh
                check = f"{differed}; on a further attempt the two kinds agree."
                if any(each.objection for each in fresh):
                    break
                found = verdicts.consensus(problem, self.made[2:] if first else self.made, "refined", check)
                if proposer.small and reasoning.objection:
                    return verdicts.despite(reasoning, found) if found else verdicts.unanswerable(reasoning)
                if found:
                    return found
        ranked = verdicts.by_trust(problem, self.made, small=proposer.small)
        return first or verdicts.unsettled(problem, ranked, small=proposer.small)

    def _is_worth_another_look(self, reasoning: Candidate, program: Candidate) -> bool:
        """No further attempt can supply a missing fact. A small model that is pressed for a number makes it up.

        It also objects to what it cannot work out in its head, or to a rule's terms. So it looks again if its program
        found no mere number, or found one under house rules.
        """
        if any(each.readings or each.assumptions for each in (reasoning, program)):
            return False
        if self.proposer.small and reasoning.objection:
            is_telling = program.answer and (program.answer.value is None or self.proposer.rules)
            return bool(is_telling) and not is_a_clash(reasoning.objection)
        if self.proposer.small:
            return not program.objection
        answers, objections = (sum(bool(getattr(each, name)) for each in self.made) for name in ("answer", "objection"))
        return bool(answers) and answers + objections == 2

    def _further(self, *first: Candidate) -> Iterator[list[Candidate]]:
        """A strong model reviews the first pair. A small one starts afresh, and is asked for one thing at a time."""
        proposer = self.proposer
        for sample in range(1, proposer.settings.rounds + 1):
            if not proposer.small:
                yield self._pair(sample, first, self._shared)
                continue
            taught = sample == 1 and any(schema.is_method for schema in self._shared)
            if taught and not proposer.settings.paper:
                yield [self._program(0, (), self._shared)]
            if sample == 1:
                yield [_in_time("reasoning", lambda: proposer.reason_freely(self._shared))]
            else:
                yield [self._reasoning(sample, (), self._shared)]
            if sample == 1 and not self._shared:
                yield [_in_time("program", proposer.program_freely)]
            elif not taught:
                yield [self._program(sample, (), self._shared)]

    def _reasoning(self, sample: int, disputed: Sequence[Candidate], schemas: Sequence[Schema]) -> Candidate:
        return _in_time("reasoning", lambda: self.proposer.reason(schemas, sample, disputed))

    def _program(self, sample: int, disputed: Sequence[Candidate], schemas: Sequence[Schema]) -> Candidate:
        return _in_time("program", lambda: self.proposer.program(sample, disputed, schemas, self._is_repair_in_vain))

    def _is_repair_in_vain(self) -> bool:
        """A small model copies the program that it is asked to repair, and refinement will have it write a new one."""
        settings = self.proposer.settings
        return self._objected.is_set() or (self.proposer.small and settings.refine and settings.rounds > 0)

    def _pair(self, sample: int, disputed: Sequence[Candidate], shared: Sequence[Schema]) -> list[Candidate]:
        """A piece of reasoning and a program, asked for side by side."""
        with ThreadPoolExecutor(1) as pool:
            program = pool.submit(self._program, sample, disputed, shared)
            try:
                if (reasoning := self._reasoning(sample, disputed, self.schemas)).objection:
                    self._objected.set()
                return [reasoning, program.result()]
            except KeyboardInterrupt:
                self.proposer.budget.cancel()  # or the pool would wait for the other call
                raise


def _in_time(source: Literal["reasoning", "program"], work: Callable[[], Candidate]) -> Candidate:
    try:
        return work()
    except OutOfTime:
        return Candidate(source, error="the time budget ran out")
