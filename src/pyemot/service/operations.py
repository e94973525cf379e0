"""What the server and the MCP tools ask of the engine. They block. A request holds content, never a path."""

import heapq
from collections.abc import Iterator
from typing import Any

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.spec import wish
from pyemot.lean.tasks.formats import parse_task
from pyemot.lean.tasks.task import Task
from pyemot.memory import Domain, Entry, Memory, search
from pyemot.memory.exchange import to_record
from pyemot.service.shapes import CheckRequest, ProveRequest, SolveRequest, SpecRequest
from pyemot.trace import Listener


def solve(engine: Engine, request: SolveRequest, budget: Budget, on_step: Listener) -> Record:
    options: dict[str, Any] = {"method": request.method, "id": str(request.id), "expect": request.expect}
    return engine.solve(request.question, key=request.key, budget=budget, on_step=on_step, **options).record()


def prove(engine: Engine, request: ProveRequest, budget: Budget, on_step: Listener) -> Record:
    task, use_model = task_of(request), request.use_model
    return proof_record(engine.prove(task, use_model=use_model, faster=request.faster, budget=budget, on_step=on_step))


def check(engine: Engine, request: CheckRequest, budget: Budget, on_step: Listener) -> Record:
    solution = {name: getattr(request, name) for name in ("code", "proof", "helpers", "lemmas")}
    return proof_record(engine.check(task_of(request), solution, budget=budget, on_step=on_step))


def spec(engine: Engine, request: SpecRequest, budget: Budget, on_step: Listener) -> Record:
    task = wish.parse(request.task, id=request.id, description=request.description, tests=request.tests)
    return engine.spec(task, use_model=request.use_model, budget=budget, on_step=on_step).record()


def proof_record(result: ProofResult) -> Record:
    return (
        result.record() | {"text": result.text} | ({"partial_text": result.partial_text} if result.partial_text else {})
    )


def task_of(request: ProveRequest | CheckRequest) -> Task:
    if len(request.task.split()) <= 1:
        raise InputError("`task` takes the text of a Lean file, not a name or a path.")
    description = request.description if isinstance(request, ProveRequest) else ""
    return parse_task(
        request.task, id=request.id, description=description, tests=request.tests, proof_only=request.proof_only
    )


def browse(memory: Memory, query: str, domain: Domain | None, offset: int, limit: int) -> Record:
    """The schemas that hold every word of the query, most active first and archived ones last."""
    total = 0

    def counted() -> Iterator[Entry]:
        nonlocal total
        for entry in search.matching(memory, query, domain):
            total += 1
            yield entry

    best = heapq.nsmallest(offset + limit, counted(), key=search.by_activity)
    return {"total": total, "schemas": [to_record(entry) for entry in best[offset:]]}
