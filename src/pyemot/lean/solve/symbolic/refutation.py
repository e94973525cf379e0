"""Finds inputs on which code breaks its spec, and has Lean prove that it does."""

import re
from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import library, proofs, schemas
from pyemot.lean.solve.symbolic.host import Host, Report, call
from pyemot.lean.solve.symbolic.results import Counterexample
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission, Task

_TEST_SECONDS = 12.0
_PROOF_SECONDS = 8.0
_NAME = "spec_fails_here"
_AXIOMS = {"propext", "Classical.choice", "Quot.sound"}


def refute(host: Host, task: Task, submission: Submission, budget: Budget) -> Counterexample | None:
    text = task.render(replace(submission, proof=(), lemmas=""))
    theorems = dict.fromkeys(hole.declaration for hole in task.proof_holes if hole.declaration)
    commands = "\n".join(call("#emot_refute", theorem_=name) for name in theorems)
    reports = host.reports(f"{text}\n{commands}\n", budget, _TEST_SECONDS)
    if not reports:
        return None
    report = reports[0]
    found = Counterexample(dict(zip(report["names"], report["values"], strict=True)), report["output"] or "")
    proof = _disproof(host, text, report, budget)
    return replace(found, confirmed=True, lean=proof) if proof and _holds(host, text, proof, budget) else found


def _disproof(host: Host, text: str, report: Report, budget: Budget) -> str:
    """A proof that the theorem is false: it is applied to the inputs, and search does the rest."""
    arguments = ["(by sorry)" if index is None else report["values"][index] for index in report["order"]]
    outline = (library.ROOT / "disproof.lean").read_text(encoding="utf-8")
    outline = outline.replace("THEOREM", report["theorem"]).replace("ARGUMENTS", " ".join(arguments))
    numbers = range(len(proofs.gaps(outline)))
    seconds = min(_PROOF_SECONDS, budget.remaining() / 2) / len(numbers)
    calls = [proofs.search_call(number, seconds, 3, schemas.Recalled(None)) for number in numbers]
    reports = host.reports(f"{text}\n{proofs.fill(outline, calls)}", budget, _TEST_SECONDS + _PROOF_SECONDS)
    results = [proofs.agreed(reports, number) for number in numbers]
    if not all(results):
        return ""
    return library.with_library(proofs.fill(outline, [result["proof"] for result in results if result]))


def _holds(host: Host, text: str, proof: str, budget: Budget) -> bool:
    """Whether plain Lean, with nothing of ours imported, accepts the proof from the standard axioms."""
    source = f"{text}\n{proof}\n#print axioms {_NAME}\n"
    messages = host.plain_messages(source, budget, _TEST_SECONDS)
    if not messages:
        return False
    last = messages[-1]
    listed = re.fullmatch(r"'\S+' (?:does not depend on any axioms|depends on axioms: \[(.*)\])\s*", last["text"], re.S)
    if not listed or last["line"] != source.count("\n"):
        return False
    return {token.text for token in lexer.tokens(listed[1] or "") if token.kind == "word"} <= _AXIOMS
