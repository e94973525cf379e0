"""What a proof does not say of code: how its work grows, and whether its spec would accept something else."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.calls import ASSESS, AssessmentRequest, Measured
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.choosing import full_name
from pyemot.lean.tasks.task import Submission, Task

_GROWTHS = ("sublinear", "linear", "quadratic", "cubic", "worse than cubic")
_SLOW_FROM = _GROWTHS.index("quadratic")
_CLEARLY_FEWER = 0.8
"""The share of the old code's steps that new code must stay under to count as faster."""
_SECONDS = 20.0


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
    evades: bool = False
    """Whether it only gives a constant or an argument, though the spec accepts other results too."""

    @property
    def slow(self) -> bool:
        return (self.power or 0) >= _SLOW_FROM

    def choice(self) -> str:
        """Why code that `evades` is not written."""
        assert self.weakness
        weak = self.weakness
        return (
            f"The spec does not say what {self.function} must give: {_where(weak)}both {weak['result']} and "
            f"{weak['other']} meet it. Code that only returns a constant or an argument is not written for such a spec."
        )

    def notes(self) -> list[str]:
        notes = []
        if weak := self.weakness:
            note = f"The spec of {self.function} leaves a choice: {_where(weak)}"
            note += f"the code gives {weak['result']}, and {weak['other']} meets the spec too."
            notes.append(note + (f" Returning {weak['always']} met it on every input tried." if weak["always"] else ""))
        if self.slow:
            notes.append(
                f"The work of {self.function} measured {growth([self])} in the size of its inputs. "
                "With a model, --faster looks for better."
            )
        return notes


def _where(weak: dict[str, Any]) -> str:
    values = ", ".join(f"{name} = {value}" for name, value in weak["inputs"].items())
    return f"for {values} " if values else ""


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

    That is where the names in scope are most like those at the holes. Examples become theorems, which search can read.
    """
    layout = task.layout(Submission(submission.code, helpers=submission.helpers))
    claims = [command for command in lexer.commands(layout.text) if command.keyword in lexer.THEOREMS]
    last = max(span.start for span in layout.spans if span.kind in ("code", "proof"))
    holes = [span.start for span in layout.spans if span.kind == "proof"]
    goals = [each for each in claims if each.keyword == "example" and any(each.start <= at < each.end for at in holes)]
    text = layout.text[: max([places.extent(layout.text, last)[1], *(each.end for each in claims)])]
    for number, each in reversed(list(enumerate(goals))):
        rest = text[each.keyword_at :].removeprefix("example")
        text = f"{text[: each.keyword_at]}theorem example_{number:03}{rest}"
    return text


def assess(host: Host, task: Task, submission: Submission, budget: Budget) -> tuple[Assessment, ...]:
    """One for each function that the submission writes."""
    functions = list(dict.fromkeys(full_name(task.source, hole.start) for hole in task.code_holes))
    text = f"{specifying(task, submission)}\n{ASSESS.text()}\n"
    reports = host.reports(ASSESS, text, [AssessmentRequest(functions=functions)], budget, _SECONDS * len(functions))
    found = {each.function: each for each in (_assessment(r["assessment"]) for r in reports)}
    return tuple(found.get(function, Assessment(function)) for function in functions)


def _assessment(report: Measured) -> Assessment:
    function, measured = report["function"], Assessment(report["function"], report["power"], tuple(report["steps"]))
    if not (weak := report["weakness"]):
        return measured
    record = {"function": function, "inputs": dict(weak["inputs"]), "result": weak["result"], "other": weak["other"]}
    return replace(measured, weakness=record | {"always": weak["always"]}, evades=weak["idle"])
