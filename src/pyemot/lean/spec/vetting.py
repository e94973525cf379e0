"""Tests one spec. Its text and its examples pass the guard before any of it runs."""

from dataclasses import replace

from pyemot.lean.runtime.verdict import Checker
from pyemot.lean.solve.agents.findings import explained
from pyemot.lean.solve.symbolic.calls import VET, VettingReport, VettingRequest
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.spec.result import READ_IT, SpecResult, Status, at
from pyemot.lean.spec.wish import Wish
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission

_SECONDS = 60.0
_SHOWN = 3
_NOTHING = "example : True := trivial"  # the place at the end of the file cannot stay empty
_FAULTS = {"excluded": "Its precondition excludes the example", "rejected": "It rejects the example"}
_DOUBTS = {
    "doubted": "A sampled quantifier suggests that it rejects the example",
    "untestable": "It could not be run on the example",
    "unread": "This example is not a call with its result, and was left out:",
}


def vet(wish: Wish, checker: Checker, host: Host, conditions: str = "") -> SpecResult:
    """Test the file's own theorems, or else the conditions that are given here or stand in the file."""
    task = checker.task
    spec = "" if wish.theorems else f"{conditions}\n\n{wish.theorem(conditions)}".strip()
    names = [f"spec_example_{number}" for number, _ in enumerate(wish.examples, 1)]
    claims = (lexer.rename(example, {"lcProof": "sorry"}) for example in wish.examples)
    examples = [f"def {name} : Prop :=\n  ({lexer.shift(claim, 3)})" for name, claim in zip(names, claims, strict=True)]
    draft = checker.draft(Submission(lemmas="\n\n".join([spec, *examples]) or _NOTHING))
    if not draft.passed:
        return SpecResult(
            task.id, "timeout" if draft.stage == "timeout" else "invalid", spec, None, (explained(draft),)
        )
    theorems = wish.theorems or (f"{wish.stem}_spec",)
    asked = VettingRequest(function=wish.function, theorems=list(theorems), examples=names)
    reports = host.reports(VET, f"{draft.layout.text}\n{VET.text()}\n", [asked], checker.budget, _SECONDS)
    if not reports:
        return SpecResult(task.id, "timeout", spec, None, ("Its tests did not finish.",))
    result = replace(_read(wish, reports[-1]), spec=spec)
    if result.status not in ("needs_review", "doubtful"):
        return result
    return replace(result, text=wish.with_spec(spec), notes=(READ_IT,))


def _read(wish: Wish, report: VettingReport) -> SpecResult:
    unread = [f"`{name}` is not about one call on variables, so it was not tested." for name in report["unread"]]
    if "examples" not in report:
        return SpecResult(wish.task.id, "invalid", problems=tuple(unread))
    examples = list(zip(wish.examples, report["examples"], strict=True))
    faults = [f"{_FAULTS[each['outcome']]} `{text}`." for text, each in examples if each["outcome"] in _FAULTS]
    doubts = [f"{_DOUBTS[each['outcome']]} `{text}`." for text, each in examples if each["outcome"] in _DOUBTS]
    doubts += [
        f"Where the example is `{text}`, it also accepts {' and '.join(each['survivors'][:_SHOWN])}."
        for text, each in examples
        if each["survivors"]
    ]
    if report["impossible"] is not None:
        faults.append(f"No output meets it{at(dict(report['impossible']))}.")
    elif report["unmet"]:
        doubts.append(f"No output was found that meets it{at(dict(report['unmet'][0]))}.")
    elif not report["tried"]:
        doubts.append("No input was found that meets its precondition, beyond any example.")
    mutants = sum(each["mutants"] for _, each in examples)
    if not mutants and not faults and not doubts:
        doubts.append("No changed output could be tested.")
    values = report["open"] or []
    status: Status = "rejected" if faults else "doubtful" if doubts or unread or values else "needs_review"
    return SpecResult(
        wish.task.id,
        status,
        problems=(*faults, *doubts, *unread),
        faults=tuple(faults),
        examples=sum(each["outcome"] == "accepted" for _, each in examples),
        mutants=mutants,
        mutants_rejected=mutants - sum(len(each["survivors"]) for _, each in examples),
        inputs_met=report["tried"] - len(report["unmet"]),
        left_open={"inputs": dict(values[:-2]), "outputs": [value for _, value in values[-2:]]} if values else {},
    )
