"""The library's front: an engine that keeps the model, the memory, the sandbox and Lean warm."""

import atexit
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeAlias

from pyemot import paths
from pyemot.budget import Budget
from pyemot.errors import EmotError, InputError
from pyemot.memory import Corrosion, Lesson, Memory
from pyemot.models import Model, open_model
from pyemot.trace import Listener, Trace
from pyemot.wordmath.marking import given_answer, mark
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.solution import Solution
from pyemot.wordmath.solver import Solver

if TYPE_CHECKING:
    from pyemot.lean.solve.prover import Prover
    from pyemot.lean.solve.result import ProofResult
    from pyemot.lean.spec.result import SpecResult
    from pyemot.lean.spec.wish import Wish
    from pyemot.lean.tasks.task import Task

PathLike: TypeAlias = str | os.PathLike[str]
PROOF_SECONDS = 60.0


class Engine:
    """Safe to share between threads. Nothing heavy loads before it is needed; close it, or use it in a `with`.

    Every method takes a `budget` in seconds and an `on_step` function that sees the trace as it grows. With
    `remember=False` the memory is read but not changed.
    """

    def __init__(
        self,
        model: str | None = None,
        *,
        base_url: str | None = None,
        memory: PathLike | None = None,
        settings: Settings | None = None,
        corrosion: Corrosion | None = None,
        planner_model: str | None = None,
        verifier_model: str | None = None,
        project: PathLike | None = None,
        documents: Sequence[PathLike] = (),
    ) -> None:
        self._model = open_model(model, base_url)
        named = {
            "planner": planner_model or os.environ.get("EMOT_PLANNER_MODEL"),
            "verifier": verifier_model or os.environ.get("EMOT_VERIFIER_MODEL"),
        }
        self._agents = {role: open_model(name, base_url) for role, name in named.items() if name}
        self._memory = Memory(paths.memory(memory), corrosion=corrosion)
        self._solver = Solver(self._model, self._memory, settings or Settings())
        self._project = Path(project) if project else None
        self._documents = [Path(document) for document in documents]
        self._lean: Prover | None = None
        self._lock = threading.Lock()
        self._parts = ExitStack()
        self._parts.callback(self._memory.close)
        self._parts.callback(self._solver.close)
        for opened in (self._model, *self._agents.values()):
            self._parts.callback(opened.close)

    def solve(
        self,
        question: str,
        *,
        method: str = "emot",
        expect: str | float | None = None,
        earlier: Sequence[str] = (),
        id: str = "1",
        budget: float | Budget | None = None,
        on_step: Listener | None = None,
        remember: bool = True,
    ) -> Solution:
        """Raises `InputError` for a text that is no word problem and `UnavailableError` without a model.

        `expect` is someone's answer, to be marked. The model never sees it. `earlier` holds the questions that
        this one follows up; it is for the chat front, and not public.
        """
        if not isinstance(question, str):
            raise InputError(f"A question is text, not {type(question).__name__}.")
        expected = None if expect is None else given_answer(expect)
        with _task(budget, on_step) as (limit, trace):
            solution = self._solver.solve(question, method, limit, trace, earlier)
            if expected:
                marked = mark(expected, question, solution.answer, solution.unit, solution.status)
                solution = replace(solution, expected=expected, mark=marked.mark, remark=marked.remark)
                trace.add("mark", f"{expected}: {marked.mark}. {marked.remark}")
            self._remember(solution.lesson if remember else None, trace)
        return replace(solution, id=id, seconds=round(limit.elapsed(), 3), trace=str(trace.path))

    def prove(
        self,
        task: "PathLike | Task",
        *,
        use_model: bool = True,
        proof_only: bool = False,
        hide_tests: bool = False,
        faster: bool = False,
        budget: float | Budget = PROOF_SECONDS,
        on_step: Listener | None = None,
        remember: bool = True,
    ) -> "ProofResult":
        """Write the code and the proof for a task's folder or `.lean` file. Only `verified` means proved."""
        loaded, prover = _load(task, proof_only), self._prover()
        with _task(budget, on_step) as (limit, trace):
            result = prover.prove(loaded, limit, trace, hide_tests=hide_tests, faster=faster, use_model=use_model)
            self._remember(result.lesson if remember else None, trace)
        return result

    def check(
        self,
        task: "PathLike | Task",
        solution: Mapping[str, object],
        *,
        proof_only: bool = False,
        budget: float | Budget = PROOF_SECONDS,
        on_step: Listener | None = None,
    ) -> "ProofResult":
        """The verdict on a `{"code": …, "proof": …}` from elsewhere."""
        loaded, prover = _load(task, proof_only), self._prover()
        with _task(budget, on_step) as (limit, trace):
            return prover.check(loaded, solution, limit, trace)

    def spec(
        self,
        task: "PathLike | Wish",
        *,
        use_model: bool = True,
        budget: float | Budget = PROOF_SECONDS,
        on_step: Listener | None = None,
    ) -> "SpecResult":
        """Write a spec from a signature and examples, or test the file's own. A person must still read it."""
        from pyemot.lean.spec import wish

        loaded = wish.load(task) if isinstance(task, str | os.PathLike) else task
        with _task(budget, on_step) as (limit, trace):
            return self._prover().spec(loaded, limit, trace, use_model=use_model)

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _prover(self) -> "Prover":
        from pyemot.lean.solve.prover import Prover

        with self._lock:
            if self._lean is None:
                self._lean = Prover(
                    self._memory,
                    generator=self._model,
                    project=self._project,
                    documents=self._documents,
                    **self._agents,
                )
                self._parts.callback(self._lean.close)
            return self._lean

    def _remember(self, lesson: Lesson | None, trace: Trace) -> None:
        if lesson:
            self._memory.apply(lesson)
            learned = ", ".join(schema.id for schema in lesson.learned) or "nothing"
            outcome = "a checked success" if lesson.success else "no checked success"
            trace.add("remember", f"The memory was updated after {outcome}. Added or merged: {learned}.")


