"""What all three agents know about a task, and their one way to ask a model."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest

from pyemot import templates
from pyemot.budget import Budget
from pyemot.errors import TooLong, UnavailableError
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents import rules, sketch
from pyemot.lean.solve.agents.findings import Report
from pyemot.lean.solve.retrieval import Lemma, Retrieval
from pyemot.lean.solve.retrieval.surroundings import Surroundings
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission
from pyemot.models import Message, Model, Reply, Request, ask
from pyemot.trace import Trace

_MOST_TESTS = 6
_LONGEST_QUERY = 1500
_LEAST_SIMILARITY = 0.6
_LEMMAS_FOR_A_TASK = 8
_MOST_OPEN_GOALS = 3
_ROOMS = (32_000, 8_000, 2_000)
"""Characters for what surrounds a goal. A model whose context is too small for one gets the next."""


@dataclass(frozen=True)
class Start:
    """What search left: code and proofs that it `found`, and where it stopped. With `faster`, the code is too slow."""

    found: Submission | None = None
    open_goals: tuple[str, ...] = ()
    failure: str = ""
    faster: bool = False
    efficient: bool = False
    """Whether the user asked for efficient code."""
    offered: tuple[str, ...] = ()
    """The statements of lemmas that were proved for other goals."""


class Briefing:
    def __init__(self, checker: Checker, retrieval: Retrieval, trace: Trace) -> None:
        self.checker, self.retrieval, self.trace = checker, retrieval, trace
        self.task, self.budget = checker.task, checker.budget
        self.surroundings = Surroundings(self.task)
        near = [*self.surroundings.definitions, *self.surroundings.goals]
        text = (
            self.task.source if len(self.task.source) < _LONGEST_QUERY else "\n".join(each.text for each in near[::-1])
        )
        statement = " ".join(token.text for token in lexer.tokens(text))
        self.query = (self.task.description or statement)[:_LONGEST_QUERY]
        self.recalled: list[str] = []
        self._facts: dict[str, object] = {}
        self._asked: Counter[str] = Counter()
        self.can_embed = True
        self._rooms = list(_ROOMS)

    @cached_property
    def tactics(self) -> frozenset[str]:
        """Which of the tactics that depend on the version or on Mathlib exist here."""
        return frozenset(text.split()[0] for text in self.checker.tactics(rules.PROBES))

    def gather(self, start: Start) -> None:
        """Retrieve context. This is put off until a model is really needed."""
        task = self.task
        passages, examples = self.passages(self.query), self._examples()
        chosen = self.retrieval.lemmas.premises(task, Submission(), self.budget, _LEMMAS_FOR_A_TASK).values()
        lemmas = list(dict.fromkeys(filter(None, chain(*zip_longest(*chosen)))))[:_LEMMAS_FOR_A_TASK]
        found = start.found and (sketch.code_of(start.found) if start.faster else start.found)
        self.trace.add("retrieve", f"{len(lemmas)} lemmas, {len(passages)} passages, {len(examples)} solutions")
        self._facts = {
            "version": self.checker.workers.toolchain.version,
            "tactics": sorted(self.tactics),
            "missing": sorted({text.split()[0] for text in rules.PROBES} - self.tactics),
            "description": task.description,
            "offered": start.offered,
            "functions": list(dict.fromkeys(hole.declaration for hole in task.code_holes)),
            "theorems": list(dict.fromkeys(hole.declaration or "example" for hole in task.proof_holes)),
            "out_of_reach": sketch.out_of_reach(task),
            "tests": task.tests.replace(" lcProof", " _").splitlines()[:_MOST_TESTS],
            "known": sketch.declared(task, found) if found else "",
            "stuck": () if start.efficient and task.code_holes else start.open_goals[:_MOST_OPEN_GOALS],
            "failure": "" if start.faster else start.failure,
            "faster": start.faster,
            "efficient": start.efficient and bool(task.code_holes),
            "lemmas": lemmas,
            "passages": passages,
            "examples": examples,
        }

    def ask(
        self,
        model: Model,
        role: str,
        max_tokens: int,
        temperature: float,
        *,
        prompt: str = "",
        budget: Budget | None = None,
        **values: object,
    ) -> Reply:
        """A prompt that is sent again gets another seed, whatever other calls run beside it."""
        room = self._rooms[0]
        excerpt = self.surroundings.excerpt(room)
        file = re.sub(r"\n{3,}", "\n\n", sketch.unmarked(excerpt.file)).strip()
        facts = self._facts | {"excerpt": excerpt, "file": file}
        system = templates.render("lean/solve/agents/prompts/system.jinja", role=role, **facts)
        user = templates.render(f"lean/solve/agents/prompts/{prompt or role}.jinja", **facts, **values)
        self._asked[user] += 1
        messages = [Message("system", system), Message("user", user)]
        request = Request(messages, max_tokens, temperature, seed=self._asked[user])
        try:
            return ask(model, request, budget or self.budget, self.trace, role)[0]
        except TooLong:
            if not (smaller := [each for each in _ROOMS if each < room and self.surroundings.excerpt(each) != excerpt]):
                raise
            self._rooms = smaller
            return self.ask(model, role, max_tokens, temperature, prompt=prompt, budget=budget, **values)

    def attempt(self, report: Report | None) -> str:
        """What a report is about, but for the proofs that its findings show."""
        if not report or not report.submission:
            return ""
        if report.is_about_helpers:
            return sketch.declared(self.task, replace(report.submission, helpers=""))
        return sketch.declared(self.task, sketch.code_of(report.submission) if report.unsettled else report.submission)

    def lemmas(self, query: str, limit: int) -> list[Lemma]:
        return self.retrieval.lemmas.search(self.checker.header, query, self.budget, limit)

    def passages(self, query: str, each: int = 3) -> list[str]:
        """Without an embedding model, the agents work on with lemmas alone."""
        try:
            return self.retrieval.passages.search(query, self.budget, each) if self.can_embed else []
        except UnavailableError as error:
            self.can_embed = False
            self.trace.add("retrieve", f"no passages or solutions: {error}")
            return []

    def _examples(self) -> list[str]:
        memory = self.retrieval.memory if self.can_embed else None
        entries = memory.recall("lean", self.query, k=2, kind="example") if memory else []
        schemas = [entry.schema for entry in entries if entry.similarity >= _LEAST_SIMILARITY]
        self.recalled = [schema.id for schema in schemas]
        return [sketch.unmarked(schema.solution) for schema in schemas]
