"""What a Lean tool works on: a text, or a file of the project that it may also write to."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.lean.runtime.projects import find_project
from pyemot.lean.solve import delivery
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import formats, inplace
from pyemot.lean.tasks.choosing import Choice, choose
from pyemot.lean.tasks.task import Task
from pyemot.service import operations
from pyemot.service.shapes import ProveRequest


@dataclass(frozen=True)
class Target:
    text: str
    path: str
    name: str
    line: int | None
    in_place: bool
    description: str
    tests: str
    proof_only: bool

    def load(self, engine: Engine) -> Task:
        if bool(self.text) == bool(self.path):
            raise InputError("Give either `path`, a file of the project, or `task`, a file's text.")
        if self.in_place and not self.path:
            raise InputError("`in_place` needs a `path`.")
        if self.path and self.tests:
            raise InputError("`tests` go with `task`. A file's tests are its own `#guard` lines.")
        if self.path:
            file = _inside(find_project(engine.config.project) or Path.cwd().resolve(), self.path)
            task = replace(formats.load_task(file, proof_only=self.proof_only), description=self.description)
        else:
            given = {"description": self.description, "tests": self.tests, "proof_only": self.proof_only}
            task = operations.task_of(ProveRequest.model_validate({"task": self.text} | given))
        if self.in_place:
            inplace.check_writable(task)
        choices: list[Choice] = [self.name] if self.name else []
        return choose(task, choices if self.line is None else [*choices, self.line])

    def deliver(self, engine: Engine, task: Task, result: ProofResult) -> dict[str, Any]:
        """The record. It holds the file's new text unless that has been written."""
        result = delivery.in_place(task, result, engine.config.project) if self.in_place else result
        return result.record() if result.file or result.partial_file else operations.proof_record(result)


def _inside(root: Path, path: str) -> Path:
    """Links are followed first. Dependencies, under .lake, are not the project's own."""
    if "\0" in path or not path.endswith(".lean"):
        raise InputError(f"{path!r} is not a .lean file.")
    file = (root / path).resolve()
    if not file.is_relative_to(root) or ".lake" in file.relative_to(root).parts or file.suffix != ".lean":
        raise InputError(f"{path} is not a file of the project at {root}.")
    return file
