"""What the symbolic side hands back. None of it counts as verified before the verdict says so."""

from dataclasses import asdict, dataclass
from typing import Any

from pyemot.lean.tasks.task import Submission
from pyemot.memory import Schema


@dataclass(frozen=True)
class Found:
    """A submission from the search. Without `proved`, it is only code that no generated test refuted."""

    submission: Submission
    proved: bool
    schemas: tuple[str, ...] = ()
    """The families that gave the code and the rules that gave the proof."""
    learned: tuple[Schema, ...] = ()
    """What the memory keeps of them, and the proofs, abstracted over names."""
    tried: int = 0
    """How many programs were tested and tactics run, so far."""
    open_goals: tuple[str, ...] = ()
    exhausted: bool = True
    """False if it was time that ran out, rather than things to try."""
    idle: tuple[Schema, ...] = ()
    """The project's steps that search went on from in vain."""


@dataclass(frozen=True)
class Step:
    """One step of a run: a rule with its arguments, and the parts of the state that it changed."""

    rule: str
    changes: dict[str, str]


def said(values: dict[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


@dataclass(frozen=True)
class Counterexample:
    """Inputs on which code breaks its spec, as Lean source.

    Unless it is `confirmed` it comes from a test alone, which samples unbounded quantifiers and can be wrong.
    `lean` is then empty, and otherwise proves the theorem false when it is put after the task.
    """

    inputs: dict[str, str]
    output: str
    confirmed: bool = False
    lean: str = ""
    theorem: str = ""
    sampled: bool = False
    """Whether the test sampled a quantifier, and so may only have missed a witness."""
    steps: tuple[Step, ...] = ()
    """For a claim about reachable states, the shortest run that was found to one where it fails."""

    @property
    def where(self) -> str:
        return f" for {said(self.inputs)}" if self.inputs else ""

    def reason(self, subject: str) -> str:
        gives = f", where the code gives {self.output}" if self.output else ""
        steps = [f"{step.rule}: {said(step.changes) or 'nothing changes'}" for step in self.steps]
        run = [f"\n{number}. {step}" for number, step in enumerate(steps, 1)]
        return f"{subject} is false{self.where}{gives}." + (f" This run leads there:{''.join(run)}" if run else "")

    def record(self) -> dict[str, Any]:
        steps = {"steps": [asdict(step) for step in self.steps]} if self.steps else {}
        return {"inputs": self.inputs, "output": self.output, "proof": self.lean} | steps
