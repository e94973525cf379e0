"""Runs the Lean agent over a folder of tasks. A task counts when it is verified and then passes its hidden tests."""

import fnmatch
import os
import sys
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from functools import partial
from importlib.metadata import version
from pathlib import Path

from pyemot import lean, paths, trace
from pyemot.bench import baseline, timing
from pyemot.bench.runs import Run, source_digest
from pyemot.budget import Budget
from pyemot.config import Config
from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jobs import runner
from pyemot.jobs.job import Done
from pyemot.jobs.journal import digest
from pyemot.jobs.pool import open_pool
from pyemot.jsonl import Record
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks.formats import find_tasks, load_task, task_id
from pyemot.lean.tasks.task import Task
from pyemot.memory import Memory

_SOURCES = (".py", ".lean", ".jinja", ".md")
_PLACES = {"trace": "traces/{}.md", "file": "files/{}.lean", "partial_file": "files/{}.lean"}
"""A job returns these fields' texts, since it may run on another computer. They are written to the run's folder."""


@dataclass(frozen=True)
class Conditions:
    """What can change a result, beside the engine's configuration. `memory` is "empty", "none" or a file to copy."""

    suite: str
    data: str
    budget: float
    proof_only: bool
    hide_tests: bool
    use_model: bool
    memory: str
    baseline: bool


def select(data: Path, only: str | None, limit: int | None) -> list[Path]:
    tasks = find_tasks([data / "tasks" if (data / "tasks").is_dir() else data])
    if repeated := [name for name, count in Counter(map(task_id, tasks)).items() if count > 1]:
        raise InputError(f"{data} holds two tasks named {repeated[0]}.")
    if only:
        patterns = only.replace(",", " ").split()
        tasks = [path for path in tasks if any(fnmatch.fnmatch(task_id(path), pattern) for pattern in patterns)]
    if not tasks:
        raise InputError(f"No task in {data} matches {only}.")
    return tasks[:limit]


def begin(conditions: Conditions, config: Config, folder: Path | None) -> Run:
    """The Lean half's source is among the settings, so that an edited search never resumes an older run."""
    files = Path(lean.__file__).parent.rglob("*.*")
    source = source_digest(file for file in files if file.suffix in _SOURCES and ".lake" not in file.parts)
    manifest = {"pyemot": version("pyemot"), "source": source} | asdict(conditions)
    manifest |= {name: getattr(config, name) for name in ("model", "planner_model", "verifier_model")}
    whole = config.portable()
    manifest |= {"project": whole.project and str(whole.project), "documents": list(map(str, whole.documents))}
    run = Run((folder or paths.home() / "runs" / f"{conditions.suite}-{digest(manifest)[:8]}").absolute())
    run.begin(manifest)
    return run


def measure(
    run: Run, tasks: Sequence[Path], conditions: Conditions, config: Config, jobs: int | None, scheduler: str | None
) -> list[Record]:
    """Measure the tasks that have no record yet, and return the records of all of them."""
    with (
        Engine.from_config(replace(config, memory=_memory(run, conditions.memory), keeps_traces=False)) as engine,
        run.journal(engine) as journal,
        open_pool(engine, jobs, scheduler, os.cpu_count() or 1) as pool,
    ):
        done = {record["id"]: record for record in run.records()}
        todo = [path for path in tasks if task_id(path) not in done]
        results = runner.run((_ticket(path, conditions) for path in todo), pool, journal, conditions.budget)
        for count, (ticket, record) in enumerate(results, len(tasks) - len(todo) + 1):
            for field, text in record.pop("texts", {}).items():
                path = run.folder / _PLACES[field].format(ticket.subject)
                path.parent.mkdir(exist_ok=True)
                path.write_text(text, encoding="utf-8", errors="replace")
                record[field] = str(path)
            run.append(record)
            done[ticket.subject] = record
            status = record["status"] if record.get("hidden_tests", "passed") == "passed" else "failed its hidden tests"
            print(f"[{count}/{len(tasks)}] {ticket.subject}: {status}, {record['seconds']:.1f} s", file=sys.stderr)
    return [done[task_id(path)] for path in tasks]


def _ticket(path: Path, conditions: Conditions) -> runner.Ticket[str]:
    name = task_id(path)
    try:
        task = load_task(path, proof_only=conditions.proof_only)
    except InputError as error:
        return runner.Ticket(name, record=ProofResult(name, "invalid", reason=str(error)).record() | {"solved": False})
    return runner.Ticket(name, name, partial(_measure_task, task, conditions))


def _measure_task(task: Task, conditions: Conditions, engine: Engine, budget: Budget) -> Done:
    """The hidden tests are run on the record, as a user would check it."""
    steps: list[trace.Step] = []
    hidden, use_model = conditions.hide_tests, conditions.use_model
    result = engine.prove(
        task, use_model=use_model, hide_tests=hidden, budget=budget, on_step=steps.append, remember=False
    )
    record = result.record() | {"solved": result.verified}
    if result.verified and hidden and (task.tests or "#guard" in task.source):
        tested = engine.check(task, record, budget=conditions.budget)
        record |= {"solved": tested.verified, "hidden_tests": "passed" if tested.verified else tested.reason}
    record |= timing.times_of_tests(engine.toolchain(task.path), task, result)
    if conditions.baseline and not task.code_holes and result.status != "invalid":
        record["baseline"] = baseline.attempt(engine.toolchain(task.path), task, conditions.budget)
    texts = {"trace": trace.markdown(steps), "file": result.text, "partial_file": result.partial_text}
    return record | {"texts": {field: text for field, text in texts.items() if text}}, result.lesson


def _memory(run: Run, start: str) -> Path | None:
    path = run.folder / "memory.sqlite"
    if start not in ("none", "empty") and not path.exists():
        if not Path(start).is_file():
            raise InputError(f"{start} does not exist.")
        with closing(Memory(Path(start))) as source:
            source.snapshot(path)
    return None if start == "none" else path
