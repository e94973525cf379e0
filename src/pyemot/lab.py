"""A drop-in for lab 3 of Berkeley's CS 194/294-280: the two functions that its harness calls."""

import os
import sys

from pyemot.budget import Budget
from pyemot.engine import Engine
from pyemot.errors import InputError, OutOfTime, UnavailableError
from pyemot.lean.runtime.process import ProcessLimit
from pyemot.lean.solve.result import ProofResult
from pyemot.lean.tasks import formats, lexer
from pyemot.lean.tasks.task import Task
from pyemot.shared import shared_engine

__all__ = ["execute_lean_code", "main_workflow"]

_NO_PROOF = 'fail "No proof was found."'
_NO_CODE = 'by fail "No code was found."'
_EXECUTION_SECONDS = 120


def main_workflow(problem_description: str, task_lean_code: str = "") -> dict[str, str]:
    """What to put in place of `{{code}}` and `{{proof}}`, by plain string replacement.

    Without a verified solution it returns the best code, and a proof that fails. The models come from `EMOT_MODEL`,
    `EMOT_PLANNER_MODEL` and `EMOT_VERIFIER_MODEL`, and the seconds from `EMOT_BUDGET`.
    """
    task = formats.parse_task(task_lean_code, description=problem_description)
    if task.format != "lab" or len(task.code_holes) != 1 or len(task.proof_holes) != 1:
        raise InputError("The template must hold {{code}} once and {{proof}} once.")
    result = _solve(shared_engine(), task)
    if result.verified and not result.helpers and not result.lemmas:
        code, proof = result.code or "", result.proof or ""
    else:
        reason = "Its helpers do not fit in the placeholders." if result.verified else result.reason
        print(f"pyemot: no verified solution ({result.status}). {reason}", file=sys.stderr)
        code, proof = ("" if result.helpers else result.code) or result.unproved_code or _NO_CODE, _NO_PROOF
    return {"code": _inert(code), "proof": _inert(proof)}


def _solve(engine: Engine, task: Task) -> ProofResult:
    """The harness stops at an exception, so a model that is out of reach only leaves search to do its best."""
    try:
        seconds = float(os.environ.get("EMOT_BUDGET") or 300)
    except ValueError:
        raise InputError("EMOT_BUDGET must be a number of seconds.") from None
    budget = Budget(seconds)
    try:
        return engine.prove(task, budget=budget)
    except UnavailableError as error:
        print(f"pyemot: {error}", file=sys.stderr)
        return engine.prove(task, budget=budget, use_model=False)


def _inert(text: str) -> str:
    """A comment that names a placeholder would be replaced in its turn."""
    for token in reversed([token for token in lexer.scan(text) if token.kind != "word"]):
        if token.kind in ("comment", "string"):
            brace = "{ {" if token.kind == "comment" else "{\\x7b"
            safe = token.text.replace("{{code}}", brace + "code}}").replace("{{proof}}", brace + "proof}}")
            text = text[: token.start] + safe + text[token.end :]
    return text


def execute_lean_code(code: str) -> str:
    """Run a whole Lean file, as the lab does. This is no verdict: it runs what it is given, and accepts `sorry`."""
    toolchain = shared_engine().toolchain()
    source = toolchain.adapt(Task("code", "file", formats.clean(code, "The code"), ())).source
    try:
        status, output = toolchain.run(["--stdin"], Budget(_EXECUTION_SECONDS), stdin=source)
    except (OutOfTime, ProcessLimit) as error:
        return f"Lean Error: {error}"
    if status:
        return f"Lean Error: {output or f'Lean stopped with status {status}.'}"
    return f"Lean code executed successfully.\n{output}".strip()
