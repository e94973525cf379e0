"""`emot solve --file`, from the file of questions to the results."""

import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Never

from tqdm import tqdm

from pyemot.batch import questions
from pyemot.batch.output import Output, check_name
from pyemot.batch.reading import Source
from pyemot.engine import Engine
from pyemot.errors import InputError, UnavailableError
from pyemot.jobs import runner
from pyemot.jobs.journal import Journal, private_path
from pyemot.jobs.pool import Pool
from pyemot.jsonl import Record

_QUIET_SECONDS = 15  # between reports of progress to a log


@dataclass(frozen=True)
class SolvePlan:
    """`settings` are what the answers depend on: a batch is never resumed under others."""

    source: Source
    out: Path | None
    method: str
    settings: Mapping[str, object]
    seconds: float | None = None
    retry_failed: bool = False
    expect: str | None = None
    key: str | None = None


def solve_file(plan: SolvePlan, engine: Engine, pool: Pool, show: Callable[[Record], None] | None) -> Counter[str]:
    """Pass every row's record to `show` and to the results file, once and in order. Returns the statuses' counts."""
    total, names = plan.source.survey()
    if doubt := plan.source.doubt():
        _note(doubt)
    columns, journal_path = questions.Columns(names, plan.expect, plan.key), _journal_path(plan)
    if plan.method == "emot" and plan.settings.get("recall") != "off" and not (plan.expect and plan.key):
        engine.seed()  # a cluster's workers only copy the memory
    statuses: Counter[str] = Counter()
    marks: Counter[str] = Counter()
    resumed = 0
    with ExitStack() as stack:
        journal = stack.enter_context(closing(Journal(journal_path, plan.settings, engine.learn)))
        output = stack.enter_context(closing(Output(plan.out, columns.names))) if plan.out else None
        pause = 0.2 if sys.stderr.isatty() else _QUIET_SECONDS
        progress = stack.enter_context(tqdm(total=total, unit="row", mininterval=pause, maxinterval=pause, miniters=1))
        tickets = questions.tickets(plan.source.rows(), plan.method, journal, columns)
        redo = ["failed"] * plan.retry_failed
        try:
            for ticket, stored in runner.run(tickets, pool, journal, plan.seconds, redo=redo, on_done=progress.update):
                result = questions.result_of(stored, journal)
                statuses[result["status"]] += 1
                resumed += ticket.resumed
                record = columns.record(statuses.total(), ticket.subject, result)
                if columns.marks:
                    marks[record["mark"] or "without an answer"] += 1
                if output:
                    output.write(record)
                if show:
                    _beside(progress, show, record)
                if result["status"] == "failed" and not ticket.resumed:
                    progress.write(f"emot: {ticket.subject.place}: {_printable(result['check'])}", file=sys.stderr)
        except (KeyboardInterrupt, UnavailableError):
            progress.close()
            _note(f"{statuses.total():,} of {total:,} rows are done. The same command resumes.")
            raise
        progress.close()
        if output:
            output.finish()
            if output.backup:
                _note(f"{output.path} held other lines than these. A copy of it as it was is in {output.backup}.")
        else:
            journal.discard()
    earlier = f" ({resumed:,} from an earlier run)" if resumed else ""
    _note(
        f"{statuses.total():,} rows{earlier}: {_listed(statuses)}."
        + (f" The results are in {plan.out}." if plan.out else "")
    )
    if marks:
        _note(f"Marks: {_listed(marks)}.")
    return statuses


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.most_common())


def _journal_path(plan: SolvePlan) -> Path:
    """Results that are not a batch's own are never overwritten. With the results gone, the batch starts again."""
    if plan.out is None:
        # A switch that version 0.1 lacked is left out while it is off, or that version's batches would not be found.
        named = {name: value for name, value in plan.settings.items() if name != "paper" or value}
        return private_path(plan.source.path.resolve(), named)
    check_name(plan.out)
    path = plan.out.with_name(f"{plan.out.name}.resume")
    if not plan.out.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        for stale in (path, path.with_name(f"{path.name}-wal")):
            stale.unlink(missing_ok=True)
        plan.out.touch()
    elif plan.out.samefile(plan.source.path):
        raise InputError(f"{plan.out} is the file of questions itself. Choose another with --out.")
    elif plan.out.stat().st_size and not path.exists():
        raise InputError(f"{plan.out} already exists, and has no {path.name} to resume from. Choose another --out.")
    return path


def _beside(progress: "tqdm[Never]", show: Callable[[Record], None], record: Record) -> None:
    """Print without breaking the progress bar."""
    if shared := sys.stdout.isatty() and sys.stderr.isatty():
        progress.clear()
    show(record)
    if shared:
        progress.refresh()


def _printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def _note(text: str) -> None:
    print(text, file=sys.stderr)
