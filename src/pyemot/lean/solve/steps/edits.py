"""Changes to the text of a draft, and what Lean's errors on it say."""

import re
import textwrap

from pyemot.lean.runtime.verdict import Checker, Verdict
from pyemot.lean.tasks import lexer, tidy
from pyemot.lean.tasks.inplace import Edit
from pyemot.lean.tasks.task import Layout, Span, Submission, Task

GAP = "all_goals sorry"
UNKNOWN = re.compile(r"(?i)unknown (?:constant|identifier) [`']([^`\s]+)[`']")
_LONGEST_ERROR = 900
_DIAGNOSTICS = re.compile(r"(?ms)^\s*\[(?:grind|diag)\].*|(?<=^`grind` failed)\n.*")


def brief(error: str) -> str:
    """An error without the diagnostics that follow it."""
    return _DIAGNOSTICS.sub("", error).strip()[:_LONGEST_ERROR]


def block_end(text: str, start: int, margin: int) -> int:
    """Where the text ends that goes on from `start` over the lines indented by more than `margin`."""
    found = re.compile(rf"\s*\n {{0,{margin}}}\S|\s*\Z").search(text, start)
    assert found
    return found.start()


def tried(checker: Checker, draft: Verdict, edit: Edit) -> Verdict | None:
    """The draft after an edit, if it can still be run."""
    changed = applied(checker.task, draft, edit)
    after = checker.draft(changed) if changed else None
    return after if after and after.stage in ("ok", "compile") else None


def helped(checker: Checker, draft: Verdict, edit: Edit) -> Verdict | None:
    """The draft after an edit, if it then has fewer errors."""
    after = tried(checker, draft, edit)
    return after if after and len(after.errors) < len(draft.errors) else None


def applied(task: Task, draft: Verdict, edit: Edit) -> Submission | None:
    """The submission behind an edited file, or None if the edit is not within one proof or the lemmas."""
    start, end, new = edit
    for span in draft.layout.spans:
        if span.kind != "code" and span.start < span.end and end <= span.end and (span.start <= start or not new):
            if end < span.start:
                continue
            text = draft.layout.text
            filling = text[span.start : max(start, span.start)] + new + text[end : span.end]
            return draft.submission.with_part(span.kind, span.index, _unspliced(task, draft.layout, span, filling))
    return None


def _unspliced(task: Task, layout: Layout, span: Span, filling: str) -> str:
    if span.kind != "proof":
        return filling.strip()
    hole = task.proof_holes[span.index]
    column = lexer.column(layout.text, span.start)
    if hole.nested and filling.startswith("("):
        filling, column = filling[1:-1], column + 1
    block = " " * column + filling
    return textwrap.dedent(block if hole.tactic else tidy.without("by", block)).strip() or GAP
