"""Runs the Lean agent over a folder of tasks. A task counts when it is verified and then passes its hidden tests."""

import fnmatch
import hashlib
import json
import os
import sys
from collections import Counter
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from pyemot import lean, paths
from pyemot.bench import baseline, timing
from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.jsonl import read_objects
from pyemot.lean.solve.prover import Prover
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks.formats import find_tasks, load_task, task_id
from pyemot.lean.tasks.task import Task
from pyemot.memory import Lesson, Memory
from pyemot.models import open_model
from pyemot.trace import Trace

FORMAT = 1
_SOURCES = (".py", ".lean", ".jinja", ".md")
Record = dict[str, Any]
Outcome = tuple[Record, Lesson | None]


@dataclass(frozen=True)
class Settings:
    """Whatever can change a result. `memory` is "empty", "none" or a file to start from."""

    suite: str
    data: str
    budget: float
    proof_only: bool
    hide_tests: bool
    use_model: bool
    model: str | None
    planner_model: str | None
    verifier_model: str | None
    project: str | None
    documents: list[str]
    memory: str
    baseline: bool = False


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


def open_prover(settings: Settings, base_url: str | None, memory: Memory | None, stack: ExitStack) -> Prover:
    names = {"generator": settings.model, "planner": settings.planner_model, "verifier": settings.verifier_model}
    wanted = {role: name for role, name in names.items() if settings.use_model and (name or role == "generator")}
    models = {role: stack.enter_context(closing(open_model(name, base_url))) for role, name in wanted.items()}
    project = Path(settings.project) if settings.project else None
    return stack.enter_context(Prover(memory, project=project, documents=list(map(Path, settings.documents)), **models))


def measure(prover: Prover, path: Path, settings: Settings, folder: Path, budget: Budget) -> Outcome:
    """One task's record, and its lesson."""
    try:
        task = load_task(path, proof_only=settings.proof_only)
    except InputError as error:
        return unreadable(path, error)
    return measure_task(prover, task, settings, folder, budget)


def unreadable(path: Path, error: InputError) -> Outcome:
    return ProofResult(task_id(path), "invalid", reason=str(error)).record() | {"solved": False}, None


def measure_task(prover: Prover, task: Task, settings: Settings, folder: Path, budget: Budget) -> Outcome:
    """The hidden tests are run on the record, as a user would check it."""
    trace = Trace()
    trace.path = folder / "traces" / f"{task.id}.md"
    try:
        result = prover.prove(task, budget, trace, hide_tests=settings.hide_tests).save(folder / "files")
    finally:
        trace.save()
    record = result.record() | {"solved": result.verified}
    if result.verified and settings.hide_tests and task.tests:
        tested = prover.check(task, record, Budget(settings.budget), Trace())
        record |= {"solved": tested.verified, "hidden_tests": "passed" if tested.verified else tested.reason}
    record |= timing.times_of_tests(prover.toolchain_for(task.path), task, result)
    if settings.baseline and not task.code_holes and result.status != "invalid":
        record["baseline"] = baseline.attempt(prover.toolchain_for(task.path), task, settings.budget)
    return record, result.lesson


def source_digest() -> str:
    """Of the Lean half as it is installed, so that an edited search never resumes an older run."""
    root = Path(lean.__file__).parent
    files = sorted(file for file in root.rglob("*.*") if file.suffix in _SOURCES and ".lake" not in file.parts)
    return hashlib.sha256(b"\0".join(file.read_bytes() for file in files)).hexdigest()[:16]


class Run:
    """A folder with the settings, a record for each task, the finished files, the traces and the run's own memory."""

    def __init__(self, settings: Settings, folder: Path | None) -> None:
        self.settings = settings
        self._manifest = {"format": FORMAT, "pyemot": version("pyemot"), "source": source_digest()} | asdict(settings)
        digest = hashlib.sha256(json.dumps(self._manifest).encode()).hexdigest()[:8]
        self.folder = (folder or paths.home() / "runs" / f"{settings.suite}-{digest}").absolute()
        self._results = self.folder / "results.jsonl"

    def complete(
        self, tasks: Sequence[Path], jobs: int | None, base_url: str | None, scheduler: str | None = None
    ) -> list[Record]:
        """Measure the tasks that have no record yet, and return the records of all of them."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.folder / ".lock", timeout=0))
            except Timeout:
                raise InputError(f"Another run is writing to {self.folder}.") from None
            done = self._take_up()
            memory = self._memory(stack)
            todo = [path for path in tasks if task_id(path) not in done]
            if scheduler:
                from pyemot.cluster import proofs

                cluster = proofs.open_cluster(scheduler, self.settings, base_url, memory, jobs)
                outcomes = proofs.outcomes(stack.enter_context(closing(cluster)), todo, self.settings, self.folder)
            else:
                prover = open_prover(self.settings, base_url, memory, stack)
                outcomes = self._outcomes(prover, todo, jobs or os.cpu_count() or 1)
            stack.enter_context(closing(outcomes))
            for count, (record, lesson) in enumerate(outcomes, len(tasks) - len(todo) + 1):
                self._append(record)
                if memory and lesson:
                    memory.apply(lesson, once=record["id"])
                done[record["id"]] = record
                status = "failed its hidden tests" if record.get("hidden_tests", "passed") != "passed" else ""
                line = f"[{count}/{len(tasks)}] {record['id']}: {status or record['status']}, {record['seconds']:.1f} s"
                print(line, file=sys.stderr)
        return [done[task_id(path)] for path in tasks]

    def _outcomes(self, prover: Prover, todo: Sequence[Path], jobs: int) -> Generator[Outcome, None, None]:
        """A task starts, and so does its clock, only when a core is free and earlier lessons are applied."""
        waiting = list(reversed(todo))
        running: dict[Future[Outcome], Budget] = {}
        with ThreadPoolExecutor(jobs) as pool:
            try:
                while waiting or running:
                    while waiting and len(running) < jobs:
                        budget = Budget(self.settings.budget)
                        running[pool.submit(measure, prover, waiting.pop(), self.settings, self.folder, budget)] = (
                            budget
                        )
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        del running[future]
                        yield future.result()
            finally:
                for budget in running.values():
                    budget.cancel()

    def _take_up(self) -> dict[str, Record]:
        """The records so far. A last line that a crash cut short is dropped."""
        path = self.folder / "run.json"
        if not path.exists():
            path.with_suffix(".partial").write_text(json.dumps(self._manifest, indent=2) + "\n", encoding="utf-8")
            path.with_suffix(".partial").replace(path)
        stored = {}
        with suppress(ValueError, TypeError):
            stored = dict(json.loads(path.read_bytes()))
        if changed := [name for name, value in self._manifest.items() if stored.get(name) != value]:
            raise InputError(f"{self.folder} holds a run with another {changed[0]}. Choose a new folder with --out.")
        with self._results.open("a+b") as file:
            file.seek(0)
            file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
        return {record["id"]: record for _, record in read_objects(self._results)}

    def _append(self, record: Record) -> None:
        with self._results.open("a", encoding="utf-8") as file:
            file.write(json.dumps(record) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def _memory(self, stack: ExitStack) -> Memory | None:
        if self.settings.memory == "none":
            return None
        path = self.folder / "memory.sqlite"
        if self.settings.memory != "empty" and not path.exists():
            if not Path(self.settings.memory).is_file():
                raise InputError(f"{self.settings.memory} does not exist.")
            with closing(Memory(Path(self.settings.memory))) as source:
                source.snapshot(path)
        return stack.enter_context(closing(Memory(path)))
