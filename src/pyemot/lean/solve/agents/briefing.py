"""What all three agents know about a task, and their one way to ask a model."""

from functools import cached_property

from pyemot import templates
from pyemot.errors import UnavailableError
from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents import rules
from pyemot.lean.solve.retrieval import Lemma, Retrieval
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission
from pyemot.models import Message, Model, Reply, Request, ask
from pyemot.trace import Trace

_MOST_TESTS = 6
_LEAST_SIMILARITY = 0.35


class Briefing:
    def __init__(self, checker: Checker, retrieval: Retrieval, trace: Trace) -> None:
        self.checker, self.retrieval, self.trace = checker, retrieval, trace
        self.task, self.budget = checker.task, checker.budget
        statement = " ".join(token.text for token in lexer.tokens(self.task.source))
        self.query = (self.task.description or statement)[:1500]
        self.recalled: list[str] = []
        self._facts: dict[str, object] = {}
        self._calls = 0
        self.can_embed = True

    @cached_property
    def tactics(self) -> frozenset[str]:
        """Which of the tactics that depend on the version or on Mathlib exist here."""
        return frozenset(text.split()[0] for text in self.checker.tactics(rules.PROBES))

    def gather(self, known: Submission | None, failure: str, *, faster: bool) -> None:
        """Retrieve context. This is put off until a model is really needed."""
        task = self.task
        passages, examples = self.passages(self.query), self._examples()
        lemmas = self.lemmas(" ".join(token.text for token in lexer.tokens(task.source)), 10)
        self.trace.add("retrieve", f"{len(lemmas)} lemmas, {len(passages)} passages, {len(examples)} solutions")
        self._facts = {
            "version": self.checker.workers.toolchain.version,
            "tactics": sorted(self.tactics),
            "missing": sorted({text.split()[0] for text in rules.PROBES} - self.tactics),
            "description": task.description,
            "file": task.render().strip(),
            "functions": list(dict.fromkeys(hole.declaration for hole in task.code_holes)),
            "theorems": list(dict.fromkeys(hole.declaration or "example" for hole in task.proof_holes)),
            "tests": task.tests.replace(" lcProof", " _").splitlines()[:_MOST_TESTS],
            "known": "\n\n".join([known.helpers, *known.code]).strip() if known else "",
            "failure": "" if faster else failure,
            "faster": faster,
            "lemmas": lemmas,
            "passages": passages,
            "examples": examples,
        }

    def ask(self, model: Model, role: str, max_tokens: int, temperature: float, **values: object) -> Reply:
        system = templates.render("lean/solve/agents/prompts/system.jinja", role=role, **self._facts)
        user = templates.render(f"lean/solve/agents/prompts/{role}.jinja", **self._facts, **values)
        self._calls += 1
        request = Request([Message("system", system), Message("user", user)], max_tokens, temperature, seed=self._calls)
        return ask(model, request, self.budget, self.trace, role)[0]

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
        return [schema.solution for schema in schemas]
