"""What the symbolic side hands back. None of it counts as verified before the verdict says so."""

from dataclasses import dataclass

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
