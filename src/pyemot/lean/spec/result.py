"""What tests say of a spec. No status means that it is right: only a person can say so."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

Status = Literal["needs_review", "doubtful", "rejected", "invalid", "timeout"]
READ_IT = "A person must still read this spec. Tests cannot show that it says what you mean."


@dataclass(frozen=True)
class SpecResult:
    """`needs_review` is the best status. Only it and `doubtful` have `text`, which is a task for `prove`."""

    id: str
    status: Status
    spec: str = ""
    """What was added to the file. It is empty if the file had its own theorems."""
    text: str | None = None
    problems: tuple[str, ...] = ()
    examples: int = 0
    """How many it accepts."""
    mutants: int = 0
    mutants_rejected: int = 0
    inputs_met: int = 0
    """For how many small inputs an accepted output was found."""
    left_open: dict[str, Any] = field(default_factory=dict)
    """`inputs`, and two `outputs` that it accepts for them."""
    notes: tuple[str, ...] = ()
    file: str | None = None
    model_calls: int = 0
    seconds: float = 0.0
    trace: str = ""
    faults: tuple[str, ...] = ()
    """Those of the `problems` for which it is `rejected`."""

    @property
    def remarks(self) -> list[str]:
        """All that its author should know."""
        if not self.left_open:
            return list(self.problems)
        first, second = self.left_open["outputs"]
        return [*self.problems, f"It leaves the result open{at(self.left_open['inputs'])}: {first} or {second}."]

    def record(self) -> dict[str, Any]:
        return {name: list(value) if isinstance(value, tuple) else value for name, value in asdict(self).items()}


def at(inputs: dict[str, str]) -> str:
    return " for " + ", ".join(f"{name} = {value}" for name, value in inputs.items()) if inputs else ""
