"""A Lean result as the terminal shows it: one line a goal, in the form that editors follow."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyemot.lean.solve.result import ProofResult

_MOST_OPEN_GOALS = 3


def describe(result: "ProofResult") -> str:
    facts = [f"{result.seconds:.1f} s", f"Lean {result.lean_version}"] if result.lean_version else []
    facts += [f"from {result.method}"] if result.method not in ("", "given") else []
    facts += [f"{result.tests_passed} tests passed"] if result.tests_passed else []
    place = _short(result.origin) if result.origin else result.id
    is_explained = result.status in ("rejected", "invalid")
    lines = [line for goal in result.goals for line in _goal(place, goal, result.reason if is_explained else "")]
    lines += [f"{result.id}: {result.status}" + (f" ({', '.join(facts)})" if facts else "")]
    lines += [result.reason] if is_explained or not result.goals else []
    parts = {"Best code, NOT proved": result.unproved_code}
    if solution := result.submission:
        code, proof = ("\n\n".join(filter(None, texts)) for texts in (solution.code, solution.proof))
        parts = {
            "Helpers": solution.helpers,
            "Code": code or result.code or "",
            "Lemmas": result.lemmas,
            "Proof": proof,
        }
    lines += [f"{label}:\n{textwrap.indent(text, '  ')}" for label, text in parts.items() if text]
    lines += [*result.notes, f"File: {result.file}" if result.file else ""]
    if result.partial_file:
        lines.append(f"Partly finished file: {result.partial_file}")
    elif result.edits and not result.submission and not result.unwritten:
        lines.append("Nothing was written. To keep the verified proofs, add --in-place or --out DIR.")
    return "\n".join(line for line in lines if line) + "\n"


def _goal(place: str, goal: dict[str, Any], explained: str) -> list[str]:
    details = [] if explained and goal["status"] != "unspecified" else [goal.get("reason", "")]
    left = goal.get("open_goals", [])
    details += [f"Left to prove:\n{textwrap.indent(state, '  ')}" for state in left[:_MOST_OPEN_GOALS]]
    details += [f"And {len(left) - _MOST_OPEN_GOALS} more."] if len(left) > _MOST_OPEN_GOALS else []
    head = f"{place}:{goal['line']}: {goal['name']}: {goal['status']}"
    return [head, *(textwrap.indent(text, "    ") for text in details)]


def _short(path: str) -> str:
    return str(Path(path).relative_to(Path.cwd())) if Path(path).is_relative_to(Path.cwd()) else path
