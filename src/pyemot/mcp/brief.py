"""A Lean result in few tokens: what changed, and what is left to do."""

import difflib

from pyemot.jsonl import Record

_KEPT = ("status", "method", "reason", "spec_faults", "draft", "weak", "growth", "notes", "file", "partial_file")
_OF_A_GOAL = ("name", "line", "status", "reason", "needs", "draft")
_MOST_OPEN_GOALS = 3
_SKETCH = "Call `prove` with an open goal's `name` and a sketch as `proof`. The steps left come with matching lemmas."


def brief(record: Record, source: str, path: str) -> Record:
    """From the record of the JSON API. With no `path`, `code` and `proof` stay, if each has only one hole."""
    kept = {name: record[name] for name in _KEPT if record.get(name)}
    goals = [_goal(goal) for goal in record.get("goals", ())]
    if not path and not record.get("holes"):
        kept |= {name: record[name] for name in ("code", "proof")}
    if text := record.get("text") or record.get("partial_text"):
        old, new, name = source.rstrip().split("\n"), text.rstrip().split("\n"), path or "task.lean"
        kept["diff"] = "\n".join(difflib.unified_diff(old, new, name, name, n=1, lineterm=""))
    if not kept.get("growth") or not record.get("slow"):
        kept.pop("growth", None)
    if record.get("unproved_code") and not any("draft" in goal for goal in goals):
        kept["unproved_code"] = record["unproved_code"]
    if record["status"] not in ("rejected", "invalid") and "draft" not in kept and goals:
        kept.pop("reason", None)  # it only joins those of the goals
    if "draft" not in kept and any("open_goals" in goal for goal in goals):
        kept["next"] = _SKETCH
    return kept | {"goals": goals}


def _goal(goal: Record) -> Record:
    kept = {name: goal[name] for name in _OF_A_GOAL if goal.get(name)}
    if found := goal.get("counterexample"):
        kept["counterexample"] = {name: value for name, value in found.items() if value and name != "proof"}
    if left := goal.get("open_goals"):
        more = len(left) - _MOST_OPEN_GOALS
        kept["open_goals"] = [*left[:_MOST_OPEN_GOALS], *[f"And {more} more."] * (more > 0)]
    return kept
