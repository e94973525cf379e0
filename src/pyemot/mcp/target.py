"""What a Lean tool works on: a text, or a file of the project that it may also write to."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pyemot.engine import Engine
from pyemot.errors import InputError
from pyemot.jsonl import Record
from pyemot.lean.solve import delivery
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import formats, inplace
from pyemot.lean.tasks.choosing import Choice, choose
from pyemot.lean.tasks.task import Task
from pyemot.mcp.brief import brief
from pyemot.mcp.workspace import Workspace
from pyemot.service import operations
from pyemot.service.shapes import ProveRequest


@dataclass(frozen=True)
class Target:
    text: str
    path: str
    name: str
    line: int | None
    in_place: bool
    tests: str
    proof_only: bool
    allow: Sequence[str]
    full: bool
    description: str = ""
    repair: bool = False

    def file(self, workspace: Workspace) -> Path | None:
        if bool(self.text) == bool(self.path):
            raise InputError("Give either `path`, a file of the project, or `task`, a file's text.")
        if self.in_place and not self.path:
            raise InputError("`in_place` needs a `path`.")
        if self.path and self.tests:
            raise InputError("`tests` go with `task`. A file's tests are its own `#guard` lines.")
        file = workspace.find(self.path) if self.path else None
        if file and file.suffix != ".lean":
            raise InputError(f"{self.path!r} is not a .lean file. `audit` lists the files that have work left.")
        return file

    def load(self, file: Path | None) -> Task:
        if file:
            task = formats.load_task(file, proof_only=self.proof_only, repair=self.repair)
            task = replace(task, description=self.description, allowed=formats.checked_axioms(self.allow))
        else:
            given = {name: getattr(self, name) for name in ("description", "tests", "proof_only", "allow", "repair")}
            task = operations.task_of(ProveRequest.model_validate({"task": self.text} | given))
        if self.in_place:
            inplace.check_writable(task)
        choices: list[Choice] = [self.name] if self.name else []
        return choose(task, choices if self.line is None else [*choices, self.line])

    def deliver(self, engine: Engine, task: Task, result: ProofResult, extra: Record | None = None) -> Record:
        result = delivery.in_place(task, result, engine.config.project) if self.in_place else result
        record = operations.proof_record(result) | (extra or {})
        record = record if self.full else brief(record, task.source, self.path)
        if self.path and result.status == "invalid" and not (self.repair or result.goals):
            record["next"] = "If the error is in a theorem's proof, call `prove` with `repair: true`."
        return record | ({"written": bool(result.file or result.partial_file)} if self.in_place else {})
