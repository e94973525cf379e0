"""A Lean result in few tokens: what changed, and what is left to do."""

import difflib

from pyemot.jsonl import Record

_KEPT = ("status", "method", "reason", "spec_faults", "draft", "weak", "growth", "notes", "file", "partial_file")
_OF_A_GOAL = ("name", "line", "status", "reason", "needs", "draft")
_MOST_OPEN_GOALS = 3


def brief(record: Record, source: str, *, is_text: bool) -> Record:
    """From the record of the JSON API. A text's `code` and `proof` stay, where it has only one hole for each."""
    kept = {name: record[name] for name in _KEPT if name in record}
    goals = [_goal(goal) for goal in record.get("goals", ())]
    if is_text and not record.get("holes"):
        kept |= {name: record[name] for name in ("code", "proof")}
    if text := record.get("text") or record.get("partial_text"):
        lines = difflib.unified_diff(source.rstrip().split("\n"), text.rstrip().split("\n"), n=1, lineterm="")
        kept["diff"] = "\n".join(list(lines)[2:])
    if not kept.get("growth") or not record.get("slow"):
        kept.pop("growth", None)
    if record.get("unproved_code") and not any("draft" in goal for goal in goals):
        kept["unproved_code"] = record["unproved_code"]
    if record["status"] not in ("rejected", "invalid") and "draft" not in kept and goals:
        kept.pop("reason", None)  # it only joins those of the goals
    return kept | {"goals": goals}


def _goal(goal: Record) -> Record:
    kept = {name: goal[name] for name in _OF_A_GOAL if goal.get(name)}
    if found := goal.get("counterexample"):
        kept["counterexample"] = {name: value for name, value in found.items() if value and name != "proof"}
    if left := goal.get("open_goals"):
        more = len(left) - _MOST_OPEN_GOALS
        kept["open_goals"] = [*left[:_MOST_OPEN_GOALS], *[f"And {more} more."] * (more > 0)]
    return kept
