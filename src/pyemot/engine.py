"""All that a front needs. An engine keeps the model, the memory, the sandbox and Lean warm."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from pyemot.budget import Budget
from pyemot.config import Config, PathLike, resolve
from pyemot.errors import EmotError, InputError
from pyemot.memory import Corrosion, Domain, Embedder, Lesson, Memory, Scope, open_embedder
from pyemot.memory.embeddings import EndpointEmbedder
from pyemot.models import Model, Reply, Request, ask, endpoint_of, open_model
from pyemot.models.cache import CachedModel
from pyemot.trace import Listener, Trace
from pyemot.wordmath.corrections import Correction
from pyemot.wordmath.marking import given_answer, keyed, marked
from pyemot.wordmath.settings import Settings
from pyemot.wordmath.solution import Solution
from pyemot.wordmath.solver import Solver
from pyemot.wordmath.teaching import starters

if TYPE_CHECKING:
    from pyemot.lean.runtime.toolchain import Toolchain
    from pyemot.lean.solve.prover import Prover
    from pyemot.lean.solve.result import ProofResult
    from pyemot.lean.solve.retrieval import Lemma
    from pyemot.lean.spec.result import SpecResult
    from pyemot.lean.spec.wish import Wish
    from pyemot.lean.tasks.task import Task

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
        reasoning_effort: str | None = None,
    ) -> None:
        config = resolve(
            model,
            base_url=base_url,
            memory=memory,
            settings=settings,
            corrosion=corrosion,
            planner_model=planner_model,
            verifier_model=verifier_model,
            project=project,
            documents=documents,
            reasoning_effort=reasoning_effort,
        )
        self._open(config)

    @classmethod
    def from_config(cls, config: Config) -> Self:
        engine = cls.__new__(cls)
        engine._open(config)
        return engine

    def variant(self, memory: Path | None, settings: Settings, corrosion: Corrosion) -> "Engine":
        """An engine that borrows this one's models. Close it first."""
        engine = Engine.__new__(Engine)
        engine._open(replace(self.config, memory=memory, settings=settings, corrosion=corrosion), self)
        return engine

    def for_reader(self, reader: str, project: Path | None = None) -> "Engine":
        """An engine whose results another model reads, perhaps in another project. It borrows as a variant does."""
        engine = Engine.__new__(Engine)
        engine._open(replace(self.config, reader=reader, project=project or self.config.project), self)
        return engine

    @property
    def memory(self) -> Memory:
        if self._memory is None:
            raise InputError("This engine has no memory.")
        return self._memory

    @property
    def destinations(self) -> set[str]:
        """Every endpoint that this engine may send a task's text to."""
        embedding = [str(self._embedder.address)] if isinstance(self._embedder, EndpointEmbedder) else []
        return {*filter(None, self._endpoints), *embedding}

    @property
    def model_name(self) -> str:
        return self._models["generator"].name

    def solve(
        self,
        question: str,
        *,
        method: str = "emot",
        expect: str | float | None = None,
        key: str | float | None = None,
        earlier: Sequence[str] = (),
        id: str = "1",
        budget: float | Budget | None = None,
        on_step: Listener | None = None,
        remember: bool = True,
    ) -> Solution:
        """Raises `InputError` for a text that is empty or too long, and `UnavailableError` without a model.

        `expect` is someone's answer, to be marked. `key` is the trusted one: with both, no model is asked, and with the
        key alone our answer is scored and a miss is learnt from. The model sees neither while it solves. `earlier`
        holds the questions that this one follows up; it is for the chat front, and not public.
        """
        if not isinstance(question, str):
            raise InputError(f"A question is text, not {type(question).__name__}.")
        expected = "" if expect is None else given_answer(expect)
        key = "" if key is None else given_answer(key, "key")
        with self._task(budget, on_step) as (limit, trace):
            calls = limit.usage.calls
            if expected and key:
                solution = keyed(question, key, method)
            else:
                solution = self._solver.solve(question, method, limit, trace, earlier, key)
            scope = self._word_scope(asks=limit.usage.calls > calls)
            solution = replace(solution, lesson=solution.lesson and replace(solution.lesson, scope=scope))
            if expected or key:
                solution = marked(solution, expected, key)
                trace.add("mark", f"{expected or solution.shown}: {solution.mark}. {solution.remark}")
            self._remember(solution.lesson if remember else None, trace)
        return replace(solution, id=id, seconds=round(limit.elapsed(), 3), trace=str(trace.path))

    def correct(
        self,
        question: str,
        answer: str | float,
        *,
        because: str = "",
        budget: float | Budget | None = None,
        on_step: Listener | None = None,
    ) -> Correction:
        """Teach the memory a question's right answer, and why. It is taken on trust."""
        if not (isinstance(question, str) and isinstance(because, str)):
            raise InputError("The question and the reason are text.")
        with self._task(budget, on_step) as (limit, trace):
            correction = self._solver.correct(question, given_answer(answer, "right answer"), because, limit, trace)
        return replace(correction, trace=str(trace.path))

    def prove(
        self,
        task: "PathLike | Task",
        *,
        use_model: bool = True,
        proof_only: bool = False,
        hide_tests: bool = False,
        faster: bool = False,
        repair: bool = False,
        allow: Sequence[str] = (),
        budget: float | Budget = PROOF_SECONDS,
        on_step: Listener | None = None,
        remember: bool = True,
    ) -> "ProofResult":
        """Write the code and the proof for a task's folder or `.lean` file. Only `verified` means proved.

        With `repair`, the proofs that fail are worked on too. `allow` names the axioms that are trusted.
        """
        loaded = _load(task, proof_only, allow, repair)
        prover = self._prover().within(self._lean_scope(loaded.path, asks=use_model, faster=faster))
        with self._task(budget, on_step) as (limit, trace):
            result = prover.prove(loaded, limit, trace, hide_tests=hide_tests, faster=faster, use_model=use_model)
            result = self._stamped(result, loaded)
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
        remember: bool = False,
    ) -> "ProofResult":
        """The verdict on a `{"code": …, "proof": …}` from elsewhere."""
        loaded = _load(task, proof_only)
        prover = self._prover().within(self._lean_scope(loaded.path))
        with self._task(budget, on_step) as (limit, trace):
            result = self._stamped(prover.check(loaded, solution, limit, trace), loaded)
            self._remember(result.lesson if remember and result.verified else None, trace)
        return result

    def complete(
        self, task: "Task", draft: Mapping[str, object], budget: Budget, on_step: Listener | None = None
    ) -> "ProofResult":
        """Have search close what a draft leaves open. No model is asked."""
        prover = self._prover().within(self._lean_scope(task.path))
        with self._task(budget, on_step) as (limit, trace):
            result = self._stamped(prover.complete(task, draft, limit, trace), task)
            self._remember(result.lesson, trace)
        return result

    def chat(self, request: Request, budget: Budget, on_step: Listener | None = None) -> Sequence[Reply]:
        """The model's own replies, which nothing checks. They leave no trace on disk."""
        return ask(self._models["generator"], request, budget, Trace(on_step), "chat")

    def search_lemmas(self, query: str, budget: Budget, limit: int = 10) -> "list[Lemma]":
        return self._prover().search_lemmas(query, budget, limit)

    def toolchain(self, near: Path | None = None) -> "Toolchain":
        """The Lean that a task at `near` is checked with, installed if need be."""
        return self._prover().toolchain_for(near)

    def readable(self, domain: Domain) -> Memory:
        """The part of the memory that this engine's reader may be shown."""
        return self.memory.within(self._lean_scope(None) if domain == "lean" else self._word_scope(asks=False))

    def seed(self) -> None:
        """Give the memory the starter procedures that it has never held."""
        if self._memory:
            self._memory.seed(starters())

    def learn(self, lesson: Lesson, once: str | None = None) -> None:
        """Lessons with the same `once` count once."""
        if self._memory:
            self._memory.apply(lesson, once)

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
        with self._task(budget, on_step) as (limit, trace):
            return self._prover().spec(loaded, limit, trace, use_model=use_model)

    def close(self) -> None:
        self._parts.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, config: Config, lender: "Engine | None" = None) -> None:
        self.config = config
        with ExitStack() as parts:
            self._models: dict[str, Model] = lender._models if lender else _open_models(config, parts)
            self._embedder: Embedder = (
                lender._embedder if lender else parts.enter_context(closing(open_embedder(beside=config.base_url)))
            )
            roles = (config.model, *filter(None, (config.planner_model, config.verifier_model)))
            self._endpoints: list[str] = (
                lender._endpoints if lender else [endpoint_of(name, config.base_url) for name in roles]
            )
            self._memory: Memory | None = None
            if config.memory:
                self._memory = parts.enter_context(closing(Memory(config.memory, self._embedder, config.corrosion)))
            shown = self._memory and self._memory.within(self._word_scope(asks=True))
            self._solver = Solver(self._models["generator"], shown, config.settings)
            self._parts = parts.pop_all()
        self._lean: Prover | None = None
        self._lock = threading.Lock()

    def _prover(self) -> "Prover":
        from pyemot.lean.solve.prover import Prover

        with self._lock:
            if self._lean is None:
                project, documents = self.config.project, self.config.documents
                prover = Prover(
                    self._memory, project=project, documents=documents, embedder=self._embedder, **self._models
                )
                self._lean = self._parts.enter_context(prover)
            return self._lean

    def _word_scope(self, *, asks: bool) -> Scope:
        """Only the generator is asked a word problem."""
        return Scope(self._readers(self._endpoints[:1] if asks else []))

    def _lean_scope(self, near: Path | None, *, asks: bool = False, faster: bool = False) -> Scope:
        from pyemot.lean.runtime.projects import find_project

        project = str(find_project(self.config.project, near) or "")
        return Scope(self._readers(self._endpoints if asks else []), project, faster or bool(self.config.reader))

    def _readers(self, endpoints: Sequence[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, [*endpoints, self.config.reader])))

    def _stamped(self, result: "ProofResult", task: "Task") -> "ProofResult":
        """An endpoint that was never called has not seen the task."""
        scope = self._lean_scope(task.path, asks=result.model_calls > 0)
        return replace(result, lesson=result.lesson and replace(result.lesson, scope=scope))

    def _remember(self, lesson: Lesson | None, trace: Trace) -> None:
        if lesson and self._memory:
            self.learn(lesson)
            learned = ", ".join(schema.id for schema in lesson.learned)
            told = f"This was kept in the memory: {learned}." if learned else "Nothing new was kept in the memory."
            used = ", ".join(name for name in lesson.recalled if name not in lesson.unjudged)
            helped = f" This counts as having helped: {used}." if lesson.success and used else ""
            trace.add("remember", told + helped)

    @contextmanager
    def _task(self, budget: float | Budget | None, on_step: Listener | None) -> Iterator[tuple[Budget, Trace]]:
        """A task that has begun leaves a trace, however it ends."""
        trace = Trace(on_step)
        try:
            yield budget if isinstance(budget, Budget) else Budget(budget), trace
        except EmotError as error:
            if trace.steps:
                trace.add("error", str(error))
            raise
        finally:
            if trace.steps and self.config.keeps_traces:
                trace.save()


def _open_models(config: Config, parts: ExitStack) -> dict[str, Model]:
    """By role. The generator does all that has no model of its own."""
    generator = open_model(config.model, config.base_url, config.reasoning_effort)
    models = {"generator": CachedModel(generator, config.replies) if config.replies else generator}
    named = {"planner": config.planner_model, "verifier": config.verifier_model}
    models |= {role: open_model(name, config.base_url, config.reasoning_effort) for role, name in named.items() if name}
    return {role: parts.enter_context(closing(model)) for role, model in models.items()}


def _load(task: "PathLike | Task", proof_only: bool, allow: Sequence[str] = (), repair: bool = False) -> "Task":
    from pyemot.lean.tasks.formats import checked_axioms, load_task

    loaded = load_task(task, proof_only=proof_only, repair=repair) if isinstance(task, str | os.PathLike) else task
    return replace(
        loaded, allowed=checked_axioms(allow) or loaded.allowed, repair=loaded.repair or (repair and loaded.is_plain)
    )
