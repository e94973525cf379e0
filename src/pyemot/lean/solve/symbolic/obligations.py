"""Closes the claims inside written code, such as the property of a subtype, by proof search."""

from dataclasses import replace

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import proofs, schemas
from pyemot.lean.solve.symbolic.calls import SEARCH
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.solve.symbolic.results import Found
from pyemot.lean.tasks import declarations, lexer
from pyemot.lean.tasks.task import Submission, Task


def close(
    host: Host, task: Task, submission: Submission, recalled: schemas.Recalled, budget: Budget, seconds: float
) -> Found:
    """Search at each `sorry` of the submission's last code. The lemmas that this needs join the helpers."""
    index, code = len(submission.code) - 1, submission.code[-1]
    count = len(proofs.gaps(code))
    if not count:
        return Found(submission, proved=True)
    text = task.render(submission.with_part("code", index, proofs.fill(code, list(map(SEARCH.text, range(count))))))
    reports = proofs.search(host, text, count, proofs.Request(seconds), recalled, budget)
    helpers = declarations.split(submission.helpers)
    known = {declarations.name_of(helper): helper for helper in helpers}
    found = [proofs.read_proof([r for r in reports if r.get("hole") == number], known) for number in range(count)]
    helpers += [lemma for _, lemmas in found for lemma in lemmas]
    filled = submission.with_part("code", index, _filled(code, [block for block, _ in found]))
    failed = [report for report in reports if not report.get("proof")]
    return Found(
        replace(filled, helpers="\n\n".join(helpers)),
        proved=all(block for block, _ in found),
        tried=sum(report.get("tried", 0) for report in reports),
        open_goals=tuple(goal for report in failed for goal in report.get("open_goals", ())),
        exhausted=bool(reports) and all(report.get("exhausted") for report in failed),
    )


def _filled(code: str, blocks: list[str]) -> str:
    """A proof of several lines that ends a bracket starts on a line of its own, and not far to the right."""
    for gap, block in reversed(list(zip(proofs.gaps(code), blocks, strict=True))):
        before, after = code[: gap.start], code[gap.end :]
        if "\n" in block and before.endswith("by ") and after.startswith(("⟩", ")")):
            line = before.rpartition("\n")[2]
            margin = len(line) - len(line.lstrip()) + 2
            code = before.rstrip() + lexer.shift(f"\n{block}", margin) + after
        else:
            code = proofs.fill(code, [block if each.start == gap.start else "" for each in proofs.gaps(code)])
    return code
