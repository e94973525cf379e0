"""What a proof does not say of code: how its work grows, and whether its spec would accept something else."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.host import Host, call
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Submission, Task

_GROWTHS = ("sublinear", "linear", "quadratic", "cubic", "worse than cubic")
_SLOW_FROM = _GROWTHS.index("quadratic")
_CLEARLY_FEWER = 0.8
"""The share of the old code's steps that new code must stay under to count as faster."""
_SECONDS = 5.0


@dataclass(frozen=True)
class Assessment:
    """Of one function. What could not be run is None or empty."""

    function: str
    power: int | None = None
    """Its steps grow as the size of its inputs to this power."""
    steps: tuple[int, ...] = ()
    """At each size that it got through, the smallest first."""
    weakness: dict[str, Any] | None = None
    """`inputs` on which the spec accepts both `result` and `other`, and perhaps something that it `always` accepts."""

    @property
    def slow(self) -> bool:
        return (self.power or 0) >= _SLOW_FROM

    def notes(self) -> list[str]:
        notes = []
        if weak := self.weakness:
            where = ", ".join(f"{name} = {value}" for name, value in weak["inputs"].items())
            note = f"The spec of {self.function} leaves a choice: {f'for {where} ' if where else ''}"
            note += f"the code gives {weak['result']}, and {weak['other']} meets the spec too."
            notes.append(note + (f" Returning {weak['always']} met it on every input tried." if weak["always"] else ""))
        if self.slow:
            notes.append(
                f"The work of {self.function} measured {growth([self])} in the size of its inputs. "
                "With a model, --faster looks for better."
            )
        return notes


def growth(assessments: Sequence[Assessment]) -> str:
    """The worst that was measured, or nothing if a function could not be measured."""
    powers = [each.power for each in assessments if each.power is not None]
    return _GROWTHS[min(max(powers), len(_GROWTHS) - 1)] if powers and len(powers) == len(assessments) else ""


def is_faster(new: Sequence[Assessment], old: Sequence[Assessment]) -> bool:
    """Whether some function gets through larger inputs or takes clearly fewer steps, and none does worse."""

    def cost(each: Assessment, factor: float = 1) -> tuple[int, float]:
        return -len(each.steps), each.steps[-1] * factor

    if len(new) != len(old) or not all(each.steps for each in new) or not all(each.steps for each in old):
        return False
    pairs = list(zip(new, old, strict=True))
    return any(cost(a) < cost(b, _CLEARLY_FEWER) for a, b in pairs) and all(cost(a) <= cost(b) for a, b in pairs)


def specifying(task: Task, submission: Submission) -> str:
    """The file with a submission's code and none of its proofs, up to the last hole or theorem.

    That is where the names in scope are most like those at the holes.
    """
    layout = task.layout(Submission(submission.code, helpers=submission.helpers))
    theorems = [command.end for command in lexer.commands(layout.text) if command.keyword in lexer.THEOREMS]
    last = max(span.start for span in layout.spans if span.kind in ("code", "proof"))
    return layout.text[: max([places.extent(layout.text, last)[1], *theorems])]


def assess(host: Host, task: Task, submission: Submission, budget: Budget) -> tuple[Assessment, ...]:
    """One for each function that the submission writes."""
    functions = list(dict.fromkeys(full_name(task.source, hole.start) for hole in task.code_holes))
    commands = [call("#emot_assess", function=function) for function in functions]
    reports = host.reports("\n".join([specifying(task, submission), *commands, ""]), budget, _SECONDS * len(functions))
    found = {r["function"]: Assessment(r["function"], r["power"], tuple(r["steps"]), _weakness(r)) for r in reports}
    return tuple(found.get(function, Assessment(function)) for function in functions)


def _weakness(report: dict[str, Any]) -> dict[str, Any] | None:
    weak = report["weakness"]
    return {"function": report["function"], **weak, "inputs": dict(weak["inputs"])} if weak else None
