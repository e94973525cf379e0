"""Finds values for which a theorem fails, and has Lean prove that it does."""

import re
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.calls import REFUTE, REFUTE_STEP, Patience, Refutation, RefutationRequest
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.solve.symbolic.results import Counterexample, Step
from pyemot.lean.tasks import lexer, places
from pyemot.lean.tasks.task import Submission, Task

_QUICK_SECONDS = 2.0
_QUICK_PATIENCE = 0.06
"""For how long a quick search begins new rounds."""
_THOROUGH_SECONDS = 8.0
_PROOF_SECONDS = 10.0
_CHECK_SECONDS = 20.0
"""For reading the file and checking a proof, beyond the time for the search."""
_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def refute(host: Host, task: Task, submission: Submission, budget: Budget) -> Counterexample | None:
    """A counterexample to one of the task's theorems, given the submission's code. A confirmed one is preferred."""
    text = task.render(replace(submission, proof=(), lemmas=""))
    unconfirmed = None
    for name in dict.fromkeys(hole.declaration for hole in task.proof_holes if hole.declaration):
        found = refute_theorem(host, text, name, budget)
        if found and found.confirmed:
            return found
        unconfirmed = unconfirmed or found
    return unconfirmed


def refute_theorem(host: Host, text: str, name: str, budget: Budget, thorough: bool = False) -> Counterexample | None:
    """A small counterexample to a theorem of the file `text`.

    A quick search tries small values. A thorough one goes on to larger ones for some seconds.
    """
    patience = _patience(budget, thorough)
    asked = RefutationRequest(theorem_=name, patience=patience)
    reports = host.reports(REFUTE, f"{text}\n{REFUTE.text()}\n", [asked], budget, _seconds(patience))
    if not reports:
        return None
    report = reports[-1]
    found = replace(_counterexample(report["refutation"]), theorem=name)
    if report["disproof"] and _holds(host, text, *report["disproof"], budget=budget):
        return replace(found, confirmed=True, lean=report["disproof"][1])
    return found


def false_step(host: Host, task: Task, budget: Budget) -> str:
    """Why a proof that is sketched cannot be finished, if one of its open steps is false under its hypotheses."""
    heads = (task.source[places.owner(task.source, hole.start).start : hole.start] for hole in task.proof_holes)
    if not any(map(_has_steps, heads)):
        return ""
    patience = _patience(budget, thorough=False)
    text = task.render(Submission(proof=(REFUTE_STEP.text(),) * len(task.proof_holes)))
    for report in host.reports(REFUTE_STEP, text, [patience], budget, _seconds(patience) * len(task.proof_holes))[:1]:
        return _counterexample(report["refutation"]).reason(f"The step `{' '.join(report['claim'].split())}`")
    return ""


def _has_steps(head: str) -> bool:
    """Whether a declaration's text before a hole holds some of its proof."""
    return head.partition(":=")[2].strip() not in ("", "by")


def _patience(budget: Budget, thorough: bool) -> Patience:
    half = max(0.0, budget.remaining() / 2)
    testing, proving = min(_THOROUGH_SECONDS if thorough else _QUICK_SECONDS, half), min(_PROOF_SECONDS, half)
    rounds = testing if thorough else _QUICK_PATIENCE
    return Patience(testing=round(testing * 1000), proving=round(proving * 1000), rounds=round(rounds * 1000))


def _seconds(patience: Patience) -> float:
    return (patience["testing"] + patience["proving"]) / 1000 + _CHECK_SECONDS


def _counterexample(found: Refutation) -> Counterexample:
    steps = tuple(Step(step["rule"], dict(step["changes"])) for step in found["steps"])
    return Counterexample(dict(found["inputs"]), found["output"] or "", sampled=found["sampled"], steps=steps)


def _holds(host: Host, text: str, name: str, proof: str, *, budget: Budget) -> bool:
    """Whether plain Lean, with nothing of ours imported, accepts the proof from the standard axioms."""
    source = f"{text}\n{proof}\n#print axioms {name}\n"
    messages = host.plain_messages(source, budget, _CHECK_SECONDS)
    if not messages:
        return False
    last = messages[-1]
    listed = re.fullmatch(r"'.+' (?:does not depend on any axioms|depends on axioms: \[(.*)\])\s*", last["text"], re.S)
    if not listed or last["line"] != source.count("\n"):
        return False
    return {token.text for token in lexer.tokens(listed[1] or "") if token.kind == "word"} <= _AXIOMS