def parts(engine: Engine) -> tuple[Model, Memory]:
    """For this package's own fronts; not public."""
    return engine._model, engine._memory


def prover_of(engine: Engine) -> "Prover":
    """For this package's own fronts; not public."""
    return engine._prover()


def solve(
    question: str,
    *,
    model: str | None = None,
    base_url: str | None = None,
    memory: PathLike | None = None,
    **options: Any,
) -> Solution:
    """`Engine.solve` on an engine that stays warm between calls."""
    return shared_engine(model, base_url, memory).solve(question, **options)


def prove(
    task: PathLike,
    *,
    model: str | None = None,
    base_url: str | None = None,
    memory: PathLike | None = None,
    **options: Any,
) -> "ProofResult":
    """`Engine.prove` on an engine that stays warm between calls."""
    return shared_engine(model, base_url, memory).prove(task, **options)


_shared: dict[object, Engine] = {}
_shared_lock = threading.Lock()


def shared_engine(model: str | None = None, base_url: str | None = None, memory: PathLike | None = None) -> Engine:
    """One engine for each configuration, the environment's included, closed when Python exits."""
    environment = sorted(item for item in os.environ.items() if item[0].startswith(("EMOT_", "OPENAI_")))
    key = (model, base_url, paths.memory(memory), *environment)
    with _shared_lock:
        if key not in _shared:
            _shared[key] = Engine(model, base_url=base_url, memory=memory)
            atexit.register(_shared[key].close)
        return _shared[key]


@contextmanager
def _task(budget: float | Budget | None, on_step: Listener | None) -> Iterator[tuple[Budget, Trace]]:
    """A task that has begun leaves a trace, however it ends."""
    trace = Trace(on_step)
    try:
        yield budget if isinstance(budget, Budget) else Budget(budget), trace
    except EmotError as error:
        if trace.steps:
            trace.add("error", str(error))
        raise
    finally:
        if trace.steps:
            trace.save()


def _load(task: "PathLike | Task", proof_only: bool) -> "Task":
    from pyemot.lean.tasks.formats import load_task

    return load_task(Path(task), proof_only=proof_only) if isinstance(task, str | os.PathLike) else task
