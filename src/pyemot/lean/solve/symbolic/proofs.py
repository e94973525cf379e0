"""Closes the `sorry`s of a submission by proof search."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace

from pyemot.budget import Budget
from pyemot.lean.solve.symbolic import library, schemas
from pyemot.lean.solve.symbolic.host import Host, Report, call
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission, Task
from pyemot.memory import Schema

_GRACE_SECONDS = 6.0
"""For Lean to read the task and finish the tactic that it is in."""


@dataclass
class Closed:
    """A submission after the search, with how many of its `sorry`s are left."""

    submission: Submission
    open: int
    tried: int = 0
    rules: list[str] = field(default_factory=list)
    scripts: list[Schema] = field(default_factory=list)


def gaps(text: str) -> list[lexer.Token]:
    return [token for token in lexer.tokens(text) if token.text == "sorry"]


def fill(text: str, tactics: list[str]) -> str:
    """Put a tactic block in the place of each `sorry`, in order. An empty block leaves the `sorry`."""
    for gap, block in reversed(list(zip(gaps(text), tactics, strict=True))):
        if not block:
            continue
        earlier = lexer.tokens(text[: gap.start])
        before = text[: gap.start].rstrip()
        alone = lexer.starts_line(text, gap.start) and not text[gap.end :].partition("\n")[0].strip()
        if before.endswith(":=") or (earlier and earlier[-1].text in ("exact", "from")):
            block = f"(by {lexer.shift(block, 4)})"
        elif "\n" in block and not alone:
            block = f"({lexer.shift(block, 1)})"
        text = text[: gap.start] + lexer.shift(block, lexer.column(text, gap.start)) + text[gap.end :]
    return text


def search_call(hole: int, seconds: float, fuel: int, recalled: schemas.Recalled) -> str:
    milliseconds = max(0, int(seconds * 1000))
    order, scripts = recalled.rules(), recalled.scripts
    return call("emot_search", hole=hole, milliseconds=milliseconds, fuel=fuel, order=order, scripts=scripts)


def agreed(reports: list[Report], hole: int) -> Report | None:
    """The proof found for a `sorry`. One that runs on several goals needs the same proof for each."""
    own = [report for report in reports if report.get("hole") == hole]
    return own[0] if own and all(report["proof"] and report["proof"] == own[0]["proof"] for report in own) else None


def close(
    host: Host,
    task: Task,
    submission: Submission,
    holes: Collection[int],
    recalled: schemas.Recalled,
    budget: Budget,
    *,
    seconds: float,
    fuel: int,
) -> Closed:
    """Search at each `sorry` of the lemmas and of the proofs numbered in `holes`, sharing `seconds` among them."""
    texts = [library.without_library(submission.lemmas), *(submission.part("proof", i) or "sorry" for i in holes)]
    counts = [len(gaps(text)) for text in texts]
    if not sum(counts):
        return Closed(submission, 0)

    def spliced(blocks: list[str]) -> Submission:
        filled = [fill(text, blocks[sum(counts[:i]) : sum(counts[: i + 1])]) for i, text in enumerate(texts)]
        result = replace(submission, lemmas=filled[0])
        for index, proof in zip(holes, filled[1:], strict=True):
            result = result.with_part("proof", index, proof)
        return result

    numbers = range(sum(counts))
    searching = spliced([search_call(number, seconds / len(numbers), fuel, recalled) for number in numbers])
    reports = host.reports(task.render(searching), budget, seconds + _GRACE_SECONDS)
    results = [agreed(reports, number) for number in numbers]
    done = spliced([result["proof"] if result else "" for result in results])
    proved = [result for result in results if result]
    return Closed(
        replace(done, lemmas=library.with_library(done.lemmas, *done.proof)),
        len(results) - len(proved),
        sum(report.get("tried", 0) for report in reports),
        [rule for result in proved for rule in result["rules"]],
        [schemas.script(result["proof"], result["shape"], result["names"]) for result in proved],
    )
