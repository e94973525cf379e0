"""What proving or checking one task comes to."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pyemot import outputs
from pyemot.errors import InputError
from pyemot.lean.tasks.inplace import Edit
from pyemot.lean.tasks.task import Submission

if TYPE_CHECKING:
    from pyemot.memory import Lesson

Status = Literal["verified", "unproved", "refuted", "rejected", "timeout", "invalid"]
GoalStatus = Literal["verified", "refuted", "unproved", "timeout", "blocked", "unspecified"]
_ALWAYS = ("id", "status", "code", "proof", "file", "seconds", "model_calls")
_UNRECORDED = ("text", "partial_text", "origin", "edits", "unwritten", "submission", "lesson")


@dataclass(frozen=True)
class ProofResult:
    """`code`, `proof` and `text` are None unless the status is `verified`.

    `code` and `proof` are exactly what stands in the holes. Where a task has several, `holes` lists them in order.
    """

    id: str
    status: Status
    code: str | None = None
    proof: str | None = None
    helpers: str = ""
    lemmas: str = ""
    holes: dict[str, list[str]] = field(default_factory=dict)
    text: str | None = field(default=None, repr=False)
    """The finished Lean file."""
    file: str | None = None
    goals: tuple[dict[str, Any], ...] = ()
    """One for each declaration that had a hole: its `name`, `line`, `status` and `seconds`, and what else applies."""
    added: tuple[dict[str, Any], ...] = ()
    """One for each lemma and helper that search or a model added: its `name`, `line`, `status` and `text`."""
    elsewhere: tuple[dict[str, Any], ...] = ()
    """The goals of other files that were worked on with the code: `file`, `name`, `line`, `status`, `needs`."""
    partial_text: str | None = field(default=None, repr=False)
    """The file with the verified goals filled, when others stay open."""
    partial_file: str | None = None
    origin: str = field(default="", repr=False)
    """The task's own file."""
    edits: tuple[Edit, ...] = field(default=(), repr=False)
    """What writes the verified goals into it."""
    unwritten: bool = field(default=False, repr=False)
    """Whether that was asked for, and failed."""
    reason: str = ""
    diff: str = ""
    """After a repair, what was changed."""
    counterexample: dict[str, Any] = field(default_factory=dict)
    unproved_code: str = ""
    """The best code found, when nothing was proved about it."""
    draft: dict[str, Any] = field(default_factory=dict)
    """A draft that could not be finished, as mended, with `sorry` at its open goals."""
    method: str = ""
    """Where a verified solution came from: `memory`, `repair`, `search`, `model` or `given`."""
    growth: str = ""
    """How the code's work grew with its inputs, from `sublinear` to `worse than cubic`, if it could be measured."""
    slow: bool = False
    """Whether some of the code measured quadratic or worse."""
    weak: tuple[dict[str, Any], ...] = ()
    """For each function whose spec accepted a second result: the `inputs`, its own `result` and the `other`."""
    axioms: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()
    """The axioms that the user trusted, beside the standard ones."""
    tests_passed: int = 0
    candidates: int = 0
    lean_version: str = ""
    dropped_imports: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()
    model_calls: int = 0
    seconds: float = 0.0
    trace: str | None = None
    submission: Submission | None = field(default=None, repr=False)
    """What was verified."""
    lesson: "Lesson | None" = field(default=None, repr=False)

    @property
    def verified(self) -> bool:
        return self.status == "verified"

    def record(self) -> dict[str, Any]:
        """The result as JSON. What does not apply is left out, but for the keys that every record has."""
        values = {name: value for name, value in vars(self).items() if name not in _UNRECORDED}
        kept = {name: value for name, value in values.items() if value or name in _ALWAYS}
        return {name: list(value) if isinstance(value, tuple) else value for name, value in kept.items()}

    def save(self, folder: str | os.PathLike[str], name: str = "") -> "ProofResult":
        """Write what is verified into a folder, as the id or `name`. The result gets `file` or `partial_file` set.

        A file of that name is replaced only if pyemot wrote it. Otherwise this raises `InputError`.
        """
        if (text := self.text or self.partial_text) is None:
            return self
        name = name or self.id
        if Path(name).name != name:
            raise InputError(f"{name!r} cannot name a file.")
        path = Path(folder, f"{name}.lean").absolute()
        outputs.write(path, text)
        return self.written_to(path)

    def refused(self, why: str) -> "ProofResult":
        """The result, after it could not be written."""
        return replace(self, notes=(*self.notes, why), unwritten=True)

    def written_to(self, path: Path) -> "ProofResult":
        return replace(self, file=str(path)) if self.text else replace(self, partial_file=str(path))
