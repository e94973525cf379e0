"""What joins the graphs of a project's files into one: the goals proved so far, and the names that lemmas took."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.solve.goals import Candidate, Unit
from pyemot.lean.solve.graph import Graph
from pyemot.lean.tasks import formats


@dataclass(frozen=True)
class Proof:
    """`code` names the goals of other files that it was found together with."""

    candidate: Candidate
    code: tuple[str, ...] = ()


@dataclass
class Project:
    """A goal is known by its declaration's text, which is the same in its own file and in a joined one.

    Nothing here is trusted: a proof is only a candidate, for the verdict on the file that it goes into.
    """

    lemmas: list[str] = field(default_factory=list)
    """Those that the agents proved, for any goal."""
    _proofs: dict[tuple[str, ...], Proof] = field(default_factory=dict)
    _verified: dict[str, tuple[Path, str]] = field(default_factory=dict)
    _names: dict[str, Path] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def proof_of(self, graph: Graph, unit: Unit) -> Proof | None:
        return self._proofs.get(tuple(map(graph.declaration, unit.goals)))

    def keep(self, graph: Graph) -> None:
        """Keep the proofs of a file that may be taken up again."""
        for unit in graph.units:
            if unit.kept and unit.is_verified:
                self._proofs[tuple(map(graph.declaration, unit.goals))] = Proof(graph.part_of(unit.kept, unit.gaps))

    def expect(self, declaration: str, proof: Proof) -> None:
        """Keep the proof of a theorem for when its own file is reached."""
        self._proofs[declaration,] = proof

    def note_verified(self, graph: Graph) -> None:
        for goal in graph.goals:
            if goal.status == "verified" and graph.task.path:
                self._verified[goal.name] = (graph.task.path, graph.declaration(goal))

    def is_unwritten(self, name: str) -> bool:
        """Whether a goal was verified, and still has its hole on disk."""
        if name in self._verified:
            file, declaration = self._verified[name]
            with suppress(InputError):
                return declaration in formats.read(file)
        return False

    def claim(self, name: str, file: Path) -> bool:
        """Reserve a name for a new lemma of a file, unless another file has done so."""
        with self._lock:
            return self._names.setdefault(name, file) == file
