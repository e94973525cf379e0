"""What Lean makes of a task's holes, and how each declaration stands in a submission."""

from dataclasses import dataclass
from typing import Literal

from pyemot.lean.runtime import messages
from pyemot.lean.tasks.task import Task


@dataclass(frozen=True)
class HoleFact:
    """A code or proof hole. `index` is its place in `Task.holes`."""

    index: int
    declaration: str
    line: int
    is_proof: bool
    specified_by: tuple[str, ...]
    """For data that is constrained: the theorems about it, and its own declaration if the type constrains it."""

    @property
    def specified(self) -> bool:
        return self.is_proof or bool(self.specified_by)


@dataclass(frozen=True)
class Declaration:
    """One that has a hole. Its `where` helpers are part of it. An `example` is called `example@LINE`."""

    name: str
    line: int
    holes: tuple[HoleFact, ...]
    mentions: tuple[str, ...]
    """The other declarations with holes that its statement rests on, directly or not."""
    uses: tuple[str, ...]
    """Those, and the ones that the given part of its body rests on."""

    @property
    def specified(self) -> bool:
        return all(hole.specified for hole in self.holes)


@dataclass(frozen=True)
class AutoBound:
    """An unknown name of several letters, which Lean took for a variable."""

    name: str
    declaration: str
    line: int

    def __str__(self) -> str:
        return (
            f"Line {self.line}: `{self.name}` is not declared, so Lean takes it for a variable "
            f"of `{self.declaration}`. Is it a typo?"
        )


@dataclass(frozen=True)
class Outline:
    """The blank task, in file order. Lines and positions are those of `Task.render()`."""

    declarations: tuple[Declaration, ...] = ()
    auto_bound: tuple[AutoBound, ...] = ()
    tests: tuple[tuple[int, int], ...] = ()
    """Where each `#guard`, `#eval` and `example` with no hole starts and ends."""
    idle: tuple[int, ...] = ()
    """The numbers of the gaps that Lean never comes to."""


@dataclass(frozen=True)
class Standing:
    """A declaration that had a hole, in a submission that passed."""

    name: str
    complete: bool
    """Whether it has no `sorry` of its own."""
    specified: bool
    needs: tuple[str, ...]
    """The open declarations that it rests on. For code, also those that its specification waits for."""
    axioms: tuple[str, ...]
    vacuous: bool
    """Whether its hypotheses can never hold."""

    @property
    def status(self) -> Literal["verified", "blocked", "open", "unspecified"]:
        if not self.specified:
            return "unspecified"
        if not self.complete:
            return "open"
        return "blocked" if self.needs or "sorryAx" in self.axioms else "verified"


def read_outline(reply: messages.Outline, task: Task) -> Outline:
    indices = [index for index, hole in enumerate(task.holes) if hole.kind in ("code", "proof")]
    holes = [
        HoleFact(index, hole["declaration"], hole["line"], hole["isProof"], tuple(hole["specifiedBy"]))
        for index, hole in zip(indices, reply["holes"], strict=True)
    ]

    def declaration(name: str, line: int, mentions: list[str], uses: list[str]) -> Declaration:
        own = tuple(hole for hole in holes if hole.declaration == name)
        return Declaration(name, line, own, tuple(mentions), tuple(uses))

    text = task.render().encode()
    tests = [(len(text[:a].decode()), len(text[:b].decode())) for a, b in reply["testRanges"] if b <= len(text)]
    return Outline(
        tuple(declaration(**facts) for facts in reply["declarations"]),
        tuple(AutoBound(**found) for found in reply["autoBound"]),
        tuple(tests),
        tuple(number for number, hole in enumerate(reply["holes"]) if hole["isIdle"]),
    )


def read_standing(goal: messages.Standing) -> Standing:
    needs, axioms = tuple(goal["needs"]), tuple(sorted(goal["axioms"]))
    return Standing(goal["name"], goal["complete"], goal["specified"], needs, axioms, goal["vacuous"])


def other_code_runs(replaced: messages.Replaced) -> str:
    other = f"`{replaced['by']}` (implemented_by)" if replaced["by"] else "external code (extern)"
    return f"Other code runs in place of `{replaced['name']}`: {other}. The proofs are not about that."
