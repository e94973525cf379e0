"""Who solves a benchmark's questions. Workers see no labels and write no memory."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict
from typing import Any, Protocol

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.memory import Memory
from pyemot.models import Model
from pyemot.trace import Trace
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.solver import Solver

Attempt = dict[str, Any]  # the fields of a `Record` that a solver gives


class Workers(Protocol):
    def run(self, questions: Sequence[str], method: str, settings: Settings, memory: Memory | None) -> list[Attempt]:
        """One attempt for each question, in their order."""

    def close(self) -> None: ...


class Threads:
    """Solves a wave's questions side by side in this process."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def run(self, questions: Sequence[str], method: str, settings: Settings, memory: Memory | None) -> list[Attempt]:
        budgets = [Budget() for _ in questions]
        with closing(Solver(self._model, memory, settings)) as solver, ThreadPoolExecutor(len(questions)) as pool:
            try:
                return list(pool.map(lambda *job: attempt(solver, method, *job), questions, budgets))
            finally:
                for budget in budgets:
                    budget.cancel()

    def close(self) -> None:
        self._model.close()


def attempt(solver: Solver, method: str, question: str, budget: Budget) -> Attempt:
    """A question that the solver refuses counts as failed."""
    trace = Trace()
    try:
        solution = solver.solve(question, method, budget, trace)
        answer, status, lesson = solution.answer, solution.status, solution.lesson
    except InputError as refusal:
        trace.add("result", str(refusal))
        answer, status, lesson = "", "failed", None
    steps = [asdict(step) for step in trace.steps]
    outcome = {"answer": answer, "status": status, "steps": steps, "lesson": lesson and asdict(lesson)}
    return outcome | asdict(budget.usage) | {"seconds": round(budget.elapsed(), 4)}
