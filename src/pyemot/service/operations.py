"""What the server and the MCP tools ask of the engine. They block. A request holds content, never a path."""

import heapq
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError, OutOfTime
from pyemot.jsonl import Record
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.spec import wish
from pyemot.lean.tasks.formats import checked_axioms, parse_task
from pyemot.lean.tasks.task import Task
from pyemot.memory import Domain, Entry, Memory, search
from pyemot.memory.exchange import own_entry, to_record
from pyemot.memory.scope import describe
from pyemot.service.shapes import CheckRequest, CorrectRequest, ProveRequest, SchemaRequest, SolveRequest, SpecRequest
from pyemot.trace import Listener
from pyemot.wordmath import rules

_VETTING_SECONDS = 20.0


def solve(engine: Engine, request: SolveRequest, budget: Budget, on_step: Listener) -> Record:
    options: dict[str, Any] = {"method": request.method, "id": str(request.id), "expect": request.expect}
    return engine.solve(request.question, key=request.key, budget=budget, on_step=on_step, **options).record()


def correct(engine: Engine, request: CorrectRequest, budget: Budget, on_step: Listener) -> Record:
    question, answer = request.question, request.answer
    return asdict(engine.correct(question, answer, because=request.because, budget=budget, on_step=on_step))


def prove(engine: Engine, request: ProveRequest, budget: Budget, on_step: Listener) -> Record:
    task, use_model = task_of(request), request.use_model
    result = engine.prove(task, use_model=use_model, faster=request.faster, budget=budget, on_step=on_step)
    return proof_record(result) | spec_faults(engine, task, result)


def spec_faults(engine: Engine, task: Task, result: ProofResult) -> Record:
    """Where no code was found for a function, its spec is tested: it may be impossible, or at odds with a test."""
    if result.status not in ("unproved", "timeout") or len(task.code_holes) != 1 or task.format != "file":
        return {}
    try:
        wanted = wish.parse(task.source, tests=task.tests, fewest_examples=0)
        wanted = replace(wanted, task=replace(wanted.task, path=task.path))
        tested = engine.spec(wanted, use_model=False, budget=_VETTING_SECONDS) if wanted.theorems else None
    except (InputError, OutOfTime):
        return {}
    return {"spec_faults": list(tested.faults)} if tested and tested.faults else {}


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
    given = request.model_dump(include={"id", "description", "tests", "proof_only", "repair"})
    return replace(parse_task(request.task, **given), allowed=checked_axioms(request.allow))


def add(memory: Memory, request: SchemaRequest) -> Record:
    entry = own_entry(request.model_dump())
    change = rules.add(memory, entry)
    return _shown(memory.get(entry.schema.id)) | asdict(change)


def forget(memory: Memory, schema_id: str) -> Record:
    return asdict(rules.forget(memory, schema_id)) | _shown(memory.get(schema_id))


def restore(memory: Memory, schema_id: str) -> Record:
    return asdict(rules.restore(memory, schema_id)) | _shown(memory.get(schema_id))


def erase(memory: Memory, schema_id: str) -> Record:
    return asdict(rules.erase(memory, [schema_id]))


def _shown(entry: Entry) -> Record:
    return to_record(entry) | {"shown_to": describe(entry.audience)}


def browse(
    memory: Memory, query: str, domain: Domain | None, offset: int, limit: int, *, yours_first: bool = False
) -> Record:
    """The schemas that hold every word of the query, most active first and archived ones last."""
    total = 0

    def counted() -> Iterator[Entry]:
        nonlocal total
        for entry in search.matching(memory, query, domain):
            total += 1
            yield entry

    def rank(entry: Entry) -> tuple[object, ...]:
        return entry.archived, yours_first and entry.schema.origin != "user", *search.by_activity(entry)

    best = heapq.nsmallest(offset + limit, counted(), key=rank)
    return {"total": total, "schemas": [_shown(entry) for entry in best[offset:]]}
