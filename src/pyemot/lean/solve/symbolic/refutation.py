"""Finds values for which a theorem fails, and has Lean prove that it does."""

import re
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic.host import Host, call
from pyemot.lean.solve.symbolic.results import Counterexample
from pyemot.lean.tasks import lexer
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
    half = max(0.0, budget.remaining() / 2)
    testing, proving = min(_THOROUGH_SECONDS if thorough else _QUICK_SECONDS, half), min(_PROOF_SECONDS, half)
    times = {
        "milliseconds": testing,
        "proofMilliseconds": proving,
        "patience": testing if thorough else _QUICK_PATIENCE,
    }
    command = call("#emot_refute", theorem_=name, **{key: round(seconds * 1000) for key, seconds in times.items()})
    reports = host.reports(f"{text}\n{command}\n", budget, testing + proving + _CHECK_SECONDS)
    if not reports:
        return None
    report = reports[-1]
    found = Counterexample(dict(report["inputs"]), report["output"] or "", theorem=name, sampled=report["sampled"])
    if report["disproof"] and _holds(host, text, *report["disproof"], budget=budget):
        return replace(found, confirmed=True, lean=report["disproof"][1])
    return found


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
