"""What the agents have proved for a goal. It outlives their plans, and in a file beside the memory their run."""

import hashlib
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter

from pyemot import paths
from pyemot.lean.solve.agents import sketch
from pyemot.lean.solve.recollection import Shape
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Memory

_STORED = TypeAdapter(tuple[list[str], Submission | None])


@dataclass
class Shelf:
    """Nothing on it is trusted: each text is guarded and checked again wherever it is used."""

    path: Path | None = None
    lemmas: list[str] = field(default_factory=list)
    attempt: Submission | None = None
    """The last one whose code passed."""
    is_finished: bool = False
    problem: str = ""
    """Why it could not be saved."""
    common: list[str] = field(default_factory=list)
    """The lemmas that were proved for any of the project's goals."""

    def add(self, lemma: str) -> None:
        if lemma not in self.lemmas:
            self.lemmas.append(lemma)
            self._share([lemma])
            self._save()

    def keep(self, attempt: Submission, *, is_finished: bool = False) -> None:
        self.attempt, self.is_finished = attempt, is_finished
        self._share(sketch.blocks(attempt.lemmas) if is_finished else [])
        self._save()

    def proofs_of(self, lemma: str) -> list[str]:
        """Lemmas that state the same, under its name, the latest first."""
        name, claim = sketch.name_of(lemma), sketch.claim(lemma)
        same = (other for other in reversed(self.lemmas) if sketch.claim(other) == claim)
        return [lexer.rename(other, {sketch.name_of(other): name}) for other in same]

    def beside(self, names: set[str]) -> dict[str, str]:
        """The latest lemma of each name that is still free."""
        return {name: lemma for lemma in self.lemmas if (name := sketch.name_of(lemma)) not in names}

    def _share(self, lemmas: list[str]) -> None:
        self.common += [lemma for lemma in lemmas if sketch.is_theorem(lemma) and lemma not in self.common]

    def _save(self) -> None:
        """At once and in one step, since the process may be killed at any time."""
        if not self.path:
            return
        new = self.path.with_suffix(f".{uuid.uuid4().hex}")
        try:
            paths.make_private(self.path.parent)
            new.write_bytes(_STORED.dump_json((self.lemmas, self.attempt)))
            new.replace(self.path)
        except OSError as error:
            self.problem = f"The unfinished proof could not be saved in {self.path.parent}: {error.strerror}."


class Shelves:
    """Those that one task opens. Without a memory, they last as long as the task."""

    def __init__(self, memory: Memory | None, common: list[str]) -> None:
        self.common = common
        self.folder = memory.drafts if memory else None
        self.opened: list[Shelf] = []

    def open(self, goal: Task, *, faster: bool) -> Shelf:
        """What the last run on this very goal left. A file that cannot be read counts as none."""
        shape = Shape(goal, alone=True)
        key = hashlib.sha256("\0".join([str(faster), shape.title, *shape.tokens]).encode()).hexdigest()[:24]
        shelf = Shelf(self.folder / f"{key}.json" if self.folder else None, common=self.common)
        if shelf.path:
            with suppress(OSError):  # before drafts had a folder for each scope, they lay one level up
                if (unscoped := shelf.path.parent.with_name(shelf.path.name)).is_file():
                    paths.make_private(shelf.path.parent)
                    unscoped.replace(shelf.path)
            with suppress(OSError, ValueError):
                shelf.lemmas, shelf.attempt = _STORED.validate_json(shelf.path.read_bytes())
        self.opened.append(shelf)
        return shelf

    def clear_finished(self) -> None:
        """For a task that has had its verdict."""
        for shelf in self.opened:
            if shelf.path and shelf.is_finished:
                with suppress(OSError):
                    shelf.path.unlink()
