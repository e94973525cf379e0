"""Closes the `sorry`s of a submission by proof search."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import schemas
from pyemot.lean.solve.symbolic.calls import SEARCH, SearchReport, SearchRequest
from pyemot.lean.solve.symbolic.host import Host
from pyemot.lean.solve.symbolic.results import Found
from pyemot.lean.tasks import declarations, lexer, places
from pyemot.lean.tasks.task import Submission, Task

GRACE_SECONDS = 6.0
"""For Lean to read the task and finish the tactic that it is in."""


@dataclass(frozen=True)
class Request:
    """How one search goes. `seconds` are shared among its holes, and `avoid` holds the full names of theorems."""

    seconds: float
    effort: Literal["quick", "thorough"] = "thorough"
    avoid: Collection[str] = ()
    plans: Sequence[str] = ()
    """Tactics to try before any search, from the writer of the code."""
    opening: str = ""
    """A tactic to run before the search."""


def gaps(text: str) -> list[lexer.Token]:
    return [token for token in lexer.tokens(text) if token.text == "sorry"]


def fill(text: str, tactics: list[str]) -> str:
    """Put a tactic block in the place of each `sorry`, in order. An empty block leaves the `sorry`."""
    for gap, block in reversed(list(zip(gaps(text), tactics, strict=True))):
        if not block:
            continue
        earlier = lexer.tokens(text[: gap.start])
        before = text[: gap.start].rstrip()
        is_first = not text[gap.start - lexer.column(text, gap.start) : gap.start].strip(" ·")
        alone = is_first and not text[gap.end :].partition("\n")[0].strip()
        if before.endswith(":=") or (earlier and earlier[-1].text in ("exact", "from")):
            block = f"(by {lexer.shift(block, 4)})"
        elif "\n" in block and not alone:
            block = f"({lexer.shift(block, 1)})"
        text = text[: gap.start] + lexer.shift(block, lexer.column(text, gap.start)) + text[gap.end :]
    return text


def search(
    host: Host, text: str, count: int, request: Request, recalled: schemas.Recalled, budget: Budget
) -> list[SearchReport]:
    """The reports of the `count` searches in a text, which share the request's time."""
    asked = [
        SearchRequest(
            hole=hole,
            milliseconds=max(0, int(request.seconds / count * 1000)),
            effort=request.effort,
            avoid=sorted(request.avoid),
            plans=list(request.plans),
            opening=request.opening,
            **recalled.for_search(),
        )
        for hole in range(count)
    ]
    # Nothing after the command that holds the last search can matter to it.
    text = text[: places.extent(text, text.rindex(SEARCH.text(count - 1)))[1]]
    return host.reports(SEARCH, text, asked, budget, request.seconds + GRACE_SECONDS)


def close(
    host: Host,
    task: Task,
    submission: Submission,
    holes: Collection[int],
    recalled: schemas.Recalled,
    budget: Budget,
    request: Request,
) -> Found:
    """Search at each `sorry` of the lemmas and of the proofs numbered in `holes`."""
    lemmas = declarations.split(submission.lemmas)
    texts = [*lemmas, *(submission.part("proof", index) or "sorry" for index in holes)]
    owners = [index for index, text in enumerate(texts) for _ in gaps(text)]
    if not owners:
        return Found(submission, proved=True)

    def spliced(blocks: list[str], needs: list[list[str]]) -> Submission:
        result, standing = submission, list[str]()
        indexes = iter(holes)
        for index, text in enumerate(texts):
            own = [number for number, owner in enumerate(owners) if owner == index]
            standing += [lemma for number in own for lemma in needs[number]]
            filled = fill(text, [blocks[number] for number in own])
            if index < len(lemmas):
                standing.append(filled)
            else:
                result = result.with_part("proof", next(indexes), filled)
        return replace(result, lemmas="\n\n".join(standing))

    text = task.render(spliced(list(map(SEARCH.text, range(len(owners)))), [[] for _ in owners]))
    reports = search(host, text, len(owners), request, recalled, budget)
    by_hole = [[report for report in reports if report.get("hole") == number] for number in range(len(owners))]
    known = {declarations.name_of(lemma): lemma for lemma in lemmas}
    blocks, needs = map(list, zip(*(read_proof(own, known) for own in by_hole), strict=True))
    proved = [report for own, block in zip(by_hole, blocks, strict=True) if block for report in own]
    failed = [report for report in reports if not report.get("proof")]
    judged = list(map(recalled.judged, proved))
    return Found(
        spliced(blocks, needs),
        proved=all(blocks),
        schemas=tuple(dict.fromkeys(rule for report in proved for rule in report["rules"])),
        learned=tuple(schema for helped, _ in judged for schema in helped),
        idle=tuple(schema for _, idle in judged for schema in idle),
        tried=sum(report.get("tried", 0) for report in reports),
        open_goals=tuple(dict.fromkeys(goal for report in failed for goal in report.get("open_goals", ()))),
        exhausted=bool(reports) and all(report.get("exhausted") for report in failed),
    )


def read_proof(reports: list[SearchReport], known: dict[str, str]) -> tuple[str, list[str]]:
    """The tactics for one `sorry`, which may run on several goals, and the lemmas that they add to those `known`."""
    if not reports or not all(report["proof"] for report in reports):
        return "", []
    blocks, added = [], []
    for report in reports:
        lemmas, names = declarations.reconcile([lemma["text"] for lemma in report["lemmas"]], known)
        added += [lemma for lemma in lemmas if declarations.name_of(lemma) not in known]
        known |= {declarations.name_of(lemma): lemma for lemma in lemmas}
        blocks.append(lexer.rename(report["proof"] or "", names))
    if len(ways := list(dict.fromkeys(blocks))) == 1:
        return ways[0], added
    return "\n".join(["solve", *(f"| {lexer.shift(way, 2)}" for way in ways)]), added
