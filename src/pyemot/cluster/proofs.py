"""The Lean benchmarks on a cluster. Tasks go out as content, and traces and finished files come back."""

import tempfile
from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from pyemot.bench.lean import Outcome, Settings, measure_task, open_prover, unreadable
from pyemot.budget import Budget
from pyemot.cluster.coordinator import Cluster
from pyemot.cluster.openers import model_options
from pyemot.errors import InputError
from pyemot.lean.solve.prover import Prover
from pyemot.lean.tasks.formats import load_task
from pyemot.lean.tasks.task import Task
from pyemot.memory import Memory

_FILES = {"trace": "traces", "file": "files"}  # a record's field, and the run's folder for it

Parcel = tuple[Outcome, dict[str, bytes]]


def open_cluster(
    address: str, settings: Settings, base_url: str | None, memory: Memory | None, jobs: int | None
) -> Cluster[Prover]:
    model = model_options(settings.model, base_url)
    return Cluster(address, partial(_open, replace(settings, model=model["model"]), model["base_url"]), memory, jobs)


def outcomes(
    cluster: Cluster[Prover], todo: Sequence[Path], settings: Settings, folder: Path
) -> Generator[Outcome, None, None]:
    """Each task's outcome, as it ends."""
    waiting = list(reversed(todo))
    running: set[Future[Parcel]] = set()
    while waiting or running:
        while waiting and len(running) < cluster.size:
            path = waiting.pop()
            try:
                task = load_task(path, proof_only=settings.proof_only)
            except InputError as error:
                yield unreadable(path, error)
            else:
                running.add(cluster.submit(partial(_measure, task, settings), settings.budget))
        ended, running = wait(running, 1, FIRST_COMPLETED)
        yield from (_unpacked(future.result(), folder) for future in ended)
        cluster.check()


def _open(settings: Settings, base_url: str | None, copy: Path, stack: ExitStack) -> Prover:
    memory = None if settings.memory == "none" else stack.enter_context(closing(Memory(copy)))
    return open_prover(settings, base_url, memory, stack)


def _measure(task: Task, settings: Settings, prover: Prover, budget: Budget) -> Parcel:
    with tempfile.TemporaryDirectory() as scratch:
        record, lesson = measure_task(prover, task, settings, Path(scratch), budget)
        return (record, lesson), {field: Path(record[field]).read_bytes() for field in _FILES if record.get(field)}


def _unpacked(parcel: Parcel, folder: Path) -> Outcome:
    (record, lesson), contents = parcel
    for field, content in contents.items():
        path = folder / _FILES[field] / Path(record[field]).name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
        record[field] = str(path)
    return record, lesson
