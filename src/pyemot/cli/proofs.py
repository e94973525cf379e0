"""A Lean result as the terminal shows it: one line a goal, in the form that editors follow."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyemot.lean.solve.result import ProofResult

_MOST_OPEN_GOALS = 3
_WHOLE_FILE = ("rejected", "invalid")
"""The statuses whose reason is about the file, not about a goal."""


def describe(result: "ProofResult") -> str:
    facts = [f"{result.seconds:.1f} s", f"Lean {result.lean_version}"] if result.lean_version else []
    facts += [f"from {result.method}"] if result.method not in ("", "given") else []
    facts += [f"{result.tests_passed} tests passed"] if result.tests_passed else []
    lines = [line for goal in result.goals for line in _goal(result, goal)]
    lines += [f"{result.id}: {result.status}" + (f" ({', '.join(facts)})" if facts else "")]
    lines += [result.reason] if result.status in _WHOLE_FILE or not result.goals else []
    lines += [result.diff] if result.diff else [_labelled(label, text) for label, text in _parts(result).items()]
    lines += [*result.notes, f"File: {result.file}" if result.file else ""]
    if result.partial_file:
        lines.append(f"Partly finished file: {result.partial_file}")
    elif result.partial_text and not result.unwritten:
        lines.append("To write what is verified, add --in-place or --out DIR.")
    return "\n".join(line for line in lines if line) + "\n"


def _goal(result: "ProofResult", goal: dict[str, Any]) -> list[str]:
    """A solution is shown only if no file holds it."""
    details = [] if result.status in _WHOLE_FILE else [goal.get("reason", "")]
    left = goal.get("open_goals", [])
    details += [_labelled("Left to prove", state) for state in left[:_MOST_OPEN_GOALS]]
    details += [f"And {len(left) - _MOST_OPEN_GOALS} more."] if len(left) > _MOST_OPEN_GOALS else []
    details += [] if result.unproved_code else [_labelled("Found so far, NOT verified", goal.get("draft", ""))]
    details += [] if result.file or result.partial_file or result.diff else [goal.get("solution", "")]
    head = f"{_short(result.origin) or result.id}:{goal['line']}: {goal['name']}: {goal['status']}"
    return [head, *(textwrap.indent(text, "    ") for text in details)]


def _parts(result: "ProofResult") -> dict[str, str]:
    """The solution, unless each goal has its own."""
    solution = result.submission
    if solution is None or any("solution" in goal for goal in result.goals):
        return {"Best code, NOT proved": result.unproved_code}
    code, proof = ("\n\n".join(filter(None, texts)) for texts in (solution.code, solution.proof))
    return {"Helpers": result.helpers, "Code": code or result.code or "", "Lemmas": result.lemmas, "Proof": proof}


def _labelled(label: str, text: str) -> str:
    return f"{label}:\n{textwrap.indent(text, '  ')}" if text else ""


def _short(path: str) -> str:
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path
