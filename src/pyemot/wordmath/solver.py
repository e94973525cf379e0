"""Runs one method on one question, and accounts for it."""

import threading
from collections.abc import Sequence
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.errors import InputError, OutOfTime
from pyemot.memory import Memory
from pyemot.models import Model
from pyemot.trace import Trace
from pyemot.wordmath.baselines import BASELINES
from pyemot.wordmath.corrections import Correction, correct
from pyemot.wordmath.distil import Problem, distil
from pyemot.wordmath.followups import follow_up, heeding
from pyemot.wordmath.loop import emot
from pyemot.wordmath.proposer import Proposer
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.solution import Outcome, Solution, as_number
from pyemot.wordmath.teaching import starters
from pyemot.wordmath.verdicts import unsettled


class Solver:
    """Safe to share between threads."""

    def __init__(self, model: Model, memory: Memory | None, settings: Settings) -> None:
        self._model, self._settings = model, settings
        self._memory = None if settings.recall == "off" else memory
        self._seeded = threading.Event()

    def solve(
        self, question: str, method: str, budget: Budget, trace: Trace, earlier: Sequence[str] = (), key: str = ""
    ) -> Solution:
        """A question that follows up `earlier` ones neither reads the memory nor teaches it."""
        if method != "emot" and method not in BASELINES:
            raise InputError(f"There is no method {method!r}. Choose from emot, {', '.join(BASELINES)}.")
        problem = follow_up(earlier, question) if earlier else distil(question)
        if not self._settings.distil:
            problem = Problem(problem.question)
        trace.add("question", problem.question)
        proposer = Proposer(problem, self._model, self._settings, budget, trace)
        try:
            outcome = heeding(emot(proposer, None), question, problem) if earlier else self._run(proposer, method, key)
        except OutOfTime as error:
            outcome = Outcome("failed", str(error))
        answer = outcome.answer.text if outcome.answer else ""
        trace.add(
            "result", f"{outcome.answer or 'No answer'} ({outcome.status}). {outcome.check}", program=outcome.program
        )
        solution = Solution("", question, answer, as_number(outcome.answer), outcome.status, outcome.check)
        return replace(
            solution,
            unit=outcome.answer.unit if outcome.answer else "",
            program=outcome.program,
            reasoning=outcome.reasoning,
            assumptions=outcome.assumptions,
            method=method,
            schemas=tuple(outcome.lesson.recalled) if outcome.lesson else (),
            model_calls=budget.usage.calls,
            prompt_tokens=budget.usage.prompt_tokens,
            completion_tokens=budget.usage.completion_tokens,
            lesson=outcome.lesson,
        )

    def correct(self, question: str, answer: str, because: str, budget: Budget, trace: Trace) -> Correction:
        if self._memory is None:
            raise InputError("A correction is kept in the memory, and that is switched off.")
        problem = distil(question)
        trace.add("question", problem.question)
        proposer = Proposer(problem, self._model, self._settings, budget, trace)
        self._seed(self._memory, budget)
        correction = correct(proposer, self._memory, answer, " ".join(because.split()))
        trace.add("remember", correction.remark)
        return correction

    def _run(self, proposer: Proposer, method: str, key: str) -> Outcome:
        if method != "emot":
            return unsettled(proposer.problem, BASELINES[method](proposer))
        if self._memory:
            self._seed(self._memory, proposer.budget)
        return emot(proposer, self._memory, key)

    def _seed(self, memory: Memory, budget: Budget) -> None:
        if not self._seeded.is_set():
            with budget.paused():
                memory.seed(starters())
            self._seeded.set()
